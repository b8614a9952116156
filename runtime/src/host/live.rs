//! The host's side of live editing. It is there in every build, so that a game's Rust is the same
//! with and without `gamelang-live`.

use std::path::Path;

use bevy_ecs::world::World;

use crate::tick::{Backend, Reload, ScriptError};
use crate::{Game, Program};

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
        self.sim.backend.last_reload()
    }

    /// Reads a live game's files now, and takes them if they have changed. Otherwise that happens
    /// in the first [`advance`](Self::advance) or [`step`](Self::step) after a save.
    pub fn reload(&mut self) -> Option<&Reload> {
        self.sim.backend.read_files();
        self.take_edit();
        self.last_reload()
    }

    #[inline]
    pub(super) fn take_edit(&mut self) {
        if !self.sim.backend.has_edit() {
            return;
        }
        // Those that the host has yet to see must outlast the program that delivered them.
        let mut unseen = Vec::new();
        (self.sim.backend).events_out(&mut self.sim.state.mailbox.delivered, &mut unseen);
        let (backend, mut game) = self.sim.parts();
        backend.reload(&mut game);
        for raised in unseen {
            let raised = raised.convert(|event| backend.event_in(&mut game, event));
            game.state_mut().mailbox.delivered.extend(raised);
        }
        backend.publish(&mut game);
        self.clock.tick_rate = self.tick_rate();
    }
}
