//! `Mouse` and `Keyboard.text`, as they travel.

use std::collections::VecDeque;

use glam::Vec2;
use serde::{Deserialize, Serialize};

use crate::input::{Direct, TickInput};

/// The most bytes of text in one tick. The rest waits for the next.
const TEXT_BYTES: usize = 32;

/// What one player's mouse and keyboard give the program directly. Floats go as their bits.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub(super) struct DirectInput {
    has_pointer: bool,
    pointer: [u32; 2],
    /// Counts the ticks that had motion or text, so that a repeated input has neither. It wraps.
    serial: u8,
    motion: [u32; 2],
    length: u8,
    text: [u8; TEXT_BYTES],
}

impl DirectInput {
    pub(super) fn pointer(&self) -> Option<Vec2> {
        self.has_pointer.then(|| vector(self.pointer))?
    }

    /// The motion and the text that are new since the input of the tick before.
    pub(super) fn changes_since(&self, before: &Self) -> Option<(Vec2, &str)> {
        let text = self.text.get(..self.length.into())?;
        let news = (vector(self.motion)?, str::from_utf8(text).ok()?);
        (self.serial != before.serial).then_some(news)
    }
}

/// Gathers what the program reads. The rest is not sent: it would cause needless rollbacks, and what
/// a player types is private.
#[derive(Default)]
pub(super) struct DirectEncoder {
    reads: Vec<Direct>,
    input: DirectInput,
    motion: Vec2,
    text: VecDeque<char>,
}

impl DirectEncoder {
    pub(super) fn new(reads: Vec<Direct>) -> Self {
        Self {
            reads,
            ..Self::default()
        }
    }

    pub(super) fn sends(&self, value: Direct) -> bool {
        self.reads.contains(&value)
    }

    pub(super) fn observe(&mut self, pending: &TickInput) {
        if let Some(pointer) = pending.pointer.filter(|_| self.sends(Direct::Pointer)) {
            (self.input.has_pointer, self.input.pointer) = (true, bits(pointer));
        }
        if self.sends(Direct::Motion) && (self.motion + pending.motion).is_finite() {
            self.motion += pending.motion;
        }
        if self.sends(Direct::Text) {
            self.text.extend(pending.text.chars());
        }
    }

    /// Keeps only the pointer.
    pub(super) fn forget(&mut self) {
        self.motion = Vec2::ZERO;
        self.text.clear();
    }

    pub(super) fn take(&mut self) -> DirectInput {
        let input = &mut self.input;
        if self.motion != Vec2::ZERO || !self.text.is_empty() {
            input.serial = input.serial.wrapping_add(1);
            input.motion = bits(std::mem::take(&mut self.motion));
            let mut length = 0;
            while let Some(next) =
                (self.text).pop_front_if(|it| length + it.len_utf8() <= TEXT_BYTES)
            {
                length += next.encode_utf8(&mut input.text[length..]).len();
            }
            input.length = length as u8;
        }
        *input
    }
}

fn bits(vector: Vec2) -> [u32; 2] {
    vector.to_array().map(f32::to_bits)
}

/// A peer may send anything.
fn vector(bits: [u32; 2]) -> Option<Vec2> {
    Some(Vec2::from_array(bits.map(f32::from_bits))).filter(|it| it.is_finite())
}
