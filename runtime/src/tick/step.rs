//! The order of things in a tick.

use bevy_ecs::world::World;

use super::context::Context;
use super::events::Job;
use super::program::Program;

impl<P: Program> Context<'_, P> {
    pub(crate) fn run_tick(&mut self) {
        let state = self.state_mut();
        state.tick = state.tick.wrapping_add(1);
        state.forget_runs();
        let started = state.thread_policy.begin_tick();
        state.is_timed = state.thread_policy.is_watching() || state.profiler.is_some();
        state.profile_begin();
        for index in 0..state.buffered.len() {
            let buffered = &self.state().buffered[index];
            (buffered.copy)(self, buffered.column, buffered.paired);
        }
        self.queue_outside_events();
        self.end_run();
        P::systems(self);
        let state = self.state_mut();
        state.profile_end(1);
        if let Some(started) = started {
            state.thread_policy.end_tick(started.elapsed());
        }
    }

    pub(crate) fn run_render(&mut self) {
        self.state_mut().profile_begin();
        P::render(self);
        self.state_mut().profile_end(0);
    }

    /// Does the upkeep that a bevy `App` would.
    pub(crate) fn keep_world_up(&mut self) {
        let (world, state) = self.parts_mut();
        state.registry.released = 0;
        // It moves the change tick on, which `restructure` would take for an observer's work. The
        // scope keeps the changes that the host has yet to see.
        world.last_change_tick_scope(world.last_change_tick(), World::clear_trackers);
        self.restructure(World::check_change_ticks);
    }

    /// The host's events, and then those of the input.
    fn queue_outside_events(&mut self) {
        if !self.state().inbox.is_empty() {
            for (event, target) in std::mem::take(&mut self.state_mut().inbox) {
                self.enqueue(Job::HostEvent(event, target));
            }
        }
        P::trace_outside(self);
        let mut active = std::mem::take(&mut self.state_mut().active_contexts);
        P::contexts(self, &mut active);
        let state = self.state_mut();
        let raised = state.controls.sample(&active).to_vec();
        state.active_contexts = active;
        for (action, player) in raised {
            if let Some(event) = P::input_event(self, action, player) {
                self.raise(event);
            }
        }
    }
}

#[cfg(test)]
mod tests {
    use crate::data::Value;
    use crate::tick::{Description, Direct};
    use crate::{Game, Program};

    struct Empty;

    impl Program for Empty {
        type Event = ();
        type Backend = Direct;

        fn describe(_: &mut Description<'_, Self>) {}

        fn event_to_value((): &()) -> (usize, Value) {
            (0, Value::Null)
        }

        fn event_from_value(_: usize, _: &Value) -> Option<()> {
            None
        }
    }

    /// A disturbed game looks at each of its entities.
    #[test]
    fn upkeep_is_not_taken_for_the_work_of_an_observer() {
        let mut game = Game::<Empty>::new(0);
        let first = game.world().read_change_tick();
        for _ in 0..200 {
            game.step();
            assert!(!game.state.is_disturbed);
        }
        assert_ne!(game.world().read_change_tick(), first);
    }
}
