//! `query` and `near`.

use std::any::TypeId;

use super::context::{Access, Context};
use super::program::{Program, Stored};
use crate::world::{Filter, Gathered, GatheredRow, Grid, Hits, Members, Point, Shared};
use crate::{EntityId, List, Vec3};

/// What a `near` has found.
pub struct Neighbours<'a, T> {
    /// In spawn order.
    rows: Shared<'a, T>,
    /// The positions among those of the ones that were looked at, and which of these are near.
    list: Shared<'a, u32>,
    hits: Hits,
}

impl<T> Neighbours<'_, T> {
    /// In spawn order.
    #[inline]
    pub fn iter(&self) -> impl Iterator<Item = &T> {
        let rows = &*self.rows;
        self.hits.ranks(&self.list).map(|rank| &rows[rank])
    }
}

/// How a search gets at the vectors of its filter's entities.
struct Vectors<'a, P: Program, V> {
    filter: Filter,
    column: usize,
    one: &'a dyn Fn(&Context<'_, P>, EntityId) -> Option<V>,
    all: &'a ReadAll<'a, P>,
}

/// Adds the vectors of the filter's order.
type ReadAll<'a, P> = dyn Fn(&Context<'_, P>, &[EntityId], &mut Vec<Vec3>) + 'a;

impl<'a, P: Program> Context<'a, P> {
    /// The living entities that pass the filter, in spawn order.
    #[inline]
    pub fn query(&mut self, filter: Filter) -> List<EntityId> {
        self.prepare_query(filter);
        let (world, storage) = self.storage();
        storage.ordered(filter, world)
    }

    /// A query for code that may look at only a few. It costs little even after each change.
    #[inline]
    pub fn members(&mut self, filter: Filter) -> Members {
        let patched = (self.unfrozen()).and_then(|(world, state)| {
            state
                .storage
                .indexes
                .patched(filter, world, &state.storage.registry)
        });
        patched.unwrap_or_else(|| self.query(filter).into())
    }

    /// All living entities, in spawn order.
    pub fn everyone(&mut self) -> List<EntityId> {
        self.query(self.state().storage.everyone)
    }

    /// Does the upkeep of a query ahead of a frozen pass.
    #[inline]
    pub fn prepare_query(&mut self, filter: Filter) {
        if let Some((world, state)) = self.unfrozen() {
            state.storage.refresh(filter, world);
        }
    }

    /// Does the upkeep of a `near` by the component `T`.
    pub fn prepare_near<T: Stored<P>>(&mut self, filter: Filter) {
        self.prepare_grid(filter, T::COLUMN);
    }

    /// Those of a query whose `T` is at most `radius` from `at`.
    pub fn near<T: Stored<P> + Copy, V: Point>(
        &mut self,
        at: V,
        radius: f32,
        filter: Filter,
        point: impl Fn(&T) -> V,
    ) -> List<EntityId> {
        self.with_vectors(filter, &point, |game, vectors| {
            game.list_near(at, radius, vectors)
        })
    }

