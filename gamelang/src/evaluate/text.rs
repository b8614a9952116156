//! Values as text, as a running game shows them.

use std::fmt::{self, Write};

use gamelang_builtins::text::{Format, write_float, write_int, write_text};

use super::value::{Items, Value};
use crate::program::checked::{Field, Program, Type};

/// The value as `"{value}"` gives it, or `None` if that takes more than `room` bytes.
pub(super) fn text(
    program: &Program,
    value: &Value,
    ty: &Type,
    format: Format,
    room: usize,
) -> Option<String> {
    let mut writer = Writer {
        program,
        text: String::new(),
        room,
        inner: Format {
            precision: format.precision,
            ..Format::default()
        },
    };
    match *value {
        Value::Int(n) => write_int(&mut writer, n, format).ok()?,
        Value::Float(x) => write_float(&mut writer, x, format).ok()?,
        _ => {
            writer.value(value, ty).ok()?;
            let bare = std::mem::take(&mut writer.text);
            write_text(&mut writer, &bare, format).ok()?;
        }
    }
    Some(writer.text)
}

struct Writer<'a> {
    program: &'a Program,
    text: String,
    room: usize,
    /// For the numbers inside a value, which take its precision but not its width.
    inner: Format,
}

impl Write for Writer<'_> {
    fn write_str(&mut self, text: &str) -> fmt::Result {
        if self.text.len() + text.len() > self.room {
            return Err(fmt::Error);
        }
        self.text.write_str(text)
    }
}

impl Writer<'_> {
    fn value(&mut self, value: &Value, ty: &Type) -> fmt::Result {
        let program = self.program;
        match (value, ty) {
            (Value::Null, _) => self.write_str("null"),
            (_, Type::Optional(inner)) => self.value(value, inner),
            (Value::Int(n), _) => write_int(self, *n, self.inner),
            (Value::Float(x), _) => write_float(self, *x, self.inner),
            (Value::Boolean(b), _) => write!(self, "{b}"),
            (Value::String(text), _) => self.write_str(text),
            (Value::Vec2(v), _) => self.vector(v),
            (Value::Vec3(v), _) => self.vector(v),
            (Value::Record(values), Type::Record(id)) => {
                let record = &program.records[*id];
                self.constructor(&record.header.name, values, &record.fields)
            }
            (Value::Variant(index, _), Type::Enum(id)) => {
                self.write_str(&program.enums[*id].variants[*index as usize].header.name)
            }
            (Value::List(values), Type::List(element)) => {
                self.series("[", values.iter(), "]", |writer, value| {
                    writer.value(value, element)
                })
            }
            (Value::Map(items), _) if items.entries().is_empty() => self.write_str("[:]"),
            (Value::Map(items), Type::Map(keys, values)) => {
                self.series("[", items.entries(), "]", |writer, [key, value]| {
                    writer.value(key, keys)?;
                    writer.write_str(": ")?;
                    writer.value(value, values)
                })
            }
            // Only a reported error leaves a value with the wrong type.
            _ => Ok(()),
        }
    }

    fn vector(&mut self, parts: &[f32]) -> fmt::Result {
        self.series("(", parts, ")", |writer, x| {
            write_float(writer, *x, writer.inner)
        })
    }

    fn constructor(&mut self, name: &str, values: &Items, fields: &[Field]) -> fmt::Result {
        self.write_str(name)?;
        if fields.is_empty() {
            return Ok(());
        }
        let pairs = values.iter().zip(fields);
        self.series("(", pairs, ")", |writer, (value, field)| {
            writer.value(value, &field.ty)
        })
    }

    fn series<Item>(
        &mut self,
        opener: &str,
        items: impl IntoIterator<Item = Item>,
        closer: &str,
        mut write: impl FnMut(&mut Self, Item) -> fmt::Result,
    ) -> fmt::Result {
        self.write_str(opener)?;
        for (position, item) in items.into_iter().enumerate() {
            if position > 0 {
                self.write_str(", ")?;
            }
            write(self, item)?;
        }
        self.write_str(closer)
    }
}
