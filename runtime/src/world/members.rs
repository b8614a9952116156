//! Which entities each table holds, for snapshots.

use std::collections::BTreeMap;
use std::sync::Arc;

use bevy_ecs::entity::Entity;
use bevy_ecs::storage::TableId;
use bevy_ecs::world::World;

use super::registry::Registry;

/// Who was in a table, row by row. Snapshots share it for as long as that does not change.
pub(crate) struct TableMembers {
    pub(crate) table: TableId,
    pub(crate) entities: Vec<Entity>,
    pub(crate) numbers: Vec<u64>,
}

/// The members of each table at the last snapshot.
#[derive(Default)]
pub(crate) struct MemberCache(BTreeMap<u32, Arc<TableMembers>>);

impl MemberCache {
    pub(crate) fn get(
        &mut self,
        world: &World,
        registry: &Registry,
        table: TableId,
    ) -> Arc<TableMembers> {
        let entities = world.storages().tables[table].entities();
        match self.0.get(&table.as_u32()) {
            Some(known) if is_same(&known.entities, entities) => known.clone(),
            _ => {
                let handles = registry.handles(&world.storages().tables[table]);
                let numbers = handles.map(|entity| entity.number);
                let members = Arc::new(TableMembers {
                    table,
                    entities: entities.to_vec(),
                    numbers: numbers.collect(),
                });
                self.0.insert(table.as_u32(), members.clone());
                members
            }
        }
    }
}

/// Looks at every pair, since a loop without an early exit compiles to SIMD.
pub(crate) fn is_same(one: &[Entity], other: &[Entity]) -> bool {
    let differences = one
        .iter()
        .zip(other)
        .map(|(one, other)| one.to_bits() ^ other.to_bits());
    one.len() == other.len() && differences.fold(0, |all, difference| all | difference) == 0
}
