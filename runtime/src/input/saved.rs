//! Input's part of a save file.

use std::collections::BTreeMap;

use glam::Vec2;

use super::state::{InputState, PlayerState, Reading};
use super::{Input, Level};
use crate::saving::{FileError, Reader, Writer};

/// Far more players than any game has.
const MOST_PLAYERS: usize = 1 << 16;

type StoredReading = ([f32; 4], [bool; 4], bool, bool, u32);

impl InputState {
    pub(crate) fn write(&self, out: &mut Writer) -> Result<(), FileError> {
        out.put(&(
            &self.contexts,
            self.pointer.to_array(),
            self.motion.to_array(),
            self.text.as_str(),
        ));
        out.list(&self.players, |out, player| {
            let mut levels = Vec::new();
            for (input, level) in &player.levels {
                levels.push((input.name(), level.raw));
                if *level != Level::rising(level.raw) {
                    levels.push((input.name(), level.steady));
                }
            }
            out.put(&levels);
            for reading in &player.readings {
                let Reading {
                    levels,
                    down,
                    pressed,
                    released,
                    countdown,
                    phase: _,
                } = *reading;
                let stored: StoredReading = (levels, down, pressed, released, countdown);
                out.put(&(*reading != Reading::default()).then_some(stored));
            }
            Ok(())
        })
    }

    pub(crate) fn read(from: &mut Reader<'_>, actions: usize) -> Result<Self, FileError> {
        let contexts = from.list(usize::MAX, Reader::take)?;
        let [pointer, motion] = from.take::<[[f32; 2]; 2]>()?.map(Vec2::from_array);
        if !pointer.is_finite() || !motion.is_finite() {
            return Err(FileError::corrupt("the pointer is not finite"));
        }
        let text = from.text()?;
        let players = from.list(MOST_PLAYERS, |from| {
            let mut levels = BTreeMap::<_, Level>::new();
            for (input, level) in from.list(2 * Input::ALL.len(), read_level)? {
                // An input that is not simply rising has a second entry, with its steady level.
                let turned = |it: &mut Level| (it.steady, it.is_falling) = (level, level <= it.raw);
                (levels.entry(input).and_modify(turned)).or_insert(Level::rising(level));
            }
            let readings = (0..actions)
                .map(|_| read_reading(from))
                .collect::<Result<_, _>>()?;
            Ok(PlayerState { levels, readings })
        })?;
        Ok(Self {
            contexts,
            players,
            pointer,
            motion,
            text,
        })
    }

    /// One for each `repeat` that is held.
    pub(crate) fn write_phases(&self, out: &mut Writer) {
        let readings = self.players.iter().flat_map(|it| &it.readings);
        (readings.filter(|it| it.countdown > 0)).for_each(|it| out.put(&it.phase));
    }

    pub(crate) fn read_phases(&mut self, from: &mut Reader<'_>) -> Result<(), FileError> {
        for reading in self.held_repeats() {
            reading.phase = from.take()?;
        }
        Ok(())
    }

    /// For ticks that come `factor` times as fast.
    pub(crate) fn scale_countdowns(&mut self, factor: f64) {
        for reading in self.held_repeats() {
            reading.countdown = 1.max((f64::from(reading.countdown) * factor).round() as u32);
        }
    }

    fn held_repeats(&mut self) -> impl Iterator<Item = &mut Reading> {
        let readings = self.players.iter_mut().flat_map(|it| &mut it.readings);
        readings.filter(|it| it.countdown > 0)
    }

    /// The same for another table of actions, given the old position of each.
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
        }
        parts
    }
}

fn read_level(from: &mut Reader<'_>) -> Result<(Input, f32), FileError> {
    let (name, level): (&str, f32) = from.take()?;
    match Input::from_name(name) {
        Some(input) if level > 0.0 && level <= 1.0 && !input.is_momentary() => Ok((input, level)),
        _ => Err(FileError::corrupt(
            "it holds down an unknown input, or one at an impossible level",
        )),
    }
}

fn read_reading(from: &mut Reader<'_>) -> Result<Reading, FileError> {
    let (levels, down, pressed, released, countdown) =
        from.take::<Option<StoredReading>>()?.unwrap_or_default();
    if !levels.iter().all(|level| (0.0..=1.0).contains(level)) {
        return Err(FileError::corrupt("an action's level is out of range"));
    }
    Ok(Reading {
        levels,
        down,
        pressed,
        released,
        countdown,
        phase: 0,
    })
}
