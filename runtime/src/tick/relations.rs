//! Relations: components that wrap a handle, and can be looked up by it. By one of them an entity
//! may have an *owner*, with which it dies and whose events it may hear.

use super::context::{Context, Relation};
use super::fault::Outcome;
use super::program::Program;
use super::state::{Death, Job, Unit};
use crate::EntityId;
use crate::world::{Filter, Referrers};

impl<P: Program> Context<'_, P> {
    /// As [`Self::reach`], but an addressed event goes on to those that its target owns.
    pub fn reach_owned(
        &mut self,
        target: Option<EntityId>,
        unit: Unit,
        filter: Filter,
        turn: impl Fn(EntityId, &mut Self) -> Outcome,
    ) {
        let Some(target) = target else {
            return self.each(unit, filter, turn);
        };
        self.begin_run(unit);
        let owned = Vec::from_iter(self.owned_by(target));
        self.turn.meter.count_turns(owned.len());
        for entity in [target].into_iter().chain(owned) {
            let (world, storage) = self.storage();
            if (storage.indexes).holds(filter, world, &storage.registry, entity) {
                self.take_turn(entity, |game| turn(entity, game));
            }
        }
        self.end_run();
    }

    /// Ends all that a dead entity owns, at any depth. Each one's notice of death joins the queue
    /// behind those of the ones that it owns.
    #[inline(never)]
    pub(super) fn end_owned(&mut self, owner: EntityId) {
        // Each with whether it is dead, and only its notice is left.
        let mut pending = Vec::from_iter(self.owned_by(owner).rev().map(|it| (it, false)));
        while let Some((entity, is_dead)) = pending.pop() {
            let (world, state) = self.writable();
            if is_dead {
                state.queue.push(|| Job::Death(entity, Death::Ended));
            } else if let Some(dead) = state.storage.kill(world, entity) {
                state.queue.dead.push(dead);
                pending.push((entity, true));
                pending.extend(self.owned_by(entity).rev().map(|it| (it, false)));
            }
        }
    }

    /// In spawn order.
    fn owned_by(&mut self, owner: EntityId) -> impl DoubleEndedIterator<Item = EntityId> {
        let ownership = self.state().ownership.clone();
        let referrers = ownership.map(|relation| self.referrers(&relation));
        referrers.into_iter().flat_map(move |it| it.of(owner))
    }

    /// The relation's reverse index, up to date.
    fn referrers(&mut self, relation: &Relation<P>) -> &Referrers {
        let Relation { filter, target } = relation;
        let known = (self.state_mut().storage.indexes.get_mut(*filter).referrers).take();
        let mut referrers = known.unwrap_or_else(|| {
            let (world, storage) = self.storage();
            let all = storage.ordered(*filter, world);
            let pairs = all.iter().filter_map(|it| Some((*it, target(self, *it)?)));
            Box::new(Referrers::new(pairs))
        });
        referrers.update(|entity| target(self, entity).filter(|_| self.is_alive(entity)));
        (self.state_mut().storage.indexes.get_mut(*filter).referrers).insert(referrers)
    }
}
