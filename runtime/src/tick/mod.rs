//! Runs a program over the world: its turns, its passes and its queue. A back end drives it through
//! a [`Context`].

mod backend;
mod catch_up;
mod cells;
mod components;
mod context;
mod description;
mod entities;
mod events;
mod fault;
mod gather;
mod passes;
mod previous;
mod program;
mod queries;
mod reading;
mod stack;
mod state;
mod step;
mod tracing;
mod tracking;
mod turns;
mod typed;

pub(crate) use self::backend::Engine;
pub use self::backend::{Backend, Direct};
pub(crate) use self::catch_up::MOST_ROUNDS;
pub use self::cells::{CellRow, Earlier, LivePrevious, RowCache};
pub use self::components::Components;
pub use self::context::Context;
pub use self::description::{Description, ExternType, Filter, Settings, Unit, probes};
pub use self::events::{Death, Raised};
pub use self::fault::{Absent, At, Fault, Outcome, Require, Stop, constant, fail, infallible};
pub(crate) use self::gather::View;
pub use self::passes::{Metered, Res, ResMut, Row, group_of, loans};
pub use self::previous::{KeepsPrevious, Previous};
pub use self::program::{Archetype, Code, EventType, Global, Program, Stored};
pub(crate) use self::reading::VariantNamer;
pub(crate) use self::state::{Column, GlobalEntry};
pub use self::state::{NotTraced, Profile, State, TraceEntry, TraceKind, UnitTime};
pub(crate) use self::tracking::Tracking;
pub use self::typed::Typed;
