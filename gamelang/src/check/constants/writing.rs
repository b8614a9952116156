//! A literal as code, and as text.

use std::fmt::{self, Formatter, Write};

use gamelang_builtins::text::{self, Format};

use super::literal::{Items, Literal};
use crate::check::prelude::*;

/// Makes the code that gives a literal.
pub(super) struct Writer<'a> {
    pub program: &'a Program,
    pub span: Span,
    /// How many more values it may write. It is 0 once there have been too many.
    pub room: usize,
}

impl Writer<'_> {
    /// Also gives `None` if a reported error has left the literal with the wrong type.
    pub fn code(&mut self, literal: &Literal, ty: &Type) -> Option<Expr> {
        self.take_room(1)?;
        let kind = match (literal, ty) {
            (Literal::Null, _) => ExprKind::Null,
            (_, Type::Optional(held)) => {
                ExprKind::Unary(Unary::ToOptional, Box::new(self.code(literal, held)?))
            }
            (Literal::Plain(value), _) => return Some(build::plain(*value, self.span)),
            (Literal::String(text), _) => {
                // About what the same memory would hold of expressions.
                self.take_room(text.len() / 64)?;
                ExprKind::String(text.to_string())
            }
            (Literal::Fields(variant, items), _) => {
                let fields = items.iter().zip(field_types(self.program, ty, *variant));
                let fields = fields
                    .enumerate()
                    .map(|(at, (it, ty))| Some((at, self.code(it, ty)?)));
                let fields = fields.collect::<Option<_>>()?;
                match ty {
                    Type::Enum(_) => ExprKind::Variant(*variant, fields),
                    _ => ExprKind::Record(fields),
                }
            }
            (Literal::List(items), Type::List(element)) => self.list(items, element)?,
            (Literal::Map(items), Type::Map(key, _)) if ty.is_set() && items.len() > 0 => {
                let keys = Literal::List(items.iter().step_by(2).cloned().collect());
                ExprKind::Builtin(Builtin::SetOf, vec![self.code(&keys, &key.clone().list())?])
            }
            (Literal::Map(items), Type::Map(keys, values)) => {
                let entries = items.entries().iter();
                let entries =
                    entries.map(|[key, it]| self.code(key, keys).zip(self.code(it, values)));
                ExprKind::Map(entries.collect::<Option<_>>()?)
            }
            _ => return None,
        };
        Some(Expr::new(kind, ty.clone(), self.span))
    }

    fn list(&mut self, items: &Items, element: &Type) -> Option<ExprKind> {
        if let Some(item) = items.repeated() {
            let count = build::int(items.len() as i32, self.span);
            return Some(ExprKind::Builtin(
                Builtin::Repeat,
                vec![self.code(item, element)?, count],
            ));
        }
        let elements = items.iter().map(|it| self.code(it, element));
        elements.collect::<Option<_>>().map(ExprKind::List)
    }

    fn take_room(&mut self, values: usize) -> Option<()> {
        self.room = self.room.saturating_sub(values);
        (self.room > 0).then_some(())
    }
}

impl Literal {
    /// What `"{value}"` gives, or `None` if that takes more than `room` bytes.
    pub fn text(
        &self,
        program: &Program,
        ty: &Type,
        format: Format,
        room: usize,
    ) -> Option<String> {
        let is_number = matches!(self, Self::Plain(value) if value.is_number());
        let shown = format.apply(text::whole(is_number, |out| self.write(program, ty, out)));
        let mut out = Bounded(String::new(), room);
        write!(out, "{shown}").ok().map(|()| out.0)
    }

    fn write(&self, program: &Program, ty: &Type, out: &mut Formatter<'_>) -> fmt::Result {
        let write =
            |out: &mut Formatter<'_>, (part, ty): (&Self, &Type)| part.write(program, ty, out);
        match (self, ty) {
            (Self::Null, _) => out.write_str(text::NULL),
            (_, Type::Optional(held)) => self.write(program, held, out),
            (Self::Plain(value), _) => text::write_plain(out, *value),
            (Self::String(text), _) => out.write_str(text),
            (Self::Fields(_, items), Type::Record(_) | Type::Tuple(_)) => {
                let name = match ty {
                    Type::Record(id) => &program.records[*id].header.name,
                    _ => "",
                };
                text::write_record(
                    out,
                    name,
                    items.iter().zip(field_types(program, ty, 0)),
                    write,
                )
            }
            (Self::Fields(variant, _), Type::Enum(id)) => {
                out.write_str(&program.enums[*id].variants[*variant].header.name)
            }
            (Self::List(items), Type::List(ty)) => {
                text::write_list(out, items.iter().map(|it| (it, &**ty)), write)
            }
            (Self::Map(items), Type::Map(keys, _)) if ty.is_set() => {
                text::write_list(out, items.iter().step_by(2).map(|it| (it, &**keys)), write)
            }
            (Self::Map(items), Type::Map(keys, values)) => {
                let entries = items.entries().iter();
                let entries = entries.map(|[key, it]| ((key, &**keys), (it, &**values)));
                text::write_map(out, entries, write)
            }
            // Only a reported error leaves a literal with the wrong type.
            _ => Ok(()),
        }
    }
}

/// A string, and the length beyond which writing to it fails.
struct Bounded(String, usize);

impl Write for Bounded {
    fn write_str(&mut self, text: &str) -> fmt::Result {
        if self.0.len() + text.len() > self.1 {
            return Err(fmt::Error);
        }
        self.0.write_str(text)
    }
}

fn field_types<'p>(program: &'p Program, ty: &'p Type, variant: usize) -> Vec<&'p Type> {
    let fields = match ty {
        Type::Record(id) => &program.records[*id].fields,
        Type::Enum(id) if let Some(it) = program.enums[*id].variants.get(variant) => &it.fields,
        _ => return ty.inner().collect(),
    };
    fields.iter().map(|it| &it.ty).collect()
}
