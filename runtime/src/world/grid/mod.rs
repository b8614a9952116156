//! The spatial index behind `near`: when it is built, and how it keeps up with searches of other
//! radii and with entities that change.

mod lattice;
mod point;
mod ranks;

use std::ops::RangeInclusive;
use std::sync::OnceLock;
use std::sync::atomic::{AtomicU32, AtomicUsize, Ordering};

use glam::Vec3;

use self::lattice::{Lattice, Sphere};
pub use self::point::Point;
pub(crate) use self::ranks::Ranks;
use crate::{EntityId, List};

/// With fewer entities, looking at each is as quick.
const MIN_INDEXED: usize = 48;
/// Building cells costs about as much as this many plain searches, so those come first.
const SEARCHES_BEFORE_BUILDING: u32 = 2;
const BUSY: u32 = 2 * SEARCHES_BEFORE_BUILDING;
/// With more changed entities than this, they get cells of their own.
const MAX_LOOSE: usize = 32;
/// The radii whose squares neither overflow nor underflow.
const PLAIN_RADII: RangeInclusive<f32> = 1e-18..=1e18;

/// The index of one filter by one column.
pub(crate) struct Grid {
    pub(crate) column: usize,
    cells: OnceLock<Cells>,
    /// How many there have been since the cells were last dropped, up to `BUSY`.
    searches: AtomicU32,
    /// The last cells were searched often, so the next are built without waiting.
    is_eager: bool,
    /// How often an entity has moved, come or gone since the cells were built.
    changes: usize,
    /// How many of those changes came after the last search.
    unseen: AtomicUsize,
    /// Where those entities were at some time. Each patch is newer and far smaller than the one
    /// before, so there are few, and an entity is sorted into cells only a few times.
    patches: Vec<Cells>,
    /// Those that have changed since the last patch, and their cells once a search needs them.
    loose: Vec<EntityId>,
    next_patch: OnceLock<Cells>,
}

/// Some entities' points at one time.
pub(crate) struct Cells {
    /// In spawn order. A position in here is a *rank*.
    pub(crate) points: List<(EntityId, Vec3)>,
    /// The radius of the first search, and the largest square of a distance within that.
    usual: (f32, f32),
    lattice: Lattice,
    /// One for each exponent of a radius, once that lattice has served some search badly.
    scales: OnceLock<Box<[Scale]>>,
}

#[derive(Default)]
struct Scale {
    /// The work of the searches that were served badly. Enough of it pays for a lattice.
    waste: AtomicUsize,
    lattice: OnceLock<Box<Lattice>>,
}

impl Grid {
    pub(crate) fn new(column: usize) -> Self {
        Self {
            column,
            cells: OnceLock::new(),
            searches: AtomicU32::new(0),
            is_eager: false,
            changes: 0,
            unseen: AtomicUsize::new(0),
            patches: Vec::new(),
            loose: Vec::new(),
            next_patch: OnceLock::new(),
        }
    }

    #[inline]
    pub(crate) fn cells(&self) -> Option<&Cells> {
        self.cells.get()
    }

    /// The cells, if no entity has changed since they were built.
    #[inline]
    pub(crate) fn exact_cells(&self) -> Option<&Cells> {
        let cells = self.cells().filter(|_| self.is_exact());
        cells.inspect(|_| _ = self.count_search())
    }

    /// Gives the count before. Threads stop writing it soon, and so do not contend for it.
    #[inline]
    fn count_search(&self) -> u32 {
        let count = self.searches.load(Ordering::Relaxed);
        if count < BUSY {
            self.searches.store(count + 1, Ordering::Relaxed);
        }
        count
    }

    #[inline]
    pub(crate) fn is_exact(&self) -> bool {
        self.changes == 0
    }

    /// Returns `None` where looking at every entity is the better way.
    pub(crate) fn cells_if_due(
        &self,
        population: impl FnOnce() -> usize,
        build: impl FnOnce() -> Cells,
    ) -> Option<&Cells> {
        let is_wanted = self.count_search() >= SEARCHES_BEFORE_BUILDING || self.is_eager;
        let is_due = self.cells().is_some() || (is_wanted && population() >= MIN_INDEXED);
        is_due.then(|| self.cells.get_or_init(build))
    }

    /// Every entity within the radius, among some that are not, in any order and perhaps twice.
    /// `locate` gives an entity's point, if it still passes the filter.
    pub(crate) fn candidates<V: Point>(
        &self,
        at: V,
        radius: f32,
        locate: impl Fn(EntityId) -> Option<(EntityId, Vec3)>,
    ) -> Vec<EntityId> {
        if self.unseen.load(Ordering::Relaxed) > 0 {
            self.unseen.store(0, Ordering::Relaxed);
        }
        let next_patch = (self.loose.len() > MAX_LOOSE).then(|| {
            self.next_patch.get_or_init(|| {
                let mut entities = self.loose.clone();
                entities.sort();
                entities.dedup();
                Cells::new::<V>(radius, entities.into_iter().filter_map(locate).collect())
            })
        });
        let mut found = next_patch.map_or_else(|| self.loose.clone(), |_| Vec::new());
        let older = self.cells().into_iter().chain(&self.patches);
        for cells in older.chain(next_patch) {
            let mut ranks = Ranks::default();
            cells.search(at, radius, &mut ranks);
            let hits = ranks.as_slice().iter();
            found.extend(hits.map(|rank| cells.points[*rank as usize].0));
        }
        found
    }

