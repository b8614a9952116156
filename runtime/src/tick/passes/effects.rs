//! Carrying out what the turns of a frozen pass have done to the rest of the game.

use crate::EntityId;
use crate::tick::context::{Call, Context, Effect};
use crate::tick::program::Program;
use crate::tick::state::{Outbox, Queue};

impl<P: Program> Context<'_, P> {
    /// Carries out what a pass has left in the outbox, and ends its run.
    pub(super) fn empty_outbox(&mut self, outbox: &mut Outbox<Effect<P>>) {
        if !outbox.ahead.is_empty() {
            self.report_for_fused(outbox);
        }
        if !outbox.effects.is_sorted_by_key(|(entity, _)| *entity) {
            outbox.effects.sort_by_key(|(entity, _)| *entity);
        }
        queue_leading_jobs(&mut self.state_mut().queue, &mut outbox.effects);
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

/// Moves the leading jobs in bulk. One by one, each would be copied through the stack, which
/// stalls.
fn queue_leading_jobs<P: Program>(
    queue: &mut Queue<P::Event, Call<P>>,
    effects: &mut Vec<(EntityId, Effect<P>)>,
) {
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
