//! The entities of one filter in spawn order, kept up to date as they come and go.
//!
//! Merging one change moves the whole list. So code that asks little of a query after each change
//! gets [`Members`]: the list as it was, and the few that have left and joined since.

use std::sync::Arc;
use std::sync::atomic::{AtomicUsize, Ordering};

use gamelang_builtins::{Cause, random};

use crate::world::merge::merge;
use crate::{EntityId, List};

/// How far the changes may outgrow an order before it counts as unread.
const UNREAD_CHANGES: usize = 1024;
/// Merging into a shorter list is as quick as noting the change beside it.
const MIN_PATCHED: usize = 128;

pub(super) struct Order {
    /// Each with the right hint.
    entities: List<EntityId>,
    /// Those that may have joined or left since `entities` was right.
    changed: Vec<EntityId>,
    patch: Option<Arc<Patch>>,
}

/// What a query found, for code that needs no list of it.
#[derive(Clone)]
pub struct Members {
    entities: List<EntityId>,
    patch: Option<Arc<Patch>>,
}

#[derive(Default)]
struct Patch {
    /// How many of the changes it holds.
    changes: usize,
    /// Positions in the list, rising.
    left: Vec<usize>,
    /// In spawn order, each with the position in the list before which it belongs.
    joined: Vec<(EntityId, usize)>,
    /// How many members were looked up through it. Many of those cost more than a merge.
    reads: AtomicUsize,
}

impl Order {
    pub(super) fn new(entities: List<EntityId>) -> Self {
        Self {
            entities,
            changed: Vec::new(),
            patch: None,
        }
    }

    /// The entities, if no change waits to be merged.
    #[inline]
    pub(super) fn exact(&self) -> Option<&List<EntityId>> {
        self.changed.is_empty().then_some(&self.entities)
    }

    /// These may have joined or left. Tells whether the order is still worth keeping.
    #[inline]
    pub(super) fn note(&mut self, entities: impl IntoIterator<Item = EntityId>) -> bool {
        self.changed.extend(entities);
        self.changed.len() <= 2 * self.entities.len() + UNREAD_CHANGES
    }

    /// `member` gives an entity's handle with the right hint, if it belongs in the list.
    pub(super) fn merge(&mut self, member: impl Fn(EntityId) -> Option<EntityId>) {
        self.patch = None;
        merge(
            self.entities.make_mut(),
            0,
            &mut self.changed,
            |it| *it,
            member,
        );
    }

    /// Returns `None` unless there are changes, and a patch is cheaper than merging them.
    pub(super) fn patched(
        &mut self,
        member: impl Fn(EntityId) -> Option<EntityId>,
    ) -> Option<Members> {
        let length = self.entities.len();
        let reads = (self.patch.as_ref()).map_or(0, |it| it.reads.load(Ordering::Relaxed));
        let is_few = (1..=4 * length.isqrt()).contains(&self.changed.len());
        if length < MIN_PATCHED || !is_few || reads > length / 2 {
            return None;
        }
        let patch = self.patch.get_or_insert_default();
        for &entity in &self.changed[patch.changes..] {
            let position = self.entities.binary_search(&entity);
            Arc::make_mut(patch).note(entity, position, member(entity));
        }
        Some(Members {
            entities: self.entities.clone(),
            patch: self.patch.clone(),
        })
    }
}

impl Patch {
    /// `position` is where the list has the entity, or would have it.
    fn note(&mut self, entity: EntityId, position: Result<usize, usize>, now: Option<EntityId>) {
        self.changes += 1;
        if let Ok(position) = position
            && let Err(place) = self.left.binary_search(&position)
        {
            self.left.insert(place, position);
        }
        let (Ok(position) | Err(position)) = position;
        match (self.joined.binary_search_by_key(&entity, |it| it.0), now) {
            (Ok(place), Some(now)) => self.joined[place].0 = now,
            (Ok(place), None) => _ = self.joined.remove(place),
            (Err(place), Some(now)) => self.joined.insert(place, (now, position)),
            (Err(_), None) => {}
        }
    }

    fn get<'a>(&'a self, entities: &'a [EntityId], index: usize) -> Option<&'a EntityId> {
        let reads = self.reads.load(Ordering::Relaxed);
        self.reads.store(reads + 1, Ordering::Relaxed);
        let index_of_joined = |place: usize| {
            let position = self.joined[place].1;
            place + position - self.left.partition_point(|it| *it < position)
        };
        let joined = count_while(self.joined.len(), |it| index_of_joined(it) < index);
        if joined < self.joined.len() && index_of_joined(joined) == index {
            return Some(&self.joined[joined].0);
        }
        let stayed = index - joined;
        entities.get(stayed + count_while(self.left.len(), |it| self.left[it] - it <= stayed))
    }
}

impl Clone for Patch {
    fn clone(&self) -> Self {
        Self {
            changes: self.changes,
            left: self.left.clone(),
            joined: self.joined.clone(),
            reads: self.reads.load(Ordering::Relaxed).into(),
        }
    }
}

