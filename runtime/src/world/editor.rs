//! Structural changes: those that add, move or remove storage, and so may run the host's observers.

use bevy_ecs::archetype::Archetype;
use bevy_ecs::component::ComponentId;
use bevy_ecs::entity::Entity;
use bevy_ecs::world::{EntityWorldMut, World};

use super::column::assign_tables;
use super::filter::Filter;
use super::marker::{Numbered, Spawned};
use super::notices::Notices;
use super::pack::Pack;
use super::parts::{self, Part};
use super::storage::Storage;
use crate::{EntityId, List};

/// Fewer despawns do not pay for a look at each archetype.
const MIN_REVERSED: usize = 32;

/// Exclusive access to a world and to what the game keeps about it.
pub struct WorldEditor<'a> {
    pub(crate) world: &'a mut World,
    pub(crate) storage: &'a mut Storage,
}

impl WorldEditor<'_> {
    #[inline]
    pub(crate) fn shared(&self) -> (&World, &Storage) {
        (self.world, self.storage)
    }

    /// Anything that adds, moves or removes storage goes through here. Even a spawn can move a
    /// resource, by way of the host's observers.
    #[inline]
    pub(crate) fn restructure<T>(&mut self, change: impl FnOnce(&mut World) -> T) -> T {
        self.restructure_with(|world, _| change(world))
    }

    /// A hook, an observer or a command can put another world in this one's place, where the game's
    /// ids mean other types. So once `change` may have run one, it checks before it uses any.
    #[inline]
    pub(crate) fn restructure_with<T>(
        &mut self,
        change: impl FnOnce(&mut World, &mut Storage) -> T,
    ) -> T {
        let Self { world, storage } = self;
        storage.globals.forget_addresses();
        let change_tick = world.change_tick();
        let result = change(world, storage);
        storage.assert_own(world);
        storage.see_archetypes(world);
        // Only a system moves the tick on, and so here an observer.
        if storage.host.has_hooks || world.change_tick() != change_tick {
            storage.host.observers_ran = true;
            storage.host.observers_ran_since_publish = true;
        }
        result
    }

    /// The living entities that pass the filter, in spawn order.
    pub(crate) fn query(&mut self, filter: Filter) -> List<EntityId> {
        self.storage.refresh(filter, self.world);
        self.storage.ordered(filter, self.world)
    }

    pub(crate) fn spawn_parts(&mut self, mark: Spawned, mut added: Vec<Part>) -> EntityId {
        let number = mark.0;
        added.push(self.storage.registry.marker(mark));
        let entity = self.restructure(|world| {
            let mut entity = world.spawn_empty();
            parts::insert(&mut entity, added);
            entity.id()
        });
        self.register(number, entity)
    }

    /// Spawns those that wait in the buffer.
    #[inline(never)]
    pub(crate) fn spawn_buffered(&mut self) {
        let mut batch = 0;
        while self.storage.spawn_buffer.count > 0 {
            if self.storage.spawn_buffer.has_waiting(batch) {
                self.spawn_batch(batch);
            }
            batch += 1;
        }
    }

    /// Spawns those that wait in one of the buffer's batches, and lists them.
    pub(crate) fn spawn_batch(&mut self, batch: usize) -> Vec<Numbered> {
        let spawned = self.restructure_with(|world, it| it.spawn_buffer.spawn(batch, world));
        // They are in one table, unless the host's code has moved some.
        match self.storage.host.observers_ran {
            true => spawned.chunks(1).for_each(|it| self.register_all(it)),
            false => self.register_all(&spawned),
        }
        spawned
    }

    /// Empties the list, and despawns those in it.
    pub(crate) fn despawn_dead(&mut self, dead: &mut Vec<Numbered>) {
        let entities = self.storage.registry.release(self.world, dead);
        dead.clear();
        self.despawn_released(entities);
    }

    pub(crate) fn despawn_released(&mut self, mut entities: Vec<Entity>) {
        // Bevy fills each gap with its table's last row. From the back, the rows that move stay in
        // order, and the newest entities leave no gap.
        if entities.len() >= MIN_REVERSED && !self.may_hear_despawns() {
            entities.reverse();
        }
        self.restructure_with(|world, storage| {
            entities.retain_mut(|entity| {
                // One of the host's observers may have been first.
                let freed = world.try_despawn_no_free(*entity);
                storage.assert_own(world);
                freed.map(|freed| *entity = freed).is_ok()
            });
            world.entity_allocator_mut().free_many(&entities);
        });
    }

    /// Whether the host's code may run at a despawn, and so could tell their order.
    fn may_hear_despawns(&self) -> bool {
        let is_observed = |it: &Archetype| {
            it.has_despawn_observer() || it.has_discard_observer() || it.has_remove_observer()
        };
        self.storage.host.has_hooks || self.world.archetypes().iter().any(is_observed)
    }

    #[inline]
    pub(crate) fn register(&mut self, number: u64, entity: Entity) -> EntityId {
        let spawned = Numbered { number, entity };
        self.register_all(&[spawned]);
        spawned.handle()
    }

    /// They are all in one table.
    #[inline]
    fn register_all(&mut self, spawned: &[Numbered]) {
        let Self { world, storage } = self;
        storage.registry.register(spawned);
        if let Some(Ok(at)) = (spawned.first()).map(|it| world.entities().get_spawned(it.entity)) {
            storage.indexes.note_all(at.table_id, spawned);
        }
    }

    /// Changes what a living entity has, and tells whether it was alive.
    pub fn reshape(&mut self, id: EntityId, change: impl FnOnce(&mut EntityWorldMut<'_>)) -> bool {
        let (world, storage) = self.shared();
        let (Some(from), Some(entity)) = (
            storage.registry.locate_living(world, id),
            storage.registry.entity(world, id),
        ) else {
            return false;
        };
        self.restructure(|world| change(&mut world.entity_mut(entity)));
        let Self { world, storage } = self;
        match storage.registry.locate(world, id) {
            Some(to) => storage.indexes.note_move(from.table_id, to.table_id, id),
            None => storage.indexes.note(from.table_id, id),
        }
        true
    }

    /// Puts back the default of each resource that the host has removed.
    pub(crate) fn restore_missing_globals(&mut self) {
        for index in 0..self.storage.globals.entries.len() {
            let (world, storage) = self.shared();
            let global = &storage.globals.entries[index];
            if let Some(restore) = global.restore
                && !world.contains_resource_by_id(global.id)
            {
                self.restructure(restore);
            }
        }
    }

    /// Moves the packed components that the host has asked for to bevy's tables.
    pub(crate) fn unpack_wanted(&mut self) {
        let Self { world, storage } = self;
        let moves = assign_tables(&mut storage.columns, world);
        if !moves.is_empty() {
            storage.indexes.set_columns(&storage.columns, &moves);
            storage.indexes.see_tables(world);
            Notices::cover(world, &storage.columns);
            self.unpack(&moves);
        }
    }

    /// Moves the values of what [`assign_tables`] has listed.
    pub(crate) fn unpack(&mut self, moves: &[[ComponentId; 2]]) {
        let Self { world, storage } = self;
        for &stand_in in storage.registry.stand_ins.values() {
            for &[old, new] in moves {
                if let Some(mut pack) = world.get_mut::<Pack>(stand_in)
                    && let Some(value) = pack.remove(old)
                {
                    pack.insert(new, value);
                }
            }
        }
        let entities = storage.indexes.get(storage.everyone).rows(world);
        for entity in Vec::from_iter(entities.flatten().copied()) {
            self.restructure(|world| {
                let Ok(mut entity) = world.get_entity_mut(entity) else {
                    return;
                };
                let mut taken = Vec::new();
                for &[old, new] in moves {
                    let value = entity.get_mut::<Pack>().and_then(|mut it| it.remove(old));
                    // What the host has inserted is the later value.
                    let value = value.filter(|_| !entity.contains_id(new));
                    taken.extend(value.map(|value| Part::in_table(new, value)));
                }
                parts::insert(&mut entity, taken);
            });
        }
    }

    /// Makes the next call check what the host's observers did to a live game's copies.
    pub fn recheck_after_observers(&mut self) {
        let host = &mut self.storage.host;
        host.had_world |= std::mem::take(&mut host.observers_ran_since_publish);
    }

    /// The entities that the host has despawned, whose `on cleanup` is yet to run.
    pub fn despawned_by_host(&self) -> Vec<EntityId> {
        let numbers = self.storage.registry.stand_ins.keys();
        numbers.map(|it| EntityId::unplaced(*it)).collect()
    }

    /// Does the upkeep that a bevy `App` would.
    pub(crate) fn maintain_world(&mut self) {
        let Self { world, storage } = self;
        storage.registry.released = 0;
        // It moves the change tick on, which `restructure` would take for an observer's work. The
        // scope keeps the changes that the host has yet to see.
        world.last_change_tick_scope(world.last_change_tick(), World::clear_trackers);
        self.restructure(World::check_change_ticks);
    }
}
