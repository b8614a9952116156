//! Components copied into spawn order, for a loop over a query that runs many times and only reads
//! them. The copy is kept, and patched as entities change.

use std::any::TypeId;
use std::ops::Deref;
use std::sync::OnceLock;
use std::sync::atomic::Ordering::Relaxed;

use bevy_ecs::entity::EntityLocation;
use bevy_ecs::storage::Table;
use bevy_ecs::world::World;

use super::filter::Filter;
use super::indexes::View;
use super::merge::{drop_near_front, merge};
use super::storage::Storage;
use super::transposed::Transposed;
use crate::{EntityId, List};

/// `&T` for a component that is cheap to copy, or a tuple of these.
pub trait Gathered<P>: 'static {
    type Values: Copy + Send + Sync + 'static;
    const COLUMNS: &[usize];

    fn fetch(world: &World, storage: &Storage, at: EntityLocation) -> Option<Self::Values>;

    /// The values of each row, unless some are packed.
    fn rows(storage: &Storage, table: &Table) -> Option<impl Iterator<Item = Self::Values>>;
}

pub type GatheredRow<P, G> = (EntityId, <G as Gathered<P>>::Values);

/// A list that a loop walks while it uses the game.
pub enum Shared<'a, T> {
    /// From a frozen game. Threads would contend for a reference count.
    Borrowed(&'a [T]),
    /// The rows from this position on.
    Counted(List<T>, usize),
}

