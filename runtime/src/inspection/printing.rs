//! Hands the parts of a [`Value`] to [`gamelang_builtins::text`], with the names from a schema.

use std::collections::HashMap;
use std::fmt::{self, Formatter};
use std::sync::Arc;

use gamelang_builtins::schema::{Field, Role, Schema, Shape};
use gamelang_builtins::text;

use crate::data::{Value, present, variant_name};
use crate::values::Show;

/// Gives what `print` shows for a value of one extern enum.
pub(crate) type VariantNamer = Arc<dyn Fn(&Value) -> String + Send + Sync>;

/// Knows the host's types, which a schema does not.
pub trait ExternNames {
    /// What stands for a value of the schema's type, if more is known than that type's name.
    fn name(&self, ty: usize, value: &Value) -> Option<String>;
}

impl ExternNames for HashMap<usize, VariantNamer> {
    fn name(&self, ty: usize, value: &Value) -> Option<String> {
        self.get(&ty).map(|name| name(value))
    }
}

/// What gives a program's values their names.
#[derive(Clone, Copy)]
pub struct Printer<'a> {
    pub schema: &'a Schema,
    pub externs: &'a dyn ExternNames,
}

pub struct Printed<'a>(pub Printer<'a>, pub &'a Value, pub &'a Shape);

/// Without those that a machine keeps for itself.
pub(super) fn written<'a>(
    schema: &'a Schema,
    ty: usize,
    values: &'a [Value],
) -> impl Iterator<Item = (&'a Field, &'a Value)> {
    (schema.fields(ty, 0).iter().zip(values)).filter(|(field, _)| field.role == Role::Written)
}

impl Show for Printed<'_> {
    fn show(&self, out: &mut Formatter<'_>) -> fmt::Result {
        let Self(printer, value, shape) = *self;
        let (schema, write) = (printer.schema, |out: &mut Formatter<'_>, (value, shape)| {
            Printed(printer, value, shape).show(out)
        });
        match (value, present(shape)) {
            (Value::List(list), Shape::List(element)) => {
                text::write_list(out, list.iter().map(|it| (it, &**element)), write)
            }
            (Value::Map(map), set) if let Some(element) = set.of_set() => {
                text::write_list(out, map.keys().map(|it| (it, element)), write)
            }
            (Value::Map(map), Shape::Map(keys, values)) => {
                let entries = map
                    .iter()
                    .map(|(key, it)| ((key, &**keys), (it, &**values)));
                text::write_map(out, entries, write)
            }
            (Value::Record(values), &Shape::Named(ty)) => {
                let fields = written(schema, ty, values).map(|(field, it)| (it, &field.shape));
                let name = if schema.is_tuple(ty) {
                    ""
                } else {
                    variant_name(schema, ty, 0)
                };
                text::write_record(out, name, fields, write)
            }
            (Value::Variant(variant, _), &Shape::Named(ty)) => {
                out.write_str(variant_name(schema, ty, *variant as usize))
            }
            (Value::Host(_), Shape::Named(ty)) => match printer.externs.name(*ty, value) {
                Some(name) => out.write_str(&name),
                None => text::write_type_name(out, &schema.types[*ty].name.current),
            },
            (Value::Text(text), _) => text.show(out),
            (Value::Entity(entity), _) => entity.show(out),
            _ => value.as_plain().show(out),
        }
    }

    fn is_number(&self) -> bool {
        self.1.as_plain().is_number()
    }
}
