//! What the turns of a frozen pass do to the rest of the game. It happens afterwards, by spawn number.

use bevy_ecs::storage::TableId;

use crate::EntityId;
use crate::tick::context::Context;
use crate::tick::entities::Change;
use crate::tick::events::{Death, Job};
use crate::tick::program::Program;

pub(crate) struct Outbox<P: Program> {
    /// Each with the entity whose turn it was.
    effects: Vec<(EntityId, Effect<P>)>,
    /// The turns that were undone, since they need the budget's reserve.
    pub(crate) undone: Vec<(EntityId, TableId, usize)>,
}

/// The common ones need no allocation.
pub(crate) enum Effect<P: Program> {
    Queue(Job<P>),
    Kill(EntityId, Death),
    Other(Change<P>),
}

impl<P: Program> Outbox<P> {
    #[inline]
    pub(crate) fn is_empty(&self) -> bool {
        self.effects.is_empty()
    }

    #[inline]
    pub(crate) fn post(&mut self, entity: EntityId, effect: Effect<P>) {
        self.effects.push((entity, effect));
    }

    #[inline]
    pub(crate) fn len(&self) -> usize {
        self.effects.len()
    }

    /// Forgets a turn that began when the outbox had this length.
    #[cold]
    pub(crate) fn undo(&mut self, length: usize, turn: (EntityId, TableId, usize)) {
        self.effects.truncate(length);
        self.undone.push(turn);
    }

    pub(crate) fn append(&mut self, mut other: Self) {
        self.effects.append(&mut other.effects);
        self.undone.append(&mut other.undone);
    }
}

impl<P: Program> Context<'_, P> {
    /// Carries out what a pass has left in the outbox, and ends its run.
    pub(crate) fn empty_outbox(&mut self, outbox: &mut Outbox<P>) {
        if !outbox.effects.is_sorted_by_key(|(entity, _)| *entity) {
            outbox.effects.sort_by_key(|(entity, _)| *entity);
        }
        self.queue_leading_jobs(&mut outbox.effects);
        for (entity, effect) in outbox.effects.drain(..) {
            self.turn.entity = entity;
            match effect {
                Effect::Queue(job) => self.enqueue(job),
                Effect::Kill(entity, death) => self.kill(entity, death),
                Effect::Other(change) => change(self),
            }
        }
        self.end_run();
    }

    /// Moved one by one, each job would stall on its way through the stack.
    fn queue_leading_jobs(&mut self, effects: &mut Vec<(EntityId, Effect<P>)>) {
        let queue = &mut self.state_mut().queue;
        // A held queue counts what joins it.
        if queue.is_held {
            return;
        }
        let is_job = |(_, effect): &&(_, Effect<P>)| matches!(effect, Effect::Queue(_));
        let count = effects.iter().take_while(is_job).count();
        (queue.jobs).extend(effects.drain(..count).map(|(_, effect)| match effect {
            Effect::Queue(job) => job,
            _ => unreachable!("only jobs were counted"),
        }));
    }
}

impl<P: Program> Default for Outbox<P> {
    fn default() -> Self {
        Self {
            effects: Vec::new(),
            undone: Vec::new(),
        }
    }
}
