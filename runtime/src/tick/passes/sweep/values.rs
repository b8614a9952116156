//! How a sweep's turns get their rows: from the addresses that were kept, and small values as copies.
//!
//! A copy is stored whether the turn has changed it or not. So `if energy > 10 { energy -= 1 }` has
//! no branch left, and its loop compiles to SIMD.

#![expect(
    unsafe_code,
    reason = "references into table columns beside a shared world"
)]

use std::mem::{MaybeUninit, needs_drop};

use bevy_ecs::world::World;

use crate::tick::passes::rows::{Res, Row, Values, for_tuples};
use crate::tick::program::{Global, Program, Stored};
use crate::tick::state::Addresses;
use crate::world::Storage;

/// A row that is in no pack, and writes no resource.
pub trait Swept<P: Program>: Row<P> {
    /// The copies of what it writes.
    type Held;

    /// # Safety
    ///
    /// The addresses must have been refreshed, and [`Row::keys`] must have checked the columns.
    unsafe fn start_at(table: &Addresses, world: &World, storage: &Storage) -> Option<Self::Start>;

    /// # Safety
    ///
    /// As for [`Row::item`].
    unsafe fn hold(start: Self::Start, row: usize) -> Self::Held;

    /// # Safety
    ///
    /// As for [`Row::item`], and `held` must be the row's.
    unsafe fn lend(start: Self::Start, row: usize, held: &mut Self::Held) -> Self::Item<'_>;

    /// # Safety
    ///
    /// As for [`Self::lend`].
    #[inline(always)]
    unsafe fn put_back(_start: Self::Start, _row: usize, _held: Self::Held) {}
}

const fn is_small<T>() -> bool {
    size_of::<T>() <= 8 && !needs_drop::<T>()
}

impl<P: Program, T: Stored<P>> Swept<P> for &'static mut T {
    /// It is empty unless `T` is small.
    type Held = MaybeUninit<T>;

    #[inline(always)]
    unsafe fn start_at(table: &Addresses, world: &World, storage: &Storage) -> Option<Values<T>> {
        // SAFETY: Upheld by the caller.
        unsafe { <&T as Swept<P>>::start_at(table, world, storage) }
    }

    #[inline(always)]
    unsafe fn hold(start: Values<T>, row: usize) -> MaybeUninit<T> {
        if const { !is_small::<T>() } {
            return MaybeUninit::uninit();
        }
        // SAFETY: Upheld by the caller. The value is moved out until `put_back`, and a panic before
        // that leaves the old one, which owns nothing.
        MaybeUninit::new(unsafe { start.address::<P>(row).read() })
    }

    #[inline(always)]
    unsafe fn lend(start: Values<T>, row: usize, held: &mut MaybeUninit<T>) -> &mut T {
        // SAFETY: Upheld by the caller.
        unsafe {
            match const { is_small::<T>() } {
                true => held.assume_init_mut(),
                false => &mut *start.address::<P>(row),
            }
        }
    }

    #[inline(always)]
    unsafe fn put_back(start: Values<T>, row: usize, held: MaybeUninit<T>) {
        if const { is_small::<T>() } {
            // SAFETY: Upheld by the caller.
            unsafe { start.address::<P>(row).write(held.assume_init()) };
        }
    }
}

impl<P: Program, T: Stored<P>> Swept<P> for &'static T {
    type Held = ();

    #[inline(always)]
    unsafe fn start_at(table: &Addresses, _: &World, _: &Storage) -> Option<Values<T>> {
        assert!(!T::MAY_BE_PACKED, "a sweep borrows nothing from packs");
        // SAFETY: Upheld by the caller.
        Some(Values::InColumn(unsafe { table.column(T::COLUMN) }))
    }

    #[inline(always)]
    unsafe fn hold(_: Values<T>, _: usize) {}

    #[inline(always)]
    unsafe fn lend(start: Values<T>, row: usize, (): &mut ()) -> &T {
        // SAFETY: Upheld by the caller.
        unsafe { &*start.address::<P>(row) }
    }
}

impl<P: Program, R: Global<P>> Swept<P> for Res<R> {
    type Held = ();

    #[inline(always)]
    unsafe fn start_at(_: &Addresses, world: &World, storage: &Storage) -> Option<Self::Start> {
        storage.globals.locate(R::INDEX, world)
    }

    #[inline(always)]
    unsafe fn hold(_: Self::Start, _: usize) {}

    #[inline(always)]
    unsafe fn lend(start: Self::Start, _: usize, (): &mut ()) -> &R {
        // SAFETY: Upheld by the caller.
        unsafe { start.as_ref() }
    }
}

macro_rules! tuple_swept {
    ($(($($member:ident $position:tt),*))*) => {$(
        #[allow(unused_variables, unused_unsafe, clippy::unused_unit, reason = "the empty tuple")]
        impl<P: Program, $($member: Swept<P>),*> Swept<P> for ($($member,)*) {
            type Held = ($($member::Held,)*);

            #[inline(always)]
            unsafe fn start_at(table: &Addresses, world: &World, storage: &Storage) -> Option<Self::Start> {
                // SAFETY: Upheld by the caller.
                unsafe { Some(($($member::start_at(table, world, storage)?,)*)) }
            }

            #[inline(always)]
            unsafe fn hold(start: Self::Start, row: usize) -> Self::Held {
                // SAFETY: Upheld by the caller.
                unsafe { ($($member::hold(start.$position, row),)*) }
            }

            #[inline(always)]
            unsafe fn lend(start: Self::Start, row: usize, held: &mut Self::Held) -> Self::Item<'_> {
                // SAFETY: Upheld by the caller.
                unsafe { ($($member::lend(start.$position, row, &mut held.$position),)*) }
            }

            #[inline(always)]
            unsafe fn put_back(start: Self::Start, row: usize, held: Self::Held) {
                // SAFETY: Upheld by the caller.
                unsafe { $($member::put_back(start.$position, row, held.$position);)* }
            }
        }
    )*};
}

for_tuples!(tuple_swept);
