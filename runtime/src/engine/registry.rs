//! Entity identity: spawn numbers, the way from a handle to bevy's entity, and who is dead.

use std::collections::HashMap;

use bevy_ecs::entity::{Entity, EntityLocation};
use bevy_ecs::world::World;

use crate::EntityId;

#[derive(Default)]
pub(crate) struct Registry {
    /// By the index of bevy's entity.
    slots: Vec<Slot>,
    /// The slots of entities that a restore, or the ticks after one, have spawned anew. Older
    /// handles have the wrong hint.
    moved: HashMap<u64, u32>,
    /// The highest spawn number to which there may be a handle. A restore does not take it back.
    highest: u64,
    /// The last spawn number given out.
    pub(crate) spawned: u64,
    /// The entities that are not yet gone.
    pub(super) population: usize,
}

#[derive(Clone, Copy)]
struct Slot {
    /// The spawn number, with [`DEAD`] set from a death until the entity is gone.
    number: u64,
    entity: Entity,
}

const DEAD: u64 = 1 << 63;
const VACANT: Slot = Slot {
    number: u64::MAX,
    entity: Entity::PLACEHOLDER,
};

impl Registry {
    /// Bevy's entity, until the game has let it go. The host may have despawned it since.
    #[inline]
    pub(crate) fn entity(&self, id: EntityId) -> Option<Entity> {
        self.slot(id).map(|slot| slot.entity)
    }

    /// Where the entity is stored, unless it is gone.
    #[inline]
    pub(crate) fn locate(&self, world: &World, id: EntityId) -> Option<EntityLocation> {
        world.entities().get_spawned(self.entity(id)?).ok()
    }

    /// Where the entity is stored, unless it is dead or gone.
    #[inline]
    pub(crate) fn locate_living(&self, world: &World, id: EntityId) -> Option<EntityLocation> {
        let slot = self.slot(id).filter(|slot| slot.number == id.number)?;
        world.entities().get_spawned(slot.entity).ok()
    }

    /// Whether a `despawn` has struck the entity, or it has been let go.
    #[inline]
    pub(super) fn has_died(&self, id: EntityId) -> bool {
        self.slot(id).is_none_or(|slot| slot.number != id.number)
    }

    pub(crate) fn handle(&self, entity: Entity) -> Option<EntityId> {
        let slot = self.slots.get(entity.index_u32() as usize)?;
        (slot.entity == entity && slot.number != VACANT.number).then(|| self.handle_of_own(entity))
    }

    /// The handle of an entity that is known to be the game's.
    #[inline]
    pub(super) fn handle_of_own(&self, entity: Entity) -> EntityId {
        let slot = entity.index_u32();
        let number = self
            .slots
            .get(slot as usize)
            .map_or(0, |slot| slot.number & !DEAD);
        EntityId { number, slot }
    }

    pub(super) fn take_number(&mut self) -> u64 {
        self.spawned += 1;
        self.spawned
    }

    pub(super) fn admit(&mut self, number: u64, entity: Entity) -> EntityId {
        let slot = entity.index_u32();
        if self.slots.len() <= slot as usize {
            self.slots.resize(slot as usize + 1, VACANT);
        }
        self.slots[slot as usize] = Slot { number, entity };
        if number > self.highest {
            self.highest = number;
        } else {
            self.moved.insert(number, slot);
        }
        self.population += 1;
        EntityId { number, slot }
    }

    /// Marks a living entity as dead.
    pub(super) fn kill(&mut self, id: EntityId) {
        if let Some(entity) = self.entity(id) {
            self.slots[entity.index_u32() as usize].number |= DEAD;
        }
    }

    /// Lets the entity go, and gives what is left to despawn.
    pub(super) fn release(&mut self, id: EntityId) -> Option<Entity> {
        let entity = self.entity(id)?;
        self.slots[entity.index_u32() as usize] = VACANT;
        self.population = self.population.saturating_sub(1);
        if !self.moved.is_empty() {
            self.moved.remove(&id.number);
        }
        Some(entity)
    }

    /// Admits an entity to which there may be handles already.
    pub(super) fn readmit(&mut self, number: u64, entity: Entity) -> EntityId {
        self.moved.insert(number, entity.index_u32());
        self.admit(number, entity)
    }

    /// From now on finds each new entity by its number alone. A recording's events need that: their
    /// handles have no hints, and may name entities that are yet to be spawned.
    pub(crate) fn expect_unplaced_handles(&mut self) {
        self.highest = u64::MAX;
    }

    /// Lets go of those that the host has despawned, since a restore may bring their numbers back.
    pub(super) fn forget_despawned(&mut self, world: &World) {
        for slot in &mut self.slots {
            if slot.number != VACANT.number && !world.entities().contains_spawned(slot.entity) {
                self.moved.remove(&slot.number);
                *slot = VACANT;
            }
        }
    }

    #[inline]
    fn slot(&self, id: EntityId) -> Option<&Slot> {
        self.slot_if(id.slot, id.number)
            .or_else(|| self.moved_slot(id.number))
    }

    #[inline]
    fn slot_if(&self, slot: u32, number: u64) -> Option<&Slot> {
        self.slots
            .get(slot as usize)
            .filter(|slot| slot.number & !DEAD == number)
    }

    #[cold]
    fn moved_slot(&self, number: u64) -> Option<&Slot> {
        self.slot_if(*self.moved.get(&number)?, number)
    }
}
