//! Column loops whose turns spend from the budget.
//!
//! The reserve goes to turns in spawn order, which a column loop does not follow. So a turn there
//! has only its allowance. If that is too little it is undone, and taken again after the others.

#![expect(
    unsafe_code,
    reason = "a second use of the rows that a pass has borrowed"
)]

use std::marker::PhantomData;

use bevy_ecs::storage::Table;
use bevy_ecs::world::World;

use super::rows::{Res, Row};
use crate::tick::program::{Global, Program, Stored};
use crate::world::{Loan, Storage};

/// What `R` borrows, for turns that may have to be undone.
pub struct Metered<R>(PhantomData<R>);

/// A row whose written components can be put back.
pub trait Undo<P: Program>: Row<P> {
    type Before;

    fn remember(item: Self::Item<'_>) -> Self::Before;

    fn restore(item: Self::Item<'_>, before: Self::Before);
}

// SAFETY: It reaches just what `R` does.
unsafe impl<P: Program, R: Undo<P>> Row<P> for Metered<R> {
    type Item<'a> = R::Item<'a>;
    type Keys = R::Keys;
    type Start = R::Start;

    const IS_METERED: bool = true;

    #[inline(always)]
    fn loans(visit: &mut impl FnMut(Loan)) {
        R::loans(visit);
    }

    #[inline(always)]
    fn keys(storage: &Storage) -> R::Keys {
        R::keys(storage)
    }

    #[inline(always)]
    fn start(keys: R::Keys, table: &Table, world: &World, storage: &Storage) -> Option<R::Start> {
        R::start(keys, table, world, storage)
    }

    #[inline(always)]
    unsafe fn item<'a>(start: R::Start, row: usize) -> R::Item<'a> {
        // SAFETY: Upheld by the caller.
        unsafe { R::item(start, row) }
    }

    #[inline(always)]
    unsafe fn attempt(start: R::Start, row: usize, turn: impl FnOnce(R::Item<'_>) -> bool) {
        // SAFETY: Upheld by the caller. Each item is gone before the next is made.
        let item = || unsafe { R::item(start, row) };
        let before = R::remember(item());
        if !turn(item()) {
            R::restore(item(), before);
        }
    }
}

impl<P: Program, T: Stored<P> + Clone> Undo<P> for &'static mut T {
    type Before = T;

    #[inline(always)]
    fn remember(item: &mut T) -> T {
        item.clone()
    }

    fn restore(item: &mut T, before: T) {
        *item = before;
    }
}

impl<P: Program, T: Stored<P>> Undo<P> for &'static T {
    type Before = ();

    fn remember(_: &T) {}

    fn restore(_: &T, (): ()) {}
}

impl<P: Program, R: Global<P>> Undo<P> for Res<R> {
    type Before = ();

    fn remember(_: &R) {}

    fn restore(_: &R, (): ()) {}
}

macro_rules! tuple_undo {
    ($(($($member:ident $position:tt),*))*) => {$(
        #[allow(unused_variables, clippy::unused_unit, reason = "the empty tuple")]
        impl<P: Program, $($member: Undo<P>),*> Undo<P> for ($($member,)*) {
            type Before = ($($member::Before,)*);

            #[inline(always)]
            fn remember(item: Self::Item<'_>) -> Self::Before {
                ($($member::remember(item.$position),)*)
            }

            fn restore(item: Self::Item<'_>, before: Self::Before) {
                $($member::restore(item.$position, before.$position);)*
            }
        }
    )*};
}

super::rows::for_tuples!(tuple_undo);
