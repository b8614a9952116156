//! Recordings as bytes. `docs/recordings.md` gives the format.

use std::collections::BTreeSet;
use std::path::Path;
use std::sync::Arc;

use glam::Vec2;

use super::tracks::{Bindings, InputEntry, MAX_PERIOD, Recording};
use crate::data::Patcher;
use crate::input::Change;
use crate::saving::{Format, Reader, Writer, decode, write_atomically};
use crate::{FileError, Input};

const FORMAT: Format = Format {
    tag: *b"RCRD",
    noun: "recording",
    version: 2,
};

/// The most entries in a track: three days of a pointer that moves in every tick.
const MAX_ENTRIES: usize = 1 << 24;
/// The most bytes in the text of one set of bindings.
const MAX_BINDINGS_BYTES: usize = 1 << 20;

const RELEASE: u8 = 0;
const PRESS: u8 = 1;
const LEVEL: u8 = 2;
const POINTER: u8 = 3;
const MOTION: u8 = 4;
const TYPED: u8 = 5;

impl Recording {
    /// The content of a recording's file.
    ///
    /// # Errors
    ///
    /// If it is too large, or it holds an extern value whose type lacks serde's traits.
    pub fn to_bytes(&self) -> Result<Vec<u8>, FileError> {
        let mut out = Writer::default();
        out.put(&(&self.start, self.length, self.period));
        out.put(&[self.first_checksum, self.last_checksum].map(u64::to_le_bytes));
        out.put(&Vec::from_iter(
            self.checks.iter().map(|check| check.to_le_bytes()),
        ));

        let used = self
            .input_entries
            .iter()
            .filter_map(|(_, entry)| match entry {
                InputEntry::Level(change) => Some(change.input),
                _ => None,
            });
        let inputs = Vec::from_iter(BTreeSet::from_iter(used));
        out.put(&Vec::from_iter(inputs.iter().map(|input| input.name())));
        write_track(&mut out, &self.input_entries, |out, entry| {
            write_input(out, entry, &inputs);
            Ok(())
        })?;
        write_track(&mut out, &self.bindings, |out, bindings| {
            out.put(&(bindings.are_defaults, within_limit(&bindings.toml)?));
            Ok(())
        })?;
        let types = Patcher::new(&self.schema, &self.codecs);
        write_track(&mut out, &self.events, |out, raised| {
            out.event(raised, types)
        })?;
        let Some(changes) = &self.changes else {
            return Format {
                version: 1,
                ..FORMAT
            }
            .seal(&out.bytes);
        };
        write_track(&mut out, changes, |out, changes| {
            out.list(changes, |out, change| out.change(change, types))
        })?;
        let bare = if self.bare_checks == self.checks {
            &[][..]
        } else {
            &self.bare_checks
        };
        out.put(&Vec::from_iter(
            bare.iter().map(|check| check.to_le_bytes()),
        ));
        out.put(&self.last_bare_check.to_le_bytes());
        FORMAT.seal(&out.bytes)
    }

    /// Reads what [`to_bytes`](Self::to_bytes) gave. It needs no game.
    ///
    /// # Errors
    ///
    /// If the bytes are cut, corrupt, foreign, too many, or of a later version.
    pub fn from_bytes(bytes: &[u8]) -> Result<Self, FileError> {
        let mut from = Reader::new(FORMAT.open(bytes)?);
        let (start, length, period): (&[u8], u32, u32) = from.take()?;
        let (outline, image) = decode(start)?;
        let [first_checksum, last_checksum] = from.take::<[[u8; 8]; 2]>()?.map(u64::from_le_bytes);
        let checks = from.list(usize::MAX, read_check)?;
        if !(1..=MAX_PERIOD).contains(&period) || checks.len() != (length / period) as usize {
            return Err(FileError::corrupt(
                "its checks do not match its number of ticks",
            ));
        }
        if image.tick.checked_add_unsigned(length).is_none() {
            return Err(FileError::corrupt(
                "it goes on past the last tick that a game can have",
            ));
        }

        let inputs = from.list(MAX_ENTRIES, |from| {
            let name: &str = from.take()?;
            Input::from_name(name).ok_or_else(|| {
                let name = String::from_iter(name.escape_debug().take(80));
                FileError::unfit(format!(
                    "the recording uses `{name}`, which is not an input"
                ))
            })
        })?;
        let input_entries = read_track(&mut from, length, |from| read_input(from, &inputs))?;
        let bindings = read_track(&mut from, length, |from| {
            let (are_defaults, toml) = from.take()?;
            Ok(Bindings {
                toml: within_limit(toml)?.to_owned(),
                are_defaults,
            })
        })?;
        let events = read_track(&mut from, length, |from| from.event(&outline.schema))?;
        let (mut changes, mut bare_checks, mut last_bare_check) = (None, Vec::new(), 0);
        if Format::version_of(bytes) >= 2 {
            changes = Some(read_track(&mut from, length, |from| {
                from.list(usize::MAX, |from| from.change(&outline.schema))
            })?);
            bare_checks = from.list(checks.len(), read_check)?;
            last_bare_check = read_check(&mut from)?;
        }
        bare_checks.extend(&checks[bare_checks.len()..]);
        from.finish()?;
        Ok(Self {
            seed: image.seed,
            first_tick: image.tick,
            length,
            start: start.to_vec(),
            first_checksum,
            last_checksum,
            period,
            checks,
            bare_checks,
            last_bare_check,
            input_entries,
            bindings,
            events,
            changes,
            schema: outline.schema,
            codecs: Arc::default(),
        })
    }

