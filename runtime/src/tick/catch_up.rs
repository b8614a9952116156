//! Finding out what the host has done to the world: between calls, or in the middle of one through
//! its observers, hooks and commands.

use bevy_ecs::component::{ComponentId, ComponentInfo};
use bevy_ecs::entity::Entity;
use bevy_ecs::resource::IS_RESOURCE;
use bevy_ecs::world::World;

use super::context::{Access, Context};
use super::events::{Death, Job};
use super::program::Program;
use super::state::State;
use crate::EntityId;
use crate::world::{Despawned, Notice, Notices, pack, parts};

/// Catching up can set the host's observers off again. What is left waits for the next time.
pub(crate) const MOST_ROUNDS: usize = 8;

/// Bevy does not tell when a hook runs, so a game watches for components that have one.
#[derive(Default)]
pub(crate) struct Hooks {
    archetypes_seen: usize,
    /// One of the game's entities or resources has had such a component.
    pub(crate) may_run: bool,
}

impl<P: Program> Context<'_, P> {
    /// The host may have despawned and cloned entities, and added or removed components and
    /// resources. The notices of death join the queue.
    #[cold]
    pub(crate) fn catch_up_with_host(&mut self) {
        let (world, state) = self.parts_mut();
        state.assert_own(world);
        for _ in 0..MOST_ROUNDS {
            self.restructure(World::flush);
            self.state_mut().is_disturbed = false;
            self.restore_resources();
            self.take_notices();
            self.unpack_wanted();
            let (world, state) = self.parts_mut();
            state.indexes.suspect_all();
            let population = state.count_stored(world);
            if std::mem::replace(&mut state.registry.population, population) != population {
                state.registry.forget_despawned(world);
            }
            for index in 0..state.buffered.len() {
                let buffered = &self.state().buffered[index];
                (buffered.mend)(self, buffered.column, buffered.lacking, buffered.orphaned);
            }
            if !self.state().is_disturbed {
                break;
            }
        }
        self.state_mut().host_had_world = false;
    }

    /// Waits if a pass has borrowed from storage.
    #[cold]
    pub(crate) fn catch_up_with_observers(&mut self) {
        if let Access::Whole { state, .. } = &mut self.access {
            // They may have queries of their own.
            state.is_watched = true;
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

    /// Those that the host has despawned, whose `on cleanup` is yet to run.
    pub fn departed(&self) -> Vec<EntityId> {
        let numbers = self.state().registry.stand_ins.keys();
        numbers.map(|it| EntityId::unplaced(*it)).collect()
    }

    /// Has the next call look at what the host's observers did to a live game's copies.
    pub fn expect_answers(&mut self) {
        let state = self.state_mut();
        state.host_had_world |= std::mem::take(&mut state.was_disturbed);
    }

    fn restore_resources(&mut self) {
        for index in 0..self.state().globals.len() {
            let (world, state) = self.parts();
            let global = &state.globals[index];
            if let Some(restore) = global.restore
                && !world.contains_resource_by_id(global.id)
            {
                self.restructure(restore);
            }
        }
    }

    fn unpack_wanted(&mut self) {
        let (world, state) = self.parts_mut();
        let moves = pack::assign_tables(&mut state.columns, world);
        if !moves.is_empty() {
            state.indexes.follow(&state.columns, &moves);
            state.indexes.see_tables(world);
            Notices::cover(world, &state.columns);
            self.unpack(&moves);
        }
    }

    fn take_notices(&mut self) {
        let (world, state) = self.parts_mut();
        let is_queue_over = state.queue.dead.is_empty();
        for notice in Notices::take(world, state.registry.column) {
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
        if state.registry.locate(world, entity).is_some() {
            return;
        }
        let stand_in = self.restructure(|world| world.spawn(despawned.components).id());
        let state = self.state_mut();
        state.registry.stand_ins.insert(entity.number, stand_in);
        if !despawned.was_dead {
            state.queue.dead.push(entity);
            self.enqueue(Job::Death(entity, Death::Ended));
        }
    }

    fn adopt_clone(&mut self, clone: Entity) {
        let (world, state) = self.parts();
        if world.get_entity(clone).is_err() || state.registry.handle(world, clone).is_some() {
            return;
        }
        if let Ok(mark) = self.number_spawn() {
            let (number, marker) = (mark.0, self.state().registry.marker(mark));
            self.restructure(|world| parts::insert(&mut world.entity_mut(clone), vec![marker]));
            self.register(number, clone);
        }
    }
}

impl<P: Program> State<P> {
    /// How many of the game's entities the world holds, the dead among them.
    fn count_stored(&self, world: &World) -> usize {
        let tables = self.indexes.get(self.everyone).rows(world);
        tables.map(<[_]>::len).sum()
    }

    pub(crate) fn has_packed(&self) -> bool {
        self.columns.iter().any(|column| column.is_packed)
    }

    #[inline]
    pub(crate) fn see_archetypes(&mut self, world: &World) {
        if self.hooks.archetypes_seen < world.archetypes().len() {
            self.see_new_archetypes(world);
        }
    }

    #[cold]
    fn see_new_archetypes(&mut self, world: &World) {
        self.indexes.see_tables(world);
        let marker = self.registry.column;
        let is_own = |id: &ComponentId| *id == marker || self.globals.iter().any(|it| it.id == *id);
        let seen = std::mem::replace(&mut self.hooks.archetypes_seen, world.archetypes().len());
        let archetypes = world.archetypes().iter().skip(seen);
        self.hooks.may_run |= (archetypes.map(|it| it.components()))
            .filter(|components| components.iter().any(is_own))
            .flatten()
            .filter(|id| **id != IS_RESOURCE)
            .filter_map(|id| world.components().get_info(*id))
            .any(|info| has_hooks(info, info.id() == marker));
    }
}

/// Bevy tells of a hook only by refusing another. That for discarding a marker is the game's own.
fn has_hooks(component: &ComponentInfo, is_marker: bool) -> bool {
    let mut hooks = component.hooks().clone();
    hooks.try_on_add(|_, _| ()).is_none()
        || hooks.try_on_insert(|_, _| ()).is_none()
        || hooks.try_on_remove(|_, _| ()).is_none()
        || hooks.try_on_despawn(|_, _| ()).is_none()
        || (!is_marker && hooks.try_on_discard(|_, _| ()).is_none())
}
