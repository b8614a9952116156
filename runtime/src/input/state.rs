//! The plain values that recordings and snapshots hold.

use std::collections::BTreeMap;

use gamelang_builtins::random::{absorb, name_hash};
use glam::Vec2;

use super::{Direction, Input, Level};
use crate::values::{Text, float_bits};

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
    pub(crate) contexts: Vec<bool>,
    pub(crate) players: Vec<PlayerState>,
    pub(crate) pointer: Vec2,
    pub(crate) motion: Vec2,
    pub(crate) text: Text,
}

#[derive(Clone, Debug, Default, PartialEq)]
pub(crate) struct PlayerState {
    /// The inputs whose level is above zero.
    pub levels: BTreeMap<Input, Level>,
    /// One for each action.
    pub readings: Vec<Reading>,
    /// Sorted. Only gestures and `sincePress` have any.
    pub timers: Vec<Timer>,
}

/// The ticks since something happened to an action.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) struct Timer {
    pub action: usize,
    /// What happened: its press, or a step of one of its gestures.
    pub key: u64,
    pub age: u32,
}

impl Timer {
    /// The key for `sincePress`.
    pub const PRESS: u64 = 0;
    /// The age of a `held` that has gone down, and so has stopped counting.
    pub const DONE: u32 = u32::MAX;

    pub fn is_running(&self) -> bool {
        self.age != Self::DONE
    }

    pub fn tick(&mut self) {
        self.age += u32::from(self.age < Self::DONE - 1);
    }
}

impl PlayerState {
    pub fn level(&self, input: Input) -> Level {
        self.levels.get(&input).copied().unwrap_or_default()
    }

    #[inline]
    pub fn age(&self, action: usize, key: u64) -> Option<u32> {
        let found = (self.timers).binary_search_by_key(&(action, key), |it| (it.action, it.key));
        found.ok().map(|position| self.timers[position].age)
    }

    /// The ticks since a timed action's last press.
    #[inline]
    pub fn since_press(&self, action: usize) -> f32 {
        (self.age(action, Timer::PRESS)).map_or(f32::INFINITY, |ticks| ticks as f32)
    }
}

/// One action of one player, in one tick.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Reading {
    /// For each part of its bindings.
    pub(crate) levels: [f32; 4],
    pub(crate) down: [bool; 4],
    pub(crate) pressed: bool,
    pub(crate) released: bool,
    /// The ticks until a held `repeat` fires again, or 0.
    pub(crate) countdown: u32,
    /// Where in its tick that falls, if the period has a fraction.
    pub(crate) phase: u16,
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
            for timer in &player.timers {
                hash = [number, timer.key, timer.age.into()]
                    .into_iter()
                    .fold(hash, absorb);
            }
        }
        hash
    }
}

impl InputState {
    /// For ticks that come `factor` times as fast.
    pub(crate) fn scale_ticks(&mut self, factor: f64) {
        let scaled = |ticks: u32| (f64::from(ticks) * factor).round() as u32;
        for reading in self.held_repeats() {
            reading.countdown = scaled(reading.countdown).max(1);
        }
        let timers = self.players.iter_mut().flat_map(|it| &mut it.timers);
        for timer in timers.filter(|it| it.is_running()) {
            timer.age = scaled(timer.age).min(Timer::DONE - 1);
        }
    }

    /// Whether time alone changes it.
    pub(super) fn is_counting(&self) -> bool {
        self.players.iter().any(|player| {
            player.readings.iter().any(|it| it.countdown > 0)
                || player.timers.iter().any(Timer::is_running)
        })
    }

    pub(crate) fn held_repeats(&mut self) -> impl Iterator<Item = &mut Reading> {
        let readings = self.players.iter_mut().flat_map(|it| &mut it.readings);
        readings.filter(|it| it.countdown > 0)
    }

    /// This state for another table of actions, given the old position of each.
    pub(crate) fn rearranged(&self, sources: &[Option<usize>]) -> Self {
        let mut state = self.clone();
        for player in &mut state.players {
            let reading = |source: &Option<usize>| {
                source.and_then(|source| player.readings.get(source).copied())
            };
            player.readings = sources
                .iter()
                .map(|source| reading(source).unwrap_or_default())
                .collect();
            player.timers.retain_mut(|timer| {
                let action = sources.iter().position(|it| *it == Some(timer.action));
                action.map(|action| timer.action = action).is_some()
            });
            player.timers.sort_unstable();
        }
        state
    }

    /// For each player, the inputs whose level is above zero.
    pub(crate) fn held(&self) -> impl Iterator<Item = impl Iterator<Item = (Input, f32)>> {
        let players = self.players.iter();
        players.map(|player| (player.levels.iter()).map(|(input, level)| (*input, level.raw)))
    }

    /// Each part as text, by a name for people.
    pub(crate) fn parts(&self) -> BTreeMap<String, String> {
        let vector = |vector: Vec2| format!("{:?}", (vector.x, vector.y));
        let mut parts = BTreeMap::from([
            ("pointer".to_owned(), vector(self.pointer)),
            ("motion".to_owned(), vector(self.motion)),
            ("text".to_owned(), format!("{:?}", self.text.as_str())),
        ]);
        for (number, player) in self.players.iter().enumerate() {
            for (input, level) in &player.levels {
                parts.insert(
                    format!("players[{number}].{}", input.name()),
                    format!("{:?}", level.raw),
                );
            }
            for (action, reading) in player.readings.iter().enumerate() {
                parts.insert(
                    format!("players[{number}].actions[{action}]"),
                    format!("{reading:?}"),
                );
            }
            for Timer { action, key, age } in &player.timers {
                let timer = match *key {
                    Timer::PRESS => "sincePress".to_owned(),
                    key => format!("gesture[{key:016x}]"),
                };
                let age = match *age {
                    Timer::DONE => "held".to_owned(),
                    age => format!("{age} ticks"),
                };
                parts.insert(format!("players[{number}].actions[{action}].{timer}"), age);
            }
        }
        parts
    }
}
