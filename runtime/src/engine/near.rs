//! `query` and `near`, and the spatial index behind the second.

use std::sync::OnceLock;
use std::sync::atomic::{AtomicU32, Ordering};

use glam::{Vec2, Vec3};

use super::context::Context;
use super::description::Filter;
use crate::program::{Program, Stored};
use crate::values::vector;
use crate::{EntityId, List};

/// With fewer entities, looking at each is as quick.
const SMALLEST_INDEXED: usize = 48;
/// Building cells costs about as much as this many plain searches, so those come first.
const SEARCHES_BEFORE_BUILDING: u32 = 2;

/// A vector that `near` can search by.
pub trait Point: Copy {
    fn in_space(self) -> Vec3;
    fn is_within(self, radius: f32, of: Self) -> bool;
    fn from_space(point: Vec3) -> Self;
    const HAS_DEPTH: bool;
}

/// A uniform grid over the entities of one filter. Entities that have moved, come or gone since it
/// was built are kept in a short list beside it.
pub(super) struct Grid {
    column: usize,
    cells: OnceLock<Cells>,
    searches: AtomicU32,
    moved: Vec<EntityId>,
}

/// The points, sorted by the hash of their cell.
struct Cells {
    cells_per_unit: f64,
    /// Where each bucket starts in `points`, and where the last one ends.
    starts: Vec<u32>,
    points: Vec<(Vec3, EntityId)>,
}

impl<P: Program> Context<'_, P> {
    /// The living entities that pass the filter, in spawn order.
    #[inline]
    pub fn query(&mut self, filter: Filter) -> List<EntityId> {
        self.prepare_query(filter);
        let (world, state) = self.parts();
        state.indexes.ordered(filter, world, &state.registry)
    }

    /// All living entities, in spawn order.
    pub fn everyone(&mut self) -> List<EntityId> {
        self.query(self.state().everyone)
    }

    /// Does the upkeep of a query ahead of a column loop, inside which the game is frozen.
    #[inline]
    pub fn prepare_query(&mut self, filter: Filter) {
        if let Some((world, state)) = self.whole() {
            state.indexes.refresh(filter, world, &state.registry);
        }
    }

    /// The same for a `near` by the component `T`.
    pub fn prepare_near<T: Stored<P>>(&mut self, filter: Filter) {
        self.prepare_grid(filter, T::COLUMN);
    }

    fn prepare_grid(&mut self, filter: Filter, column: usize) {
        if let Some((_, state)) = self.whole() {
            let grids = &mut state.indexes.get_mut(filter).grids;
            if !grids.iter().any(|grid| grid.column == column) {
                grids.push(Grid::new(column));
                state.columns[column].is_located = true;
            }
        }
    }

    /// Those of a query whose `T` is at most `radius` from `at`.
    pub fn near<T: Stored<P>, V: Point>(
        &mut self,
        at: V,
        radius: f32,
        filter: Filter,
        point: impl Fn(&T) -> V,
    ) -> List<EntityId> {
        let point = |game: &Self, entity| game.find::<T>(entity).map(&point);
        self.near_by_column(at, radius, filter, T::COLUMN, point)
    }

    /// The same, where `point` reads the vector that an entity has in the column.
    pub fn near_by_column<V: Point>(
        &mut self,
        at: V,
        radius: f32,
        filter: Filter,
        column: usize,
        point: impl Fn(&Self, EntityId) -> Option<V>,
    ) -> List<EntityId> {
        self.prepare_grid(filter, column);
        if let Some(found) =
            self.search_grid(at, radius, filter, column, |entity| point(self, entity))
        {
            return found.into();
        }
        let entities = self.query(filter);
        let is_near = |entity: &EntityId| {
            point(self, *entity).is_some_and(|point| point.is_within(radius, at))
        };
        entities.iter().copied().filter(is_near).collect()
    }

    /// Gives nothing where looking at every entity is the better way.
    fn search_grid<V: Point>(
        &self,
        at: V,
        radius: f32,
        filter: Filter,
        column: usize,
        point: impl Fn(EntityId) -> Option<V>,
    ) -> Option<Vec<EntityId>> {
        let (world, state) = self.parts();
        let index = state.indexes.get(filter);
        let grid = index.grids.iter().find(|grid| grid.column == column)?;
        let is_near = |entity| {
            state.indexes.holds(filter, world, &state.registry, entity)
                && point(entity).is_some_and(|point| point.is_within(radius, at))
        };
        if grid.cells.get().is_none()
            && (!radius.is_normal()
                || radius < 0.0
                || index.rows(world).map(<[_]>::len).sum::<usize>() < SMALLEST_INDEXED
                || grid.searches.fetch_add(1, Ordering::Relaxed) < SEARCHES_BEFORE_BUILDING)
        {
            return None;
        }
        let cells = grid.cells.get_or_init(|| {
            let living = (index.rows(world).flatten())
                .map(|entity| state.registry.handle_of_own(*entity))
                .filter(|entity| self.is_alive(*entity));
            Cells::new(
                radius,
                living
                    .filter_map(|entity| Some((point(entity)?.in_space(), entity)))
                    .collect(),
            )
        });
        let mut found = cells.search(at, radius)?;
        if !grid.moved.is_empty() {
            found.extend(&grid.moved);
            found.retain(|entity| is_near(*entity));
        }
        found.sort_unstable();
        found.dedup();
        Some(found)
    }
}