/// `partition_point` over `0..end`.
fn count_while(mut end: usize, holds: impl Fn(usize) -> bool) -> usize {
    let mut start = 0;
    while start < end {
        match start.midpoint(end) {
            middle if holds(middle) => start = middle + 1,
            middle => end = middle,
        }
    }
    start
}

impl From<List<EntityId>> for Members {
    #[inline]
    fn from(entities: List<EntityId>) -> Self {
        let patch = None;
        Self { entities, patch }
    }
}

/// The methods of a list that programs call, under the same names.
impl Members {
    /// The list, if there is one already.
    #[inline]
    pub fn as_list(&self) -> Option<&List<EntityId>> {
        self.patch.is_none().then_some(&self.entities)
    }

    #[inline]
    pub fn len(&self) -> usize {
        match &self.patch {
            None => self.entities.len(),
            Some(patch) => self.entities.len() - patch.left.len() + patch.joined.len(),
        }
    }

    #[inline]
    pub fn count(&self) -> i32 {
        self.len() as i32
    }

    #[inline]
    pub fn is_empty(&self) -> bool {
        self.len() == 0
    }

    #[inline]
    pub fn first(&self) -> Option<&EntityId> {
        self.get(0)
    }

    #[inline]
    pub fn last(&self) -> Option<&EntityId> {
        self.get(self.len().checked_sub(1)?)
    }

    #[inline]
    pub fn item(&self, index: i32) -> Result<&EntityId, Cause> {
        let found = usize::try_from(index).ok().and_then(|it| self.get(it));
        found.ok_or_else(|| Cause::BadIndex {
            index,
            length: self.count(),
        })
    }

    pub fn pick(&self, draw: impl FnOnce() -> u64) -> Option<EntityId> {
        let index = (!self.is_empty()).then(|| random::index(draw(), self.len()))?;
        self.get(index).copied()
    }

    pub fn contains(&self, entity: &EntityId) -> bool {
        self.index_of(entity).is_some()
    }

    pub fn index_of(&self, entity: &EntityId) -> Option<i32> {
        let index = count_while(self.len(), |it| self.get(it) < Some(entity));
        (self.get(index) == Some(entity)).then_some(index as i32)
    }

    #[inline]
    pub fn any<E>(&self, mut rule: impl FnMut(&EntityId) -> Result<bool, E>) -> Result<bool, E> {
        for entity in self.iter() {
            if rule(entity)? {
                return Ok(true);
            }
        }
        Ok(false)
    }

    #[inline]
    pub fn iter(&self) -> impl Iterator<Item = &EntityId> {
        let mut plain = self.as_list().map_or(&[][..], |it| it).iter();
        let mut indices = 0..;
        std::iter::from_fn(move || {
            let patched = || (self.patch.as_ref()?).get(&self.entities, indices.next()?);
            plain.next().or_else(patched)
        })
    }

    #[inline]
    fn get(&self, index: usize) -> Option<&EntityId> {
        match &self.patch {
            None => self.entities.get(index),
            Some(patch) => patch.get(&self.entities, index),
        }
    }
}

#[cfg(test)]
mod tests {
    use std::collections::BTreeSet;

    use super::*;

    /// Toggles random entities, and shows the members after each. Gives the number of merges.
    fn toggle(count: u64, times: u64, look: impl Fn(&Members, &BTreeSet<EntityId>)) -> usize {
        let mut truth = BTreeSet::from_iter((0..count).map(|it| EntityId::unplaced(2 * it + 1)));
        let (mut order, mut merges) = (Order::new(truth.iter().copied().collect()), 0);
        for time in 0..times {
            let entity = EntityId::unplaced(random::absorb(0, time) % (2 * count + 2));
            if !truth.remove(&entity) {
                truth.insert(entity);
            }
            order.note([entity]);
            let member = |it| truth.get(&it).copied();
            let members = order.patched(member).unwrap_or_else(|| {
                merges += 1;
                order.merge(member);
                order.entities.clone().into()
            });
            look(&members, &truth);
        }
        merges
    }

    #[test]
    fn patched_members_are_those_of_the_merged_list() {
        toggle(150, 1000, |members, truth| {
            // A copy's reads do not count, so the patch grows.
            let members = Members {
                entities: members.entities.clone(),
                patch: members.patch.as_deref().cloned().map(Arc::new),
            };
            assert!(members.iter().eq(truth) && members.len() == truth.len());
            assert_eq!(members.last(), truth.last());
            let sought = EntityId::unplaced(truth.len() as u64);
            let index = truth.iter().position(|it| *it == sought);
            assert_eq!(members.index_of(&sought), index.map(|it| it as i32));
            assert!(members.item(-1).is_err() && members.item(members.count()).is_err());
        });
    }

    #[test]
    fn only_reading_many_members_causes_many_merges() {
        let glance = |members: &Members, truth: &BTreeSet<_>| {
            assert_eq!(members.first(), truth.first());
        };
        assert!(toggle(10_000, 10_000, glance) < 30);
        let scan = |members: &Members, truth: &BTreeSet<_>| assert!(members.iter().eq(truth));
        assert_eq!(toggle(1000, 100, scan), 50);
    }
}
