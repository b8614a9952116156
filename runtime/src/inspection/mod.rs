//! The host's look into the running program, by name and without its Rust types.
//!
//! All of it reads what the engine was told when it started, so a live game shows its last edit.

mod archetypes;
mod argument;
mod data;
mod machines;
mod printing;
mod spawning;

pub use archetypes::{ArchetypeInfo, ParameterInfo};
pub(crate) use archetypes::{Catalogue, Spawner};
pub use argument::Argument;
pub use data::{DataInfo, FieldInfo};
pub use machines::{StateInfo, TransitionInfo};
pub use spawning::SpawnError;
