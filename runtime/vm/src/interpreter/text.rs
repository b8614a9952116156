//! Values as text.

use std::fmt::{self, Formatter};

use gamelang_bytecode::{Look, LookId, Piece, Slot};
use gamelang_runtime::__private::Value;
use gamelang_runtime::values::{Show, enclose, show, show_entries, show_fields};
use gamelang_runtime::{Cause, Text};

use super::frame::Frame;
use super::word::mistyped;
use crate::Script;

/// A value, with the names that its type gives its parts.
pub(super) struct Shown<'a> {
    script: &'a Script,
    value: &'a Value,
    look: LookId,
}

impl Script {
    /// What stands for a value of an extern type: its variant if that is listed, or else its type.
    pub(crate) fn extern_name(&self, ty: usize, value: &Value) -> &str {
        let declared = &self.module.externs.types[ty];
        let listed = match (!declared.variants.is_empty()).then(|| self.open(ty, value)) {
            Some(Value::Variant(variant, _)) => declared.variants.get(variant as usize),
            _ => None,
        };
        listed.map_or(&declared.name, |(_, name)| name)
    }

    pub(super) fn shown<'a>(&'a self, value: &'a Value, look: LookId) -> Shown<'a> {
        let script = self;
        Shown {
            script,
            value,
            look,
        }
    }
}

impl Frame<'_, '_> {
    #[inline(never)]
    pub(super) fn format(&mut self, template: u32, at: Slot) -> Result<Text, Cause> {
        let pieces = &self.function.templates[template as usize];
        let count = (pieces.iter().filter(|it| matches!(it, Piece::Value { .. }))).count();
        let values: Vec<_> = self.drain(at, count).collect();
        let text = fmt::from_fn(|out| {
            let mut values = values.iter();
            pieces.iter().try_for_each(|piece| match *piece {
                Piece::Text(ref text) => out.write_str(text),
                Piece::Value {
                    look,
                    width,
                    zero_padded,
                    precision,
                } => {
                    let value = self.script.shown(values.next().ok_or(fmt::Error)?, look);
                    let (value, width) = (show(&value), width.map_or(0, usize::from));
                    match (zero_padded, precision.map(usize::from)) {
                        (false, None) => write!(out, "{value:width$}"),
                        (true, None) => write!(out, "{value:0width$}"),
                        (false, Some(precision)) => write!(out, "{value:width$.precision$}"),
                        (true, Some(precision)) => write!(out, "{value:0width$.precision$}"),
                    }
                }
            })
        });
        Text::format(format_args!("{text}"))
    }
}

impl Show for Shown<'_> {
    fn show(&self, out: &mut Formatter<'_>) -> fmt::Result {
        let script = self.script;
        match (self.value, &script.module.looks[self.look.0 as usize]) {
            (Value::List(list), Look::List(look)) => enclose(out, ['[', ']'], list, |it, out| {
                script.shown(it, *look).show(out)
            }),
            (Value::Map(map), Look::Map(keys, values)) => {
                let shown = |(key, value)| (script.shown(key, *keys), script.shown(value, *values));
                show_entries(out, map.iter().map(shown))
            }
            (Value::Record(fields), Look::Record(name, looks)) => {
                let shown = |(field, look): &(usize, LookId)| script.shown(&fields[*field], *look);
                let fields: Vec<_> = looks.iter().map(shown).collect();
                show_fields(out, name, &Vec::from_iter(fields.iter().map(|it| it as _)))
            }
            (Value::Variant(variant, _), Look::Choice(names)) => {
                out.write_str(&names[*variant as usize])
            }
            (Value::Host(_), &Look::Extern(ty)) => script.extern_name(ty, self.value).show(out),
            (value, _) => value.as_plain().unwrap_or_else(|| mistyped()).show(out),
        }
    }

    fn is_number(&self) -> bool {
        matches!(self.value, Value::Int(_) | Value::Float(_))
    }
}
