//! The order of things in a tick.

use super::context::Context;
use super::program::Program;
use super::state::Job;

impl<P: Program> Context<'_, P> {
    pub(crate) fn run_tick(&mut self) {
        let state = self.state_mut();
        state.tick = state.tick.wrapping_add(1);
        state.spawned_before_tick = state.storage.registry.spawned;
        state.units.forget_runs();
        let started = state.scheduler.begin_tick();
        for index in 0..state.double_buffered.len() {
            let it = &self.state().double_buffered[index];
            (it.copy)(self, it.column, it.paired);
        }
        self.queue_outside_events();
        self.end_run();
        P::systems(self);
        self.state_mut().scheduler.end_tick(started);
    }

    pub(crate) fn run_render(&mut self) {
        self.state_mut().scheduler.profiler.begin();
        P::render(self);
        self.state_mut().scheduler.profiler.end(0);
    }

    /// The host's events, and then those of the input.
    #[inline(always)]
    fn queue_outside_events(&mut self) {
        if !self.state().mailbox.inbox.is_empty() {
            self.queue_host_events();
        }
        P::trace_outside(self);
        let mut active = std::mem::take(&mut self.state_mut().controls.spare_contexts);
        P::contexts(self, &mut active);
        let controls = &mut self.state_mut().controls;
        let has_events = !controls.sample(&active).is_empty();
        controls.spare_contexts = active;
        if has_events {
            self.queue_input_events();
        }
    }

    #[inline(never)]
    fn queue_host_events(&mut self) {
        for (event, target) in std::mem::take(&mut self.state_mut().mailbox.inbox) {
            self.enqueue(Job::HostEvent(event, target));
        }
    }

    #[inline(never)]
    fn queue_input_events(&mut self) {
        for index in 0..self.state().controls.events.len() {
            let (action, player) = self.state().controls.events[index];
            if let Some(event) = P::input_event(self, action, player) {
                self.raise(event);
            }
        }
    }
}
