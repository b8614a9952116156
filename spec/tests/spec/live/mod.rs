//! Live editing, as a host that was built with `cases/live/pond.gl` sees it.

mod edits;
mod externs;
mod files;
mod libraries;
mod mirror;
mod netplay;
mod refusals;
mod rewind;
mod scripts;

use std::fs;
use std::ops::{Deref, DerefMut};
use std::path::{Path, PathBuf};

use gamelang_runtime::bevy_ecs::world::World;
use gamelang_runtime::{EntityId, Game, Reload, Vec2};
use tempfile::TempDir;

gamelang_runtime::include_program!(pub mod pond);

const SOURCE: &str = include_str!("../../../cases/live/pond.gl");

/// Writes by renaming, since the watcher must not come upon half a file.
pub fn write_whole(file: &Path, text: &str) {
    let draft = file.with_file_name(".draft");
    fs::write(&draft, text).unwrap();
    fs::rename(draft, file).unwrap();
}

/// A game that runs a copy of the program, with one frog.
struct Session {
    game: Game<pond::Program>,
    frog: EntityId,
    folder: TempDir,
    source: String,
}

impl Session {
    fn new() -> Self {
        let folder = TempDir::new().unwrap();
        fs::write(folder.path().join("pond.gl"), SOURCE).unwrap();
        let mut game = Game::from_script(folder.path(), World::new(), 0).unwrap();
        let frog = game.spawn(pond::archetypes::Frog {
            at: Vec2::ZERO,
            diet: pond::Diet { flies: 2 },
        });
        game.step();
        Self {
            game,
            frog: frog.unwrap(),
            folder,
            source: SOURCE.to_owned(),
        }
    }

    fn file(&self) -> PathBuf {
        self.folder.path().join("pond.gl")
    }

    /// Saves the program with these pieces replaced. An empty piece stands for its end.
    fn write(&mut self, pieces: &[(&str, &str)]) {
        for (old, new) in pieces {
            assert!(self.source.contains(old), "the program has no `{old}`");
            self.source = match *old {
                "" => format!("{}\n{new}", self.source),
                _ => self.source.replace(old, new),
            };
        }
        write_whole(&self.file(), &self.source);
    }

    fn try_edit(&mut self, pieces: &[(&str, &str)]) -> Reload {
        self.write(pieces);
        self.game.reload().unwrap().clone()
    }

    /// Gives the notices.
    #[track_caller]
    fn edit(&mut self, pieces: &[(&str, &str)]) -> Vec<String> {
        let reload = self.try_edit(pieces);
        assert!(reload.is_taken(), "{reload}");
        reload.notices
    }

    fn x(&self) -> i32 {
        let position = self.game.get::<pond::Position>(self.frog).unwrap();
        position.0.x.round() as i32
    }

    fn points(&self) -> i32 {
        self.game.resource::<pond::Score>().points
    }

    /// Runs a tick, and gives the points after it.
    fn next_points(&mut self) -> i32 {
        self.game.step();
        self.points()
    }
}

impl Deref for Session {
    type Target = Game<pond::Program>;

    fn deref(&self) -> &Self::Target {
        &self.game
    }
}

impl DerefMut for Session {
    fn deref_mut(&mut self) -> &mut Self::Target {
        &mut self.game
    }
}
