//! The names that code declares.

use std::collections::HashMap;

use super::implementations::{Element, Implementations};
use super::{Body, Located, ReadOnly};
use crate::check::recording::Referent;
use crate::program::checked::{Local, LocalId, Place, Root, Type};
use crate::source::Span;

/// What a name in code stands for.
#[derive(Clone, Debug)]
pub(super) enum Meaning {
    /// A local, a bound component, a state's field or the element of a `for mut`.
    Place(Located),
    Implementations(Implementations),
    Element(Element),
}

#[derive(Default)]
pub(super) struct Scopes {
    /// Each name's meanings, the innermost last.
    meanings: HashMap<String, Vec<(Meaning, Referent)>>,
    /// The names in the order bound.
    bound: Vec<String>,
}

/// Where a scope began.
#[derive(Clone, Copy)]
pub(super) struct Mark(usize);

impl Scopes {
    pub fn open(&self) -> Mark {
        Mark(self.bound.len())
    }

    pub fn close(&mut self, mark: Mark) {
        for name in self.bound.drain(mark.0..) {
            self.meanings.get_mut(&name).and_then(Vec::pop);
        }
    }

    fn bind(&mut self, name: &str, meaning: Meaning, referent: Referent) {
        self.meanings
            .entry(name.to_owned())
            .or_default()
            .push((meaning, referent));
        self.bound.push(name.to_owned());
    }

    pub fn get(&self, name: &str) -> Option<&Meaning> {
        self.entry(name).map(|(meaning, _)| meaning)
    }

    pub fn entry(&self, name: &str) -> Option<&(Meaning, Referent)> {
        self.meanings.get(name)?.last()
    }

    /// Whether the name has had a meaning in this code, and has none now.
    pub fn has_ended(&self, name: &str) -> bool {
        self.meanings.get(name).is_some_and(Vec::is_empty)
    }

    pub fn names(&self) -> impl Iterator<Item = &str> {
        self.bound.iter().map(String::as_str)
    }
}

impl Body<'_, '_> {
    pub(super) fn bind(&mut self, name: &str, meaning: Meaning, referent: Referent) {
        self.scopes.bind(name, meaning, referent);
        self.note_declaration(name, referent);
    }

    pub(super) fn declare_local(
        &mut self,
        name: &str,
        ty: Type,
        read_only: Option<ReadOnly>,
        span: Span,
    ) -> LocalId {
        self.declare_as(name, ty, read_only, span, Referent::Declared(span))
    }

    pub(super) fn declare_as(
        &mut self,
        name: &str,
        ty: Type,
        read_only: Option<ReadOnly>,
        span: Span,
        referent: Referent,
    ) -> LocalId {
        let local = self.hidden_local(name, ty, span);
        self.locals[local].mutable = read_only.is_none();
        self.alias(
            name,
            Located {
                place: self.local_place(local, span),
                read_only,
            },
            referent,
        );
        local
    }

    /// A local that no name in the source reaches.
    pub(super) fn hidden_local(&mut self, name: &str, ty: Type, span: Span) -> LocalId {
        self.locals.push(Local {
            name: name.to_owned(),
            ty,
            mutable: false,
            span,
        })
    }

    pub(super) fn local_place(&self, local: LocalId, span: Span) -> Place {
        Place::new(Root::Local(local), self.locals[local].ty.clone(), span)
    }

    /// The source of a span, cut to fit in a message.
    pub(super) fn quote(&self, span: Span) -> String {
        const LONGEST: usize = 48;
        let text = self.checker.sources.slice(span);
        let mut quoted: String = text
            .chars()
            .take(LONGEST)
            .take_while(|c| !c.is_control())
            .collect();
        if quoted.len() < text.len() {
            quoted.push('…');
        }
        quoted
    }

    pub(super) fn type_name(&self, ty: &Type) -> String {
        match ty {
            Type::Optional(inner) if **inner == Type::Never => "null".to_owned(),
            Type::List(element) if **element == Type::Never => "[]".to_owned(),
            Type::Map(key, _) if **key == Type::Never => "[:]".to_owned(),
            _ => self.checker.program.type_name(ty),
        }
    }
}
