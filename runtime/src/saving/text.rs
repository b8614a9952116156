//! Types, members and values as people read them.

use crate::data::{present, variant_name, vector};
use std::fmt::{self, Display};

use gamelang_builtins::schema::{Body, Role, Schema, Shape};
use gamelang_builtins::text;

use crate::data::{Codecs, Value};

/// A type as a program writes it.
pub(crate) struct TypeName<'a>(pub &'a Shape, pub &'a Schema);

/// A record or a variant, and perhaps one of its fields: `Kind.Boss.hp`.
pub(crate) struct Member<'a>(pub &'a Schema, pub (usize, usize), pub Option<usize>);

/// A value much as a program prints it, but with strings in quotes and fields by name.
#[derive(Clone, Copy)]
pub(crate) struct Printed<'a> {
    pub value: &'a Value,
    pub shape: &'a Shape,
    pub schema: &'a Schema,
    pub codecs: &'a Codecs,
}

/// Whether its one field has no name in the program.
pub(crate) fn is_wrapper(schema: &Schema, ty: usize, variant: usize) -> bool {
    matches!(schema.fields(ty, variant), [only] if only.name.current == "value" && only.role == Role::Written)
}

/// The name of a variant or a record. That of a script's stop says where it is.
pub(crate) fn label(schema: &Schema, ty: usize, variant: usize) -> String {
    let name = variant_name(schema, ty, variant);
    let line = schema.scripts.iter().find_map(|script| {
        let strand = script.strands.iter().find(|it| it.frame == ty)?;
        Some(script.lines[strand.stops[variant].line?].number)
    });
    line.map_or_else(|| name.to_owned(), |line| format!("{name} at line {line}"))
}

impl Display for TypeName<'_> {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Self(shape, schema) = *self;
        match shape {
            Shape::Text => out.write_str("String"),
            Shape::Optional(inner) => write!(out, "{}?", Self(inner, schema)),
            Shape::List(element) => write!(out, "List[{}]", Self(element, schema)),
            _ if let Some(element) = shape.of_set() => {
                write!(out, "Set[{}]", Self(element, schema))
            }
            // A hostile file's keys could branch without end, where a program's are plain.
            Shape::Map(key, value)
                if matches!(**key, Shape::Map(..) | Shape::List(_) | Shape::Optional(_)) =>
            {
                write!(out, "Map[_, {}]", Self(value, schema))
            }
            Shape::Map(key, value) => {
                write!(out, "Map[{}, {}]", Self(key, schema), Self(value, schema))
            }
            Shape::Named(ty) => write!(out, "{:.80}", schema.types[*ty].name.current),
            plain => write!(out, "{plain:?}"),
        }
    }
}

impl Display for Member<'_> {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Self(schema, (ty, variant), field) = *self;
        let name = &*schema.types[ty].name.current;
        if matches!(schema.types[ty].body, Body::Choice { .. }) {
            // The children of `Menu` are the choice `Menu.State`.
            write!(
                out,
                "{}.{}",
                name.strip_suffix(".State").unwrap_or(name),
                variant_name(schema, ty, variant)
            )?;
        } else {
            out.write_str(name)?;
        }
        match field.filter(|_| !is_wrapper(schema, ty, variant)) {
            Some(field) => write!(out, ".{}", schema.fields(ty, variant)[field].name.current),
            None => Ok(()),
        }
    }
}

impl Display for Printed<'_> {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        let part = |value, shape| Printed {
            value,
            shape,
            ..*self
        };
        let comma = |index: usize| if index == 0 { "" } else { ", " };
        match (self.value, present(self.shape)) {
            (Value::Int(number), _) => write!(out, "{number}"),
            (Value::Float(number), _) => write!(out, "{number:?}"),
            (Value::Long(number), _) => write!(out, "{number}"),
            (Value::Double(number), _) => write!(out, "{number:?}"),
            (Value::Boolean(value), _) => write!(out, "{value}"),
            (Value::Text(text), _) => write!(out, "{:?}", text.as_str()),
            (vector!(), _) => {
                out.write_str("(")?;
                for (index, number) in self.value.axes().enumerate() {
                    write!(
                        out,
                        "{}{}",
                        comma(index),
                        Printed {
                            value: &number,
                            ..*self
                        }
                    )?;
                }
                out.write_str(")")
            }
            (Value::Entity(entity), _) => write!(out, "{entity}"),
            (Value::List(values), Shape::List(element)) => {
                out.write_str("[")?;
                for (index, value) in values.iter().enumerate() {
                    write!(out, "{}{}", comma(index), part(value, element))?;
                }
                out.write_str("]")
            }
            (Value::Map(entries), set) if let Some(element) = set.of_set() => {
                let elements = Value::List(entries.key_list());
                part(&elements, &element.clone().list()).fmt(out)
            }
            (Value::Map(entries), Shape::Map(keys, values)) => {
                out.write_str(if entries.is_empty() { "[:" } else { "[" })?;
                for (index, (key, value)) in entries.iter().enumerate() {
                    write!(
                        out,
                        "{}{}: {}",
                        comma(index),
                        part(key, keys),
                        part(value, values)
                    )?;
                }
                out.write_str("]")
            }
            (Value::Record(values), Shape::Named(ty)) => self.fields(out, values, *ty, 0, None),
            (Value::Variant(variant, values), Shape::Named(ty)) => {
                self.fields(out, values, *ty, *variant as usize, None)
            }
            (Value::Host(value), _) => match self.codecs.encode(value) {
                Some(Ok(bytes)) => write!(out, "extern {bytes:02x?}"),
                _ => out.write_str("extern"),
            },
            _ => out.write_str("null"),
        }
    }
}

impl Printed<'_> {
    fn fields(
        &self,
        out: &mut fmt::Formatter<'_>,
        values: &[Value],
        ty: usize,
        variant: usize,
        name: Option<String>,
    ) -> fmt::Result {
        let name = name.unwrap_or_else(|| label(self.schema, ty, variant));
        let fields = self.schema.fields(ty, variant);
        let part = |index: usize| Printed {
            value: &values[index],
            shape: &fields[index].shape,
            ..*self
        };
        if is_wrapper(self.schema, ty, variant) {
            // A state's or a switch's variant wraps a record that has its name already.
            let is_named = matches!(
                (self.value, &values[0]),
                (Value::Variant(..), Value::Record(_))
            );
            let is_stop = name != variant_name(self.schema, ty, variant);
            return match (&values[0], &fields[0].shape) {
                (Value::Record(held), &Shape::Named(ty)) if is_named && is_stop => {
                    part(0).fields(out, held, ty, 0, Some(name))
                }
                _ if is_named => part(0).fmt(out),
                _ => write!(out, "{name}({})", part(0)),
            };
        }
        if self.schema.is_tuple(ty) {
            let write = |out: &mut fmt::Formatter<'_>, index| part(index).fmt(out);
            return text::write_record(out, "", 0..fields.len(), write);
        }
        out.write_str(&name)?;
        for (index, field) in fields.iter().enumerate() {
            write!(
                out,
                "{}{} = {}",
                if index == 0 { "(" } else { ", " },
                field.name.current,
                part(index)
            )?;
        }
        out.write_str(if fields.is_empty() { "" } else { ")" })
    }
}
