//! Input's part of a save file.

use std::collections::BTreeMap;

use glam::Vec2;

use super::{FileError, Reader, Writer};
use crate::input::{Input, InputState, Level, PlayerState, Reading, Timer};

/// Far more players than any game has.
const MAX_PLAYERS: usize = 1 << 16;

type StoredReading = ([f32; 4], [bool; 4], bool, bool, u32);

impl Writer {
    pub(crate) fn input(&mut self, input: &InputState) -> Result<(), FileError> {
        self.put(&(
            &input.contexts,
            input.pointer.to_array(),
            input.motion.to_array(),
            input.text.as_str(),
        ));
        self.list(&input.players, |out, player| {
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

    /// One for each `repeat` that is held.
    pub(crate) fn phases(&mut self, input: &InputState) {
        let readings = input.players.iter().flat_map(|it| &it.readings);
        (readings.filter(|it| it.countdown > 0)).for_each(|it| self.put(&it.phase));
    }

    /// It ends the file, and is left out if no player has any.
    pub(crate) fn input_timers(&mut self, input: &InputState) {
        if input.players.iter().all(|it| it.timers.is_empty()) {
            return;
        }
        for player in &input.players {
            let timers = player.timers.iter();
            self.put(&Vec::from_iter(
                timers.map(|it| (it.action, it.key, it.age)),
            ));
        }
    }
}

impl Reader<'_> {
    pub(crate) fn input(&mut self, actions: usize) -> Result<InputState, FileError> {
        let contexts = self.list(usize::MAX, Reader::take)?;
        let [pointer, motion] = self.take::<[[f32; 2]; 2]>()?.map(Vec2::from_array);
        if !pointer.is_finite() || !motion.is_finite() {
            return Err(FileError::corrupt("the pointer is not finite"));
        }
        let text = self.text()?;
        let players = self.list(MAX_PLAYERS, |from| {
            let mut levels = BTreeMap::<_, Level>::new();
            for (input, level) in from.list(2 * Input::ALL.len(), read_level)? {
                // An input that is not simply rising has a second entry, with its steady level.
                let turned = |it: &mut Level| (it.steady, it.is_falling) = (level, level <= it.raw);
                (levels.entry(input).and_modify(turned)).or_insert(Level::rising(level));
            }
            let readings = (0..actions)
                .map(|_| read_reading(from))
                .collect::<Result<_, _>>()?;
            Ok(PlayerState {
                levels,
                readings,
                timers: Vec::new(),
            })
        })?;
        Ok(InputState {
            contexts,
            players,
            pointer,
            motion,
            text,
        })
    }

    pub(crate) fn phases(&mut self, input: &mut InputState) -> Result<(), FileError> {
        for reading in input.held_repeats() {
            reading.phase = self.take()?;
        }
        Ok(())
    }

    pub(crate) fn input_timers(&mut self, input: &mut InputState) -> Result<(), FileError> {
        if self.is_finished() {
            return Ok(());
        }
        for player in &mut input.players {
            let actions = player.readings.len();
            player.timers = self.list(usize::MAX, |from| {
                let (action, (key, age)) = (from.position(actions, "action")?, from.take()?);
                Ok(Timer { action, key, age })
            })?;
            if !(player.timers).is_sorted_by(|a, b| (a.action, a.key) < (b.action, b.key)) {
                return Err(FileError::corrupt(
                    "its gestures are repeated or out of order",
                ));
            }
        }
        if input.players.iter().all(|it| it.timers.is_empty()) {
            return Err(FileError::corrupt("bytes are left over at its end"));
        }
        Ok(())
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
