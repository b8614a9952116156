//! The macros of generated code, and what reads the declarations that they make.

mod frames;
mod macros;
mod passes;
mod tables;
mod types;

pub use self::frames::StopOf;
pub use self::macros::{is_own_version, refuted};
pub use self::types::{
    Field, Mark, Part, Recipe, Type, Usage, Variant, describe_types, field_default, spawner,
};
