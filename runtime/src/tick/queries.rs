//! `query` and `near`.

use super::context::{Access, Context};
use super::program::{Program, Stored};
use crate::world::{Cells, Filter, Grid, Members, Point, Ranks, Shared};
use crate::{EntityId, List, Vec3};

/// What a `near` has found.
pub struct Neighbours<'a, V> {
    /// In spawn order.
    points: Shared<'a, (EntityId, Vec3)>,
    /// The positions among those of the ones that are near, rising.
    ranks: Ranks,
    vector: std::marker::PhantomData<V>,
}

impl<V: Point> Neighbours<'_, V> {
    /// Each entity with its vector, in spawn order.
    #[inline]
    pub fn iter(&self) -> impl Iterator<Item = (EntityId, V)> {
        let points = &*self.points;
        self.ranks.as_slice().iter().map(move |rank| {
            let (entity, point) = points[*rank as usize];
            (entity, V::from_space(point))
        })
    }

    fn entities(&self) -> List<EntityId> {
        self.iter().map(|(entity, _)| entity).collect()
    }
}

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
    #[inline]
    pub fn near<T: Stored<P>, V: Point>(
        &mut self,
        at: V,
        radius: f32,
        filter: Filter,
        point: impl Fn(&T) -> V,
    ) -> List<EntityId> {
        self.neighbours(at, radius, filter, point).entities()
    }

    /// [`Self::near`] for a loop, which needs no list.
    #[inline(always)]
    pub fn neighbours<T: Stored<P>, V: Point>(
        &mut self,
        at: V,
        radius: f32,
        filter: Filter,
        point: impl Fn(&T) -> V,
    ) -> Neighbours<'a, V> {
        let point = |game: &Self, entity| game.find::<T>(entity).map(&point);
        self.search(at, radius, filter, T::COLUMN, point)
    }

    /// As [`Self::near`], where `point` reads the vector that an entity has in the column.
    pub fn near_by_column<V: Point>(
        &mut self,
        at: V,
        radius: f32,
        filter: Filter,
        column: usize,
        point: impl Fn(&Self, EntityId) -> Option<V>,
    ) -> List<EntityId> {
        self.search(at, radius, filter, column, point).entities()
    }

    #[inline]
    fn prepare_grid(&mut self, filter: Filter, column: usize) {
        if let Some((world, state)) = self.unfrozen() {
            let grids = &mut state.storage.indexes.get_mut(filter).grids;
            match grids.iter().find(|grid| grid.column == column) {
                Some(grid) if grid.cells().is_some() => return,
                Some(_) => {}
                None => {
                    grids.push(Grid::new(column));
                    state.storage.copy_for(column, filter);
                }
            }
            state.storage.refresh(filter, world);
        }
    }

    #[inline(always)]
    fn search<V: Point>(
        &mut self,
        at: V,
        radius: f32,
        filter: Filter,
        column: usize,
        point: impl Fn(&Self, EntityId) -> Option<V>,
    ) -> Neighbours<'a, V> {
        let mut found = Neighbours {
            points: Shared::Borrowed(&[]),
            ranks: Ranks::default(),
            vector: std::marker::PhantomData,
        };
        if let Access::Frozen { state, .. } = self.access
            && let Some(cells) = state
                .storage
                .indexes
                .get(filter)
                .grid(column)
                .and_then(Grid::exact_cells)
        {
            cells.search(at, radius, &mut found.ranks);
            found.points = Shared::Borrowed(&cells.points);
        } else {
            let points = self.search_slowly(at, radius, (filter, column), &point, &mut found.ranks);
            found.points = Shared::Counted(points, 0);
        }
        found
    }

    /// Builds the cells if it is time to, and allows for entities that have changed since.
    #[inline(never)]
    fn search_slowly<V: Point>(
        &mut self,
        at: V,
        radius: f32,
        (filter, column): (Filter, usize),
        point: &impl Fn(&Self, EntityId) -> Option<V>,
        ranks: &mut Ranks,
    ) -> List<(EntityId, Vec3)> {
        self.prepare_grid(filter, column);
        let locate = |game: &Self, entity| Some((entity, point(game, entity)?.in_space()));
        let is_near = |(_, point): &(_, Vec3)| V::from_space(*point).is_within(radius, at);
        let (world, storage) = self.storage();
        let index = storage.indexes.get(filter);
        let grid = index.grid(column);
        let population = || index.rows(world).map(<[_]>::len).sum();
        let cells = grid.and_then(|grid| {
            grid.cells_if_due(population, || {
                let entities = storage.ordered(filter, world);
                let mut points = Vec::with_capacity(entities.len());
                points.extend(entities.iter().filter_map(|it| locate(self, *it)));
                Cells::new::<V>(radius, points)
            })
        });
        let found: Vec<_> = match grid.zip(cells) {
            Some((grid, cells)) if grid.is_exact() => {
                cells.search(at, radius, ranks);
                return cells.points.clone();
            }
            Some((grid, _)) => {
                let member = |it| {
                    let holds = storage.indexes.holds(filter, world, &storage.registry, it);
                    holds.then(|| locate(self, it)).flatten()
                };
                let candidates = grid.candidates(at, radius, member).into_iter();
                in_order(candidates.filter_map(member).filter(is_near).collect())
            }
            None => {
                let entities = self.query(filter);
                let points = entities.iter().filter_map(|it| locate(self, *it));
                points.filter(is_near).collect()
            }
        };
        ranks.set_to_all(found.len());
        found.into()
    }
}

/// Each entity once, in order. It is not generic, so no game compiles the sort again.
fn in_order(mut found: Vec<(EntityId, Vec3)>) -> Vec<(EntityId, Vec3)> {
    found.sort_unstable_by_key(|(entity, _)| *entity);
    found.dedup_by_key(|(entity, _)| *entity);
    found
}
