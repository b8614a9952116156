//! Where a table's columns begin. Bevy finds a column through a sparse set, which in the benchmark
//! `systems` costs as much as the rows do.

#![expect(
    unsafe_code,
    reason = "the addresses of table columns, kept between ticks"
)]

use std::ptr;

use bevy_ecs::component::ComponentId;
use bevy_ecs::storage::{Table, TableRow};

use crate::Spawned;
use crate::world::Storage;

/// Those of one table. Bevy moves a table's columns only to raise its capacity, which never falls,
/// so they hold whoever comes and goes meanwhile.
#[derive(Default)]
pub struct Addresses {
    capacity: usize,
    marks: Address,
    /// By the number of each of the game's columns. It is null for those that the table lacks.
    columns: Box<[Address]>,
}

#[derive(Clone, Copy, Default)]
struct Address(*mut u8);

// SAFETY: It only points to components, which may go to any thread, and gives no access by itself.
unsafe impl Send for Address {}
// SAFETY: As above.
unsafe impl Sync for Address {}

impl Addresses {
    /// The table must be one of the game's that is not empty, and the same in each call.
    #[inline]
    pub(crate) fn refresh(&mut self, table: &Table, storage: &Storage) {
        if self.capacity != table.capacity() {
            self.look_up(table, storage);
        }
    }

    #[inline(always)]
    pub(crate) fn marks(&self) -> *const Spawned {
        self.marks.0.cast()
    }

    /// # Safety
    ///
    /// It must have been refreshed, and the column must be one of the game's.
    #[inline(always)]
    pub(crate) unsafe fn column<T>(&self, column: usize) -> *mut T {
        // SAFETY: Upheld by the caller.
        unsafe { self.columns.get_unchecked(column) }.0.cast()
    }

    #[cold]
    fn look_up(&mut self, table: &Table, storage: &Storage) {
        assert!(
            !table.is_empty() && table.has_column(storage.registry.column),
            "a filter passes only the game's tables"
        );
        let first = TableRow::new(Default::default());
        let address = |id: ComponentId| {
            // SAFETY: The table has a first row.
            let value = unsafe { table.get_component(id, first) };
            Address(value.map_or(ptr::null_mut(), |it| it.as_ptr()))
        };
        *self = Self {
            capacity: table.capacity(),
            marks: address(storage.registry.column),
            columns: storage.columns.iter().map(|it| address(it.id)).collect(),
        };
    }
}
