//! An archetype as its declaration has it.

use super::{Fallback, Field};

/// What a host can learn of an archetype. It stands beside the [`Schema`](super::Schema) and not in
/// it, so that no checksum depends on it. A save holds only which components its kit has.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Recipe {
    pub name: String,
    pub doc: String,
    /// The archetypes that it extends, nearest first.
    pub bases: Vec<String>,
    pub parameters: Vec<Field>,
    /// The type of each parameter, as the program would write it.
    pub type_names: Vec<String>,
    pub kit: Kit,
}

/// The components that an archetype gives, by their positions among the schema's.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Kit {
    pub tag: usize,
    /// With the tag and what the bases give. Each says what a saved entity that lacks it can get:
    /// nothing, the component's own defaults, or a constant.
    pub parts: Vec<(usize, Fallback)>,
}

impl Kit {
    /// Among a program's defaults, those constants are the fields of this variant of the archetype.
    pub const VARIANT: usize = 1;
}
