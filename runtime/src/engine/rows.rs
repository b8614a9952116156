//! What a turn of a column loop borrows.

#![expect(
    unsafe_code,
    reason = "references into table columns beside a shared world"
)]

use std::marker::PhantomData;
use std::ptr::NonNull;

use bevy_ecs::change_detection::Tick;
use bevy_ecs::storage::Table;
use bevy_ecs::world::World;

use super::state::State;
use crate::program::{Global, Program, Stored};

/// What one turn of a column loop borrows: `&T`, `&mut T`, [`Res`], or a tuple of these.
///
/// # Safety
///
/// `columns` must list every column that `item` reaches, and say which it writes.
pub unsafe trait Row<P: Program> {
    type Item<'a>;
    type Start: Copy;

    fn columns(visit: &mut impl FnMut(usize, Use));

    /// Finds the table's first row, and marks what will be written where that is wanted.
    ///
    /// # Safety
    ///
    /// Nothing else may be using the change ticks of the columns written.
    unsafe fn start(
        table: &Table,
        world: &World,
        state: &State<P>,
        now: Tick,
    ) -> Option<Self::Start>;

    /// # Safety
    ///
    /// The row must be in the table, and nothing else may write the values, nor read those written.
    unsafe fn item<'a>(start: Self::Start, row: usize) -> Self::Item<'a>;
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Use {
    Read,
    Write,
}

#[inline]
fn first_value<P: Program, T: Stored<P>>(table: &Table, state: &State<P>) -> Option<*mut T> {
    // SAFETY: `column` has checked that the id is that of `T`.
    let cells = unsafe { table.get_data_slice_for::<T>(state.column::<T>().id) }?;
    Some(std::cell::UnsafeCell::raw_get(cells.as_ptr()))
}

// SAFETY: It lists its one column.
unsafe impl<P: Program, T: Stored<P>> Row<P> for &T {
    type Item<'a> = &'a T;
    type Start = *mut T;

    #[inline]
    fn columns(visit: &mut impl FnMut(usize, Use)) {
        visit(T::COLUMN, Use::Read);
    }

    #[inline]
    unsafe fn start(table: &Table, _: &World, state: &State<P>, _: Tick) -> Option<*mut T> {
        first_value(table, state)
    }

    #[inline(always)]
    unsafe fn item<'a>(start: *mut T, row: usize) -> &'a T {
        // SAFETY: The caller's promise.
        unsafe { &*start.add(row) }
    }
}

// SAFETY: It lists its one column as written.
unsafe impl<P: Program, T: Stored<P>> Row<P> for &mut T {
    type Item<'a> = &'a mut T;
    type Start = *mut T;

    #[inline]
    fn columns(visit: &mut impl FnMut(usize, Use)) {
        visit(T::COLUMN, Use::Write);
    }

    #[inline]
    unsafe fn start(table: &Table, _: &World, state: &State<P>, now: Tick) -> Option<*mut T> {
        let column = state.column::<T>();
        if state.marks_changes || column.always_marks_changes {
            for tick in table.get_changed_ticks_slice_for(column.id)? {
                // SAFETY: The caller's promise.
                unsafe { *tick.get() = now };
            }
        }
        first_value(table, state)
    }

    #[inline(always)]
    unsafe fn item<'a>(start: *mut T, row: usize) -> &'a mut T {
        // SAFETY: The caller's promise.
        unsafe { &mut *start.add(row) }
    }
}

/// A resource that each turn of a column loop reads.
pub struct Res<R>(PhantomData<R>);

// SAFETY: It reaches no column.
unsafe impl<P: Program, R: Global<P>> Row<P> for Res<R> {
    type Item<'a> = &'a R;
    type Start = NonNull<R>;

    #[inline]
    fn columns(_: &mut impl FnMut(usize, Use)) {}

    #[inline]
    unsafe fn start(_: &Table, world: &World, state: &State<P>, _: Tick) -> Option<NonNull<R>> {
        state.locate_global(world)
    }

    #[inline(always)]
    unsafe fn item<'a>(start: NonNull<R>, _: usize) -> &'a R {
        // SAFETY: The caller's promise.
        unsafe { start.as_ref() }
    }
}

macro_rules! tuple_rows {
    ($(($($member:ident $position:tt),*))*) => {$(
        // SAFETY: It lists the columns of all its members.
        #[allow(unused_variables, unused_unsafe, clippy::unused_unit, reason = "the empty tuple")]
        unsafe impl<P: Program, $($member: Row<P>),*> Row<P> for ($($member,)*) {
            type Item<'a> = ($($member::Item<'a>,)*);
            type Start = ($($member::Start,)*);

            #[inline]
            fn columns(visit: &mut impl FnMut(usize, Use)) {
                $($member::columns(visit);)*
            }

            #[inline]
            unsafe fn start(table: &Table, world: &World, state: &State<P>, now: Tick) -> Option<Self::Start> {
                // SAFETY: The caller's promise.
                unsafe { Some(($($member::start(table, world, state, now)?,)*)) }
            }

            #[inline(always)]
            unsafe fn item<'a>(start: Self::Start, row: usize) -> Self::Item<'a> {
                // SAFETY: The caller's promise.
                unsafe { ($($member::item(start.$position, row),)*) }
            }
        }
    )*};
}

tuple_rows! {
    ()
    (A 0)
    (A 0, B 1)
    (A 0, B 1, C 2)
    (A 0, B 1, C 2, D 3)
    (A 0, B 1, C 2, D 3, E 4)
    (A 0, B 1, C 2, D 3, E 4, F 5)
    (A 0, B 1, C 2, D 3, E 4, F 5, G 6)
    (A 0, B 1, C 2, D 3, E 4, F 5, G 6, H 7)
}
