//! Marking what passes write, for bevy's change detection.
//!
//! A mark is the world's change tick, which moves on when the host has had a look. Until then a
//! row that is marked stays so, and later passes skip the work. A column is marked in one sweep,
//! where the peer `for_each` of the benchmark `integrate` marks row by row.

#![expect(unsafe_code, reason = "a column's change ticks as a slice")]

use std::cell::UnsafeCell;
use std::ops::Range;

use bevy_ecs::change_detection::Tick;
use bevy_ecs::component::ComponentId;
use bevy_ecs::entity::EntityLocation;
use bevy_ecs::storage::Table;
use bevy_ecs::world::World;

use super::filter::Filter;
use super::storage::Storage;
use crate::simd::{self, Vectorised};

impl Storage {
    /// Marks one entity's value in a column.
    #[inline(always)]
    pub(crate) fn mark_cell(&self, world: &mut World, column: usize, at: EntityLocation) {
        let (table, row) = (&world.storages().tables[at.table_id], at.table_row.index());
        // SAFETY: We have exclusive access to the world.
        unsafe { mark(world, table, self.columns[column].id, row..row + 1) };
    }

    #[inline]
    pub(crate) fn mark_column(&mut self, world: &mut World, column: usize, filter: Filter) {
        if self.host.is_watching && !self.indexes.get(filter).marked.contains(&column) {
            self.mark_tables(world, column, filter);
        }
    }

    /// The host has seen the changes so far, and the change tick has moved on.
    pub(crate) fn forget_marks(&mut self) {
        self.host.is_watching = true;
        self.indexes.forget_marks();
        // A resource is marked when it is looked up.
        self.globals.forget_addresses();
    }

    #[inline(never)]
    fn mark_tables(&mut self, world: &mut World, column: usize, filter: Filter) {
        self.indexes.get_mut(filter).marked.push(column);
        for &table in &self.indexes.get(filter).tables {
            let table = &world.storages().tables[table];
            for rows in self.indexes.runs(filter, table, 0..table.entities().len()) {
                // SAFETY: We have exclusive access to the world.
                unsafe { mark(world, table, self.columns[column].id, rows) };
            }
        }
    }
}

/// # Safety
///
/// Nothing else may be using the column's change ticks.
#[inline(always)]
unsafe fn mark(world: &World, table: &Table, id: ComponentId, rows: Range<usize>) {
    if let Some(ticks) = table.get_changed_ticks_slice_for(id) {
        let first = UnsafeCell::raw_get(ticks[rows.clone()].as_ptr());
        // SAFETY: Upheld by the caller.
        let ticks = unsafe { std::slice::from_raw_parts_mut(first, rows.len()) };
        simd::widest_if(ticks.len() >= 64, Fill(ticks, world.read_change_tick()));
    }
}

struct Fill<'a>(&'a mut [Tick], Tick);

impl Vectorised for Fill<'_> {
    type Output = ();

    #[inline(always)]
    fn run<W>(self) {
        self.0.fill(self.1);
    }
}