    /// Writes a file, which holds either all of its old content or all of the new.
    ///
    /// # Errors
    ///
    /// As for [`to_bytes`](Self::to_bytes), or if the file system refuses.
    pub fn save_to(&self, path: impl AsRef<Path>) -> Result<(), FileError> {
        let path = path.as_ref();
        write_atomically(path, &self.to_bytes().map_err(|error| error.in_file(path))?)
    }

    /// Reads a file.
    ///
    /// # Errors
    ///
    /// As for [`from_bytes`](Self::from_bytes), or if the file system refuses.
    pub fn load_from(path: impl AsRef<Path>) -> Result<Self, FileError> {
        let path = path.as_ref();
        Self::from_bytes(&FORMAT.read(path)?).map_err(|error| error.in_file(path))
    }
}

/// Each entry follows the ticks since the one before, so a tick without entries takes no room.
fn write_track<T>(
    out: &mut Writer,
    track: &[(u32, T)],
    mut write: impl FnMut(&mut Writer, &T) -> Result<(), FileError>,
) -> Result<(), FileError> {
    if track.len() > MAX_ENTRIES {
        let why = format!("a recording holds at most {MAX_ENTRIES} inputs, and as many events");
        return Err(FileError::unfit(why));
    }
    let mut reached = 0;
    out.list(track, |out, (position, entry)| {
        out.put(&(position - std::mem::replace(&mut reached, *position)));
        write(out, entry)
    })
}

fn read_track<T>(
    from: &mut Reader<'_>,
    length: u32,
    mut read: impl FnMut(&mut Reader<'_>) -> Result<T, FileError>,
) -> Result<Vec<(u32, T)>, FileError> {
    let mut position = 0_u32;
    from.list(MAX_ENTRIES, |from| {
        position = position.saturating_add(from.take()?);
        if position >= length {
            return Err(FileError::corrupt("it has input for a tick after its last"));
        }
        Ok((position, read(from)?))
    })
}

fn read_check(from: &mut Reader<'_>) -> Result<u16, FileError> {
    from.take().map(u16::from_le_bytes)
}

fn write_input(out: &mut Writer, entry: &InputEntry, inputs: &[Input]) {
    match entry {
        &InputEntry::Level(Change {
            player,
            input,
            level,
        }) => {
            let input = inputs.partition_point(|other| *other < input);
            match level {
                0.0 => out.put(&(RELEASE, input, player)),
                1.0 => out.put(&(PRESS, input, player)),
                _ => out.put(&(LEVEL, input, player, level)),
            }
        }
        InputEntry::Pointer(position) => out.put(&(POINTER, position.to_array())),
        InputEntry::Motion(motion) => out.put(&(MOTION, motion.to_array())),
        InputEntry::Typed(text) => out.put(&(TYPED, text.as_str())),
    }
}

fn read_input(from: &mut Reader<'_>, inputs: &[Input]) -> Result<InputEntry, FileError> {
    let vector = |from: &mut Reader<'_>| {
        Some(Vec2::from_array(from.take()?))
            .filter(|vector| vector.is_finite())
            .ok_or_else(|| FileError::corrupt("the pointer is at no finite place"))
    };
    Ok(match from.take()? {
        kind @ (RELEASE | PRESS | LEVEL) => {
            let input = inputs[from.position(inputs.len(), "input")?];
            let player = from.position(i32::MAX as usize, "player")?;
            let level = if kind == LEVEL {
                from.take()?
            } else {
                f32::from(kind)
            };
            if !(0.0..=1.0).contains(&level) {
                return Err(FileError::corrupt(format!("{input} has the level {level}")));
            }
            InputEntry::Level(Change {
                player,
                input,
                level,
            })
        }
        POINTER => InputEntry::Pointer(vector(from)?),
        MOTION => InputEntry::Motion(vector(from)?),
        TYPED => InputEntry::Typed(from.text()?),
        kind => {
            return Err(FileError::corrupt(format!(
                "there is no input of kind {kind}"
            )));
        }
    })
}

fn within_limit(toml: &str) -> Result<&str, FileError> {
    let too_long = || FileError::unfit("the recording's bindings take more than 1 MiB");
    (toml.len() <= MAX_BINDINGS_BYTES)
        .then_some(toml)
        .ok_or_else(too_long)
}
