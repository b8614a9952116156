//! Marking entities as dead. They stay in their tables until the queue is empty.

use bevy_ecs::entity::Entity;
use bevy_ecs::storage::TableId;
use bevy_ecs::world::World;

use crate::EntityId;
use crate::world::marker::{DEAD, Numbered};
use crate::world::storage::Storage;

/// How many entities are located before any is marked, so that no load waits for a store.
const BLOCK: usize = 64;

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
        let mut found = [(TableId::empty(), 0, Entity::PLACEHOLDER); BLOCK];
        let mut count = BLOCK;
        while count == BLOCK {
            count = 0;
            for (place, id) in found.iter_mut().zip(&mut ids) {
                *place = match self.registry.find_living(world, id) {
                    Some((entity, at)) => (at.table_id, at.table_row.index_u32(), entity),
                    None => (TableId::empty(), 0, Entity::PLACEHOLDER),
                };
                count += 1;
            }
            for rows in found[..count].chunk_by(|one, other| one.0 == other.0) {
                self.kill_rows(world, rows, dead);
            }
        }
    }

    /// They are all in one table. One that is listed twice dies once.
    fn kill_rows(
        &mut self,
        world: &mut World,
        rows: &[(TableId, u32, Entity)],
        dead: &mut Vec<Numbered>,
    ) {
        let (table, first) = (rows[0].0, dead.len());
        let marks = self.registry.marks_mut(world, table);
        for &(_, row, entity) in rows {
            if let Some(mark) = marks.get_mut(row as usize).filter(|it| !it.is_dead()) {
                dead.push(Numbered {
                    number: mark.0,
                    entity,
                });
                mark.0 |= DEAD;
            }
        }
        self.indexes.note_all(table, &dead[first..]);
    }
}
