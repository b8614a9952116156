//! What a turn borrows: its entity's components, and resources.

#![expect(
    unsafe_code,
    reason = "references into table columns beside a shared world"
)]

use std::cell::UnsafeCell;
use std::marker::PhantomData;
use std::ops::Range;
use std::ptr::NonNull;

use bevy_ecs::component::ComponentId;
use bevy_ecs::storage::Table;
use bevy_ecs::world::World;

use super::loans::{Loan, Use};
use super::state::State;
use crate::program::{Global, Program, Stored};

/// What one turn borrows: `&T`, `&mut T`, [`Res`], [`ResMut`], or a tuple of these.
///
/// # Safety
///
/// `loans` must list all that `item` reaches, and say which it writes.
pub unsafe trait Row<P: Program>: 'static {
    type Item<'a>;
    /// What finds the columns in any table.
    type Keys: Copy;
    type Start: Copy;

    /// Whether a turn in a column loop may have to be undone.
    const IS_METERED: bool = false;

    fn loans(visit: &mut impl FnMut(Loan));

    fn keys(state: &State<P>) -> Self::Keys;

    /// Finds the table's first row.
    fn start(
        keys: Self::Keys,
        table: &Table,
        world: &World,
        state: &State<P>,
    ) -> Option<Self::Start>;

    /// # Safety
    ///
    /// The row must be in the table, which has not changed since `start`. The loans must have been
    /// taken before `start`, and no other item may write the same row or resource.
    unsafe fn item<'a>(start: Self::Start, row: usize) -> Self::Item<'a>;

    /// Takes a turn with the item. If it is metered and gives `false`, its writes are undone.
    ///
    /// # Safety
    ///
    /// As for [`Self::item`].
    #[inline(always)]
    unsafe fn attempt(start: Self::Start, row: usize, turn: impl FnOnce(Self::Item<'_>) -> bool) {
        // SAFETY: The caller's promise.
        turn(unsafe { Self::item(start, row) });
    }
}

/// Names what the turns of a pass borrow. As an argument it prints better than as a type's.
pub struct Loans<R>(PhantomData<R>);

#[inline(always)]
pub fn loans<R>() -> Loans<R> {
    Loans(PhantomData)
}

/// A resource that the turns read.
pub struct Res<R>(PhantomData<R>);

/// A resource that the turns write, one after another.
pub struct ResMut<R>(PhantomData<R>);

/// Marks what `R` writes in these rows as changed, where the host wants to know.
///
/// # Safety
///
/// The loans must have been taken, and nothing else may be using these rows.
#[inline(always)]
pub(super) unsafe fn mark_changes<P: Program, R: Row<P>>(
    table: &Table,
    rows: Range<usize>,
    world: &World,
    state: &State<P>,
) {
    R::loans(&mut |loan| {
        if let Loan::Column(column, Use::Write) = loan
            && let column = &state.columns[column]
            && column.marks_changes
            && let Some(ticks) = table.get_changed_ticks_slice_for(column.id)
        {
            let now = world.read_change_tick();
            for tick in &ticks[rows.clone()] {
                // SAFETY: The caller's promise.
                unsafe { *tick.get() = now };
            }
        }
    });
}

/// The id of the column of `T`s.
pub struct Key<T>(ComponentId, PhantomData<fn() -> T>);

impl<T> Key<T> {
    #[inline(always)]
    fn first_value(self, table: &Table) -> Option<*mut T> {
        // SAFETY: A key is made from `State::column`, which checks that the id is that of `T`.
        let cells = unsafe { table.get_data_slice_for::<T>(self.0) }?;
        Some(UnsafeCell::raw_get(cells.as_ptr()))
    }
}

impl<T> Clone for Key<T> {
    fn clone(&self) -> Self {
        *self
    }
}

impl<T> Copy for Key<T> {}

// SAFETY: It lists its one column.
unsafe impl<P: Program, T: Stored<P>> Row<P> for &'static T {
    type Item<'a> = &'a T;
    type Keys = Key<T>;
    type Start = *mut T;

    #[inline(always)]
    fn loans(visit: &mut impl FnMut(Loan)) {
        visit(Loan::Column(T::COLUMN, Use::Read));
    }

    #[inline(always)]
    fn keys(state: &State<P>) -> Key<T> {
        Key(state.column::<T>().id, PhantomData)
    }

    #[inline(always)]
    fn start(key: Key<T>, table: &Table, _: &World, _: &State<P>) -> Option<*mut T> {
        key.first_value(table)
    }

    #[inline(always)]
    unsafe fn item<'a>(start: *mut T, row: usize) -> &'a T {
        // SAFETY: The caller's promise.
        unsafe { &*start.add(row) }
    }
}

