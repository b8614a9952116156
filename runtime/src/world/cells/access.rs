//! Reading, writing, adding and removing cells.

#![expect(
    unsafe_code,
    reason = "bevy has no safe way to read a component by its id"
)]

use std::any::TypeId;
use std::cell::UnsafeCell;
use std::ptr::NonNull;

use bevy_ecs::component::ComponentId;
use bevy_ecs::entity::EntityLocation;
use bevy_ecs::storage::TableId;
use bevy_ecs::world::World;
use gamelang_builtins::schema::{Body, Schema};

use super::Cell;
use crate::EntityId;
use crate::data::Value;
use crate::world::editor::WorldEditor;
use crate::world::erased::Erased;
use crate::world::filter::Filter;
use crate::world::pack;
use crate::world::parts::{self, Part};
use crate::world::storage::Storage;

/// Where an entity's cells are, until anything is next spawned, despawned, added or removed.
#[derive(Clone, Copy)]
pub struct CellRow {
    pub(crate) entity: EntityId,
    pub(crate) table: TableId,
    pub(crate) index: usize,
}

impl CellRow {
    #[inline]
    pub(crate) fn at(entity: EntityId, at: EntityLocation) -> Self {
        Self {
            entity,
            table: at.table_id,
            index: at.table_row.index(),
        }
    }
}

impl Storage {
    /// `None` if the entity is gone.
    #[inline]
    pub(crate) fn cell_row(&self, world: &World, entity: EntityId) -> Option<CellRow> {
        Some(CellRow::at(entity, self.registry.locate(world, entity)?))
    }

    /// Where the column begins in the row's table, unless it is not there or a write must be noted.
    #[inline]
    pub(crate) fn first_cell(
        &self,
        world: &World,
        row: CellRow,
        column: usize,
        writes: bool,
    ) -> Option<NonNull<Value>> {
        let cells = self.cells(world, row.table, column)?;
        let is_noted = writes && !self.columns[column].copied_for.is_empty();
        (!is_noted).then(|| NonNull::from(cells).cast())
    }

    #[inline]
    pub(crate) fn cell<'w>(
        &self,
        world: &'w World,
        row: CellRow,
        column: usize,
    ) -> Option<&'w Value> {
        // SAFETY: Writing a cell needs exclusive access to the world, and it is borrowed.
        Some(unsafe { self.cell_address(world, row, column)?.as_ref() })
    }

    #[inline]
    pub(crate) fn cell_mut<'w>(
        &mut self,
        world: &'w mut World,
        row: CellRow,
        column: usize,
    ) -> Option<&'w mut Value> {
        self.note_write(column, Some(row.entity));
        // SAFETY: We have exclusive access to the world for as long as the reference lives.
        Some(unsafe { self.cell_address(world, row, column)?.as_mut() })
    }

    /// It is valid for as long as the `CellRow` is.
    #[inline]
    pub(crate) fn cell_address(
        &self,
        world: &World,
        row: CellRow,
        column: usize,
    ) -> Option<NonNull<Value>> {
        if let Some(cells) = self.cells(world, row.table, column) {
            return NonNull::new(cells.get(row.index)?.get().cast());
        }
        let table = world.storages().tables.get(row.table)?;
        let packed = (self.packs()).find(table, row.index, self.cell_id(column)?)?;
        packed.address::<Cell>().map(NonNull::cast)
    }

    /// A copy of a component that the entity has, whether in a cell or as a Rust type. An extern
    /// one is null, and is not copied.
    pub(crate) fn component_value(
        &self,
        world: &World,
        schema: &Schema,
        entity: EntityId,
        component: usize,
    ) -> Option<Value> {
        if let Some(cell) = self.cell(world, self.cell_row(world, entity)?, 2 * component) {
            return Some(cell.clone());
        }
        let (entity, column) = (
            self.registry.entity(world, entity)?,
            &self.columns[2 * component],
        );
        let entity = (world.get_entity(entity).ok()).filter(|it| pack::contains(*it, column.id))?;
        match schema.types[schema.components[component]].body {
            Body::Host => Some(Value::Null),
            _ => column.store.as_ref()?.value_of(entity),
        }
    }

    /// The cells for these components, with first previous values for those that keep them.
    pub(crate) fn bundle(&self, components: impl Iterator<Item = (usize, Value)>) -> Vec<Part> {
        let mut cells = Vec::new();
        for (component, value) in components {
            cells.extend(self.cell_part(2 * component + 1, || value.clone()));
            cells.extend(self.cell_part(2 * component, || value));
        }
        cells
    }

    #[inline]
    fn cells<'w>(
        &self,
        world: &'w World,
        table: TableId,
        column: usize,
    ) -> Option<&'w [UnsafeCell<Cell>]> {
        let id = self.cell_id(column)?;
        // SAFETY: The column holds `Cell`s.
        unsafe { (world.storages().tables.get(table)?).get_data_slice_for(id) }
    }

    #[inline]
    fn cell_id(&self, column: usize) -> Option<ComponentId> {
        let column = self.columns.get(column)?;
        (column.type_id == TypeId::of::<Cell>()).then_some(column.id)
    }

    fn cell_part(&self, column: usize, value: impl FnOnce() -> Value) -> Option<Part> {
        self.cell_id(column)?;
        Some(Part::of(&self.columns[column], Erased::new(Cell(value()))))
    }
}

