//! Machines: their states, their members, and what other code may ask of them.

mod inactive_events;
mod members;
mod paths;
mod places;
mod reach;
mod states;
mod targets;
mod transitions;

pub(super) use members::{check, has_state_default};
pub(super) use paths::{
    any_exists, game_state, game_states, state_condition, state_member, state_pattern, state_test,
};
pub(super) use states::{StateTree, define_states, extend};
pub(super) use targets::{MachineContext, default_target, goto, new_machine, segments, transition};
pub(super) use transitions::Transitions;
