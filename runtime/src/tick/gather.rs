//! Components copied into spawn order, for a loop over a query that runs many times and only reads
//! them. The copy is kept, and patched as entities change.

use std::any::{Any, TypeId};
use std::ops::Deref;
use std::sync::OnceLock;

use bevy_ecs::entity::EntityLocation;
use bevy_ecs::world::World;

use super::context::{Access, Context};
use super::description::Filter;
use super::program::{Program, Stored};
use super::state::State;
use crate::world::{drop_near_front, merge};
use crate::{EntityId, List};

/// `&T` for a component that is cheap to copy, or a tuple of these.
pub trait Gathered<P: Program>: 'static {
    type Values: Copy + Send + Sync;
    const COLUMNS: &[usize];

    fn fetch(world: &World, state: &State<P>, at: EntityLocation) -> Option<Self::Values>;
}

type Row<P, G> = (EntityId, <G as Gathered<P>>::Values);

/// A list that a loop walks while it uses the game.
pub enum Shared<'a, T> {
    /// From a frozen game. Threads would fight over a count of references.
    Borrowed(&'a [T]),
    /// The rows from this position on.
    Counted(List<T>, usize),
}

/// The copy for one filter and one tuple.
pub(crate) struct View {
    tuple: TypeId,
    pub(crate) columns: &'static [usize],
    /// A `List<Row<P, G>>`, and its length when it was made.
    rows: OnceLock<(Box<dyn Any + Send + Sync>, usize)>,
    /// How many at its front are no rows any more.
    start: usize,
    changed: Vec<EntityId>,
}

impl<'a, P: Program> Context<'a, P> {
    /// The living entities that pass the filter, in spawn order, each with these components.
    #[inline]
    pub fn gather<G: Gathered<P>>(&mut self, filter: Filter) -> Shared<'a, Row<P, G>> {
        self.prepare_gather::<G>(filter);
        if let Access::Frozen { world, state, .. } = self.access
            && let Some((rows, start)) = state.view::<G>(world, filter)
        {
            return Shared::Borrowed(&rows[start..]);
        }
        let (world, state) = self.parts();
        match state.view::<G>(world, filter) {
            Some((rows, start)) => Shared::Counted(rows.clone(), start),
            None => Shared::Counted(state.fetch_all::<G>(world, filter), 0),
        }
    }

    /// Does the upkeep ahead of a frozen pass. Copying afresh waits until the rows are asked for.
    pub fn prepare_gather<G: Gathered<P>>(&mut self, filter: Filter) {
        let Some((world, state)) = self.unfrozen() else {
            return;
        };
        let has_rows = |it: &View| it.tuple == TypeId::of::<G>() && it.rows.get().is_some();
        if !state.indexes.get(filter).views.iter().any(has_rows) {
            state.indexes.refresh(filter, world, &state.registry);
        }
        let views = &mut state.indexes.get_mut(filter).views;
        let Some(position) = views.iter().position(|it| it.tuple == TypeId::of::<G>()) else {
            views.push(View {
                tuple: TypeId::of::<G>(),
                columns: G::COLUMNS,
                rows: OnceLock::new(),
                start: 0,
                changed: Vec::new(),
            });
            return (G::COLUMNS.iter()).for_each(|column| state.copy_for(*column, filter));
        };
        if !views[position].changed.is_empty() {
            let mut view = views.swap_remove(position);
            let rows = view
                .rows
                .get_mut()
                .and_then(|(rows, _)| rows.downcast_mut());
            if let Some(rows) = rows.map(List::<Row<P, G>>::make_mut) {
                let fetch = |entity| state.fetch::<G>(world, filter, entity);
                let is_gone = |entity| fetch(entity).is_none();
                drop_near_front(
                    rows,
                    &mut view.start,
                    &mut view.changed,
                    |row| row.0,
                    is_gone,
                );
                merge(rows, view.start, &mut view.changed, |row| row.0, fetch);
            }
            state.indexes.get_mut(filter).views.push(view);
        }
    }
}

impl<P: Program> State<P> {
    /// From now on the filter's index hears of writes to the column.
    pub(crate) fn copy_for(&mut self, column: usize, filter: Filter) {
        let filters = &mut self.columns[column].copied_for;
        if !filters.contains(&filter) {
            filters.push(filter);
        }
    }

    #[inline]
    fn view<G: Gathered<P>>(
        &self,
        world: &World,
        filter: Filter,
    ) -> Option<(&List<Row<P, G>>, usize)> {
        let views = &self.indexes.get(filter).views;
        let view =
            (views.iter()).find(|it| it.tuple == TypeId::of::<G>() && it.changed.is_empty())?;
        let (rows, _) = view.rows.get_or_init(|| {
            let rows = self.fetch_all::<G>(world, filter);
            let length = rows.len();
            (Box::new(rows), length)
        });
        Some((rows.downcast_ref()?, view.start))
    }

    fn fetch_all<G: Gathered<P>>(&self, world: &World, filter: Filter) -> List<Row<P, G>> {
        let entities = self.indexes.ordered(filter, world, &self.registry);
        let mut rows = Vec::with_capacity(entities.len());
        rows.extend(
            entities
                .iter()
                .filter_map(|it| self.fetch::<G>(world, filter, *it)),
        );
        rows.into()
    }

    #[inline]
    fn fetch<G: Gathered<P>>(
        &self,
        world: &World,
        filter: Filter,
        entity: EntityId,
    ) -> Option<Row<P, G>> {
        let at = (self.registry.locate_living(world, entity))
            .filter(|at| self.indexes.passes(filter, world, *at))?;
        Some((entity, G::fetch(world, self, at)?))
    }
}

impl View {
    /// One entity may have come, gone or changed, or else any.
    pub(crate) fn note(&mut self, entity: Option<EntityId>) {
        let Some((_, length)) = self.rows.get() else {
            return;
        };
        match entity {
            Some(_) if self.changed.last() == entity.as_ref() => {}
            // Patching a row costs about as much as copying four afresh.
            Some(entity) if self.changed.len() <= length / 4 => self.changed.push(entity),
            _ => {
                self.rows.take();
                self.start = 0;
                self.changed.clear();
            }
        }
    }
}

impl<T> Deref for Shared<'_, T> {
    type Target = [T];

    #[inline]
    fn deref(&self) -> &[T] {
        match self {
            Self::Borrowed(rows) => rows,
            Self::Counted(rows, start) => &rows[*start..],
        }
    }
}

impl<P: Program, T: Stored<P> + Copy> Gathered<P> for &'static T {
    type Values = T;
    const COLUMNS: &[usize] = &[T::COLUMN];

    #[inline]
    fn fetch(world: &World, state: &State<P>, at: EntityLocation) -> Option<T> {
        state.find_at(world, at).copied()
    }
}

macro_rules! gathered_tuples {
    ($(($($member:ident),*))*) => {$(
        impl<P: Program, $($member: Stored<P> + Copy),*> Gathered<P> for ($(&'static $member,)*) {
            type Values = ($($member,)*);
            const COLUMNS: &[usize] = &[$($member::COLUMN),*];

            #[inline]
            fn fetch(world: &World, state: &State<P>, at: EntityLocation) -> Option<Self::Values> {
                Some(($(*state.find_at::<$member>(world, at)?,)*))
            }
        }
    )*};
}

gathered_tuples!((A, B)(A, B, C)(A, B, C, D));
