//! Reading, writing, adding and removing cells.

#![expect(
    unsafe_code,
    reason = "bevy has no safe way to read a component by its id"
)]

use std::any::TypeId;
use std::cell::UnsafeCell;
use std::ptr::NonNull;

use bevy_ecs::component::ComponentId;
use bevy_ecs::storage::TableId;
use bevy_ecs::world::World;

use super::Cell;
use crate::EntityId;
use crate::data::Value;
use crate::tick::context::Context;
use crate::tick::description::Filter;
use crate::tick::program::{Code, Program};
use crate::tick::state::State;
use crate::world::{Erased, Part, parts};

/// Where an entity's cells are, until anything is next spawned, despawned, added or removed.
#[derive(Clone, Copy)]
pub struct CellRow {
    entity: EntityId,
    table: TableId,
    index: usize,
}

impl<P: Program> Context<'_, P> {
    #[inline]
    pub fn code(&self) -> &Code {
        &self.state().code
    }

    /// There unless the entity is gone.
    #[inline]
    pub fn cell_row(&self, entity: EntityId) -> Option<CellRow> {
        let (world, state) = self.parts();
        state.registry.locate(world, entity).map(|at| CellRow {
            entity,
            table: at.table_id,
            index: at.table_row.index(),
        })
    }

    #[inline]
    pub fn cell(&self, row: CellRow, column: usize) -> Option<&Value> {
        // SAFETY: Writing a cell needs the world to oneself, and it is borrowed.
        Some(unsafe { self.cell_address(row, column)?.as_ref() })
    }

    #[inline]
    pub fn cell_mut(&mut self, row: CellRow, column: usize) -> Option<&mut Value> {
        self.note_write(column, row.entity);
        // SAFETY: The world is ours alone for as long as the reference lives.
        Some(unsafe { self.cell_address(row, column)?.as_mut() })
    }

    /// It is good for as long as the `CellRow` is.
    #[inline]
    pub(crate) fn cell_address(&self, row: CellRow, column: usize) -> Option<NonNull<Value>> {
        let (world, state) = self.parts();
        if let Some(cells) = state.cells(world, row.table, column) {
            return NonNull::new(cells.get(row.index)?.get().cast());
        }
        let table = world.storages().tables.get(row.table)?;
        let packed = (state.packs()).find(table, row.index, state.cell_id(column)?)?;
        packed.address::<Cell>().map(NonNull::cast)
    }

    /// Comes before each write to a cell, and moves none. It panics inside a column loop.
    #[inline]
    pub(crate) fn note_write(&mut self, column: usize, entity: EntityId) {
        self.parts_mut().1.note_write(column, Some(entity));
    }

    #[inline]
    pub fn global_cell(&self, resource: usize) -> Option<&Value> {
        self.state().global_cells[resource].as_ref()
    }

    #[inline]
    pub fn global_cell_mut(&mut self, resource: usize) -> &mut Option<Value> {
        &mut self.state_mut().global_cells[resource]
    }

    /// Takes each component's number and value.
    ///
    /// # Errors
    ///
    /// Gives a handle to nothing, if the game has all the entities that it may.
    pub fn spawn_cells(
        &mut self,
        components: impl Iterator<Item = (usize, Value)>,
    ) -> Result<EntityId, EntityId> {
        self.spawn_parts(self.state().bundle(components))
    }

    /// Tells whether the entity was alive.
    pub fn add_cell_now(&mut self, component: usize, value: Value, entity: EntityId) -> bool {
        let cells = self.state().bundle([(component, value)].into_iter());
        self.reshape(entity, |entity| parts::insert(entity, cells))
    }

    /// Removes any kind of component, with its previous value.
    pub fn remove_numbered_now(&mut self, component: usize, entity: EntityId) {
        let columns = self.state().columns.iter().skip(2 * component).take(2);
        let ids: Vec<_> = (columns.filter(|it| it.is_used()).map(|it| it.id)).collect();
        self.reshape(entity, |entity| parts::remove(entity, ids));
    }

    /// Takes every cell off every entity.
    pub(crate) fn strip_cells(&mut self) {
        let state = self.state();
        let ids = Vec::from_iter((0..state.columns.len()).filter_map(|it| state.cell_id(it)));
        for &entity in self.everyone().iter() {
            self.reshape(entity, |entity| parts::remove(entity, ids.clone()));
        }
    }

    pub(crate) fn copy_previous_cells(&mut self, column: usize, paired: Filter) {
        if self.state().columns[column].is_packed {
            for &entity in self.query(paired).iter() {
                if let Some(row) = self.cell_row(entity)
                    && let Some(current) = self.cell(row, column).cloned()
                    && let Some(previous) = self.cell_mut(row, column + 1)
                {
                    *previous = current;
                }
            }
            return;
        }
        let (world, state) = self.parts_mut();
        for &table in &state.indexes.get(paired).tables {
            let [current, previous] =
                [column, column + 1].map(|it| state.cells(world, table, it).unwrap_or_default());
            for (current, previous) in current.iter().zip(previous) {
                // SAFETY: The world is ours alone, and the two columns are different components.
                unsafe { (*previous.get()).0.overwrite(&(*current.get()).0) };
            }
        }
    }

    pub(crate) fn mend_previous_cells(&mut self, column: usize, lacking: Filter, orphaned: Filter) {
        let previous = self.state().columns[column + 1].id;
        for filter in [lacking, orphaned] {
            let (world, state) = self.parts();
            for &entity in state.indexes.ordered(filter, world, &state.registry).iter() {
                let value = (self.cell_row(entity)).and_then(|row| self.cell(row, column).cloned());
                let part = value.and_then(|value| self.state().cell_part(column + 1, || value));
                self.reshape(entity, |entity| match part {
                    Some(part) => parts::insert(entity, vec![part]),
                    None => parts::remove(entity, vec![previous]),
                });
            }
        }
    }
}

impl<P: Program> State<P> {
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

    /// The cells for these components, with first previous values for those that keep them.
    fn bundle(&self, components: impl Iterator<Item = (usize, Value)>) -> Vec<Part> {
        let mut cells = Vec::new();
        for (component, value) in components {
            cells.extend(self.cell_part(2 * component + 1, || value.clone()));
            cells.extend(self.cell_part(2 * component, || value));
        }
        cells
    }
}
