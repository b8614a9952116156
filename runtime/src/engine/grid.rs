//! The spatial index behind `near`: a uniform grid that wraps around, so it needs no bounds.

use std::ops::Range;
use std::sync::OnceLock;
use std::sync::atomic::{AtomicU32, Ordering};

use glam::{Vec3, Vec4};

use super::indexes::Index;
use super::point::Point;
use super::ranks::Ranks;
use crate::{EntityId, List};

/// With fewer entities, looking at each is as quick.
const SMALLEST_INDEXED: usize = 48;
/// Building cells costs about as much as this many plain searches, so those come first.
const SEARCHES_BEFORE_BUILDING: u32 = 2;
const BUSY: u32 = 2 * SEARCHES_BEFORE_BUILDING;
/// A cell's size along each axis, in radii. A search meets two cells along `y` and `z`. Along `x`
/// it reads one stretch of memory however many it meets, so those can be narrow.
const CELL_SHAPE: [f32; 3] = [0.5, 2.001, 2.001];
/// How many points are compared at once.
const LANES: usize = 16;

/// The index of one filter by one column.
pub(super) struct Grid {
    pub(super) column: usize,
    cells: OnceLock<Cells>,
    /// How many there have been since the cells were last dropped, up to `BUSY`.
    searches: AtomicU32,
    /// The last cells were searched often, so the next are built without waiting.
    is_eager: bool,
    /// The entities that have moved, come or gone since the cells were built.
    pub(super) changed: Vec<EntityId>,
}

pub(super) struct Cells {
    /// In spawn order. A position in here is a *rank*.
    pub(super) points: List<(EntityId, Vec3)>,
    axes: [Axis; 3],
    /// Where each cell starts in the lists below, and where the last one ends.
    starts: Vec<u32>,
    /// The points again, by cell: each coordinate, and the rank. Each has `LANES` to spare.
    coordinates: [Vec<f32>; 3],
    ranks: Vec<u32>,
    /// The radius that it was built for, and the largest square of a distance within that.
    usual: (f32, f32),
}

#[derive(Clone, Copy)]
struct Axis {
    origin: f32,
    cells_per_unit: f32,
    /// A power of two. Cells that lie this far apart share their points.
    count: u32,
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
            is_eager: false,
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
        let cells = self.cells().filter(|_| self.changed.is_empty());
        cells.inspect(|_| _ = self.count_search())
    }

    /// Gives the count before. Threads stop writing it soon, and so do not fight over it.
    #[inline]
    fn count_search(&self) -> u32 {
        let count = self.searches.load(Ordering::Relaxed);
        if count < BUSY {
            self.searches.store(count + 1, Ordering::Relaxed);
        }
        count
    }

    /// Gives nothing where looking at every entity is the better way.
    pub(super) fn cells_if_due(
        &self,
        radius: f32,
        population: impl FnOnce() -> usize,
        build: impl FnOnce() -> Cells,
    ) -> Option<&Cells> {
        let is_wanted = self.count_search() >= SEARCHES_BEFORE_BUILDING || self.is_eager;
        let is_due = self.cells().is_some()
            || (is_wanted
                && radius.is_normal()
                && radius > 0.0
                && population() >= SMALLEST_INDEXED);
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
            _ => {
                // Several writes may come between two rounds of searches.
                let is_eager = match *self.searches.get_mut() {
                    0 => self.is_eager,
                    count => count == BUSY,
                };
                *self = Self {
                    is_eager,
                    ..Self::new(self.column)
                };
            }
        }
    }
}

impl Cells {
    pub(super) fn new<V: Point>(radius: f32, points: Vec<(EntityId, Vec3)>) -> Self {
        let axes @ [across, down, deep] = axes(radius, &points);
        let cell_of = |(_, point): &(_, Vec3)| {
            let z = if V::HAS_DEPTH {
                deep.wrapped(deep.cell(point.z))
            } else {
                0
            };
            let row = z * down.count + down.wrapped(down.cell(point.y));
            row * across.count + across.wrapped(across.cell(point.x))
        };
        let mut places = Vec::from_iter(points.iter().map(cell_of));
        let mut starts = vec![0; (across.count * down.count * deep.count) as usize + 1];
        places.iter().for_each(|cell| starts[*cell as usize] += 1);
        let mut sum = 0;
        for start in &mut starts {
            sum += *start;
            *start = sum;
        }
        for place in &mut places {
            let start = &mut starts[*place as usize];
            *start -= 1;
            *place = *start;
        }
        let mut ranks = vec![0; points.len() + LANES];
        (places.iter().zip(0..)).for_each(|(place, rank)| ranks[*place as usize] = rank);
        let coordinates = [0, 1, 2].map(|along| match along {
            2 if !V::HAS_DEPTH => Vec::new(),
            _ => (ranks.iter())
                .map(|rank| points.get(*rank as usize).map_or(0.0, |it| it.1[along]))
                .collect(),
        });
        Self {
            points: points.into(),
            axes,
            starts,
            coordinates,
            ranks,
            usual: (radius, largest_square(radius)),
        }
    }

