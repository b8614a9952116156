//! Some entities' points at one time, and the search among them.
//!
//! A search looks at each point until such searches have cost as much as tiles would. Tiles are then
//! built for their radius, and again for any other that those serve badly.

use std::ops::{Range, RangeInclusive};
use std::sync::atomic::{AtomicU32, AtomicUsize, Ordering::Relaxed};
use std::sync::{Mutex, OnceLock};

use glam::Vec3;

use super::hits::{BITS, Hits};
use super::point::Point;
use super::scale::{PRICE, Scale};
use crate::values::vector;
use crate::{EntityId, List};

/// Looking at so many points costs no more than a search of tiles.
pub(super) const FEW: usize = 48;
/// The radii whose squares neither overflow nor underflow.
pub(crate) const PLAIN_RADII: RangeInclusive<f32> = 1e-18..=1e18;

static NO_LISTS: List<u32> = List::new();

#[derive(Default)]
pub(crate) struct Points {
    /// In spawn order. A position in these is a *rank*.
    pub(crate) entities: List<EntityId>,
    pub(super) vectors: Vec<Vec3>,
    pub(super) has_depth: bool,
    first_scale: OnceLock<Box<Scale>>,
    waste: Waste,
}

/// Of the searches that were served badly since the last scale was built.
#[derive(Default)]
struct Waste {
    looks: AtomicUsize,
    /// The bits of the largest radius, and whether there were others.
    widest: AtomicU32,
    others: AtomicUsize,
    building: Mutex<()>,
}

impl Points {
    /// Makes them anew, where `read` adds each entity's vector. The scales that the old ones had use
    /// for are built at once.
    pub(crate) fn fill<V: Point>(
        &mut self,
        entities: List<EntityId>,
        read: impl FnOnce(&[EntityId], &mut Vec<Vec3>),
    ) {
        self.vectors.clear();
        read(&entities, &mut self.vectors);
        (self.entities, self.has_depth) = (entities, V::HAS_DEPTH);
        self.refill_scales();
    }

    pub(super) fn of<V: Point>(points: impl Iterator<Item = (EntityId, Vec3)>) -> Self {
        let (entities, vectors): (Vec<_>, Vec<_>) = points.unzip();
        Self {
            entities: entities.into(),
            vectors,
            has_depth: V::HAS_DEPTH,
            ..Self::default()
        }
    }

    /// Fills the empty hits with the points within the radius. Gives the lists that they are from,
    /// and where theirs starts.
    #[inline(always)]
    pub(crate) fn search<V: Point>(
        &self,
        at: V,
        radius: f32,
        hits: &mut Hits,
    ) -> (&List<u32>, usize) {
        match PLAIN_RADII.contains(&radius) {
            true => self.sift(at.in_space(), radius, largest_square(radius), hits),
            false => self.search_extreme(at.in_space(), radius, hits),
        }
    }

    /// The entities within the radius, in spawn order.
    pub(crate) fn near<V: Point>(&self, at: V, radius: f32) -> Vec<EntityId> {
        let mut hits = Hits::default();
        let (lists, start) = self.search(at, radius, &mut hits);
        let mut found = Vec::with_capacity(hits.count());
        found.extend(hits.ranks(&lists[start..]).map(|rank| self.entities[rank]));
        found
    }

    /// Squares only narrow the search here, and `distance` decides.
    #[inline(never)]
    fn search_extreme(&self, at: Vec3, radius: f32, hits: &mut Hits) -> (&List<u32>, usize) {
        if radius.is_nan() || radius < 0.0 {
            return (&NO_LISTS, 0);
        }
        let limit = if radius < 1.0 { 1e-35 } else { f32::INFINITY };
        let (lists, start) = self.sift(at, radius.abs(), limit, hits);
        hits.retain(&lists[start..], |rank| {
            vector::gap(self.vectors[rank], at) <= radius
        });
        (lists, start)
    }

    #[inline(never)]
    fn sift(&self, at: Vec3, radius: f32, limit: f32, hits: &mut Hits) -> (&List<u32>, usize) {
        let mut best: Option<&Scale> = None;
        for scale in self.scales().filter(|it| radius <= it.tiles.reach) {
            let size = |scale: &Scale| (scale.tiles.reach, scale.radius);
            best = best.filter(|best| size(best) < size(scale)).or(Some(scale));
        }
        let list = match best {
            Some(scale) if self.has_depth => scale.search::<3>(at, limit, hits),
            Some(scale) => scale.search::<2>(at, limit, hits),
            None => self.look_at_each(at, limit, hits),
        };
        let looks = list.len();
        #[cfg(test)]
        super::tests::LOOKS.set(super::tests::LOOKS.get() + looks);
        let is_coarse =
            |scale: &Scale| scale.radius > 2.0 * radius && looks > 16 * hits.count() + FEW;
        if best.map_or(looks > FEW, is_coarse) {
            self.note_waste(radius, looks);
        }
        (best.map_or(&NO_LISTS, |it| &it.tiles.lists), list.start)
    }

    #[inline(never)]
    fn look_at_each(&self, at: Vec3, limit: f32, hits: &mut Hits) -> Range<usize> {
        let words = hits.room(self.vectors.len()).iter_mut();
        for (word, points) in words.zip(self.vectors.chunks(BITS)) {
            let is_near = |point: &Vec3| u64::from(vector::length_squared(*point - at) <= limit);
            *word = (points.iter().rev()).fold(0, |bits, point| bits << 1 | is_near(point));
        }
        0..self.vectors.len()
    }

    #[inline(never)]
    fn note_waste(&self, radius: f32, looks: usize) {
        let (waste, price) = (&self.waste, PRICE * self.vectors.len());
        let widest = waste.widest.fetch_max(radius.to_bits(), Relaxed);
        let is_other = widest != 0 && widest != radius.to_bits();
        waste.others.fetch_add(is_other.into(), Relaxed);
        if waste.looks.fetch_add(looks, Relaxed) + looks < price {
            return;
        }
        // Other threads wait, which costs less than going on without.
        let _building = waste.building.lock();
        if waste.looks.load(Relaxed) >= price {
            // Where radii differ, a larger one is likely to come.
            let margin = if waste.others.swap(0, Relaxed) > 0 {
                1.25
            } else {
                1.0
            };
            let radius = f32::from_bits(waste.widest.load(Relaxed)) * margin;
            let last = self
                .scales()
                .last()
                .map_or(&self.first_scale, |it| &it.next);
            last.get_or_init(|| Scale::new(radius, &self.vectors, self.has_depth));
            waste.widest.store(0, Relaxed);
            waste.looks.store(0, Relaxed);
        }
    }

    #[inline(always)]
    fn scales(&self) -> impl Iterator<Item = &Scale> {
        let first = self.first_scale.get().map(Box::as_ref);
        std::iter::successors(first, |it| it.next.get().map(Box::as_ref))
    }

    fn refill_scales(&mut self) {
        self.waste = Waste::default();
        let mut old = self.first_scale.take();
        while let Some(mut scale) = old {
            old = scale.next.take();
            if scale.was_worth_building() {
                scale.fill(&self.vectors, self.has_depth);
                scale.next = std::mem::take(&mut self.first_scale);
                self.first_scale = scale.into();
            }
        }
    }
}

/// The largest number whose root is within the radius, which is a plain one. The root of its
/// square is the radius, and that of the number after next is more.
#[inline(always)]
pub fn largest_square(radius: f32) -> f32 {
    let next = (radius * radius).to_bits() + 1;
    f32::from_bits(next - u32::from(f32::from_bits(next).sqrt() > radius))
}
