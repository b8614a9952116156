//! Marking entities as dead. They stay in their tables until the queue is empty.

use bevy_ecs::entity::{Entity, EntityIndex};
use bevy_ecs::storage::TableId;
use bevy_ecs::world::World;

use super::marker::{DEAD, Numbered};
use super::storage::Storage;
use crate::EntityId;

/// How many entities are located before any is marked, so that no load waits for a store.
const BLOCK: usize = 64;

/// A handle, and whatever is where its hint points.
#[derive(Clone, Copy)]
struct Hinted {
    id: EntityId,
    entity: Entity,
    table: TableId,
    row: u32,
}

impl Storage {
    /// Gives the entity if it was alive.
    #[inline]
    pub(crate) fn kill(&mut self, world: &mut World, id: EntityId) -> Option<Numbered> {
        let (number, (entity, at)) = (id.number, self.registry.find_living(world, id)?);
        self.registry.marks_mut(world, at.table_id)[at.table_row.index()].0 |= DEAD;
        self.indexes.note(at.table_id, id);
        Some(Numbered { number, entity })
    }

    /// Kills each in turn, and lists those that were alive.
    pub(crate) fn kill_all(
        &mut self,
        world: &mut World,
        mut ids: impl Iterator<Item = EntityId>,
        dead: &mut Vec<Numbered>,
    ) {
        let mut found = [Hinted::nowhere(EntityId::NONE); BLOCK];
        let mut count = BLOCK;
        while count == BLOCK {
            count = 0;
            for (place, id) in found.iter_mut().zip(&mut ids) {
                *place = Hinted::find(world, id).unwrap_or(Hinted::nowhere(id));
                count += 1;
            }
            let mut rest = &found[..count];
            while let Some(first) = rest.first() {
                let killed = self.kill_leading(world, rest, dead);
                if killed == 0 {
                    dead.extend(self.kill(world, first.id));
                }
                rest = &rest[killed.max(1)..];
            }
        }
    }

    /// Kills for as long as they are alive, in one table, and where their hints say. Gives how many.
    fn kill_leading(
        &mut self,
        world: &mut World,
        all: &[Hinted],
        dead: &mut Vec<Numbered>,
    ) -> usize {
        let (table, first) = (all[0].table, dead.len());
        let marks = self.registry.marks_mut(world, table);
        dead.extend(all.iter().map_while(|it| {
            let (mark, number) = (marks.get_mut(it.row as usize)?, it.id.number);
            (it.table == table && mark.0 == number).then(|| {
                mark.0 |= DEAD;
                Numbered {
                    number,
                    entity: it.entity,
                }
            })
        }));
        self.indexes.note_all(table, &dead[first..]);
        dead.len() - first
    }
}

impl Hinted {
    #[inline]
    fn find(world: &World, id: EntityId) -> Option<Self> {
        let entity = (world.entities()).resolve_from_index(EntityIndex::from_raw_u32(id.slot)?);
        let at = world.entities().get_spawned(entity).ok()?;
        Some(Self {
            id,
            entity,
            table: at.table_id,
            row: at.table_row.index_u32(),
        })
    }

    #[inline]
    fn nowhere(id: EntityId) -> Self {
        Self {
            id,
            entity: Entity::PLACEHOLDER,
            table: TableId::empty(),
            row: 0,
        }
    }
}
