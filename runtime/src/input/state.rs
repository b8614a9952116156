//! The plain values that recordings and snapshots hold.

use std::collections::BTreeMap;

use gamelang_builtins::random::{absorb, name_hash};
use glam::Vec2;

use super::{Direction, Input, Level};
use crate::data::float_bits;
use crate::values::Text;

/// All that the host said between two ticks.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct TickInput {
    /// In the order in which they happened.
    pub changes: Vec<Change>,
    /// Where the pointer was last put, if it was.
    pub pointer: Option<Vec2>,
    pub motion: Vec2,
    pub text: Text,
}

/// An input's new level.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Change {
    pub player: usize,
    pub input: Input,
    pub level: f32,
}

/// What a program reads between two samples, and with the bindings all that decides later ones.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct InputState {
    /// Which contexts held at the start of the tick.
    pub(super) contexts: Vec<bool>,
    pub(super) players: Vec<PlayerState>,
    pub(super) pointer: Vec2,
    pub(super) motion: Vec2,
    pub(super) text: Text,
}

#[derive(Clone, Debug, Default, PartialEq)]
pub(super) struct PlayerState {
    /// The inputs whose level is above zero.
    pub levels: BTreeMap<Input, Level>,
    /// One for each action.
    pub readings: Vec<Reading>,
}

impl PlayerState {
    pub fn level(&self, input: Input) -> Level {
        self.levels.get(&input).copied().unwrap_or_default()
    }
}

/// One action of one player, in one tick.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Reading {
    /// For each part of its bindings.
    pub(super) levels: [f32; 4],
    pub(super) down: [bool; 4],
    pub(super) pressed: bool,
    pub(super) released: bool,
    /// The ticks until a held `repeat` fires again, or 0.
    pub(super) countdown: u32,
    /// Where in its tick that falls, if the period has a fraction.
    pub(super) phase: u16,
}

impl Reading {
    /// A `button`'s value.
    #[inline]
    pub fn down(&self) -> bool {
        self.down[0]
    }

    /// `button.pressed`.
    #[inline]
    pub fn pressed(&self) -> bool {
        self.pressed
    }

    /// `button.released`.
    #[inline]
    pub fn released(&self) -> bool {
        self.released
    }

    /// The value of an `axis` or a `fullaxis`.
    #[inline]
    pub fn axis(&self) -> f32 {
        self.levels[1] - self.levels[0]
    }

    /// A `vector`'s value.
    #[inline]
    pub fn vector(&self) -> Vec2 {
        Vec2::new(self.axis(), self.levels[3] - self.levels[2])
    }

    /// A `direction`'s value.
    #[inline]
    pub fn direction(&self) -> Direction {
        Direction::from_sides(self.down)
    }
}

impl InputState {
    /// Leaves out actions at rest, so that one more of them does not change it. Hysteresis counts
    /// only through what the actions read.
    pub(crate) fn checksum(&self) -> u64 {
        let floats =
            |hash, numbers: &[f32]| numbers.iter().copied().map(float_bits).fold(hash, absorb);
        let mut hash = floats(
            name_hash(&self.text),
            &[self.pointer.x, self.pointer.y, self.motion.x, self.motion.y],
        );
        for (number, player) in (0..).zip(&self.players) {
            for (input, level) in &player.levels {
                hash = floats(
                    absorb(absorb(hash, number), name_hash(input.name())),
                    &[level.raw],
                );
            }
            for reading in player
                .readings
                .iter()
                .filter(|reading| **reading != Reading::default())
            {
                let flags = reading
                    .down
                    .into_iter()
                    .chain([reading.pressed, reading.released]);
                let due = u64::from(reading.phase) << 32 | u64::from(reading.countdown);
                let word = flags.fold(due, |word, flag| word << 1 | u64::from(flag));
                hash = floats(absorb(absorb(hash, number), word), &reading.levels);
            }
        }
        hash
    }
}
