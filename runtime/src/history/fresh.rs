//! Moving a test's game to a world that has never run it.

use std::mem::{swap, take};

use crate::tick::{Context, Program, State};

/// Forgets all that a save holds. What is the host's or the test's comes along: extern
/// resources, input that no tick has seen, faults, and the test's own unit.
pub(crate) fn move_to_new_world<P: Program>(game: &mut Context<'_, P>) {
    let (world, state) = game.parts_mut();
    let mut old_world = take(world);
    let fresh = State::new(world, 0, state.declarations.code.clone(), None);
    let mut old = std::mem::replace(state, fresh);
    for global in old
        .storage
        .globals
        .entries
        .iter()
        .filter(|global| global.is_extern)
    {
        (global.carry)(&mut old_world, world);
    }
    old.units.forget_runs();
    swap(&mut state.units, &mut old.units);
    swap(&mut state.reports.faults, &mut old.reports.faults);
    swap(&mut state.controls, &mut old.controls);
    state.controls.restore(&Default::default());
    (state.test_conditions, state.scheduler.thread_policy) =
        (old.test_conditions, old.scheduler.thread_policy);
    game.catch_up_with_host();
}
