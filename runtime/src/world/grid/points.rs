//! Some entities' points at one time, and the search among them.
//!
//! A search looks at each point until such searches have cost as much as tiles would. Tiles are then
//! built for their radius, and again for any other that those serve badly.

use std::ops::RangeInclusive;
use std::sync::atomic::{AtomicU32, AtomicUsize, Ordering::Relaxed};
use std::sync::{Mutex, OnceLock};

use glam::Vec3;

use super::point::Point;
use super::ranks::Ranks;
use super::scale::{PRICE, Scale};
use crate::values::vector;
use crate::{EntityId, List};

/// Looking at so many points costs no more than a search of tiles.
pub(super) const FEW: usize = 48;
/// The radii whose squares neither overflow nor underflow.
const PLAIN_RADII: RangeInclusive<f32> = 1e-18..=1e18;

#[derive(Default)]
pub(crate) struct Points {
    /// In spawn order. A position in these is a *rank*.
    pub(crate) entities: List<EntityId>,
    pub(crate) vectors: List<Vec3>,
    has_depth: bool,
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
        read(&entities, self.vectors.make_mut());
        (self.entities, self.has_depth) = (entities, V::HAS_DEPTH);
        self.refill_scales();
    }

    pub(super) fn of<V: Point>(points: impl Iterator<Item = (EntityId, Vec3)>) -> Self {
        let (entities, vectors): (Vec<_>, Vec<_>) = points.unzip();
        Self {
            entities: entities.into(),
            vectors: vectors.into(),
            has_depth: V::HAS_DEPTH,
            ..Self::default()
        }
    }

    /// Puts the ranks of the points within the radius into the empty list, rising.
    #[inline(always)]
    pub(crate) fn search<V: Point>(&self, at: V, radius: f32, found: &mut Ranks) {
        match PLAIN_RADII.contains(&radius) {
            true => self.sift(at.in_space(), radius, largest_square(radius), found),
            false => self.search_extreme(at.in_space(), radius, found),
        }
    }

    /// Squares only narrow the search here, and `distance` decides.
    #[inline(never)]
    fn search_extreme(&self, at: Vec3, radius: f32, found: &mut Ranks) {
        let mut candidates = Ranks::default();
        if radius >= 0.0 {
            let limit = if radius < 1.0 { 1e-35 } else { f32::INFINITY };
            self.sift(at, radius.abs(), limit, &mut candidates);
        }
        for &rank in candidates.as_slice() {
            if vector::gap(self.vectors[rank as usize], at) <= radius {
                found.push(rank);
            }
        }
    }

    #[inline(never)]
    fn sift(&self, at: Vec3, radius: f32, limit: f32, found: &mut Ranks) {
        let mut best: Option<&Scale> = None;
        for scale in self.scales().filter(|it| radius <= it.tiles.reach) {
            let rank = |scale: &Scale| (scale.tiles.reach, scale.radius);
            best = best.filter(|best| rank(best) < rank(scale)).or(Some(scale));
        }
        let looks = match best {
            Some(scale) if self.has_depth => scale.search::<3>(at, limit, found),
            Some(scale) => scale.search::<2>(at, limit, found),
            None => self.look_at_each(at, limit, found),
        };
        #[cfg(test)]
        super::tests::LOOKS.set(super::tests::LOOKS.get() + looks);
        let is_coarse = |scale: &Scale| {
            scale.radius > 2.0 * radius && looks > 16 * found.as_slice().len() + FEW
        };
        if best.map_or(looks > FEW, is_coarse) {
            self.note_waste(radius, looks);
        }
    }

    #[inline(never)]
    fn look_at_each(&self, at: Vec3, limit: f32, found: &mut Ranks) -> usize {
        for (rank, point) in (0..).zip(self.vectors.iter()) {
            if vector::length_squared(*point - at) <= limit {
                found.push(rank);
            }
        }
        self.vectors.len()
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
pub(super) fn largest_square(radius: f32) -> f32 {
    let next = (radius * radius).to_bits() + 1;
    f32::from_bits(next - u32::from(f32::from_bits(next).sqrt() > radius))
}