    /// [`Self::near`] for a loop, which takes the components `G` along and needs no list.
    #[inline(always)]
    pub fn neighbours<G: Gathered<P>, T: Stored<P> + Copy, V: Point>(
        &mut self,
        at: V,
        radius: f32,
        filter: Filter,
        point: impl Fn(&T) -> V,
    ) -> Neighbours<'a, GatheredRow<P, G>> {
        if let Access::Frozen { state, .. } = self.access
            && let Some(grid) = state.storage.indexes.get(filter).grid(T::COLUMN)
            && let Some(points) = grid.points_for(at, radius)
            && let Some(rows) = state.storage.ready_view::<P, G>(filter)
            && rows.len() == points.entities.len()
        {
            let mut hits = Hits::default();
            let (lists, start) = points.search(at, radius, &mut hits);
            let (rows, list) = (Shared::Borrowed(rows), Shared::Borrowed(&lists[start..]));
            return Neighbours { rows, list, hits };
        }
        self.with_vectors(filter, &point, |game, vectors| {
            game.rows_near::<G, V>(at, radius, vectors)
        })
    }

    /// As [`Self::near`], where `point` reads the vector that an entity has in the column.
    pub fn near_by_column<V: Point>(
        &mut self,
        at: V,
        radius: f32,
        filter: Filter,
        column: usize,
        point: impl Fn(&Context<'_, P>, EntityId) -> Option<V>,
    ) -> List<EntityId> {
        let vectors = Vectors {
            filter,
            column,
            one: &point,
            all: &|game, entities, all| {
                let points = entities.iter().map(|it| point(game, *it));
                all.extend(points.map(|it| it.map_or(Vec3::NAN, V::in_space)));
            },
        };
        self.list_near(at, radius, &vectors)
    }

    /// Sees to it that the grid has the points of the filter's `T`s as they are now.
    pub(super) fn read_exactly<T: Stored<P> + Copy, V: Point>(
        &mut self,
        filter: Filter,
        point: impl Fn(&T) -> V,
    ) {
        self.prepare_grid(filter, T::COLUMN);
        let grid = self.grid_mut(filter, T::COLUMN);
        if grid.exact_points().is_none() {
            grid.note(None);
            self.prepare_query(filter);
        }
        self.with_vectors(filter, &point, |game, vectors| _ = game.read_grid(vectors));
    }

    /// Of a search that has been prepared.
    pub(super) fn grid_mut(&mut self, filter: Filter, column: usize) -> &mut Grid {
        let mut grids = self
            .state_mut()
            .storage
            .indexes
            .get_mut(filter)
            .grids
            .iter_mut();
        grids
            .find(|it| it.column == column)
            .expect("it is prepared")
    }

    #[inline(always)]
    fn with_vectors<T: Stored<P> + Copy, V: Point, R>(
        &mut self,
        filter: Filter,
        point: &impl Fn(&T) -> V,
        code: impl FnOnce(&mut Self, &Vectors<'_, P, V>) -> R,
    ) -> R {
        let vectors = Vectors {
            filter,
            column: T::COLUMN,
            one: &|game, entity| game.find::<T>(entity).map(point),
            all: &|game, entities, all| {
                let (world, storage) = game.storage();
                storage.read_all::<P, &T, _>(world, filter, entities, all, |it| {
                    point(&it.1).in_space()
                });
            },
        };
        code(self, &vectors)
    }

    #[inline]
    fn prepare_grid(&mut self, filter: Filter, column: usize) {
        if let Some((world, state)) = self.unfrozen() {
            let grids = &mut state.storage.indexes.get_mut(filter).grids;
            match grids.iter().find(|grid| grid.column == column) {
                Some(grid) if grid.has_points() => return,
                Some(_) => {}
                None => {
                    grids.push(Grid::new(column));
                    state.storage.copy_for(column, filter);
                }
            }
            state.storage.refresh(filter, world);
        }
    }

    #[inline(never)]
    fn list_near<V: Point>(
        &mut self,
        at: V,
        radius: f32,
        vectors: &Vectors<'_, P, V>,
    ) -> List<EntityId> {
        self.prepare_grid(vectors.filter, vectors.column);
        let grid = self.read_grid(vectors);
        match grid.points_for(at, radius) {
            Some(points) => points.near(at, radius).into(),
            None => self.near_patched(at, radius, grid, vectors).into(),
        }
    }

    /// Makes the view when that pays, and until then fetches the rows that are found.
    #[inline(never)]
    fn rows_near<G: Gathered<P>, V: Point>(
        &mut self,
        at: V,
        radius: f32,
        vectors: &Vectors<'_, P, V>,
    ) -> Neighbours<'a, GatheredRow<P, G>> {
        let filter = vectors.filter;
        self.prepare_grid(filter, vectors.column);
        if self.read_grid(vectors).exact_points().is_some() {
            self.prepare_gather::<G>(filter);
        }
        let (grid, (world, storage)) = (self.read_grid(vectors), self.storage());
        let fetch = |entity| storage.fetch::<P, G>(world, filter, entity);
        let rows: List<_> = if let Some(points) = grid.points_for(at, radius) {
            let (mut hits, length) = (Hits::default(), points.entities.len());
            let (lists, start) = points.search(at, radius, &mut hits);
            if storage.repays_view(filter, TypeId::of::<G>(), hits.count() + 1, length)
                && let Some((rows, first)) = storage.view::<P, G>(world, filter)
                && rows.len() - first == length
            {
                let rows = Shared::Counted(rows.clone(), first);
                let list = Shared::Counted(lists.clone(), start);
                return Neighbours { rows, list, hits };
            }
            let ranks = hits.ranks(&lists[start..]);
            ranks
                .filter_map(|rank| fetch(points.entities[rank]))
                .collect()
        } else {
            let found = self.near_patched(at, radius, grid, vectors);
            found.into_iter().filter_map(fetch).collect()
        };
        Neighbours {
            hits: Hits::all(rows.len()),
            rows: Shared::Counted(rows, 0),
            list: Shared::Borrowed(&[]),
        }
    }

    fn near_patched<V: Point>(
        &self,
        at: V,
        radius: f32,
        grid: &Grid,
        vectors: &Vectors<'_, P, V>,
    ) -> Vec<EntityId> {
        let (world, storage) = self.storage();
        grid.search_patched(at, radius, &|entity| {
            let holds = (storage.indexes).holds(vectors.filter, world, &storage.registry, entity);
            (vectors.one)(self, entity).filter(|_| holds)
        })
    }

    /// The grid, with its points read if it had none.
    fn read_grid<V: Point>(&self, vectors: &Vectors<'_, P, V>) -> &Grid {
        let (world, storage) = self.storage();
        let grid = storage.indexes.get(vectors.filter).grid(vectors.column);
        let grid = grid.expect("the searches of a frozen pass are prepared");
        grid.read(&|points| {
            let entities = storage.ordered(vectors.filter, world);
            points.fill::<V>(entities, |entities, all| (vectors.all)(self, entities, all));
        });
        grid
    }
}