// SAFETY: It lists its one column as written.
unsafe impl<P: Program, T: Stored<P>> Row<P> for &'static mut T {
    type Item<'a> = &'a mut T;
    type Keys = Key<T>;
    type Start = *mut T;

    #[inline(always)]
    fn loans(visit: &mut impl FnMut(Loan)) {
        visit(Loan::Column(T::COLUMN, Use::Write));
    }

    #[inline(always)]
    fn keys(state: &State<P>) -> Key<T> {
        Key(state.column::<T>().id, PhantomData)
    }

    #[inline(always)]
    fn start(key: Key<T>, table: &Table, _: &World, _: &State<P>) -> Option<*mut T> {
        key.first_value(table)
    }

    #[inline(always)]
    unsafe fn item<'a>(start: *mut T, row: usize) -> &'a mut T {
        // SAFETY: The caller's promise.
        unsafe { &mut *start.add(row) }
    }
}

// SAFETY: It lists its one resource.
unsafe impl<P: Program, R: Global<P>> Row<P> for Res<R> {
    type Item<'a> = &'a R;
    type Keys = ();
    type Start = NonNull<R>;

    #[inline(always)]
    fn loans(visit: &mut impl FnMut(Loan)) {
        visit(Loan::Resource(R::INDEX, Use::Read));
    }

    #[inline(always)]
    fn keys(_: &State<P>) {}

    #[inline(always)]
    fn start((): (), _: &Table, world: &World, state: &State<P>) -> Option<NonNull<R>> {
        state.locate_global(world)
    }

    #[inline(always)]
    unsafe fn item<'a>(start: NonNull<R>, _: usize) -> &'a R {
        // SAFETY: The caller's promise.
        unsafe { start.as_ref() }
    }
}

// SAFETY: It lists its one resource as written.
unsafe impl<P: Program, R: Global<P>> Row<P> for ResMut<R> {
    type Item<'a> = &'a mut R;
    type Keys = ();
    type Start = NonNull<R>;

    #[inline(always)]
    fn loans(visit: &mut impl FnMut(Loan)) {
        visit(Loan::Resource(R::INDEX, Use::Write));
    }

    #[inline(always)]
    fn keys(_: &State<P>) {}

    #[inline(always)]
    fn start((): (), _: &Table, _: &World, state: &State<P>) -> Option<NonNull<R>> {
        state.lent_global()
    }

    #[inline(always)]
    unsafe fn item<'a>(mut start: NonNull<R>, _: usize) -> &'a mut R {
        // SAFETY: The caller's promise.
        unsafe { start.as_mut() }
    }
}

macro_rules! tuple_rows {
    ($(($($member:ident $position:tt),*))*) => {$(
        // SAFETY: It lists the loans of all its members.
        #[allow(unused_variables, unused_unsafe, clippy::unused_unit, reason = "the empty tuple")]
        unsafe impl<P: Program, $($member: Row<P>),*> Row<P> for ($($member,)*) {
            type Item<'a> = ($($member::Item<'a>,)*);
            type Keys = ($($member::Keys,)*);
            type Start = ($($member::Start,)*);

            #[inline(always)]
            fn loans(visit: &mut impl FnMut(Loan)) {
                $($member::loans(visit);)*
            }

            #[inline(always)]
            fn keys(state: &State<P>) -> Self::Keys {
                ($($member::keys(state),)*)
            }

            #[inline(always)]
            fn start(keys: Self::Keys, table: &Table, world: &World, state: &State<P>) -> Option<Self::Start> {
                Some(($($member::start(keys.$position, table, world, state)?,)*))
            }

            #[inline(always)]
            unsafe fn item<'a>(start: Self::Start, row: usize) -> Self::Item<'a> {
                // SAFETY: The caller's promise.
                unsafe { ($($member::item(start.$position, row),)*) }
            }
        }
    )*};
}

macro_rules! for_tuples {
    ($implement:ident) => {
        $implement! {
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
    };
}

pub(super) use for_tuples;

for_tuples!(tuple_rows);
