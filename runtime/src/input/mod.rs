//! Input: from the levels of keys, buttons and sticks to a program's actions.
//!
//! The host tells [`Controls`] of each change as it happens. The next tick sees them all, in order,
//! so no press is lost or doubled however frames and ticks interleave.

#[doc(hidden)]
pub mod adapter;
mod controls;
mod direction;
mod error;
mod rebinding;
mod recorded;
mod rehearsal;
mod sampler;
mod saved;
mod state;
mod stored;
#[cfg(test)]
mod tests;

pub use controls::Controls;
#[cfg(feature = "ggrs")]
pub(crate) use controls::motion_changes;
pub use direction::Direction;
pub use error::BindingError;
pub(crate) use gamelang_builtins::input::Step;
pub use gamelang_builtins::input::{
    Action, Binding, Chord, Context, Device, Input, Kind, Origin, Source, StatePath, Table,
};
pub(crate) use recorded::BindingsMark;
pub(crate) use rehearsal::Miss;
#[doc(hidden)]
pub use state::{Change, InputState, Reading, TickInput};
