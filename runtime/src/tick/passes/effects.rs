//! Carrying out what the turns of a frozen pass have done to the rest of the game.

use std::vec::Drain;

use crate::EntityId;
use crate::tick::context::{Call, Context, Effect};
use crate::tick::program::Program;
use crate::tick::state::{Death, Job, Outbox, Queue};

const MIN_BULK_DESPAWNS: usize = 4;

impl<P: Program> Context<'_, P> {
    /// Carries out what a pass has left in the outbox, and ends its run.
    pub(super) fn empty_outbox(&mut self, outbox: &mut Outbox<Effect<P>>) {
        if !outbox.ahead.is_empty() {
            self.report_for_fused(outbox);
        }
        if !outbox.effects.is_sorted_by_key(|(entity, _)| *entity) {
            outbox.effects.sort_by_key(|(entity, _)| *entity);
        }
        // A held queue counts each job that joins it.
        let is_bulk = !self.state().queue.is_held;
        if is_bulk {
            queue_leading_jobs(&mut self.state_mut().queue, &mut outbox.effects);
        }
        let mut effects = outbox.effects.drain(..);
        let first = effects.as_slice().first_chunk::<MIN_BULK_DESPAWNS>();
        if is_bulk
            && self.state().ownership.is_none()
            && first.is_some_and(|first| first.iter().all(|it| despawned(it).is_some()))
        {
            self.despawn_leading(&mut effects);
        }
        for (entity, effect) in effects {
            self.turn.entity = entity;
            match effect {
                Effect::Queue(job) => self.enqueue(job),
                Effect::Kill(entity, death) => self.kill(entity, death),
                Effect::Other(change) => change(self),
            }
        }
        self.end_run();
    }

    /// Carries out the leading `despawn`s in bulk, with one job for all their notices.
    fn despawn_leading(&mut self, effects: &mut Drain<'_, (EntityId, Effect<P>)>) {
        let mut last_turn = self.turn.entity;
        let ids = std::iter::from_fn(|| {
            let posted = effects.as_slice().first()?;
            let entity = despawned(posted)?;
            last_turn = posted.0;
            // It owns nothing.
            std::mem::forget(effects.next());
            Some(entity)
        });
        let (world, state) = self.writable();
        let (first, queue) = (state.queue.dead.len(), &mut state.queue);
        state.storage.kill_all(world, ids, &mut queue.dead);
        if first < queue.dead.len() {
            queue.jobs.push_back(Job::Despawns(first..queue.dead.len()));
        }
        self.turn.entity = last_turn;
    }

    #[cold]
    fn report_for_fused(&mut self, outbox: &mut Outbox<Effect<P>>) {
        (outbox.ahead).sort_by_key(|(position, entity, _)| (*position, *entity));
        for (.., report) in outbox.ahead.drain(..) {
            let Effect::Other(report) = report else {
                unreachable!("only a sweep's last pass leaves work")
            };
            report(self);
        }
    }
}

fn despawned<P: Program>((_, effect): &(EntityId, Effect<P>)) -> Option<EntityId> {
    match effect {
        Effect::Kill(entity, Death::Despawned) => Some(*entity),
        _ => None,
    }
}

/// Moves the leading jobs in bulk. One by one, each would be copied through the stack, which
/// stalls.
fn queue_leading_jobs<P: Program>(
    queue: &mut Queue<P::Event, Call<P>>,
    effects: &mut Vec<(EntityId, Effect<P>)>,
) {
    let is_job = |(_, effect): &&(_, Effect<P>)| matches!(effect, Effect::Queue(_));
    let count = effects.iter().take_while(is_job).count();
    (queue.jobs).extend(effects[..count].iter_mut().map(|(_, effect)| match effect {
        Effect::Queue(job) => std::mem::replace(job, Job::Despawns(0..0)),
        _ => unreachable!("only jobs were counted"),
    }));
    effects.drain(..count);
}
