//! Input: from the levels of keys, buttons and sticks to a program's actions.
//!
//! The host tells [`Controls`] of each change as it happens. The next tick sees them all, in order,
//! so no press is lost or doubled however frames and ticks interleave.

#[doc(hidden)]
pub mod adapter;
mod controls;
mod direction;
mod dry_run;
mod error;
mod level;
mod notation;
mod rebinding;
mod recorded;
mod sampler;
mod state;
mod stick;
mod stored;
#[cfg(test)]
mod tests;
mod ticks;

pub use controls::Controls;
pub use direction::Direction;
pub(crate) use dry_run::Miss;
pub use error::BindingError;
pub(crate) use gamelang_builtins::input::Step;
pub use gamelang_builtins::input::{
    Action, Binding, Chord, Device, Input, Kind, Lead, Origin, Sequence, Source, Time,
};
#[doc(hidden)]
pub use gamelang_builtins::input::{Context, Direct, StatePath, Table};
pub(crate) use level::Level;
pub(crate) use recorded::BindingsMark;
#[doc(hidden)]
pub use state::{Change, InputState, Reading, TickInput};
pub(crate) use state::{PlayerState, Timer};
#[cfg(feature = "ggrs")]
pub(crate) use ticks::motion_changes;
