//! What a traced program calls to tell of its events, `goto`s and transitions. No other program
//! comes here.

mod input;

use gamelang_builtins::Note;

use super::context::{Call, Context};
use super::program::Program;
use super::state::{Job, JobOrigin};
use crate::{EntityId, Text};

impl<P: Program> Context<'_, P> {
    pub fn trace(&mut self, note: Note, text: Text, file: &str, line: u32) {
        let (unit, entity, place) = (self.turn.unit, self.turn.entity, (file.into(), line));
        self.in_order(move |game| {
            let state = game.state_mut();
            if note == Note::Origin {
                return state.queue.trace_last(place, text);
            }
            let tracer = &mut state.reports.tracer(state.tick);
            // A full queue is blamed on the last turn, which must not be tracing's own.
            if let Some(listener) =
                state
                    .queue
                    .job_trace
                    .note(note, text, place, (unit, entity), tracer)
            {
                (game.turn.unit, game.turn.entity) = listener;
            }
        });
    }

    /// The entity that the event at hand is addressed to.
    pub fn addressee(&self) -> Option<EntityId> {
        self.state().queue.job_trace.addressee
    }

    #[cold]
    pub(crate) fn run_traced_job(&mut self, (origin, job): (JobOrigin, Job<P::Event, Call<P>>)) {
        self.state_mut().queue.job_trace.origin = Some(origin);
        if let Job::Call(_, entity, _) = job
            && entity != EntityId::NONE
            && !self.is_alive(entity)
        {
            let state = self.state_mut();
            state.queue.job_trace.trace_dropped(
                entity,
                "is dead",
                &mut state.reports.tracer(state.tick),
            );
        }
        self.run_job(job);
        self.state_mut().queue.job_trace.origin = None;
    }
}
