//! A program's archetypes, values, machines and scripts, described for people from the schema alone.

mod archetypes;
mod data;
mod machines;
mod printing;
mod scripts;

pub(crate) use archetypes::ArchetypeTable;
pub use archetypes::{ArchetypeInfo, ParameterInfo};
pub use data::{DataInfo, FieldInfo};
pub use machines::{StateInfo, TransitionInfo};
pub(crate) use machines::{is_machine, machine};
pub(crate) use printing::VariantNamer;
pub use printing::{ExternNames, Printed, Printer};
pub use scripts::ScriptInfo;
