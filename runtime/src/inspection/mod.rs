//! A program's archetypes, values and machines, described for people from the schema alone.

mod archetypes;
mod data;
mod machines;
mod printing;

pub(crate) use archetypes::ArchetypeTable;
pub use archetypes::{ArchetypeInfo, ParameterInfo};
pub use data::{DataInfo, FieldInfo};
pub use machines::{StateInfo, TransitionInfo};
pub(crate) use machines::{is_machine, machine};
pub(crate) use printing::VariantNamer;
pub use printing::{ExternNames, Printed, Printer};