    /// One entity may have moved, come or gone, or else any. Exact cells are quicker to search,
    /// so many changes in a row drop the old ones.
    pub(crate) fn note(&mut self, entity: Option<EntityId>) {
        let (changes, unseen) = (self.changes, *self.unseen.get_mut());
        let is_worth_keeping =
            |length: usize| changes <= length / 4 && unseen <= 2 * length.isqrt();
        match (self.cells.get(), entity) {
            (None, Some(_)) => {}
            (Some(cells), Some(entity)) if is_worth_keeping(cells.points.len()) => {
                self.loosen(entity);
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

    fn loosen(&mut self, entity: EntityId) {
        if let Some(patch) = self.next_patch.take() {
            self.patches.push(patch);
            self.loose.clear();
        }
        if self.loose.last() == Some(&entity) {
            return;
        }
        self.changes += 1;
        *self.unseen.get_mut() += 1;
        self.loose.push(entity);
        while self.loose.len() > MAX_LOOSE
            && let Some(patch) = (self.patches).pop_if(|it| it.points.len() < 4 * self.loose.len())
        {
            self.loose.extend(patch.points.iter().map(|it| it.0));
        }
    }
}

impl Cells {
    pub(crate) fn new<V: Point>(radius: f32, points: Vec<(EntityId, Vec3)>) -> Self {
        let usual = radius.max(*PLAIN_RADII.start()).min(*PLAIN_RADII.end());
        Self {
            lattice: match usual == radius {
                true => Lattice::new::<V>(radius, &points),
                false => Lattice::fitted::<V>(usual, &points),
            },
            points: points.into(),
            usual: (usual, largest_square(usual)),
            scales: OnceLock::new(),
        }
    }

    /// Puts the ranks of the points within the radius into the empty list, rising.
    #[inline(always)]
    pub(crate) fn search<V: Point>(&self, at: V, radius: f32, found: &mut Ranks) {
        let limit = match self.usual {
            (usual, limit) if usual == radius => limit,
            _ if PLAIN_RADII.contains(&radius) => largest_square(radius),
            _ => return self.search_extreme(at, radius, found),
        };
        let sphere = Sphere {
            centre: at.in_space(),
            radius,
            limit,
        };
        if !self.lattice.search_quickly::<V>(sphere, found) {
            self.search_at_scale::<V>(sphere, found);
        }
    }

    /// Squares only narrow the search here, and `distance` decides.
    #[inline(never)]
    fn search_extreme<V: Point>(&self, at: V, radius: f32, found: &mut Ranks) {
        let mut candidates = Ranks::default();
        if radius == f32::INFINITY {
            candidates.set_to_all(self.points.len());
        } else if radius >= 0.0 {
            let sphere = Sphere {
                centre: at.in_space(),
                radius,
                limit: if radius < 1.0 { 1e-35 } else { f32::INFINITY },
            };
            self.search_at_scale::<V>(sphere, &mut candidates);
        }
        for &rank in candidates.as_slice() {
            if V::from_space(self.points[rank as usize].1).is_within(radius, at) {
                found.push(rank);
            }
        }
    }

    #[inline(never)]
    fn search_at_scale<V: Point>(&self, sphere: Sphere, found: &mut Ranks) {
        let exponent = usize::from((sphere.radius.to_bits() >> 23) as u8);
        let fitted = self.scales.get().and_then(|it| it[exponent].lattice.get());
        let lattice = fitted.map_or(&self.lattice, |it| it);
        let work = lattice.search::<V>(sphere, found);
        #[cfg(test)]
        tests::WORK.set(tests::WORK.get() + work);
        if fitted.is_none() && work > 16 * found.as_slice().len() + 128 {
            let blank = || (0..=u8::MAX).map(|_| Scale::default()).collect();
            let scale = &self.scales.get_or_init(blank)[exponent];
            if scale.waste.fetch_add(work, Ordering::Relaxed) > 32 * self.points.len() {
                // The largest radius with this exponent, so that the result does not depend on
                // which search came first.
                let radius = f32::from_bits(sphere.radius.abs().to_bits() | 0x7F_FFFF);
                (scale.lattice).get_or_init(|| Lattice::fitted::<V>(radius, &self.points).into());
            }
        }
    }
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

#[cfg(test)]
mod tests {
    use std::cell::Cell;

    use gamelang_builtins::random;
    use glam::{Vec2, vec2};

    use super::*;
    use crate::values::vector;

    thread_local! {
        /// The stretches and points that searches have looked at, beyond the quick way's few.
        pub(crate) static WORK: Cell<usize> = const { Cell::new(0) };
    }

    /// The `number`th of `count` points, which are about 10 apart.
    type Layout = fn(usize, usize) -> Vec2;

    fn scattered(number: usize, count: usize) -> Vec2 {
        let along = |axis| random::unit(random::absorb(random::absorb(0, axis), number as u64));
        vec2(along(1), along(2)) * (count as f32).sqrt() * 10.0
    }

    fn tiled(number: usize, count: usize) -> Vec2 {
        let side = count.isqrt();
        vec2((number % side) as f32, (number / side) as f32) * 16.0
    }

    fn located(points: &[Vec2], entity: EntityId) -> (EntityId, Vec3) {
        (entity, points[entity.number as usize].in_space())
    }

    fn cells_of(points: &[Vec2], radius: f32) -> Cells {
        let entities = (0..points.len() as u64).map(EntityId::unplaced);
        Cells::new::<Vec2>(radius, entities.map(|it| located(points, it)).collect())
    }

    #[test]
    fn the_cells_find_what_looking_at_each_point_does() {
        let mut bits = 0;
        let mut pick = |choices: &[f32]| {
            bits = random::absorb(bits, 1);
            let unit = random::unit(bits);
            choices[bits as usize % choices.len()] * (unit * 40.0 - 20.0).round() / 20.0
        };
        let wild = [1.0, 10.0, 1e-30, 1e6, 1e25, 3e38, f32::INFINITY, f32::NAN];
        let radii = [0.0, -0.0, -1.0, 5e-31, 0.5, 7.5];
        for (scales, depth) in [
            (&[10.0][..], 0.0),
            (&[3.0], 1.0),
            (&[1e3, 2.0], 1.0),
            (&[1e-30], 0.0),
            (&wild, 1.0),
        ] {
            for built in [0.0, 1e-20, 0.5, 2.0, 1e30, f32::NAN] {
                let mut point = || Vec3::new(pick(scales), pick(scales), pick(scales) * depth);
                let points = Vec::from_iter((0..300).map(|it| (EntityId::unplaced(it), point())));
                let cells = Cells::new::<Vec3>(built, points.clone());
                for radius in [&[built][..], &radii, &wild].concat().repeat(4) {
                    let (at, mut found) = (point(), Ranks::default());
                    cells.search(at, radius, &mut found);
                    let is_near = |it: &u32| vector::distance(points[*it as usize].1, at) <= radius;
                    assert_eq!(found.as_slice(), Vec::from_iter((0..300).filter(is_near)));
                }
            }
        }
    }

    #[test]
    fn a_search_does_little_work_whatever_radius_came_first() {
        let layouts: [Layout; 5] = [
            scattered,
            tiled,
            |number, _| vec2(number as f32 * 10.0, 3.0),
            |number, count| scattered(number, count) + (number % 2) as f32 * 1e5,
            |number, count| scattered(number, count) + if number < 3 { 1e30 } else { 0.0 },
        ];
        for (position, layout) in layouts.into_iter().enumerate() {
            let points = Vec::from_iter((0..2500).map(|it| layout(it, 2500)));
            for first in [0.0, 0.01, 2000.0, 1e30] {
                let cells = cells_of(&points, first);
                for radius in [0.0, 1e-9, 0.01, 10.0] {
                    WORK.set(0);
                    for at in &points {
                        cells.search(*at, radius, &mut Ranks::default());
                    }
                    let each = WORK.get() / points.len();
                    assert!(
                        each < 160,
                        "{each} for {radius} after {first} in {position}"
                    );
                }
            }
        }
    }

    #[test]
    fn searches_between_moves_miss_nobody_and_look_up_few() {
        let mut points = Vec::from_iter((0..8000).map(|it| scattered(it, 8000)));
        let (mut grid, look_ups) = (Grid::new(0), Cell::new(0));
        for number in 0..points.len() {
            points[number] = scattered(number + 8000, 8000);
            grid.note(Some(EntityId::unplaced(number as u64)));
            grid.cells.get_or_init(|| {
                look_ups.set(look_ups.get() + points.len());
                cells_of(&points, 10.0)
            });
            let at = points[number / 2 + number % 2 * (number / 2)];
            let found = grid.candidates(at, 10.0, |entity| {
                look_ups.set(look_ups.get() + 1);
                Some(located(&points, entity))
            });
            look_ups.set(look_ups.get() + found.len());
            for (other, point) in (0..).zip(&points).filter(|_| number % 61 == 0) {
                assert!(!point.is_within(10.0, at) || found.contains(&EntityId::unplaced(other)));
            }
        }
        assert!(look_ups.get() < 50 * points.len(), "{}", look_ups.get());
    }
}
