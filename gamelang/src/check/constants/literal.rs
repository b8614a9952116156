//! What a constant folds to. Literals share their parts, so that a copy costs nothing.

use std::cmp::Ordering;
use std::fmt::{self, Formatter, Write};
use std::rc::Rc;

use gamelang_builtins::Plain;
use gamelang_builtins::text::{self, Format};

use crate::check::prelude::*;

/// A value without its type. An optional that is not null is just what it holds.
///
/// Literals of one type compare as their values do in a running game.
#[derive(Clone, PartialEq, PartialOrd)]
pub(super) enum Literal {
    Null,
    Plain(Plain),
    String(Rc<str>),
    /// Those of this variant of an enum, or with 0 those of a record.
    Fields(usize, Items),
    List(Items),
    /// Keys and values by turns, ordered by key.
    Map(Items),
}

/// A sequence of literals, which may be one literal many times over.
#[derive(Clone)]
pub(super) struct Items(Rc<Run>);

struct Run {
    /// Repeated as often as it takes to reach `length`.
    pattern: Vec<Literal>,
    length: usize,
    weight: u64,
}

impl Literal {
    pub fn plain(&self) -> Option<Plain> {
        match self {
            Self::Plain(value) => Some(*value),
            _ => None,
        }
    }

    /// How many values and bytes of text it would take if nothing were shared.
    pub fn weight(&self) -> u64 {
        match self {
            Self::Null | Self::Plain(_) => 1,
            Self::String(text) => 1 + text.len() as u64,
            Self::Fields(_, items) | Self::List(items) | Self::Map(items) => {
                items.0.weight.saturating_add(1)
            }
        }
    }

    /// What is left of `room` after one for each of its values. A list or a map never fits.
    pub fn fit(&self, room: usize) -> Option<usize> {
        let room = room.checked_sub(1)?;
        match self {
            Self::List(_) | Self::Map(_) => None,
            Self::Fields(_, items) => items.iter().try_fold(room, |room, item| item.fit(room)),
            _ => Some(room),
        }
    }

    /// The order of a map's keys. They hold no `Float`, so any two compare.
    pub fn key_order(&self, other: &Self) -> Ordering {
        self.partial_cmp(other).unwrap_or(Ordering::Equal)
    }

    /// The code that gives it, or `None` if a reported error has left it with the wrong type.
    pub fn code(&self, program: &Program, ty: &Type, span: Span) -> Option<Expr> {
        let code = |(part, ty): (&Self, &Type)| part.code(program, ty, span);
        let kind = match (self, ty) {
            (Self::Null, _) => ExprKind::Null,
            (_, Type::Optional(held)) => {
                ExprKind::Unary(Unary::ToOptional, Box::new(code((self, held))?))
            }
            (Self::Plain(value), _) => return Some(build::plain(*value, span)),
            (Self::String(text), _) => ExprKind::String(text.to_string()),
            (Self::Fields(variant, items), _) => {
                let fields = items.typed(fields(program, ty, *variant)?).map(code);
                let fields = (0..).zip(fields.collect::<Option<Vec<_>>>()?).collect();
                match ty {
                    Type::Enum(_) => ExprKind::Variant(*variant, fields),
                    _ => ExprKind::Record(fields),
                }
            }
            (Self::List(items), Type::List(ty)) => {
                let elements = items.iter().map(|it| code((it, ty)));
                ExprKind::List(elements.collect::<Option<_>>()?)
            }
            (Self::Map(items), Type::Map(keys, values)) => {
                let entries = items.entries().iter();
                let entries = entries.map(|[key, it]| code((key, keys)).zip(code((it, values))));
                ExprKind::Map(entries.collect::<Option<_>>()?)
            }
            _ => return None,
        };
        Some(Expr::new(kind, ty.clone(), span))
    }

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
            (Self::Fields(_, items), Type::Record(id)) => {
                let record = &program.records[*id];
                text::write_record(out, &record.header.name, items.typed(&record.fields), write)
            }
            (Self::Fields(variant, _), Type::Enum(id)) => {
                out.write_str(&program.enums[*id].variants[*variant].header.name)
            }
            (Self::List(items), Type::List(ty)) => {
                text::write_list(out, items.iter().map(|it| (it, &**ty)), write)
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

impl Items {
    fn new(pattern: Vec<Literal>, times: usize) -> Self {
        let weight = (pattern.iter().map(Literal::weight)).fold(0, u64::saturating_add);
        Self(Rc::new(Run {
            length: pattern.len() * times,
            weight: weight.saturating_mul(times as u64),
            pattern,
        }))
    }

    pub fn repeat(item: Literal, times: usize) -> Self {
        Self::new(vec![item], times)
    }

    pub fn len(&self) -> usize {
        self.0.length
    }

    pub fn get(&self, index: usize) -> Option<&Literal> {
        (index < self.len()).then(|| &self.0.pattern[index % self.0.pattern.len()])
    }

    pub fn iter(&self) -> impl Iterator<Item = &Literal> {
        self.0.pattern.iter().cycle().take(self.len())
    }

    /// The items of a map, as its keys and values.
    pub fn entries(&self) -> &[[Literal; 2]] {
        self.0.pattern.as_chunks().0
    }

    fn typed<'a>(&'a self, fields: &'a [Field]) -> impl Iterator<Item = (&'a Literal, &'a Type)> {
        self.iter().zip(fields.iter().map(|field| &field.ty))
    }
}

impl FromIterator<Literal> for Items {
    fn from_iter<All: IntoIterator<Item = Literal>>(items: All) -> Self {
        Self::new(Vec::from_iter(items), 1)
    }
}

impl PartialEq for Items {
    fn eq(&self, other: &Self) -> bool {
        self.len() == other.len() && self.iter().eq(other.iter())
    }
}

impl PartialOrd for Items {
    fn partial_cmp(&self, other: &Self) -> Option<Ordering> {
        self.iter().partial_cmp(other.iter())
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

fn fields<'p>(program: &'p Program, ty: &Type, variant: usize) -> Option<&'p [Field]> {
    match ty {
        Type::Record(id) => Some(&program.records[*id].fields),
        Type::Enum(id) => Some(&program.enums[*id].variants.get(variant)?.fields),
        _ => None,
    }
}
