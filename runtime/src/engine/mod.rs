//! The machinery under a running game. A back end drives it through a [`Context`].

mod changes;
mod columns;
mod context;
mod description;
mod indexes;
mod near;
mod queue;
mod registry;
mod rows;
mod state;
mod storage;
mod tick;
mod turns;

pub use context::Context;
pub use description::{Description, Filter, Settings, Unit};
pub use queue::{Death, Raised};
pub use rows::Res;
pub(crate) use state::State;
