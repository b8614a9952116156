//! The spatial index behind `near`, and how it keeps up with entities that change.

mod crowd;
mod hits;
mod layout;
mod point;
mod points;
mod scale;
#[cfg(test)]
mod tests;
mod tiles;

use std::any::TypeId;
use std::sync::atomic::{AtomicUsize, Ordering};
use std::sync::{Arc, Mutex, OnceLock, PoisonError};

pub(crate) use self::crowd::{Crowd, Searcher};
pub(crate) use self::hits::Hits;
pub use self::point::Point;
use self::points::FEW;
pub use self::points::largest_square;
pub(crate) use self::points::{PLAIN_RADII, Points};
use crate::EntityId;

/// With more changed entities than this, they get a patch.
const MAX_LOOSE: usize = 32;

/// The index of one filter by one column.
#[derive(Default)]
pub(crate) struct Grid {
    pub(crate) column: usize,
    points: OnceLock<Points>,
    /// The points that were dropped last, for their memory and their choice of scales.
    old_points: Mutex<Points>,
    /// How often an entity has moved, come or gone since the points were read.
    changes: usize,
    /// How many of those changes came after the last search.
    unseen: AtomicUsize,
    /// Where those entities were at some time. Each patch is newer and far smaller than the one
    /// before, so there are few, and an entity is put into tiles only a few times.
    patches: Vec<Points>,
    /// Those that have changed since the last patch, and their patch once a search needs it.
    loose: Vec<EntityId>,
    next_patch: OnceLock<Points>,
    /// The last one of each pass that searches in lanes, for its memory.
    pub(crate) crowds: Vec<(TypeId, Arc<Crowd>)>,
}

impl Grid {
    pub(crate) fn new(column: usize) -> Self {
        Self {
            column,
            ..Self::default()
        }
    }

    #[inline]
    pub(crate) fn has_points(&self) -> bool {
        self.points.get().is_some()
    }

    /// The points, if they have been read and no entity has changed since.
    #[inline]
    pub(crate) fn exact_points(&self) -> Option<&Points> {
        self.points.get().filter(|_| self.changes == 0)
    }

    /// The same, if they alone settle this search.
    #[inline]
    pub(crate) fn points_for(&self, at: impl Point, radius: f32) -> Option<&Points> {
        (self.exact_points()).filter(|_| at.rough_radius(radius).is_none())
    }

    /// Has the points filled, unless there are some.
    pub(crate) fn read(&self, fill: &dyn Fn(&mut Points)) {
        self.points.get_or_init(|| {
            let old = self.old_points.lock();
            let mut points = std::mem::take(&mut *old.unwrap_or_else(PoisonError::into_inner));
            fill(&mut points);
            points
        });
    }

    /// The entities within the radius, in spawn order, when the points do not settle it. `locate`
    /// gives an entity's point, if it still passes the filter.
    pub(crate) fn search_patched<V: Point>(
        &self,
        at: V,
        radius: f32,
        locate: &dyn Fn(EntityId) -> Option<V>,
    ) -> Vec<EntityId> {
        if self.unseen.load(Ordering::Relaxed) > 0 {
            self.unseen.store(0, Ordering::Relaxed);
        }
        let located = |entity| Some((entity, locate(entity)?.in_space()));
        let next_patch = (self.loose.len() > MAX_LOOSE).then(|| {
            let entities = || in_order(self.loose.clone()).into_iter();
            (self.next_patch).get_or_init(|| Points::of::<V>(entities().filter_map(located)))
        });
        let mut found = next_patch.map_or_else(|| self.loose.clone(), |_| Vec::new());
        let older = self.points.get().into_iter().chain(&self.patches);
        for points in older.chain(next_patch) {
            found.extend(points.near(at, at.rough_radius(radius).unwrap_or(radius)));
        }
        found.retain(|it| locate(*it).is_some_and(|point| point.is_within(radius, at)));
        in_order(found)
    }

    /// One entity may have moved, come or gone, or else any. Exact points are quicker to search,
    /// so many changes in a row drop the old ones.
    pub(crate) fn note(&mut self, entity: Option<EntityId>) {
        let Some(count) = self.points.get().map(|it| it.entities.len()) else {
            return;
        };
        let is_worth_keeping =
            count > FEW && self.changes <= count / 4 && *self.unseen.get_mut() <= 2 * count.isqrt();
        if let Some(entity) = entity.filter(|_| is_worth_keeping) {
            return self.loosen(entity);
        }
        let mut old = self.points.take().unwrap_or_default();
        // The index shares this list, and would have to copy it for each change.
        old.entities.clear();
        (self.old_points, self.changes, self.unseen) = (old.into(), 0, 0.into());
        self.patches.clear();
        self.loose.clear();
        self.next_patch.take();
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
            && let Some(patch) =
                (self.patches).pop_if(|it| it.entities.len() < 4 * self.loose.len())
        {
            self.loose.extend(patch.entities.iter());
        }
    }
}

/// Each entity once, in order. It is not generic, so no game compiles the sort again.
fn in_order(mut entities: Vec<EntityId>) -> Vec<EntityId> {
    entities.sort_unstable();
    entities.dedup();
    entities
}
