//! Reading and writing components in place.
//!
//! This goes to bevy's tables by ids that were looked up once, where `World::get` hashes a `TypeId`
//! and looks at the component's metadata for each access. The benchmark `handles` measures the gain.

#![expect(
    unsafe_code,
    reason = "typed access to bevy's tables by remembered ids"
)]

use std::any::TypeId;
use std::cell::UnsafeCell;

use bevy_ecs::component::{Component, Mutable};
use bevy_ecs::entity::EntityLocation;
use bevy_ecs::storage::{Table, TableId};
use bevy_ecs::world::World;

use super::column::Column;
use super::loans::{Loan, Use};
use super::pack::{self, Packs};
use super::storage::Storage;
use crate::EntityId;

impl Storage {
    #[inline]
    pub(crate) fn has<T: Component>(&self, column: usize, world: &World, entity: EntityId) -> bool {
        let id = self.column::<T>(column).id;
        self.registry.locate(world, entity).is_some_and(|at| {
            let table = &world.storages().tables[at.table_id];
            table.has_column(id) || self.packs().find(table, at.table_row.index(), id).is_some()
        })
    }

    #[inline]
    pub(crate) fn packs(&self) -> Packs {
        self.indexes.packs
    }

    #[inline]
    pub(crate) fn find<'w, T: Component>(
        &self,
        column: usize,
        world: &'w World,
        entity: EntityId,
    ) -> Option<&'w T> {
        self.find_at(column, world, self.registry.locate(world, entity)?)
    }

    #[inline]
    pub(crate) fn find_at<'w, T: Component>(
        &self,
        column: usize,
        world: &'w World,
        at: EntityLocation,
    ) -> Option<&'w T> {
        let column = self.column::<T>(column);
        column.borrowers.allow(Use::Read);
        let (table, row) = (&world.storages().tables[at.table_id], at.table_row.index());
        // SAFETY: The column holds `T`s. Nothing writes it: the world is borrowed, and the column
        // is not lent to be written.
        unsafe {
            match table.get_data_slice_for::<T>(column.id) {
                Some(values) => Some(&*values.get(row)?.get()),
                None => self.packs().find(table, row, column.id)?.get(),
            }
        }
    }

    /// A table's column, unless the component is packed.
    #[inline]
    pub(crate) fn slice<'w, T: Component>(
        &self,
        column: usize,
        table: &'w Table,
    ) -> Option<&'w [T]> {
        let column = self.column::<T>(column);
        column.borrowers.allow(Use::Read);
        // SAFETY: As in `find_at`, and `UnsafeCell` is transparent.
        unsafe {
            let cells = table.get_data_slice_for::<T>(column.id)?;
            Some(std::slice::from_raw_parts(
                cells.as_ptr().cast(),
                cells.len(),
            ))
        }
    }

    /// The same to write, with no mark for bevy's change detection.
    #[inline]
    pub(crate) fn slice_mut<'w, T: Component<Mutability = Mutable>>(
        &self,
        column: usize,
        world: &'w mut World,
        table: TableId,
    ) -> Option<&'w mut [T]> {
        let column = self.column::<T>(column);
        column.borrowers.allow(Use::Write);
        // SAFETY: The column holds `T`s and is not lent, and we have exclusive access to the world.
        unsafe {
            let cells = world.storages().tables[table].get_data_slice_for::<T>(column.id)?;
            let first = UnsafeCell::raw_get(cells.as_ptr());
            Some(std::slice::from_raw_parts_mut(first, cells.len()))
        }
    }

    #[inline]
    pub(crate) fn find_mut<'w, T: Component<Mutability = Mutable>>(
        &mut self,
        column: usize,
        world: &'w mut World,
        entity: EntityId,
    ) -> Option<&'w mut T> {
        self.note_write(column, Some(entity));
        let (column, now) = (self.column::<T>(column), world.change_tick());
        column.borrowers.allow(Use::Write);
        let at = self.registry.locate(world, entity)?;
        let table = &world.storages().tables[at.table_id];
        let Some(values) = table.get_column(column.id) else {
            let packed = self.packs().find(table, at.table_row.index(), column.id)?;
            // SAFETY: `address` checks the type, the column is not lent, and we have exclusive
            // access to the world.
            return Some(unsafe { packed.address()?.as_mut() });
        };
        // SAFETY: The column holds `T`s and is not lent, the row is the entity's, and we have
        // exclusive access to the world.
        unsafe {
            *values.get_changed_tick_unchecked(at.table_row).get() = now;
            Some(
                values
                    .get_data_unchecked(at.table_row)
                    .assert_unique()
                    .deref_mut(),
            )
        }
    }

    /// Checks the type, since safe code gives the number.
    #[inline]
    pub(crate) fn column<T: Component>(&self, column: usize) -> &Column {
        let column = &self.columns[column];
        assert!(
            column.type_id == TypeId::of::<T>(),
            "the program describes each of its components"
        );
        column
    }

    /// Tells the copies of a column that it has been written, for one entity or else for any.
    #[inline]
    pub(crate) fn note_write(&mut self, column: usize, entity: Option<EntityId>) {
        let filters = &self.columns[column].copied_for;
        if !filters.is_empty() {
            self.indexes.note_write(filters, column, entity);
        }
    }

    /// The slow way, for a type whose column is unknown or may be out of date.
    pub(crate) fn find_by_type<'w, T: Component>(
        &self,
        world: &'w World,
        entity: EntityId,
    ) -> Option<&'w T> {
        pack::get(world.entity(self.registry.entity(world, entity)?))
    }

    pub(crate) fn find_by_type_mut<'w, T: Component<Mutability = Mutable>>(
        &self,
        world: &'w mut World,
        entity: EntityId,
    ) -> Option<&'w mut T> {
        let entity = self.registry.entity(world, entity)?;
        pack::get_mut(world.entity_mut(entity))
    }
}

impl Storage {
    #[inline(always)]
    pub(crate) fn lend(&mut self, world: &mut World, loan: Loan) {
        match loan {
            Loan::Column(column, usage) => self.columns[column].borrowers.join(usage),
            Loan::Resource(resource, usage) => {
                self.globals.entries[resource].borrowers.join(usage);
                if usage == Use::Write {
                    self.globals
                        .locate_to_write(world, &self.globals.entries[resource]);
                }
            }
        }
    }

    /// `entity` is the only one whose row was lent, if there is just one.
    #[inline(always)]
    pub(crate) fn take_back(&mut self, loan: Loan, entity: Option<EntityId>) {
        match loan {
            Loan::Column(column, usage) => {
                self.columns[column].borrowers.leave(usage);
                if usage == Use::Write {
                    self.note_write(column, entity);
                }
            }
            Loan::Resource(resource, usage) => {
                self.globals.entries[resource].borrowers.leave(usage)
            }
        }
    }
}
