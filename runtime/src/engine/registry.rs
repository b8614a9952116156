//! Entity identity: spawn numbers, the way from a handle to bevy's entity, and who is dead.

use bevy_ecs::entity::{Entity, EntityLocation};
use bevy_ecs::world::World;

use crate::EntityId;

#[derive(Default)]
pub(crate) struct Registry {
    /// By the index of bevy's entity.
    slots: Vec<Slot>,
    /// The last spawn number given out.
    pub(super) spawned: u64,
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
        let slot = self.slots.get(id.slot as usize)?;
        (slot.number & !DEAD == id.number).then_some(slot.entity)
    }

    /// Where the entity is stored, unless it is gone.
    #[inline]
    pub(crate) fn locate(&self, world: &World, id: EntityId) -> Option<EntityLocation> {
        world.entities().get_spawned(self.entity(id)?).ok()
    }

    /// Where the entity is stored, unless it is dead or gone.
    #[inline]
    pub(crate) fn locate_living(&self, world: &World, id: EntityId) -> Option<EntityLocation> {
        let slot = self
            .slots
            .get(id.slot as usize)
            .filter(|slot| slot.number == id.number)?;
        world.entities().get_spawned(slot.entity).ok()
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
        self.population += 1;
        EntityId { number, slot }
    }

    /// Marks a living entity as dead.
    pub(super) fn kill(&mut self, id: EntityId) {
        self.slots[id.slot as usize].number |= DEAD;
    }

    /// Lets the entity go, and gives what is left to despawn.
    pub(super) fn release(&mut self, id: EntityId) -> Option<Entity> {
        let entity = self.entity(id)?;
        self.slots[id.slot as usize] = VACANT;
        self.population = self.population.saturating_sub(1);
        Some(entity)
    }
}
