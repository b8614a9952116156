//! The host's side of live editing. It is there in every build, so that a game's Rust is the same
//! with and without `gamelang-live`.

use std::fmt;
use std::path::Path;

use bevy_ecs::world::World;

use crate::tick::Backend;
use crate::{Game, Program, output};

/// What came of reading an edited program.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct Reload {
    /// Counts the edits, from 1, whether they were taken or not.
    pub number: u32,
    /// The last tick before it.
    pub tick: i32,
    /// Why the game runs on as it was. Each is plain text, of one or more lines.
    pub errors: Vec<String>,
    /// The compiler's warnings, in the same form.
    pub warnings: Vec<String>,
    /// What the game could not keep, a line each.
    pub notices: Vec<String>,
}

/// Why a game cannot run a script.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct ScriptError(String);

impl<P: Program> Game<P> {
    /// Whether the game was built with `gamelang-live`, and so takes edits while it runs.
    pub const IS_LIVE: bool = P::Backend::IS_LIVE;

    /// Starts a live game that runs and watches the program at `path`, in place of the one that it
    /// was built with. See [`with_world`](Self::with_world).
    ///
    /// # Errors
    ///
    /// If the game is not live, or the program cannot be read, has errors, or needs a rebuild.
    pub fn from_script(
        path: impl AsRef<Path>,
        mut world: World,
        seed: u64,
    ) -> Result<Self, ScriptError> {
        let (backend, code) = P::Backend::from_script(&mut world, path.as_ref())?;
        Ok(Self::start(world, seed, backend, code))
    }

    /// What came of the latest edit, for the host to show. A game that is not live has none.
    pub fn last_reload(&self) -> Option<&Reload> {
        self.backend.last_reload()
    }

    /// Reads a live game's files now, and takes them if they have changed. Otherwise that happens
    /// in the first [`advance`](Self::advance) or [`step`](Self::step) after a save.
    pub fn reload(&mut self) -> Option<&Reload> {
        self.backend.read_files();
        self.take_edit();
        self.last_reload()
    }

    #[inline]
    pub(crate) fn take_edit(&mut self) {
        if !self.backend.has_edit() {
            return;
        }
        // Those that the host has yet to see must outlast the program that delivered them.
        let mut unseen = Vec::new();
        (self.backend).events_out(&mut self.state.delivered, &mut unseen);
        let (backend, mut game) = self.parts();
        backend.reload(&mut game);
        for raised in unseen {
            let raised = raised.convert(|event| backend.event_in(&mut game, event));
            game.state_mut().delivered.extend(raised);
        }
        backend.publish(&mut game);
        self.clock.tick_rate = self.tick_rate();
    }
}

impl Reload {
    /// Whether the game now runs the edited program.
    pub fn is_taken(&self) -> bool {
        self.errors.is_empty()
    }

    /// Tells the log, or standard error if there is no logger.
    #[doc(hidden)]
    pub fn log(&self) {
        let level = if self.is_taken() {
            log::Level::Info
        } else {
            log::Level::Error
        };
        output::log(level, format_args!("{self}"));
    }
}

impl fmt::Display for Reload {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        for diagnostic in self.warnings.iter().chain(&self.errors) {
            writeln!(out, "{diagnostic}\n")?;
        }
        if !self.is_taken() {
            return out.write_str("the edit was not taken, and the game runs on as it was");
        }
        write!(out, "reloaded after tick {}", self.tick)?;
        (self.notices.iter()).try_for_each(|notice| write!(out, "\nnote: {notice}"))
    }
}

impl ScriptError {
    #[doc(hidden)]
    pub fn new(message: String) -> Self {
        Self(message)
    }
}

impl fmt::Display for ScriptError {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        out.write_str(&self.0)
    }
}

impl std::error::Error for ScriptError {}
