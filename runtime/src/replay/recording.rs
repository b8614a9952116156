//! A stretch of play, as plain data.

use std::fmt;
use std::sync::Arc;

use gamelang_builtins::schema::Schema;
use glam::Vec2;

use crate::Text;
use crate::data::{Codecs, EventImage};
use crate::input::Change;

/// The most ticks between two checks. It bounds the ticks that a file of some size can claim.
pub(super) const LONGEST_PERIOD: u32 = 600;

/// One unbroken run of a game: its state at some tick, and all that the host told it afterwards.
///
/// [`Game::start_recording`](crate::Game::start_recording) begins one, and a
/// [`Replay`](crate::Replay) plays it.
#[derive(Clone)]
pub struct Recording {
    pub(super) seed: u64,
    pub(super) first_tick: i32,
    /// How many ticks it holds. A *position* counts those that have run, from 0 to this.
    pub(super) length: u32,
    /// A save file of the game at position 0.
    pub(super) start: Vec<u8>,
    pub(super) first_checksum: u64,
    pub(super) last_checksum: u64,
    pub(super) period: u32,
    /// The low bits of the checksum at each position that is a multiple of `period`, but for 0.
    pub(super) checks: Vec<u16>,
    /// In order, each with the position at which the host gave it.
    pub(super) cues: Vec<(u32, Cue)>,
    /// Likewise. The first is at position 0, unless there are no ticks.
    pub(super) bindings: Vec<(u32, Bindings)>,
    /// Likewise, what the host raised.
    pub(super) events: Vec<(u32, EventImage)>,
    /// What the events' values mean.
    pub(super) schema: Arc<Schema>,
    /// How the extern values among them become bytes, unless they came from bytes.
    pub(super) codecs: Arc<Codecs>,
}

/// One part of a tick's input.
#[derive(Clone)]
pub(super) enum Cue {
    Level(Change),
    Pointer(Vec2),
    Motion(Vec2),
    Typed(Text),
}

#[derive(Clone, PartialEq)]
pub(super) struct Bindings {
    /// Every action of every player, so that a later build's defaults do not count.
    pub(super) toml: String,
    pub(super) are_defaults: bool,
}

impl Recording {
    /// The seed of the recorded game.
    pub fn seed(&self) -> u64 {
        self.seed
    }

    /// The game's tick when the recording began.
    pub fn first_tick(&self) -> i32 {
        self.first_tick
    }

    /// The game's tick when it ended.
    pub fn last_tick(&self) -> i32 {
        self.tick_at(self.length)
    }

    /// The game's checksum after the last tick.
    pub fn checksum(&self) -> u64 {
        self.last_checksum
    }

    /// It holds one checksum in this many ticks.
    pub fn checksum_period(&self) -> u32 {
        self.period
    }

    pub(super) fn tick_at(&self, position: u32) -> i32 {
        self.first_tick.wrapping_add_unsigned(position)
    }

    /// Forgets all that came after a position.
    pub(super) fn cut(&mut self, length: u32) {
        self.length = length;
        self.checks.truncate((length / self.period) as usize);
        self.cues.truncate(count_before(&self.cues, length));
        self.bindings.truncate(count_before(&self.bindings, length));
        self.events.truncate(count_before(&self.events, length));
    }
}

impl fmt::Debug for Recording {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        out.debug_struct("Recording")
            .field("seed", &self.seed)
            .field("ticks", &(self.first_tick..=self.last_tick()))
            .finish_non_exhaustive()
    }
}

/// How many entries of a track come before a position.
pub(super) fn count_before<T>(track: &[(u32, T)], position: u32) -> usize {
    track.partition_point(|(at, _)| *at < position)
}

/// The entries of a track at one position.
pub(super) fn entries_at<T>(track: &[(u32, T)], position: u32) -> impl Iterator<Item = &T> {
    track[count_before(track, position)..]
        .iter()
        .take_while(move |(at, _)| *at == position)
        .map(|(_, entry)| entry)
}
