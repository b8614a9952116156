//! The spatial index behind `near`: a uniform grid that wraps around, so it needs no bounds.

use std::sync::OnceLock;
use std::sync::atomic::{AtomicU32, Ordering};

use glam::{Vec2, Vec3};

use super::indexes::Index;
use crate::values::vector;
use crate::{EntityId, List};

/// With fewer entities, looking at each is as quick.
const SMALLEST_INDEXED: usize = 48;
/// Building cells costs about as much as this many plain searches, so those come first.
const SEARCHES_BEFORE_BUILDING: u32 = 2;
/// A cell's size along each axis, in radii. A search meets two cells along `y` and `z`. Along `x`
/// it reads one stretch of memory however many it meets, so those can be narrow.
const CELL_SHAPE: [f64; 3] = [0.5, 2.001, 2.001];
/// The most ranks that need no allocation.
const FEW: usize = 32;

/// A vector that `near` can search by.
pub trait Point: Copy {
    const HAS_DEPTH: bool;

    fn in_space(self) -> Vec3;
    fn from_space(point: Vec3) -> Self;
    /// What `distance` takes the root of.
    fn distance_squared(self, to: Self) -> f32;

    #[inline]
    fn is_within(self, radius: f32, of: Self) -> bool {
        self.distance_squared(of).sqrt() <= radius
    }
}

/// The index of one filter by one column.
pub(super) struct Grid {
    pub(super) column: usize,
    cells: OnceLock<Cells>,
    searches: AtomicU32,
    /// The entities that have moved, come or gone since the cells were built.
    pub(super) changed: Vec<EntityId>,
}

pub(super) struct Cells {
    /// In spawn order. A position in here is a *rank*.
    pub(super) points: List<(EntityId, Vec3)>,
    axes: [Axis; 3],
    /// Where each cell starts in `sorted`, and where the last one ends.
    starts: Vec<u32>,
    /// The points again, by cell, each with its rank.
    sorted: Vec<(Vec3, u32)>,
    /// The radius that it was built for, and the largest square of a distance within that.
    usual: (f32, f32),
}

#[derive(Clone, Copy)]
struct Axis {
    origin: f64,
    cells_per_unit: f64,
    /// A power of two. Cells that lie this far apart share their points.
    count: u32,
}

/// A list of ranks.
pub(super) struct Ranks {
    length: usize,
    few: [u32; FEW],
    /// All of them, if there are more than `FEW`.
    many: Vec<u32>,
}

impl Index {
    #[inline]
    pub(super) fn grid(&self, column: usize) -> Option<&Grid> {
        self.grids.iter().find(|grid| grid.column == column)
    }
}

impl Grid {
    pub(super) fn new(column: usize) -> Self {
        Self {
            column,
            cells: OnceLock::new(),
            searches: AtomicU32::new(0),
            changed: Vec::new(),
        }
    }

    #[inline]
    pub(super) fn cells(&self) -> Option<&Cells> {
        self.cells.get()
    }

    /// The cells, if no entity has changed since they were built.
    #[inline]
    pub(super) fn exact_cells(&self) -> Option<&Cells> {
        self.cells().filter(|_| self.changed.is_empty())
    }

    /// Gives nothing where looking at every entity is the better way.
    pub(super) fn cells_if_due(
        &self,
        radius: f32,
        population: impl FnOnce() -> usize,
        build: impl FnOnce() -> Cells,
    ) -> Option<&Cells> {
        let is_due = self.cells().is_some()
            || (radius.is_normal()
                && radius > 0.0
                && population() >= SMALLEST_INDEXED
                && self.searches.fetch_add(1, Ordering::Relaxed) >= SEARCHES_BEFORE_BUILDING);
        is_due.then(|| self.cells.get_or_init(build))
    }

    /// One entity may have moved, come or gone, or else any. Every search reads the whole list of
    /// those. At about the square root of the population, that and building anew cost the same.
    pub(super) fn note(&mut self, entity: Option<EntityId>) {
        match (self.cells.get(), entity) {
            (None, Some(_)) => {}
            (_, Some(_)) if self.changed.last() == entity.as_ref() => {}
            (Some(cells), Some(entity)) if self.changed.len() <= 2 * cells.points.len().isqrt() => {
                self.changed.push(entity);
            }
            _ => *self = Self::new(self.column),
        }
    }
}