impl Storage {
    /// Brings the copy up to date. Copying afresh waits until the rows are asked for.
    pub(crate) fn prepare_gather<P, G: Gathered<P>>(&mut self, world: &World, filter: Filter) {
        let has_rows = |it: &View| it.tuple == TypeId::of::<G>() && it.rows.get().is_some();
        if !self.indexes.get(filter).views.iter().any(has_rows) {
            self.indexes.refresh(filter, world, &self.registry);
        }
        let views = &mut self.indexes.get_mut(filter).views;
        let Some(position) = views.iter().position(|it| it.tuple == TypeId::of::<G>()) else {
            views.push(View {
                tuple: TypeId::of::<G>(),
                columns: G::COLUMNS,
                rows: OnceLock::new(),
                values: Default::default(),
                fetched: Default::default(),
                start: 0,
                next: 0,
                changed: Vec::new(),
            });
            return (G::COLUMNS.iter()).for_each(|column| self.copy_for(*column, filter));
        };
        if !views[position].changed.is_empty() {
            let mut view = views.swap_remove(position);
            let rows = view
                .rows
                .get_mut()
                .and_then(|(rows, _)| rows.downcast_mut());
            if let Some(rows) = rows.map(List::<GatheredRow<P, G>>::make_mut) {
                let fetch = |entity| self.fetch::<P, G>(world, filter, entity);
                // An ordered pass writes one row after another.
                if let [entity] = view.changed[..]
                    && let Some(row) = fetch(entity)
                    && let Some(position) = locate(rows, view.start, view.next, entity)
                {
                    (rows[position], view.next) = (row, position + 1);
                    view.changed.clear();
                }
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
            self.indexes.get_mut(filter).views.push(view);
        }
    }

    #[inline]
    pub(crate) fn view<P, G: Gathered<P>>(
        &self,
        world: &World,
        filter: Filter,
    ) -> Option<(&List<GatheredRow<P, G>>, usize)> {
        let view = self.current_view(filter, TypeId::of::<G>())?;
        let (rows, _) = view.rows.get_or_init(|| {
            let rows = self.fetch_all::<P, G>(world, filter);
            let length = rows.len();
            (Box::new(rows), length)
        });
        Some((rows.downcast_ref()?, view.start))
    }

    /// A copy of the view's `rows` without their handles. A loop may end early, so a long copy waits
    /// until enough loops have asked for it to repay it.
    #[inline]
    pub(crate) fn values<P, G: Gathered<P>>(
        &self,
        filter: Filter,
        rows: &[GatheredRow<P, G>],
    ) -> Option<&Transposed<G::Values>> {
        const ROWS_THAT_A_LOOP_REPAYS: usize = 1024;
        let view = self.current_view(filter, TypeId::of::<G>())?;
        let (values, requests) = &view.values;
        if values.get().is_none()
            && requests.fetch_add(1, Relaxed) < rows.len() / ROWS_THAT_A_LOOP_REPAYS
        {
            return None;
        }
        let copy = || Transposed::new(rows, |row| row.1);
        values.get_or_init(|| Box::new(copy())).downcast_ref()
    }

    pub(crate) fn fetch_all<P, G: Gathered<P>>(
        &self,
        world: &World,
        filter: Filter,
    ) -> List<GatheredRow<P, G>> {
        let entities = self.indexes.ordered(filter, world, &self.registry);
        let mut rows = Vec::with_capacity(entities.len());
        self.read_all::<P, G, _>(world, filter, &entities, &mut rows, |row| row);
        rows.into()
    }

    /// Adds something for the row of each of the entities, which are the filter's order. Gives
    /// whether each had a row.
    #[inline(always)]
    pub(crate) fn read_all<P, G: Gathered<P>, T>(
        &self,
        world: &World,
        filter: Filter,
        entities: &[EntityId],
        all: &mut Vec<T>,
        make: impl Fn(GatheredRow<P, G>) -> T,
    ) -> bool {
        all.clear();
        for table in self.tables_in_order(world, filter, entities.len()) {
            let Some(rows) = G::rows(self, table) else {
                break;
            };
            all.extend(self.registry.handles(table).zip(rows).map(&make));
        }
        all.extend(entities[all.len()..].iter().filter_map(|&entity| {
            let values = G::fetch(world, self, self.registry.locate(world, entity)?)?;
            Some(make((entity, values)))
        }));
        all.len() == entities.len()
    }

    /// Tables whose rows, one after another, are the `count` living entities of the filter in spawn
    /// order, or else none.
    fn tables_in_order<'w>(
        &self,
        world: &'w World,
        filter: Filter,
        count: usize,
    ) -> Vec<&'w Table> {
        let tables = self.indexes.get(filter).tables.iter();
        let tables = tables.map(|id| &world.storages().tables[*id]);
        let mut tables = Vec::from_iter(tables.filter(|table| !table.is_empty()));
        tables.sort_unstable_by_key(|table| self.registry.marks(table)[0].0);
        let (mut last, mut rows) = (0, 0);
        let is_sorted = tables.iter().all(|table| {
            let marks = self.registry.marks(table);
            rows += marks.len();
            // A step down sets the top bit, which vectors can tell.
            let steps =
                (marks.iter().zip(&marks[1..])).map(|(one, next)| next.0.wrapping_sub(one.0));
            std::mem::replace(&mut last, marks[marks.len() - 1].0) < marks[0].0
                && steps.fold(0, |all, step| all | step) >> 63 == 0
        });
        // Any other row is dead, or has a pack that does not pass.
        if is_sorted && rows == count {
            tables
        } else {
            Vec::new()
        }
    }

    /// The view, if it has been made and is up to date.
    #[inline]
    pub(crate) fn ready_view<P, G: Gathered<P>>(
        &self,
        filter: Filter,
    ) -> Option<&[GatheredRow<P, G>]> {
        let view = self.current_view(filter, TypeId::of::<G>())?;
        let rows: &List<_> = view.rows.get()?.0.downcast_ref()?;
        Some(&rows[view.start..])
    }

    /// Whether to use the view, of `length` rows, rather than to fetch `wanted` of them singly.
    pub(crate) fn repays_view(
        &self,
        filter: Filter,
        tuple: TypeId,
        wanted: usize,
        length: usize,
    ) -> bool {
        self.current_view(filter, tuple).is_some_and(|view| {
            view.rows.get().is_some() || view.fetched.fetch_add(wanted, Relaxed) > length / 8
        })
    }

    #[inline]
    fn current_view(&self, filter: Filter, tuple: TypeId) -> Option<&View> {
        let mut views = self.indexes.get(filter).views.iter();
        views.find(|it| it.tuple == tuple && it.changed.is_empty())
    }

    #[inline]
    pub(crate) fn fetch<P, G: Gathered<P>>(
        &self,
        world: &World,
        filter: Filter,
        entity: EntityId,
    ) -> Option<GatheredRow<P, G>> {
        let at = (self.registry.locate_living(world, entity))
            .filter(|at| self.indexes.passes(filter, world, *at))?;
        Some((entity, G::fetch(world, self, at)?))
    }
}

/// The entity's position among the rows from `start` on, which may well be `guess`.
fn locate<T>(
    rows: &[(EntityId, T)],
    start: usize,
    guess: usize,
    entity: EntityId,
) -> Option<usize> {
    if guess >= start && rows.get(guess).is_some_and(|row| row.0 == entity) {
        return Some(guess);
    }
    let found = rows[start..].binary_search_by_key(&entity, |row| row.0);
    Some(start + found.ok()?)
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