impl Grid {
    fn new(column: usize) -> Self {
        Self {
            column,
            cells: OnceLock::new(),
            searches: AtomicU32::new(0),
            moved: Vec::new(),
        }
    }

    pub(super) fn column(&self) -> usize {
        self.column
    }

    pub(super) fn discard(&mut self) {
        *self = Self::new(self.column);
    }

    /// Every search reads the whole list of the moved. At about the square root of the population,
    /// that and building anew cost the same.
    pub(super) fn note(&mut self, entity: EntityId) {
        let Some(cells) = self.cells.get() else {
            return;
        };
        if self.moved.len() > 2 * cells.points.len().isqrt() {
            self.discard();
        } else if self.moved.last() != Some(&entity) {
            self.moved.push(entity);
        }
    }
}

impl Cells {
    fn new(radius: f32, unsorted: Vec<(Vec3, EntityId)>) -> Self {
        let buckets = (unsorted.len() * 2).next_power_of_two();
        let mut cells = Self {
            // A search of this radius then meets two cells along each axis.
            cells_per_unit: 0.5 / f64::from(radius),
            starts: vec![0; buckets + 1],
            points: unsorted.clone(),
        };
        let bucket_of = |cells: &Self, point: Vec3| {
            cells.bucket(point.to_array().map(|along| cells.cell(along.into())))
        };
        for (point, _) in &unsorted {
            let bucket = bucket_of(&cells, *point);
            cells.starts[bucket] += 1;
        }
        for bucket in 1..=buckets {
            cells.starts[bucket] += cells.starts[bucket - 1];
        }
        for entry in unsorted {
            let bucket = bucket_of(&cells, entry.0);
            cells.starts[bucket] -= 1;
            cells.points[cells.starts[bucket] as usize] = entry;
        }
        cells
    }

    /// May list an entity twice. Gives nothing if there are more cells to visit than points.
    fn search<V: Point>(&self, at: V, radius: f32) -> Option<Vec<EntityId>> {
        if !radius.is_finite() {
            return None;
        }
        // A little further, since `distance` rounds and its squares can underflow.
        let reach = f64::from(radius) * 1.000_01 + 1e-18;
        let span =
            |along: f32| self.cell(f64::from(along) - reach)..=self.cell(f64::from(along) + reach);
        let centre = at.in_space();
        let (xs, ys) = (span(centre.x), span(centre.y));
        let zs = if V::HAS_DEPTH {
            span(centre.z)
        } else {
            self.cell(0.0)..=self.cell(0.0)
        };
        let widths =
            [&xs, &ys, &zs].map(|span| f64::from(*span.end()) - f64::from(*span.start()) + 1.0);
        if widths.iter().any(|width| *width < 1.0)
            || widths.iter().product::<f64>() > self.points.len() as f64
        {
            return None;
        }
        let mut found = Vec::new();
        for z in zs {
            for y in ys.clone() {
                for x in xs.clone() {
                    let bucket = self.bucket([x, y, z]);
                    let points = &self.points
                        [self.starts[bucket] as usize..self.starts[bucket + 1] as usize];
                    let near = points
                        .iter()
                        .filter(|(point, _)| V::from_space(*point).is_within(radius, at));
                    found.extend(near.map(|(_, entity)| *entity));
                }
            }
        }
        Some(found)
    }

    /// Never decreases as `along` grows, which is all that a search relies on.
    #[inline]
    fn cell(&self, along: f64) -> i32 {
        let scaled = along * self.cells_per_unit;
        (scaled as i32).saturating_sub(i32::from(scaled < 0.0))
    }

    #[inline]
    fn bucket(&self, [x, y, z]: [i32; 3]) -> usize {
        // Neighbours along x stay neighbours in memory.
        let row = (y as u32).wrapping_mul(0x9E37_79B1) ^ (z as u32).wrapping_mul(0x85EB_CA77);
        (row >> 8).wrapping_add(x as u32) as usize & (self.starts.len() - 2)
    }
}

impl Point for Vec2 {
    const HAS_DEPTH: bool = false;

    #[inline]
    fn in_space(self) -> Vec3 {
        self.extend(0.0)
    }

    #[inline]
    fn from_space(point: Vec3) -> Self {
        point.truncate()
    }

    #[inline]
    fn is_within(self, radius: f32, of: Self) -> bool {
        vector::distance(self, of) <= radius
    }
}

impl Point for Vec3 {
    const HAS_DEPTH: bool = true;

    #[inline]
    fn in_space(self) -> Vec3 {
        self
    }

    #[inline]
    fn from_space(point: Vec3) -> Self {
        point
    }

    #[inline]
    fn is_within(self, radius: f32, of: Self) -> bool {
        vector::distance(self, of) <= radius
    }
}
