//! A program with its world and its back end. The layers above reach a context through it.

use bevy_ecs::world::World;

use super::catch_up::MAX_ROUNDS;
use super::context::{Context, State};
use super::program::{Backend, Engine, Program};
use crate::world::Tracking;

pub(crate) struct Simulation<P: Program> {
    pub(crate) world: World,
    pub(crate) state: State<Engine<P>>,
    pub(crate) backend: P::Backend,
    pub(crate) tracking: Tracking,
    /// The world is an app's, which does its upkeep and takes the events.
    pub(crate) is_embedded: bool,
}

impl<P: Program> Simulation<P> {
    pub(crate) fn new(world: World, state: State<Engine<P>>, backend: P::Backend) -> Self {
        Self {
            world,
            state,
            backend,
            tracking: Tracking::default(),
            is_embedded: false,
        }
    }

    /// For work that changes no entity and no resource, or that [`Self::change`] follows.
    #[inline]
    pub(crate) fn context(&mut self) -> Context<'_, Engine<P>> {
        self.parts().1
    }

    /// Does work whose results the host must then find in the world.
    #[inline]
    pub(crate) fn change<T>(&mut self, work: impl FnOnce(&mut Context<'_, Engine<P>>) -> T) -> T {
        let (backend, mut game) = self.parts();
        let result = work(&mut game);
        backend.publish(&mut game);
        result
    }

    #[inline]
    pub(crate) fn parts(&mut self) -> (&mut P::Backend, Context<'_, Engine<P>>) {
        self.end_look();
        if self.state.storage.host.had_world {
            self.catch_up();
        }
        let game = Context::new(&mut self.world, &mut self.state);
        (&mut self.backend, game)
    }

    /// In live mode, showing the host what `on cleanup` did can set its observers off again.
    #[cold]
    fn catch_up(&mut self) {
        for _ in 0..MAX_ROUNDS {
            let mut game = Context::new(&mut self.world, &mut self.state);
            self.backend.collect(&mut game);
            if game.clean_up_despawned() {
                self.backend.publish(&mut game);
            }
            if !self.state.storage.host.had_world {
                break;
            }
        }
    }

    /// Sets what changes from now on apart from what the host has seen.
    #[inline]
    pub(crate) fn end_look(&mut self) {
        if self.tracking.take_look() && !self.is_embedded {
            self.tracking.close(&mut self.world);
            self.state.storage.forget_marks();
        }
    }

    #[inline]
    pub(crate) fn forget_seen_changes(&mut self) {
        self.end_look();
        self.tracking.forget_seen(&mut self.world);
    }
}