impl Cells {
    pub(super) fn new(radius: f32, points: Vec<(EntityId, Vec3)>) -> Self {
        let axes = axes(radius, &points);
        let cell_of = |(_, point): &(_, Vec3)| {
            let [x, y, z] = [0, 1, 2].map(|it| axes[it].wrapped(axes[it].cell(point[it].into())));
            (z * axes[1].count + y) * axes[0].count + x
        };
        let cells = Vec::from_iter(points.iter().map(cell_of));
        let mut starts = vec![0; axes.iter().map(|it| it.count as usize).product::<usize>() + 1];
        cells.iter().for_each(|cell| starts[*cell as usize] += 1);
        let mut sum = 0;
        for start in &mut starts {
            sum += *start;
            *start = sum;
        }
        let mut sorted = vec![(Vec3::ZERO, 0); points.len()];
        for (rank, (cell, (_, point))) in cells.iter().zip(&points).enumerate() {
            starts[*cell as usize] -= 1;
            sorted[starts[*cell as usize] as usize] = (*point, rank as u32);
        }
        Self {
            points: points.into(),
            axes,
            starts,
            sorted,
            usual: (radius, largest_square(radius)),
        }
    }

    /// Puts the ranks of the points within the radius into the empty list, rising. It declines
    /// what is no sphere.
    #[inline]
    pub(super) fn search<V: Point>(&self, at: V, radius: f32, found: &mut Ranks) -> bool {
        let limit = match self.usual {
            (usual, limit) if usual == radius => limit,
            _ if (0.0..f32::INFINITY).contains(&radius) => largest_square(radius),
            _ => return false,
        };
        // A little further, since `distance` rounds and its squares can underflow.
        let (centre, reach) = (at.in_space(), f64::from(radius) * 1.000_01 + 1e-18);
        let [across, down, deep] = &self.axes;
        let (left, width) = across.span(centre.x, reach);
        let (top, height) = down.span(centre.y, reach);
        let (front, depth) = if V::HAS_DEPTH {
            deep.span(centre.z, reach)
        } else {
            (0, 1)
        };
        let right = across.count.min(left + width);
        for z in front..front + depth {
            for y in top..top + height {
                let row = (deep.wrapped(z) * down.count + down.wrapped(y)) * across.count;
                found.add_near(self.stretch(row + left, row + right), at, limit);
                if right < left + width {
                    found.add_near(self.stretch(row, row + left + width - right), at, limit);
                }
            }
        }
        found.sort();
        true
    }

    #[inline]
    fn stretch(&self, first: u32, end: u32) -> &[(Vec3, u32)] {
        &self.sorted[self.starts[first as usize] as usize..self.starts[end as usize] as usize]
    }
}

/// As many cells as the points spread over, within a few for each point.
fn axes(radius: f32, points: &[(EntityId, Vec3)]) -> [Axis; 3] {
    let bounds =
        |(low, high): (Vec3, Vec3), (_, point): &(_, Vec3)| (point.min(low), point.max(high));
    let (low, high) = points.iter().fold((Vec3::MAX, Vec3::MIN), bounds);
    let most = (4 * points.len()).clamp(1, 1 << 24) as u32;
    let mut axes = [0, 1, 2].map(|along| {
        let cells_per_unit = 1.0 / (CELL_SHAPE[along] * f64::from(radius));
        let spread = (f64::from(high[along]) - f64::from(low[along])) * cells_per_unit;
        // Searches at the edge reach beyond the points, and should not wrap around.
        let margin = if spread > 0.0 {
            2.0 / CELL_SHAPE[along]
        } else {
            0.0
        };
        // Counting from a stray point far away would cost the others their precision.
        let is_compact = spread < f64::from(most);
        Axis {
            origin: if is_compact {
                f64::from(low[along]) - margin / cells_per_unit
            } else {
                0.0
            },
            cells_per_unit,
            count: ((spread + 2.0 * margin + 1.0) as u32)
                .clamp(1, most)
                .next_power_of_two(),
        }
    });
    while axes.iter().map(|it| u128::from(it.count)).product::<u128>() > 2 * u128::from(most) {
        let longest = axes.iter_mut().max_by_key(|it| it.count);
        longest.into_iter().for_each(|it| it.count /= 2);
    }
    axes
}

/// The largest number whose root is within the radius, which is finite and not negative.
fn largest_square(radius: f32) -> f32 {
    let mut square = radius * radius;
    while square.sqrt() > radius {
        square = square.next_down();
    }
    while square.next_up().sqrt() <= radius {
        square = square.next_up();
    }
    square
}

impl Axis {
    /// Never decreases as `along` grows, which is all that a search relies on.
    #[inline]
    fn cell(&self, along: f64) -> u32 {
        // The offset makes cutting off the fraction round down, and the cast saturates.
        ((along - self.origin) * self.cells_per_unit + 2_147_483_648.0) as u32
    }