impl WorldEditor<'_> {
    /// Tells whether the entity was alive.
    pub fn add_cell(&mut self, component: usize, value: Value, entity: EntityId) -> bool {
        let cells = self.storage.bundle([(component, value)].into_iter());
        self.reshape(entity, |entity| parts::insert(entity, cells))
    }

    /// Removes any kind of component, with its previous value.
    pub fn remove_numbered(&mut self, component: usize, entity: EntityId) {
        let columns = self.storage.columns.iter().skip(2 * component).take(2);
        let ids: Vec<_> = (columns.filter(|it| it.is_used()).map(|it| it.id)).collect();
        self.reshape(entity, |entity| parts::remove(entity, ids));
    }

    /// Takes every cell off every entity.
    pub(crate) fn strip_cells(&mut self) {
        let storage = &*self.storage;
        let ids = Vec::from_iter((0..storage.columns.len()).filter_map(|it| storage.cell_id(it)));
        for &entity in self.query(self.storage.everyone).iter() {
            self.reshape(entity, |entity| parts::remove(entity, ids.clone()));
        }
    }

    pub(crate) fn copy_previous_cells(&mut self, column: usize, paired: Filter) {
        if self.storage.columns[column].is_packed {
            for &entity in self.query(paired).iter() {
                if let Some(row) = self.storage.cell_row(self.world, entity)
                    && let Some(current) = self.storage.cell(self.world, row, column).cloned()
                    && let Some(previous) = self.storage.cell_mut(self.world, row, column + 1)
                {
                    *previous = current;
                }
            }
            return;
        }
        let Self { world, storage } = self;
        for &table in &storage.indexes.get(paired).tables {
            let cells = |column| storage.cells(world, table, column).unwrap_or_default();
            for (current, previous) in cells(column).iter().zip(cells(column + 1)) {
                // SAFETY: We have exclusive access to the world, and the two columns are different
                // components.
                unsafe { (*previous.get()).0.overwrite(&(*current.get()).0) };
            }
        }
    }

    pub(crate) fn repair_previous_cells(
        &mut self,
        column: usize,
        lacking: Filter,
        orphaned: Filter,
    ) {
        let previous = self.storage.columns[column + 1].id;
        for filter in [lacking, orphaned] {
            let (world, storage) = self.shared();
            for &entity in storage
                .indexes
                .ordered(filter, world, &storage.registry)
                .iter()
            {
                let value = (self.storage.cell_row(self.world, entity))
                    .and_then(|row| self.storage.cell(self.world, row, column).cloned());
                let part = value.and_then(|value| self.storage.cell_part(column + 1, || value));
                self.reshape(entity, |entity| match part {
                    Some(part) => parts::insert(entity, vec![part]),
                    None => parts::remove(entity, vec![previous]),
                });
            }
        }
    }
}
