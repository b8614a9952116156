//! What a turn borrows: its entity's components, and resources.

#![expect(
    unsafe_code,
    reason = "references into table columns beside a shared world"
)]

use std::cell::UnsafeCell;
use std::marker::PhantomData;
use std::ptr::NonNull;

use bevy_ecs::component::ComponentId;
use bevy_ecs::storage::Table;
use bevy_ecs::world::World;

use crate::tick::program::{Global, Program, Stored};
use crate::world::{Erased, Loan, Pack, Packs, Storage, Use};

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

    fn keys(storage: &Storage) -> Self::Keys;

    /// Finds the table's first row.
    fn start(
        keys: Self::Keys,
        table: &Table,
        world: &World,
        storage: &Storage,
    ) -> Option<Self::Start>;

    /// # Safety
    ///
    /// The row must be in the table, which has not changed since `start`. The loans must have been
    /// taken before `start`, and no other item may write the same row or resource.
    unsafe fn item<'a>(start: Self::Start, row: usize) -> Self::Item<'a>;

    /// Has `turns` taken with the small resources that they write moved to the stack, where they
    /// can stay in registers. The benchmark `ordered` measures the gain.
    ///
    /// # Safety
    ///
    /// As for [`Self::item`], and no item may outlive `turns`.
    #[inline(always)]
    unsafe fn at_hand(start: Self::Start, turns: impl FnOnce(Self::Start)) {
        turns(start);
    }

    /// Takes a turn with the item. If it is metered and gives `false`, its writes are undone.
    ///
    /// # Safety
    ///
    /// As for [`Self::item`].
    #[inline(always)]
    unsafe fn attempt(start: Self::Start, row: usize, turn: impl FnOnce(Self::Item<'_>) -> bool) {
        // SAFETY: Upheld by the caller.
        turn(unsafe { Self::item(start, row) });
    }
}

/// Names what the turns of a pass borrow. As an argument it prints better than as a type's.
pub struct Loans<R>(PhantomData<R>);

#[inline(always)]
pub const fn loans<R>() -> Loans<R> {
    Loans(PhantomData)
}

/// Checks that no turn can reach what another writes. It compiles to nothing.
#[inline(always)]
pub(super) fn assert_apart<P: Program, R: Row<P>>(resources: Use) {
    R::loans(&mut |loan| match loan {
        Loan::Resource(_, usage) => assert!(
            usage == Use::Read || usage == resources,
            "threads write no resource"
        ),
        Loan::Column(column, usage) => {
            let mut mentions = 0;
            R::loans(&mut |it| {
                mentions += u32::from(matches!(it, Loan::Column(it, _) if it == column))
            });
            assert!(
                usage == Use::Read || mentions == 1,
                "a written column is named once"
            );
        }
    });
}

/// A resource that the turns read.
pub struct Res<R>(PhantomData<R>);

/// A resource that the turns write, one after another.
pub struct ResMut<R>(PhantomData<R>);

/// The id of the column of `T`s, and the way to the packs if they hold it.
pub struct Key<T>(ComponentId, Option<Packs>, PhantomData<fn() -> T>);

/// Where one table's `T`s are.
pub enum Values<T> {
    InColumn(*mut T),
    InPacks(ComponentId, *const Pack),
}

impl<T: 'static> Key<T> {
    #[inline(always)]
    fn new<P: Program>(storage: &Storage) -> Self
    where
        T: Stored<P>,
    {
        let column = storage.column::<T>(T::COLUMN);
        let is_packed = T::MAY_BE_PACKED && column.is_packed;
        Self(column.id, is_packed.then(|| storage.packs()), PhantomData)
    }

    #[inline(always)]
    fn values(self, table: &Table) -> Option<Values<T>> {
        if let Some(packs) = self.1 {
            return (packs.are_in(table))
                .then(|| Values::InPacks(self.0, packs.of(table).as_ptr()));
        }
        // SAFETY: A key is made from `Storage::column`, which checks that the id is that of `T`.
        let cells = unsafe { table.get_data_slice_for::<T>(self.0) }?;
        Some(Values::InColumn(UnsafeCell::raw_get(cells.as_ptr())))
    }
}

impl<T> Values<T> {
    /// # Safety
    ///
    /// The row must be in the table, which has not changed since.
    #[inline(always)]
    pub(super) unsafe fn address<P: Program>(self, row: usize) -> *mut T
    where
        T: Stored<P>,
    {
        // SAFETY: The caller's promise, and `Key::new` takes no other type for a packed one.
        unsafe {
            match self {
                Self::InColumn(first) => first.add(row),
                Self::InPacks(..) if !T::MAY_BE_PACKED => std::hint::unreachable_unchecked(),
                Self::InPacks(id, packs) => {
                    let value = (*packs.add(row)).get(id).and_then(Erased::address);
                    value
                        .expect("a turn borrows what its filter asks for")
                        .as_ptr()
                }
            }
        }
    }
}

