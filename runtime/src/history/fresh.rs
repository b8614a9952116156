//! Moving a test's game to a world that has never run it.

use std::mem::{swap, take};

use bevy_ecs::world::World;

use crate::tick::{Context, Program, State};

impl<P: Program> Context<'_, P> {
    /// Forgets all that a save holds. What is the host's or the test's comes along: extern
    /// resources, input that no tick has seen, faults, and the test's own unit.
    pub(crate) fn start_afresh(&mut self) {
        let (world, state) = self.parts_mut();
        let mut old_world = take(world);
        let fresh = State::new(world, 0, state.code.clone());
        let mut old = std::mem::replace(state, fresh);
        for global in old.globals.iter().filter(|global| global.is_extern) {
            (global.carry)(&mut old_world, world);
        }
        old.forget_runs();
        swap(&mut state.units, &mut old.units);
        swap(&mut state.faults, &mut old.faults);
        swap(&mut state.controls, &mut old.controls);
        state.controls.restore(&Default::default());
        (state.test_conditions, state.thread_policy) = (old.test_conditions, old.thread_policy);
        self.catch_up_with_host();
    }
}

/// Moves a resource between worlds, if it is there.
pub(crate) fn carry<R: bevy_ecs::resource::Resource>(from: &mut World, to: &mut World) {
    if let Some(resource) = from.remove_resource::<R>() {
        to.insert_resource(resource);
    }
}
