//! Finding out what the host has done to the world: between calls, or in the middle of one through
//! its observers, hooks and commands.

use bevy_ecs::entity::Entity;
use bevy_ecs::world::World;

use super::context::{Access, Context, State};
use super::program::Program;
use super::state::{Death, Job, Turn};
use crate::world::{Despawned, Notice, Notices, Numbered, parts};

/// Catching up can set the host's observers off again. What is left waits for the next time.
pub(crate) const MAX_ROUNDS: usize = 8;

impl<'a, P: Program> Context<'a, P> {
    /// Catches up first, if the host has had the world.
    #[inline]
    pub(crate) fn new(world: &'a mut World, state: &'a mut State<P>) -> Self {
        state.storage.assert_own(world);
        if state.storage.host.had_world {
            // One of its own, so that the other is built where it stays.
            Context::whole(world, state).catch_up_with_host();
        }
        Self::whole(world, state)
    }

    #[inline(always)]
    fn whole(world: &'a mut World, state: &'a mut State<P>) -> Self {
        Self {
            turn: Turn::new(state.units.host()),
            access: Access::Whole { world, state },
        }
    }

    /// The host may have despawned and cloned entities, and added or removed components and
    /// resources. The notices of death join the queue.
    #[cold]
    pub(crate) fn catch_up_with_host(&mut self) {
        let (world, storage) = self.storage_mut();
        storage.assert_own(world);
        for _ in 0..MAX_ROUNDS {
            self.editor().restructure(World::flush);
            self.state_mut().storage.host.observers_ran = false;
            self.editor().restore_missing_globals();
            self.take_notices();
            self.editor().unpack_wanted();
            let (world, storage) = self.storage_mut();
            storage.recount(world);
            for index in 0..self.state().double_buffered.len() {
                let it = &self.state().double_buffered[index];
                (it.repair)(self, it.column, it.lacking, it.orphaned);
            }
            if !self.state().storage.host.observers_ran {
                break;
            }
        }
        self.state_mut().storage.host.had_world = false;
    }

    /// Waits if a pass has borrowed from storage.
    #[cold]
    pub(super) fn catch_up_with_observers(&mut self) {
        if let Access::Whole { state, .. } = &mut self.access {
            // They may have queries of their own.
            state.storage.host.is_watching = true;
            self.catch_up_with_host();
        }
    }

    /// Runs `on cleanup` for those that the host has despawned, and tells whether there were any.
    pub(crate) fn clean_up_despawned(&mut self) -> bool {
        let are_any = !self.state().queue.dead.is_empty();
        if are_any {
            self.settle();
        }
        are_any
    }

    fn take_notices(&mut self) {
        let (world, state) = self.parts_mut();
        let is_queue_over = state.queue.dead.is_empty();
        for notice in Notices::take(world, state.storage.registry.column) {
            match notice {
                // It went with another, when the dead were despawned.
                Notice::Despawned(despawned) if despawned.was_dead && is_queue_over => {}
                Notice::Despawned(despawned) => self.stand_in_for(despawned),
                Notice::Cloned(clone) => self.adopt_clone(clone),
            }
        }
    }

    /// Keeps the entity dead, and not gone, until the queue is empty. The stand-in has nothing but
    /// a pack, so the host's observers do not hear of its components again.
    fn stand_in_for(&mut self, despawned: Despawned) {
        let (world, state) = self.parts();
        let entity = despawned.entity;
        // A restore may have brought it back.
        if state.storage.registry.locate(world, entity).is_some() {
            return;
        }
        let stand_in = self
            .editor()
            .restructure(|world| world.spawn(despawned.components).id());
        let state = self.state_mut();
        state
            .storage
            .registry
            .stand_ins
            .insert(entity.number, stand_in);
        if !despawned.was_dead {
            let number = entity.number;
            state.queue.dead.push(Numbered {
                number,
                entity: stand_in,
            });
            if let Some(ownership) = &state.ownership {
                state.storage.indexes.get_mut(ownership.filter).note(entity);
                self.end_owned(entity);
            }
            self.enqueue(Job::Death(entity, Death::Ended));
        }
    }

    fn adopt_clone(&mut self, clone: Entity) {
        let (world, storage) = self.storage();
        if world.get_entity(clone).is_err() || storage.registry.handle(world, clone).is_some() {
            return;
        }
        if let Ok(mark) = self.number_spawn() {
            let (number, marker) = (mark.0, self.state().storage.registry.marker(mark));
            self.editor()
                .restructure(|world| parts::insert(&mut world.entity_mut(clone), vec![marker]));
            self.editor().register(number, clone);
        }
    }
}
