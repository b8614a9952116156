//! The game as one entity's code sees it, with a short way to that entity's own cells.
//!
//! By callgrind, finding a cell takes about 40 machine instructions, and recalling it about 10. A
//! turn in the benchmark `vm-wave` asks about eight times, for three cells.

#![expect(
    unsafe_code,
    reason = "finding a cell takes longer than most instructions"
)]

use std::cell::Cell;
use std::ops::{Deref, DerefMut};
use std::ptr::NonNull;

use crate::EntityId;
use crate::data::Value;
use crate::tick::context::Context;
use crate::tick::program::Program;
use crate::world::CellRow;

const REMEMBERED: usize = 8;
/// No `u32` equals it.
const NO_COLUMN: u64 = u64::MAX;

/// It remembers where the entity's cells are, and forgets that when it lends the game for a change.
pub struct RowCache<'a, 'g, P: Program> {
    game: &'a mut Context<'g, P>,
    entity: Option<EntityId>,
    row: Cell<Option<CellRow>>,
    /// Which column's cell each of `cells` points to.
    columns: [Cell<u64>; REMEMBERED],
    cells: [Cell<Option<NonNull<Value>>>; REMEMBERED],
}

impl<'a, 'g, P: Program> RowCache<'a, 'g, P> {
    #[inline]
    pub fn new(game: &'a mut Context<'g, P>, entity: Option<EntityId>) -> Self {
        Self {
            game,
            entity,
            row: Cell::new(None),
            columns: [const { Cell::new(NO_COLUMN) }; REMEMBERED],
            cells: [const { Cell::new(None) }; REMEMBERED],
        }
    }

    #[inline(always)]
    pub fn own_cell(&self, column: u32) -> Option<&Value> {
        // SAFETY: Cells move or change only by way of `&mut self`, and that which can move them
        // forgets the addresses first.
        Some(unsafe { self.address(column)?.as_ref() })
    }

    #[inline(always)]
    pub fn own_cell_mut(&mut self, column: u32) -> Option<&mut Value> {
        let mut address = self.address(column)?;
        let entity = self.entity?;
        self.game
            .storage_mut()
            .1
            .note_write(column as usize, Some(entity));
        // SAFETY: The address is valid as in `own_cell`, and we have exclusive access to the world,
        // or else `storage_mut` has panicked.
        Some(unsafe { address.as_mut() })
    }

    #[inline(always)]
    fn address(&self, column: u32) -> Option<NonNull<Value>> {
        // Odd columns hold previous values, which code seldom asks for.
        let entry = column as usize / 2 % REMEMBERED;
        if self.columns[entry].get() != u64::from(column) {
            self.cells[entry].set(self.look_up(column));
            self.columns[entry].set(column.into());
        }
        self.cells[entry].get()
    }

    #[inline(never)]
    fn look_up(&self, column: u32) -> Option<NonNull<Value>> {
        match self.row.get() {
            Some(row) => self.address_in(row, column),
            None => self.find_row_and_look_up(column),
        }
    }

    #[inline(never)]
    fn find_row_and_look_up(&self, column: u32) -> Option<NonNull<Value>> {
        let row = self.game.cell_row(self.entity?)?;
        self.row.set(Some(row));
        self.address_in(row, column)
    }

    #[inline(always)]
    fn address_in(&self, row: CellRow, column: u32) -> Option<NonNull<Value>> {
        let (world, storage) = self.game.storage();
        storage.cell_address(world, row, column as usize)
    }
}

impl<'g, P: Program> Deref for RowCache<'_, 'g, P> {
    type Target = Context<'g, P>;

    #[inline(always)]
    fn deref(&self) -> &Self::Target {
        self.game
    }
}

impl<P: Program> DerefMut for RowCache<'_, '_, P> {
    #[inline(always)]
    fn deref_mut(&mut self) -> &mut Self::Target {
        self.row.set(None);
        self.columns = [const { Cell::new(NO_COLUMN) }; REMEMBERED];
        self.game
    }
}
