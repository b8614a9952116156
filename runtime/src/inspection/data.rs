//! Entities, components and resources as text.

use std::fmt;

use gamelang_builtins::schema::Shape;

use super::printing::Printer;
use crate::data::Value;
use crate::saving::variant_name;
use crate::{EntityId, Game, Program};

/// A component or a resource as text. It displays as `Stats(hops = 2, colour = Green)`.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct DataInfo {
    /// As the program declares it.
    pub name: String,
    /// The variant of a switch component. The fields are then the variant's.
    pub variant: Option<String>,
    /// A wrapper has the one field `value`. An extern has none.
    pub fields: Vec<FieldInfo>,
}

/// A field of a component, a resource or a state.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct FieldInfo {
    /// As the program declares it.
    pub name: String,
    /// Its value, as `print` shows it.
    pub text: String,
}

impl<P: Program> Game<P> {
    /// The game's entities, in spawn order.
    pub fn entities(&mut self) -> Vec<EntityId> {
        self.context().everyone().to_vec()
    }

    /// Those of the program's components that an entity has, in the order declared, and then its
    /// archetypes' tags. One that is gone has none.
    pub fn components(&mut self, entity: EntityId) -> Vec<DataInfo> {
        self.read_components(entity, |printer, ty, value| Some(printer.data(ty, value)))
    }

    /// The resources and game-wide machines that are there, in the order declared.
    pub fn resources(&mut self) -> Vec<DataInfo> {
        self.read_resources(|printer, ty, value| Some(printer.data(ty, value)))
    }

    pub(super) fn read_components<T>(&mut self, entity: EntityId, read: Read<T>) -> Vec<T> {
        let count = self.state.schema.components.len();
        let game = self.context();
        let values = Vec::from_iter((0..count).map(|it| game.component_value(entity, it)));
        self.read(&self.state.schema.components, &values, read)
    }

    pub(super) fn read_resources<T>(&mut self, read: Read<T>) -> Vec<T> {
        let count = self.state.schema.resources.len();
        let game = self.context();
        let values = Vec::from_iter((0..count).map(|it| game.resource_value(it)));
        self.read(&self.state.schema.resources, &values, read)
    }

    fn read<T>(&self, types: &[usize], values: &[Option<Value>], read: Read<T>) -> Vec<T> {
        let printer = Printer::of(&self.state);
        (types.iter().zip(values))
            .filter(|(ty, _)| !printer.schema.counts_idle_ticks(**ty))
            .filter_map(|(ty, value)| read(printer, *ty, value.as_ref()?))
            .collect()
    }
}

/// Describes a value of one of the schema's types, if it is of interest.
type Read<T> = fn(Printer<'_>, usize, &Value) -> Option<T>;

impl<'a> Printer<'a> {
    fn data(self, ty: usize, value: &Value) -> DataInfo {
        let (variant, fields) = match (value, self.held(ty, value)) {
            (Value::Record(values), _) => (None, self.fields(ty, values)),
            (_, Some((name, record, values))) => (Some(name.into()), self.fields(record, values)),
            _ => (None, Vec::new()),
        };
        DataInfo {
            name: self.schema.types[ty].name.current.clone(),
            variant,
            fields,
        }
    }

    /// The name of a switch's variant or of a child state, and the type and fields of its record.
    pub(super) fn held<'v>(
        self,
        ty: usize,
        value: &'v Value,
    ) -> Option<(&'a str, usize, &'v [Value])> {
        let Value::Variant(variant, held) = value else {
            return None;
        };
        let variant = *variant as usize;
        match (
            &self.schema.fields(ty, variant).first()?.shape,
            held.first()?,
        ) {
            (Shape::Named(record), Value::Record(values)) => {
                Some((variant_name(self.schema, ty, variant), *record, values))
            }
            _ => None,
        }
    }
}

impl fmt::Display for DataInfo {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        out.write_str(&self.name)?;
        if let Some(variant) = &self.variant {
            write!(out, ".{variant}")?;
        }
        match &self.fields[..] {
            [] => Ok(()),
            [only] if only.name == "value" => write!(out, "({})", only.text),
            fields => {
                let fields = fields.iter().map(|it| format!("{} = {}", it.name, it.text));
                write!(out, "({})", Vec::from_iter(fields).join(", "))
            }
        }
    }
}
