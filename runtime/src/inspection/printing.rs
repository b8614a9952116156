//! Stored values as `print` shows them, from the schema alone.

use std::collections::HashMap;
use std::fmt::{self, Formatter};
use std::sync::Arc;

use gamelang_builtins::schema::{Field, Role, Schema, Shape};

use crate::data::{Value, present, variant_name};
use crate::values::{Show, enclose, show_entries, show_fields};

/// Gives what `print` shows for a value of one extern enum.
pub(crate) type VariantNamer = Arc<dyn Fn(&Value) -> String + Send + Sync>;

/// What gives a program's values their names.
#[derive(Clone, Copy)]
pub(crate) struct Printer<'a> {
    pub(crate) schema: &'a Schema,
    pub(crate) variant_namers: &'a HashMap<usize, VariantNamer>,
}

pub(super) struct Printed<'a>(pub Printer<'a>, pub &'a Value, pub &'a Shape);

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
        let Self(printer @ Printer { schema, .. }, value, shape) = *self;
        let part = |value, shape| Self(printer, value, shape);
        match (value, present(shape)) {
            (Value::List(list), Shape::List(element)) => {
                enclose(out, ['[', ']'], list, |it, out| part(it, element).show(out))
            }
            (Value::Map(map), Shape::Map(keys, values)) => {
                let entries = map
                    .iter()
                    .map(|(key, it)| (part(key, keys), part(it, values)));
                show_entries(out, entries)
            }
            (Value::Record(values), &Shape::Named(ty)) => {
                let fields = written(schema, ty, values);
                let fields = Vec::from_iter(fields.map(|(field, it)| part(it, &field.shape)));
                let fields = Vec::from_iter(fields.iter().map(|it| it as _));
                show_fields(out, &schema.types[ty].name.current, &fields)
            }
            (Value::Variant(variant, _), &Shape::Named(ty)) => {
                out.write_str(variant_name(schema, ty, *variant as usize))
            }
            (Value::Host(_), Shape::Named(ty)) => match printer.variant_namers.get(ty) {
                Some(name) => out.write_str(&name(value)),
                None => out.write_str(&schema.types[*ty].name.current),
            },
            _ => value.as_plain().show(out),
        }
    }
}
