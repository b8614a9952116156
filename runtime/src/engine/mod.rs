//! The machinery under a running game. A back end drives it through a [`Context`].

mod cells;
mod changes;
mod columns;
mod context;
mod description;
mod fresh;
mod indexes;
mod near;
mod queue;
mod registry;
mod reload;
mod restore;
mod rows;
mod snapshot;
mod state;
mod storage;
mod stores;
mod tick;
mod trace;
mod turns;
mod typed;

pub use cells::{Earlier, Seat, Seated, Unforeseen};
pub use context::Context;
pub use description::{Description, Filter, Settings, Unit};
pub use queue::{Death, Raised};
pub use restore::Restored;
pub use rows::Res;
pub(crate) use snapshot::Capture;
pub use state::State;
pub use typed::Typed;
