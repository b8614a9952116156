//! Saving and loading a running game.

use std::path::Path;

use super::capture::Capture;
use crate::data::{Change, Encoded, HostValue, Image, Value};
use crate::saving::{
    Destination, FileError, Loss, Member, Outline, Problem, SAVE, decode, encode, migrate,
    migrate_changes, write_atomically,
};
use crate::tick::Context;
use crate::{Game, Program, Restored};

impl<P: Program> Game<P> {
    /// The game as the bytes of a save file.
    ///
    /// # Errors
    ///
    /// If it holds extern state whose Rust type lacks `Clone` or serde's traits, or a handle to
    /// an entity that it has not spawned, or is too large.
    pub fn save(&mut self) -> Result<Vec<u8>, FileError> {
        self.context().save()
    }

    /// Writes a save file. Whatever happens, the path holds all of the old file or all of the new.
    ///
    /// # Errors
    ///
    /// As [`save`](Self::save), or if the file system refuses.
    pub fn save_to(&mut self, path: impl AsRef<Path>) -> Result<(), FileError> {
        let path = path.as_ref();
        write_atomically(path, &self.save().map_err(|error| error.in_file(path))?)
    }

    /// Replaces the game with a saved one, which an older build may have written. Every entity is
    /// spawned anew. The next tick releases the saved keys that nobody holds.
    ///
    /// # Errors
    ///
    /// If the file is not a sound save, or anything in it would be lost. The game is as it was.
    pub fn load(&mut self, file: &[u8]) -> Result<Restored, FileError> {
        self.load_with(file, Losses::Refuse)
            .map(|(restored, _)| restored)
    }

    /// [`load`](Self::load) from a file.
    ///
    /// # Errors
    ///
    /// As `load`, or if the file system refuses.
    pub fn load_from(&mut self, path: impl AsRef<Path>) -> Result<Restored, FileError> {
        let path = path.as_ref();
        self.load(&SAVE.read(path)?)
            .map_err(|error| error.in_file(path))
    }

    /// Loads as much as this program can hold, and lists the rest.
    ///
    /// # Errors
    ///
    /// If the file is not a sound save. The game is as it was.
    pub fn load_lossy(&mut self, file: &[u8]) -> Result<(Restored, Vec<Loss>), FileError> {
        self.load_with(file, Losses::Accept)
    }

    /// [`load_lossy`](Self::load_lossy) from a file.
    ///
    /// # Errors
    ///
    /// As `load_lossy`, or if the file system refuses.
    pub fn load_lossy_from(
        &mut self,
        path: impl AsRef<Path>,
    ) -> Result<(Restored, Vec<Loss>), FileError> {
        let path = path.as_ref();
        self.load_lossy(&SAVE.read(path)?)
            .map_err(|error| error.in_file(path))
    }

    fn load_with(
        &mut self,
        file: &[u8],
        losses: Losses,
    ) -> Result<(Restored, Vec<Loss>), FileError> {
        let (outline, image) = decode(file)?;
        let (snapshot, losses) = self.context().adopt(&outline, &image, losses)?;
        self.is_input_stale = true;
        self.state.shelves.clear();
        Ok((self.go_to(&snapshot), losses))
    }
}

/// What to do about that which a program cannot hold.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Losses {
    Refuse,
    Accept,
}