    #[inline]
    fn wrapped(&self, cell: u32) -> u32 {
        cell & (self.count - 1)
    }

    /// The first cell within reach, wrapped, and how many there are without repeats.
    #[inline]
    fn span(&self, centre: f32, reach: f64) -> (u32, u32) {
        let [first, last] = [-reach, reach].map(|it| self.cell(f64::from(centre) + it));
        (
            self.wrapped(first),
            last.saturating_sub(first).min(self.count - 1) + 1,
        )
    }
}

impl Ranks {
    #[inline]
    pub(super) fn as_slice(&self) -> &[u32] {
        self.few.get(..self.length).unwrap_or(&self.many)
    }

    pub(super) fn set_to_all(&mut self, length: usize) {
        *self = Self::default();
        (0..length as u32).for_each(|rank| self.push(rank));
    }

    #[inline(always)]
    fn add_near<V: Point>(&mut self, points: &[(Vec3, u32)], at: V, limit: f32) {
        let is_near = |point: &Vec3| V::from_space(*point).distance_squared(at) <= limit;
        let mut length = self.length;
        if length + points.len() > FEW {
            let near = points.iter().filter(|(point, _)| is_near(point));
            return near.for_each(|(_, rank)| self.push(*rank));
        }
        // The processor cannot guess which are near, so each is written and only those count.
        for (point, rank) in points {
            self.few[length % FEW] = *rank;
            length += usize::from(is_near(point));
        }
        self.length = length;
    }

    fn push(&mut self, rank: u32) {
        if self.length == FEW {
            self.many.extend(self.few);
        }
        match self.few.get_mut(self.length) {
            Some(place) => *place = rank,
            None => self.many.push(rank),
        }
        self.length += 1;
    }

    #[inline]
    fn sort(&mut self) {
        match self.length {
            0..=8 => self.sort_by_counting::<8>(),
            9..=16 => self.sort_by_counting::<16>(),
            17..=FEW => self.few[..self.length].sort_unstable(),
            _ => self.many.sort_unstable(),
        }
    }

    /// A rank's place is the number of smaller ones. That takes no branch to guess.
    #[inline(always)]
    fn sort_by_counting<const MOST: usize>(&mut self) {
        let length = self.length as i32;
        let ranks: [i32; MOST] = std::array::from_fn(|it| {
            if (it as i32) < length {
                self.few[it] as i32
            } else {
                i32::MAX
            }
        });
        let mut places = [0_u32; MOST];
        for other in ranks {
            for (place, rank) in places.iter_mut().zip(ranks) {
                *place += u32::from(other < rank);
            }
        }
        for (place, rank) in places.into_iter().zip(ranks) {
            self.few[place as usize % FEW] = rank as u32;
        }
    }
}

impl Default for Ranks {
    #[inline]
    fn default() -> Self {
        Self {
            length: 0,
            few: [0; FEW],
            many: Vec::new(),
        }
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
    fn distance_squared(self, to: Self) -> f32 {
        vector::length_squared(to - self)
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
    fn distance_squared(self, to: Self) -> f32 {
        vector::length_squared(to - self)
    }
}

#[test]
fn the_cells_find_what_looking_at_each_point_does() {
    let mut bits = 0;
    let mut pick = |choices: &[f32]| {
        bits = gamelang_builtins::random::absorb(bits, 1);
        let unit = gamelang_builtins::random::unit(bits);
        choices[bits as usize % choices.len()] * (unit * 40.0 - 20.0).round() / 20.0
    };
    let wild = [1.0, 10.0, 1e-30, 1e6, 3e38, f32::INFINITY, f32::NAN];
    for (scales, depth) in [
        (&[10.0][..], 0.0),
        (&[3.0], 1.0),
        (&[1e3, 2.0], 1.0),
        (&wild, 1.0),
    ] {
        for built in [1e-20, 0.5, 2.0, 1e30] {
            let mut point = || Vec3::new(pick(scales), pick(scales), pick(scales) * depth);
            let points = Vec::from_iter((0..300).map(|it| (EntityId::unplaced(it), point())));
            let cells = Cells::new(built, points.clone());
            for radius in [built, 0.0, 0.5, 1.0, 7.5, 1e7, 3e38].repeat(8) {
                let (at, mut found) = (point(), Ranks::default());
                assert!(cells.search(at, radius, &mut found));
                let is_near = |it: &u32| vector::distance(points[*it as usize].1, at) <= radius;
                assert_eq!(found.as_slice(), Vec::from_iter((0..300).filter(is_near)));
            }
        }
    }
}
