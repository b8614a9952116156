//! Entities, components and resources as text.

use std::fmt;

use gamelang_builtins::schema::{Field, Shape};

use super::printing::{Printed, Printer, written};
use crate::data::{Value, variant_name};
use crate::values::show;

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

impl<'a> Printer<'a> {
    /// The fields of a record that the program declares.
    pub(super) fn fields(self, ty: usize, values: &[Value]) -> Vec<FieldInfo> {
        let described = |(field, value): (&Field, _)| FieldInfo {
            name: field.name.current.clone(),
            text: show(&Printed(self, value, &field.shape)).to_string(),
        };
        written(self.schema, ty, values).map(described).collect()
    }

    pub(crate) fn data(self, ty: usize, value: &Value) -> DataInfo {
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