impl<P: Program> Context<'_, P> {
    pub(crate) fn save(&mut self) -> Result<Vec<u8>, FileError> {
        if let Some(unfit) = self.present_unfit_externs(true).first() {
            return Err(FileError::unfit(format!(
                "a save cannot hold {}",
                unfit.advice
            )));
        }
        let snapshot = self.snapshot();
        encode(&snapshot.outline, &snapshot.image(), &snapshot.codecs)
    }

    /// Makes a snapshot of this program from another's image, and leaves the game as it is.
    pub(crate) fn adopt(
        &mut self,
        outline: &Outline,
        image: &Image,
        policy: Losses,
    ) -> Result<(Capture, Vec<Loss>), FileError> {
        let (image, losses) = self.migrated(outline, image, policy)?;
        Ok((self.capture_of(&image)?, losses))
    }

    pub(crate) fn capture_of(&self, image: &Image) -> Result<Capture, FileError> {
        (self.snapshot_of(image))
            .ok_or_else(|| FileError::unfit("a saved value does not fit its type"))
    }

    /// Another program's image in the terms of this one. The game stays as it is.
    pub(crate) fn migrated(
        &mut self,
        outline: &Outline,
        image: &Image,
        policy: Losses,
    ) -> Result<(Image, Vec<Loss>), FileError> {
        let (count, most) = (image.entities.len(), self.state().settings.max_entities);
        if count > most as usize {
            return Err(FileError::unfit(format!(
                "the save has {count} entities, and `maxEntities` is {most}"
            )));
        }
        self.migrating(policy, |own, to| migrate(image, outline, own, to))
    }

    /// The same for the host's changes before each of some ticks.
    pub(crate) fn adopt_changes(
        &mut self,
        outline: &Outline,
        ticks: &[&[Change]],
        policy: Losses,
    ) -> Result<Vec<Vec<Change>>, FileError> {
        Ok(self
            .migrating(policy, |own, to| migrate_changes(ticks, outline, own, to))?
            .0)
    }

    fn migrating<T>(
        &mut self,
        policy: Losses,
        migrate: impl FnOnce(&Outline, &mut dyn Destination) -> Result<(T, Vec<Loss>), FileError>,
    ) -> Result<(T, Vec<Loss>), FileError> {
        let own = self.state().outline.clone();
        let delivered = std::mem::take(&mut self.state_mut().delivered);
        let mut running = Running {
            game: self,
            before: None,
        };
        let migrated = migrate(&own, &mut running);
        if let Some(before) = running.before {
            self.restore(&before);
        }
        self.state_mut().delivered = delivered;
        let (carried, mut losses) = migrated?;
        losses.retain(|loss| !self.state().is_transient(&loss.name));
        if policy == Losses::Refuse && !losses.is_empty() {
            return Err(Problem::Losses(losses).into());
        }
        Ok((carried, losses))
    }
}

struct Running<'a, 'b, P: Program> {
    game: &'a mut Context<'b, P>,
    /// The game before any default ran, since one may change it.
    before: Option<Capture>,
}

impl<P: Program> Destination for Running<'_, '_, P> {
    fn default(&mut self, ty: usize, variant: usize, field: usize) -> Result<Value, FileError> {
        self.before.get_or_insert_with(|| self.game.snapshot());
        let spawned = self.game.state().registry.spawned;
        let value = self.game.field_default(ty, variant, field);
        let state = self.game.state();
        let name = Member(&state.schema, (ty, variant), Some(field));
        match value {
            Err(fault) => Err(FileError::unfit(format!(
                "the default of `{name}` has a fault: {fault}"
            ))),
            // The handle would name some other entity of the loaded game.
            Ok(value) if state.registry.spawned != spawned || holds_handle(&value) => {
                Err(FileError::unfit(format!(
                    "the default of `{name}` spawns or names an entity, so a save without it cannot be loaded"
                )))
            }
            Ok(value) => Ok(value),
        }
    }

    fn host_value(&mut self, ty: usize, value: &Value) -> Result<Value, String> {
        let Some(Encoded(bytes)) = HostValue::unwrap(value) else {
            return Ok(value.clone());
        };
        let state = self.game.state();
        let name = &state.schema.types[ty].name.current;
        (state.codecs.decode(ty, &bytes).map(Value::Host))
            .map_err(|why| format!("the host cannot read it as a `{name}`: {why}"))
    }

    fn keeps_component(&self, component: usize) -> bool {
        self.game.state().keeps_component(component)
    }

    fn keeps_resource(&self, resource: usize) -> bool {
        self.game.state().keeps_resource(resource)
    }
}

fn holds_handle(value: &Value) -> bool {
    match value {
        Value::Entity(_) => true,
        Value::List(values) => values.iter().any(holds_handle),
        Value::Record(values) | Value::Variant(_, values) => values.iter().any(holds_handle),
        Value::Map(entries) => entries
            .iter()
            .any(|(key, value)| holds_handle(key) || holds_handle(value)),
        _ => false,
    }
}
