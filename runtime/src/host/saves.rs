//! The host's side of save files.

use std::path::Path;

use crate::history::{Losses, adopt, save_game};
use crate::saving::{FileError, Loss, SAVE, decode, write_atomically};
use crate::{Game, Program, Restored};

impl<P: Program> Game<P> {
    /// The game as the bytes of a save file.
    ///
    /// # Errors
    ///
    /// If it holds extern state whose Rust type lacks `Clone` or serde's traits, or a handle to
    /// an entity that it has not spawned, or is too large.
    pub fn save(&mut self) -> Result<Vec<u8>, FileError> {
        save_game(&mut self.context())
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
        let (snapshot, losses) = adopt(&mut self.context(), &outline, &image, losses)?;
        self.is_input_stale = true;
        self.sim.state.history.stashes.clear();
        Ok((self.go_to(&snapshot), losses))
    }
}
