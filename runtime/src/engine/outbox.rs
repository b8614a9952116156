//! What the turns of a frozen pass do to the rest of the game. It happens afterwards, by spawn number.

use super::changes::Change;
use super::context::Context;
use super::queue::{Death, Job};
use crate::EntityId;
use crate::program::{Global, Program};

pub(super) struct Outbox<P: Program> {
    /// Each with the entity whose turn it was.
    effects: Vec<(EntityId, Effect<P>)>,
    /// A key for each field, its sum so far, and how to add the sum.
    tallies: Vec<((usize, usize), i32, AddSum<P>)>,
}

/// The common ones need no allocation.
pub(super) enum Effect<P: Program> {
    Queue(Job<P>),
    Kill(EntityId, Death),
    Other(Change<P>),
}

type AddSum<P> = Box<dyn FnOnce(&mut Context<'_, P>, i32) + Send + Sync>;

impl<P: Program> Outbox<P> {
    #[inline]
    pub(super) fn is_empty(&self) -> bool {
        self.effects.is_empty() && self.tallies.is_empty()
    }

    #[inline]
    pub(super) fn post(&mut self, entity: EntityId, effect: Effect<P>) {
        self.effects.push((entity, effect));
    }

    #[inline]
    pub(super) fn tally<R: Global<P>>(&mut self, field: fn(&mut R) -> &mut i32, amount: i32) {
        // Accessors of different resources can share their code, and so their address.
        let key = (field as usize, R::INDEX);
        match self.tallies.iter_mut().find(|(known, ..)| *known == key) {
            Some((_, sum, _)) => *sum = sum.wrapping_add(amount),
            None => self.tallies.push((
                key,
                amount,
                Box::new(move |game, sum| game.tally(field, sum)),
            )),
        }
    }

    pub(super) fn append(&mut self, mut other: Self) {
        self.effects.append(&mut other.effects);
        self.tallies.append(&mut other.tallies);
    }
}

impl<P: Program> Context<'_, P> {
    /// Carries out what a pass has left in the outbox, and ends its run.
    pub(super) fn empty_outbox(&mut self, outbox: &mut Outbox<P>) {
        for (_, sum, add) in outbox.tallies.drain(..) {
            add(self, sum);
        }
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
            tallies: Vec::new(),
        }
    }
}
