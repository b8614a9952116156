//! Runs a program over the world: its turns, its passes and its queue. A back end drives it through
//! a [`Context`].

mod access;
mod catch_up;
mod cells;
mod cleanup;
mod context;
mod description;
mod direct;
mod entities;
mod events;
mod fault;
mod gather;
mod live;
mod machines;
mod passes;
mod previous;
mod program;
mod queries;
mod relations;
mod sieve;
mod simulation;
mod spending;
mod stack;
mod state;
mod step;
mod tracing;
mod turns;
mod typed;

pub use self::cells::{Addresses, CellKey, LivePrevious, PreviousValue, RowCache};
pub use self::cleanup::{Overdraft, attempt};
pub use self::context::{Context, State};
pub use self::description::{ExternType, probes};
pub use self::direct::Direct;
pub use self::entities::UnlessGone;
pub use self::fault::{Absent, At, Fault, Outcome, Require, Stop, constant, fail, infallible};
pub use self::live::{Reload, ScriptError};
pub use self::machines::{Child, MachineState, Parent};
pub use self::passes::{
    Item, Kernels, Lane, Lanes, Metered, Res, ResMut, Searches, filler, group_of, loans, random,
    slot,
};
pub use self::previous::{KeepsPrevious, Previous};
pub(crate) use self::program::Engine;
pub use self::program::{Archetype, Backend, Description, EventType, Global, Program, Stored};
pub(crate) use self::simulation::Simulation;
pub use self::state::{
    Code, Conditions, Death, NotTraced, Profile, Raised, Settings, TraceEntry, TraceKind, Unit,
    UnitTime,
};
pub(crate) use self::state::{Declarations, Holder, Stash, UnstorableExtern};
pub use self::typed::Typed;
