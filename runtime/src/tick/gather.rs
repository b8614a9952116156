//! Loops over a query that read copies of its components.

use bevy_ecs::entity::EntityLocation;
use bevy_ecs::storage::Table;
use bevy_ecs::world::World;

use super::context::{Access, Context};
use super::program::{Program, Stored};
use crate::world::{Filter, Gathered, GatheredRow, Shared, Storage};

impl<'a, P: Program> Context<'a, P> {
    /// The living entities that pass the filter, in spawn order, each with these components.
    #[inline]
    pub fn gather<G: Gathered<P>>(&mut self, filter: Filter) -> Shared<'a, GatheredRow<P, G>> {
        self.prepare_gather::<G>(filter);
        if let Access::Frozen { world, state, .. } = self.access
            && let Some((rows, start)) = state.storage.view::<P, G>(world, filter)
        {
            return Shared::Borrowed(&rows[start..]);
        }
        let (world, state) = self.parts();
        match state.storage.view::<P, G>(world, filter) {
            Some((rows, start)) => Shared::Counted(rows.clone(), start),
            None => Shared::Counted(state.storage.fetch_all::<P, G>(world, filter), 0),
        }
    }

    /// Does the upkeep ahead of a frozen pass.
    pub fn prepare_gather<G: Gathered<P>>(&mut self, filter: Filter) {
        if let Some((world, state)) = self.unfrozen() {
            state.storage.prepare_gather::<P, G>(world, filter);
        }
    }
}

impl<P: Program, T: Stored<P> + Copy> Gathered<P> for &'static T {
    type Values = T;
    const COLUMNS: &[usize] = &[T::COLUMN];

    #[inline]
    fn fetch(world: &World, storage: &Storage, at: EntityLocation) -> Option<T> {
        storage.find_at(T::COLUMN, world, at).copied()
    }

    #[inline]
    fn rows(storage: &Storage, table: &Table) -> Option<impl Iterator<Item = T>> {
        Some(storage.slice(T::COLUMN, table)?.iter().copied())
    }
}

macro_rules! gathered_tuples {
    ($(($($member:ident),*))*) => {$(
        #[allow(non_snake_case, unused_variables, clippy::unused_unit, reason = "the members' names, and the empty tuple")]
        impl<P: Program, $($member: Stored<P> + Copy),*> Gathered<P> for ($(&'static $member,)*) {
            type Values = ($($member,)*);
            const COLUMNS: &[usize] = &[$($member::COLUMN),*];

            #[inline]
            fn fetch(world: &World, storage: &Storage, at: EntityLocation) -> Option<Self::Values> {
                Some(($(*storage.find_at::<$member>($member::COLUMN, world, at)?,)*))
            }

            #[inline]
            fn rows(storage: &Storage, table: &Table) -> Option<impl Iterator<Item = Self::Values>> {
                $(let $member = storage.slice::<$member>($member::COLUMN, table)?;)*
                Some((0..table.entities().len()).map(move |row| ($($member[row],)*)))
            }
        }
    )*};
}

gathered_tuples!(()(A, B)(A, B, C)(A, B, C, D));
