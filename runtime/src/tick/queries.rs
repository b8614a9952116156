//! `query` and `near`.

use super::context::{Access, Context};
use super::program::{Program, Stored};
use crate::world::{Filter, Grid, Members, Point, Ranks, Shared};
use crate::{EntityId, List, Vec3};

/// What a `near` has found.
pub struct Neighbours<'a, V> {
    /// In spawn order.
    entities: Shared<'a, EntityId>,
    vectors: Shared<'a, Vec3>,
    /// The positions among those of the ones that are near, rising.
    ranks: Ranks,
    vector: std::marker::PhantomData<V>,
}

impl<V: Point> Neighbours<'_, V> {
    /// Each entity with its vector, in spawn order.
    #[inline]
    pub fn iter(&self) -> impl Iterator<Item = (EntityId, V)> {
        let (entities, vectors) = (&*self.entities, &*self.vectors);
        (self.ranks.as_slice().iter()).map(move |&rank| {
            (
                entities[rank as usize],
                V::from_space(vectors[rank as usize]),
            )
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
        let read = |game: &Self, entities: &[EntityId], vectors: &mut Vec<Vec3>| {
            let (world, storage) = game.storage();
            let tables = storage.tables_in_order(world, filter, entities.len());
            let columns = tables
                .iter()
                .flatten()
                .map_while(|it| storage.slice::<T>(T::COLUMN, it));
            columns.for_each(|column| vectors.extend(column.iter().map(|it| point(it).in_space())));
        };
        let point = |game: &Self, entity| game.find::<T>(entity).map(&point);
        self.search(at, radius, (filter, T::COLUMN), point, read)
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
        self.search(at, radius, (filter, column), point, |_, _, _| ())
            .entities()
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

    /// `read` may add the vectors of the first entities in a quicker way than `point`.
    #[inline(always)]
    fn search<V: Point>(
        &mut self,
        at: V,
        radius: f32,
        (filter, column): (Filter, usize),
        point: impl Fn(&Self, EntityId) -> Option<V>,
        read: impl Fn(&Self, &[EntityId], &mut Vec<Vec3>),
    ) -> Neighbours<'a, V> {
        let mut found = Neighbours {
            entities: Shared::Borrowed(&[]),
            vectors: Shared::Borrowed(&[]),
            ranks: Ranks::default(),
            vector: std::marker::PhantomData,
        };
        if let Access::Frozen { state, .. } = self.access
            && let Some(grid) = state.storage.indexes.get(filter).grid(column)
            && let Some(points) = grid.exact_points()
        {
            points.search(at, radius, &mut found.ranks);
            found.entities = Shared::Borrowed(&points.entities);
            found.vectors = Shared::Borrowed(&points.vectors);
        } else {
            let (entities, vectors) = self.search_slowly(
                (at, radius),
                (filter, column),
                &point,
                &read,
                &mut found.ranks,
            );
            (found.entities, found.vectors) =
                (Shared::Counted(entities, 0), Shared::Counted(vectors, 0));
        }
        found
    }

    /// Reads the points if need be, and allows for entities that have changed since.
    #[inline(never)]
    fn search_slowly<V: Point>(
        &mut self,
        (at, radius): (V, f32),
        (filter, column): (Filter, usize),
        point: &impl Fn(&Self, EntityId) -> Option<V>,
        read: &impl Fn(&Self, &[EntityId], &mut Vec<Vec3>),
        ranks: &mut Ranks,
    ) -> (List<EntityId>, List<Vec3>) {
        self.prepare_grid(filter, column);
        let (world, storage) = self.storage();
        let grid = storage.indexes.get(filter).grid(column);
        let grid = grid.expect("the searches of a frozen pass are prepared");
        grid.read(&|points| {
            points.fill::<V>(storage.ordered(filter, world), |entities, vectors| {
                read(self, entities, vectors);
                let rest = entities[vectors.len()..].iter();
                vectors.extend(rest.map(|it| point(self, *it).map_or(Vec3::NAN, V::in_space)));
            });
        });
        if let Some(points) = grid.exact_points() {
            points.search(at, radius, ranks);
            return (points.entities.clone(), points.vectors.clone());
        }
        let found = grid.search_patched(at, radius, &|entity| {
            let holds = (storage.indexes).holds(filter, world, &storage.registry, entity);
            point(self, entity).filter(|_| holds)
        });
        (0..found.len() as u32).for_each(|rank| ranks.push(rank));
        let (entities, vectors): (Vec<_>, Vec<_>) = found.into_iter().unzip();
        (entities.into(), vectors.into())
    }
}
