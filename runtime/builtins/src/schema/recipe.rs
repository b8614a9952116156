//! An archetype as its declaration has it.

use super::Field;

/// What a host can learn of an archetype. It stands beside the [`Schema`](super::Schema) and not in
/// it, so that no save file, checksum or recording depends on it.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Recipe {
    pub name: String,
    pub doc: String,
    /// The archetypes that it extends, nearest first.
    pub bases: Vec<String>,
    pub parameters: Vec<Field>,
    /// The type of each parameter, as the program would write it.
    pub type_names: Vec<String>,
}

impl Recipe {
    pub fn new(name: &str) -> Self {
        Self {
            name: name.to_owned(),
            ..Self::default()
        }
    }

    pub fn doc(self, doc: &str) -> Self {
        let doc = doc.to_owned();
        Self { doc, ..self }
    }

    pub fn extends(self, bases: &[&str]) -> Self {
        let bases = bases.iter().map(|base| (*base).to_owned()).collect();
        Self { bases, ..self }
    }

    pub fn parameter(mut self, parameter: Field, type_name: &str) -> Self {
        self.parameters.push(parameter);
        self.type_names.push(type_name.to_owned());
        self
    }
}
