//! The reverse index of a component that wraps a handle: for each entity, those that refer to it.
//!
//! It is derived from the components when it is first asked for, so no snapshot holds it.

use std::collections::{BTreeSet, HashMap};

use foldhash::fast::FixedState;

use crate::EntityId;

/// How far the changes may outgrow it before it counts as unread.
const UNREAD_CHANGES: usize = 1024;

#[derive(Default)]
pub(crate) struct Referrers {
    /// Each target's number, with an entity that refers to it.
    pairs: BTreeSet<(u64, EntityId)>,
    /// The same by the referrer's number, since one that is gone cannot be asked.
    targets: HashMap<u64, u64, FixedState>,
    /// Those that may have come, gone or changed their target.
    changed: Vec<EntityId>,
}

impl Referrers {
    /// Takes each entity with its target.
    pub(crate) fn new(all: impl Iterator<Item = (EntityId, EntityId)>) -> Self {
        let pairs = BTreeSet::from_iter(all.map(|(entity, target)| (target.number, entity)));
        Self {
            targets: (pairs.iter().map(|(target, it)| (it.number, *target))).collect(),
            pairs,
            changed: Vec::new(),
        }
    }

    /// Tells whether the index is still worth keeping.
    pub(super) fn note(&mut self, entity: EntityId) -> bool {
        self.changed.push(entity);
        self.changed.len() <= 2 * self.pairs.len() + UNREAD_CHANGES
    }

    /// `target_of` gives nothing for an entity that is dead, or refers to none.
    pub(crate) fn update(&mut self, target_of: impl Fn(EntityId) -> Option<EntityId>) {
        for entity in self.changed.drain(..) {
            if let Some(old) = self.targets.remove(&entity.number) {
                self.pairs.remove(&(old, entity));
            }
            if let Some(target) = target_of(entity) {
                self.targets.insert(entity.number, target.number);
                self.pairs.insert((target.number, entity));
            }
        }
    }

    /// In spawn order, as of the last update.
    pub(crate) fn of(&self, target: EntityId) -> impl DoubleEndedIterator<Item = EntityId> {
        let [first, last] = [0, u64::MAX].map(|it| (target.number, EntityId::unplaced(it)));
        self.pairs.range(first..=last).map(|pair| pair.1)
    }
}