impl<T> Clone for Values<T> {
    fn clone(&self) -> Self {
        *self
    }
}

impl<T> Copy for Values<T> {}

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
    type Start = Values<T>;

    #[inline(always)]
    fn loans(visit: &mut impl FnMut(Loan)) {
        visit(Loan::Column(T::COLUMN, Use::Read));
    }

    #[inline(always)]
    fn keys(storage: &Storage) -> Key<T> {
        Key::new::<P>(storage)
    }

    #[inline(always)]
    fn start(key: Key<T>, table: &Table, _: &World, _: &Storage) -> Option<Values<T>> {
        key.values(table)
    }

    #[inline(always)]
    unsafe fn item<'a>(start: Values<T>, row: usize) -> &'a T {
        // SAFETY: Upheld by the caller.
        unsafe { &*start.address::<P>(row) }
    }
}

// SAFETY: It lists its one column as written.
unsafe impl<P: Program, T: Stored<P>> Row<P> for &'static mut T {
    type Item<'a> = &'a mut T;
    type Keys = Key<T>;
    type Start = Values<T>;

    #[inline(always)]
    fn loans(visit: &mut impl FnMut(Loan)) {
        visit(Loan::Column(T::COLUMN, Use::Write));
    }

    #[inline(always)]
    fn keys(storage: &Storage) -> Key<T> {
        Key::new::<P>(storage)
    }

    #[inline(always)]
    fn start(key: Key<T>, table: &Table, _: &World, _: &Storage) -> Option<Values<T>> {
        key.values(table)
    }

    #[inline(always)]
    unsafe fn item<'a>(start: Values<T>, row: usize) -> &'a mut T {
        // SAFETY: Upheld by the caller.
        unsafe { &mut *start.address::<P>(row) }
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
    fn keys(_: &Storage) {}

    #[inline(always)]
    fn start((): (), _: &Table, world: &World, storage: &Storage) -> Option<NonNull<R>> {
        storage.globals.locate(R::INDEX, world)
    }

    #[inline(always)]
    unsafe fn item<'a>(start: NonNull<R>, _: usize) -> &'a R {
        // SAFETY: Upheld by the caller.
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
    fn keys(_: &Storage) {}

    #[inline(always)]
    fn start((): (), _: &Table, _: &World, storage: &Storage) -> Option<NonNull<R>> {
        storage.globals.lent(R::INDEX)
    }

    #[inline(always)]
    unsafe fn item<'a>(mut start: NonNull<R>, _: usize) -> &'a mut R {
        // SAFETY: Upheld by the caller.
        unsafe { start.as_mut() }
    }

    #[inline(always)]
    unsafe fn at_hand(start: NonNull<R>, turns: impl FnOnce(NonNull<R>)) {
        if const { size_of::<R>() > 32 || std::mem::needs_drop::<R>() } {
            return turns(start);
        }
        // SAFETY: The loan keeps all else from the resource until it is back. It owns nothing, so
        // after a panic the old value is as good.
        unsafe {
            let mut copy = start.read();
            turns(NonNull::from(&mut copy));
            start.write(copy);
        }
    }
}

/// Calls `at_hand` of each member inside that of the one before.
macro_rules! nest_at_hand {
    ($start:ident $turns:ident) => { $turns($start) };
    ($start:ident $turns:ident $member:ident $position:tt $($rest:tt)*) => {
        $member::at_hand($start.$position, #[inline(always)] |member| {
            let mut $start = $start;
            $start.$position = member;
            nest_at_hand!($start $turns $($rest)*)
        })
    };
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
            fn keys(storage: &Storage) -> Self::Keys {
                ($($member::keys(storage),)*)
            }

            #[inline(always)]
            fn start(keys: Self::Keys, table: &Table, world: &World, storage: &Storage) -> Option<Self::Start> {
                Some(($($member::start(keys.$position, table, world, storage)?,)*))
            }

            #[inline(always)]
            unsafe fn item<'a>(start: Self::Start, row: usize) -> Self::Item<'a> {
                // SAFETY: Upheld by the caller.
                unsafe { ($($member::item(start.$position, row),)*) }
            }

            #[inline(always)]
            unsafe fn at_hand(start: Self::Start, turns: impl FnOnce(Self::Start)) {
                // SAFETY: Upheld by the caller.
                unsafe { nest_at_hand!(start turns $($member $position)*) }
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

pub(crate) use for_tuples;

for_tuples!(tuple_rows);
