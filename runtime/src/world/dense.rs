//! Reading a filter's components in spawn order a table at a time, where the tables are in that order.

use bevy_ecs::storage::Table;
use bevy_ecs::world::World;

use super::filter::Filter;
use super::storage::Storage;

impl Storage {
    /// Tables whose rows, one after another, are the `count` living entities of the filter in spawn
    /// order, if there are such.
    pub(crate) fn tables_in_order<'w>(
        &self,
        world: &'w World,
        filter: Filter,
        count: usize,
    ) -> Option<Vec<&'w Table>> {
        let tables = self.indexes.get(filter).tables.iter();
        let tables = tables.map(|id| &world.storages().tables[*id]);
        let mut tables = Vec::from_iter(tables.filter(|table| !table.is_empty()));
        // Any other row is dead, or has a pack that does not pass.
        if tables.iter().map(|it| it.entities().len()).sum::<usize>() != count {
            return None;
        }
        tables.sort_unstable_by_key(|table| self.registry.marks(table)[0].0);
        let mut last = 0;
        let is_sorted = tables.iter().all(|table| {
            let marks = self.registry.marks(table);
            std::mem::replace(&mut last, marks[marks.len() - 1].0) < marks[0].0
                && marks.is_sorted_by_key(|mark| mark.0)
        });
        is_sorted.then_some(tables)
    }
}
