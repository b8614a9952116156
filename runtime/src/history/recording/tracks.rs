//! A stretch of play, as plain data.

use std::fmt;
use std::sync::Arc;

use gamelang_builtins::schema::Schema;
use glam::Vec2;

use crate::Text;
use crate::data::{self, Codecs, EventImage, Value};
use crate::history::capture::Capture;
use crate::input::Change;
use crate::tick::{Program, Simulation};

/// The most ticks between two checks. It bounds the ticks that a file of some size can claim.
pub(crate) const MAX_PERIOD: u32 = 600;

/// One unbroken run of a game: its state at some tick, and all that the host told it afterwards.
///
/// [`Game::start_recording`](crate::Game::start_recording) begins one, and a
/// [`Replay`](crate::Replay) plays it.
#[derive(Clone)]
pub struct Recording {
    pub(crate) seed: u64,
    pub(crate) first_tick: i32,
    /// How many ticks it holds. A *position* counts those that have run, from 0 to this.
    pub(crate) length: u32,
    /// A save file of the game at position 0.
    pub(crate) start: Vec<u8>,
    pub(crate) first_checksum: u64,
    pub(crate) last_checksum: u64,
    pub(crate) period: u32,
    /// The low bits of the checksum at each position that is a multiple of `period`, but for 0.
    pub(crate) checks: Vec<u16>,
    /// The low bits of the [bare checksums](Checksums::bare).
    pub(crate) bare_checks: Vec<u16>,
    pub(crate) last_bare_check: u16,
    /// In order, each with the position at which the host gave it.
    pub(crate) input_entries: Vec<(u32, InputEntry)>,
    /// Each set of bindings, by position. The first is at position 0, unless there are no ticks.
    pub(crate) bindings: Vec<(u32, Bindings)>,
    /// What the host raised, by position.
    pub(crate) events: Vec<(u32, EventImage)>,
    /// What it wrote, spawned and despawned, by position. Version 1 does not say.
    pub(crate) changes: Option<Vec<(u32, Vec<data::Change>)>>,
    /// What the values in those two mean.
    pub(crate) schema: Arc<Schema>,
    /// How the extern values among them become bytes, unless they came from bytes.
    pub(crate) codecs: Arc<Codecs>,
}

/// The checksums of one state.
#[derive(Clone, Copy)]
pub(crate) struct Checksums {
    pub(crate) whole: u64,
    /// Without the extern resources, which a game without a host cannot keep up to date.
    pub(crate) bare: u64,
}

impl Checksums {
    pub(crate) fn now<P: Program>(sim: &mut Simulation<P>) -> Self {
        Self::of(&Capture::of(&mut sim.context()))
    }

    /// Leaves out the events that the host has raised, which belong to the next tick.
    pub(crate) fn of(snapshot: &Capture) -> Self {
        let (schema, codecs) = (&snapshot.outline.schema, &snapshot.codecs);
        let mut image = snapshot.image().checked(schema, codecs);
        image.inbox.clear();
        let whole = image.checksum(schema, codecs);
        let externs = (image.resources.iter_mut())
            .filter_map(|it| it.take_if(|it| matches!(it, Value::Host(_))));
        let bare = match externs.count() {
            0 => whole,
            _ => image.checksum(schema, codecs),
        };
        Self { whole, bare }
    }
}

/// One part of a tick's input.
#[derive(Clone)]
pub(crate) enum InputEntry {
    Level(Change),
    Pointer(Vec2),
    Motion(Vec2),
    Typed(Text),
}

#[derive(Clone, PartialEq)]
pub(crate) struct Bindings {
    /// Every action of every player, so that a later build's defaults do not count.
    pub(crate) toml: String,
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

    pub(crate) fn tick_at(&self, position: u32) -> i32 {
        self.first_tick.wrapping_add_unsigned(position)
    }

    pub(super) fn end_on(&mut self, last: Checksums) {
        (self.last_checksum, self.last_bare_check) = (last.whole, last.bare as u16);
    }

    /// Forgets all that came after a position.
    pub(crate) fn cut(&mut self, length: u32) {
        self.length = length;
        self.checks.truncate((length / self.period) as usize);
        self.bare_checks.truncate(self.checks.len());
        self.input_entries
            .truncate(count_before(&self.input_entries, length));
        self.bindings.truncate(count_before(&self.bindings, length));
        self.events.truncate(count_before(&self.events, length));
        if let Some(changes) = &mut self.changes {
            changes.truncate(count_before(changes, length));
        }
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
pub(crate) fn count_before<T>(track: &[(u32, T)], position: u32) -> usize {
    track.partition_point(|(at, _)| *at < position)
}

/// The entries of a track at one position.
pub(crate) fn entries_at<T>(track: &[(u32, T)], position: u32) -> impl Iterator<Item = &T> {
    track[count_before(track, position)..]
        .iter()
        .take_while(move |(at, _)| *at == position)
        .map(|(_, entry)| entry)
}
