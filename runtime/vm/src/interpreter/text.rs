//! Values as text.

use std::fmt;

use gamelang_builtins::text::Format;
use gamelang_bytecode::{LookId, Piece, Slot};
use gamelang_runtime::__private::{ExternNames, Printed, Printer, Value};
use gamelang_runtime::values::show;
use gamelang_runtime::{Cause, Text};

use super::{Frame, word};
use crate::Script;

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

    pub(super) fn shown<'a>(&'a self, value: &'a Value, look: LookId) -> Printed<'a> {
        let (looks, externs) = (&self.module.looks, self);
        let schema = &looks.schema;
        Printed(
            Printer { schema, externs },
            value,
            &looks.shapes[look.0 as usize],
        )
    }
}

impl ExternNames for Script {
    fn name(&self, ty: usize, value: &Value) -> Option<String> {
        Some(
            self.extern_name(self.module.looks.externs[ty]?, value)
                .to_owned(),
        )
    }
}

impl Frame<'_, '_> {
    #[inline(never)]
    pub(super) fn format(&mut self, template: u32, at: Slot) -> Result<Text, Cause> {
        let pieces = &self.function().templates[template as usize];
        let count = (pieces.iter().filter(|it| matches!(it, Piece::Value(..)))).count();
        let (script, values) = (self.script, &mut self.slots[at.0 as usize..][..count]);
        let text = fmt::from_fn(|out| {
            let mut values = values.iter();
            pieces.iter().try_for_each(|piece| match *piece {
                Piece::Text(ref text) => out.write_str(text),
                Piece::Value(look, format) => match values.next().ok_or(fmt::Error)? {
                    Value::Int(number) if format == Format::default() => write!(out, "{number}"),
                    Value::Text(text) if format == Format::default() => out.write_str(text),
                    value => write!(out, "{}", format.apply(show(&script.shown(value, look)))),
                },
            })
        });
        let text = Text::format(format_args!("{text}"));
        word::clear(values);
        text
    }
}
