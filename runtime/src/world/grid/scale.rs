//! Tiles for single searches of about one radius, with the coordinates that those compare.

use std::ops::Range;
use std::sync::OnceLock;
use std::sync::atomic::{AtomicUsize, Ordering};

use glam::{Vec3, Vec4};

use super::hits::{BITS, Hits, lowest};
use super::tiles::{Tiles, sized};

/// A scale costs about as much to build as this many looks at each point.
pub(super) const PRICE: usize = 12;
/// How many points are compared at once.
const CHUNK: usize = 16;

#[derive(Default)]
pub(super) struct Scale {
    /// The one that was asked for. The tiles may reach further.
    pub(super) radius: f32,
    pub(super) tiles: Tiles,
    /// Those of each point in the tiles' lists, with `CHUNK` to spare.
    coordinates: [Vec<f32>; 3],
    /// Counted up to `PRICE` only, so that threads do not contend for it.
    searches: AtomicUsize,
    /// The scale that was built after this one.
    pub(super) next: OnceLock<Box<Scale>>,
}

impl Scale {
    pub(super) fn fill(&mut self, points: &[Vec3], has_depth: bool) {
        self.tiles.fill(self.radius, points, has_depth);
        self.tiles.use_ranks();
        self.searches = AtomicUsize::new(0);
        let ([xs, ys, zs], ranks) = (&mut self.coordinates, &*self.tiles.lists);
        let length = ranks.len() + CHUNK;
        let flat = sized(xs, length).iter_mut().zip(sized(ys, length));
        for ((x, y), rank) in flat.zip(ranks) {
            Vec3 { x: *x, y: *y, .. } = points[*rank as usize];
        }
        if has_depth {
            let zs = sized(zs, length).iter_mut().zip(ranks);
            zs.for_each(|(z, rank)| *z = points[*rank as usize].z);
        }
    }

    pub(super) fn new(radius: f32, points: &[Vec3], has_depth: bool) -> Box<Self> {
        let mut scale = Box::<Self>::default();
        scale.radius = radius;
        scale.fill(points, has_depth);
        scale
    }

    pub(super) fn was_worth_building(&self) -> bool {
        self.searches.load(Ordering::Relaxed) >= PRICE
    }

    /// Marks the points of a list whose squared distance is within the limit, and gives where that
    /// list is. The sum is that of `distance`, term for term.
    #[inline(always)]
    pub(super) fn search<const AXES: usize>(
        &self,
        at: Vec3,
        limit: f32,
        hits: &mut Hits,
    ) -> Range<usize> {
        if !self.was_worth_building() {
            self.searches.fetch_add(1, Ordering::Relaxed);
        }
        let list = self
            .tiles
            .range(self.tiles.layout.home::<AXES>(at))
            .unwrap_or_default();
        let mut start = list.start;
        for word in hits.room(list.len()) {
            let (count, mut bits, mut offset) = ((list.end - start).min(BITS), 0, 0);
            while offset < count {
                bits |= self.compare::<AXES>(start + offset, at, limit) << offset;
                offset += CHUNK;
            }
            (*word, start) = (bits & lowest(count), start + count);
        }
        list
    }

    /// A bit for each of `CHUNK` points.
    #[inline(always)]
    fn compare<const AXES: usize>(&self, start: usize, at: Vec3, limit: f32) -> u64 {
        let mut sums = [Vec4::splat(-0.0); CHUNK / 4];
        for (along, all) in self.coordinates[..AXES].iter().enumerate() {
            for (sum, four) in sums.iter_mut().zip(all[start..][..CHUNK].as_chunks().0) {
                let gap = Vec4::from_array(*four) - at[along];
                *sum += gap * gap;
            }
        }
        let hits = sums.map(|sum| sum.cmple(Vec4::splat(limit)).bitmask());
        (hits.iter().rev()).fold(0, |all, four| all << 4 | u64::from(*four))
    }
}