    /// Puts the ranks of the points within the radius into the empty list, rising. It declines
    /// what is no sphere.
    #[inline(always)]
    pub(super) fn search<V: Point>(&self, at: V, radius: f32, found: &mut Ranks) -> bool {
        let limit = match self.usual {
            (usual, limit) if usual == radius => limit,
            _ if (0.0..f32::INFINITY).contains(&radius) => largest_square(radius),
            _ => return false,
        };
        // A little further, since `distance` rounds and its squares can underflow.
        let (centre, reach) = (at.in_space(), radius * 1.000_01 + 1e-18);
        let [across, down, deep] = &self.axes;
        let (left, width) = across.span(centre.x, reach);
        let (top, height) = down.span(centre.y, reach);
        let (front, depth) = if V::HAS_DEPTH {
            deep.span(centre.z, reach)
        } else {
            (0, 1)
        };
        let row = |y, z| (deep.wrapped(z) * down.count + down.wrapped(y)) * across.count;
        let stretch = |row: u32, cells: Range<u32>| {
            self.starts[(row + cells.start) as usize] as usize
                ..self.starts[(row + cells.end) as usize] as usize
        };
        let right = across.count.min(left + width);
        // Most searches meet two short stretches, and need no loop whose end must be guessed.
        if (height, depth, right) == (2, 1, left + width) {
            let upper = stretch(row(top, front), left..right);
            let lower = stretch(row(top + 1, front), left..right);
            if upper.len().max(lower.len()) <= LANES {
                let hits = self.compare::<V>(upper.clone(), centre, limit)
                    | self.compare::<V>(lower.clone(), centre, limit) << LANES;
                let mut ranks = [0; 2 * LANES];
                ranks[..LANES].copy_from_slice(&self.ranks[upper.start..][..LANES]);
                ranks[LANES..].copy_from_slice(&self.ranks[lower.start..][..LANES]);
                found.set_to_chosen(&ranks, hits);
                return true;
            }
        }
        for z in front..front + depth {
            for y in top..top + height {
                for cells in [left..right, 0..left + width - right] {
                    self.add_near::<V>(stretch(row(y, z), cells), centre, limit, found);
                }
            }
        }
        found.sort();
        true
    }

    #[inline(never)]
    fn add_near<V: Point>(&self, stretch: Range<usize>, at: Vec3, limit: f32, found: &mut Ranks) {
        for start in stretch.clone().step_by(LANES) {
            let mut hits = self.compare::<V>(start..stretch.end.min(start + LANES), at, limit);
            while hits != 0 {
                found.push(self.ranks[start + hits.trailing_zeros() as usize]);
                hits &= hits - 1;
            }
        }
    }

    /// A bit for each of at most `LANES` points, set if its squared distance is within the limit.
    /// The sum is that of `distance`, term for term.
    #[inline(always)]
    fn compare<V: Point>(&self, points: Range<usize>, at: Vec3, limit: f32) -> u32 {
        let mut sums = [Vec4::ZERO; LANES / 4];
        for along in 0..2 + usize::from(V::HAS_DEPTH) {
            let fours = self.coordinates[along][points.start..][..LANES]
                .as_chunks()
                .0;
            for (sum, four) in sums.iter_mut().zip(fours) {
                let gap = Vec4::from_array(*four) - at[along];
                *sum = if along == 0 {
                    gap * gap
                } else {
                    *sum + gap * gap
                };
            }
        }
        let mut hits = 0;
        for (position, sum) in sums.iter().enumerate() {
            hits |= sum.cmple(Vec4::splat(limit)).bitmask() << (4 * position);
        }
        hits & ((1 << points.len()) - 1)
    }
}

/// As many cells as the points spread over, within a few for each point.
fn axes(radius: f32, points: &[(EntityId, Vec3)]) -> [Axis; 3] {
    let bounds =
        |(low, high): (Vec3, Vec3), (_, point): &(_, Vec3)| (point.min(low), point.max(high));
    let (low, high) = points.iter().fold((Vec3::MAX, Vec3::MIN), bounds);
    let most = (4 * points.len()).clamp(1, 1 << 24) as u32;
    let mut axes = [0, 1, 2].map(|along| {
        let cells_per_unit = (CELL_SHAPE[along] * radius).recip().min(f32::MAX);
        let spread = (high[along] - low[along]) * cells_per_unit;
        // Searches at the edge reach beyond the points, and should not wrap around.
        let margin = if spread > 0.0 {
            2.0 / CELL_SHAPE[along]
        } else {
            0.0
        };
        let origin = low[along] - margin / cells_per_unit;
        // Counting from a stray point far away would cost the others their precision.
        let is_compact = spread < most as f32 && origin.is_finite();
        Axis {
            origin: if is_compact { origin } else { 0.0 },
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
    #[inline(always)]
    fn cell(&self, along: f32) -> u32 {
        (((along - self.origin) * self.cells_per_unit) as i32).cast_unsigned() ^ 1 << 31
    }

    #[inline(always)]
    fn wrapped(&self, cell: u32) -> u32 {
        cell & (self.count - 1)
    }

    /// The first cell within reach, wrapped, and how many there are without repeats.
    #[inline(always)]
    fn span(&self, centre: f32, reach: f32) -> (u32, u32) {
        let (first, last) = (self.cell(centre - reach), self.cell(centre + reach));
        (
            self.wrapped(first),
            last.abs_diff(first).min(self.count - 1) + 1,
        )
    }
}

#[test]
fn the_cells_find_what_looking_at_each_point_does() {
    use crate::values::vector;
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
            let cells = Cells::new::<Vec3>(built, points.clone());
            for radius in [built, 0.0, 0.5, 1.0, 7.5, 1e7, 3e38].repeat(8) {
                let (at, mut found) = (point(), Ranks::default());
                assert!(cells.search(at, radius, &mut found));
                let is_near = |it: &u32| vector::distance(points[*it as usize].1, at) <= radius;
                assert_eq!(found.as_slice(), Vec::from_iter((0..300).filter(is_near)));
            }
        }
    }
}
