//! The names that code declares.

use super::implementations::{Element, Implementations};
use super::notes;
use crate::check::prelude::*;

/// What a name in code stands for.
#[derive(Clone, Debug)]
pub(in crate::check) enum Meaning {
    /// A local, a bound component, a state's field or the element of a `for mut`.
    Place(PlaceExpr),
    Implementations(Implementations),
    Element(Element),
}

/// The locals of one piece of code, and the names that are in scope.
#[derive(Default)]
pub(in crate::check) struct Scopes {
    pub locals: Arena<LocalId, Local>,
    /// Each name's meanings, the innermost last.
    meanings: HashMap<String, Vec<(Meaning, Referent)>>,
    /// The names in the order bound.
    bound: Vec<String>,
    /// The places of the names that an `is` has bound.
    pub tested: HashSet<Span>,
}

/// Where a scope began.
#[derive(Clone, Copy)]
pub(in crate::check) struct Mark(usize);

impl Scopes {
    pub fn open(&self) -> Mark {
        Mark(self.bound.len())
    }

    pub fn close(&mut self, mark: Mark) {
        for name in self.bound.drain(mark.0..) {
            self.meanings.get_mut(&name).and_then(Vec::pop);
        }
    }

    pub(super) fn bind(&mut self, name: &str, meaning: Meaning, referent: Referent) {
        (self.meanings.entry(name.to_owned()).or_default()).push((meaning, referent));
        self.bound.push(name.to_owned());
    }

    pub fn get(&self, name: &str) -> Option<&Meaning> {
        self.entry(name).map(|(meaning, _)| meaning)
    }

    pub fn entry(&self, name: &str) -> Option<&(Meaning, Referent)> {
        self.meanings.get(name)?.last()
    }

    /// Whether the name hides a function that is called by it. What an `is` binds hides nothing.
    pub fn hides_function(&self, name: &str) -> bool {
        let is_tested = |it: Referent| it.declaration().is_some_and(|it| self.tested.contains(&it));
        self.entry(name).is_some_and(|it| !is_tested(it.1))
    }

    /// Whether the name has had a meaning in this code, and has none now.
    pub fn has_ended(&self, name: &str) -> bool {
        self.meanings.get(name).is_some_and(Vec::is_empty)
    }

    pub fn names(&self) -> impl DoubleEndedIterator<Item = &str> {
        self.bound.iter().map(String::as_str)
    }

    /// A local that no name in the source reaches.
    pub fn hidden_local(&mut self, name: &str, ty: Type, span: Span) -> LocalId {
        build::declare(&mut self.locals, name, ty, span)
    }

    pub fn local_place(&self, local: LocalId, span: Span) -> Place {
        build::local(&self.locals, local, span)
    }

    /// Moves the place's handle and indices into locals, so that each later use means the same place.
    pub fn pin(&mut self, place: &mut Place, statements: &mut Vec<Statement>) {
        if let Root::Component { entity, .. } = &mut place.root {
            self.pin_value("owner", entity, statements);
        }
        for step in &mut place.steps {
            if let Step::Index(index) = step {
                self.pin_value("key", index, statements);
            }
        }
    }

    /// Replaces the value with a read of a new local that holds it.
    pub fn pin_value(&mut self, name: &str, value: &mut Expr, statements: &mut Vec<Statement>) {
        if !matches!(value.kind, ExprKind::SelfEntity | ExprKind::Int(_)) {
            build::hoist(value, name, &mut self.locals, statements);
        }
    }

    /// Every place that has a name here, even a hidden one, in no order.
    pub fn places(&self) -> impl Iterator<Item = (&str, &PlaceExpr)> {
        self.meanings.iter().flat_map(|(name, meanings)| {
            meanings
                .iter()
                .filter_map(move |(meaning, _)| match meaning {
                    Meaning::Place(located) => Some((name.as_str(), located)),
                    _ => None,
                })
        })
    }

    /// The names in scope that stand for places, the latest first.
    pub fn bound_places(&self) -> impl Iterator<Item = (&str, &Place)> {
        (self.names().rev()).filter_map(|name| match self.get(name)? {
            Meaning::Place(located) => Some((name, &located.place)),
            _ => None,
        })
    }
}

impl Body<'_, '_> {
    pub(super) fn bind(&mut self, name: &str, meaning: Meaning, referent: Referent) {
        self.scopes.bind(name, meaning, referent);
        notes::declaration(self, name, referent);
    }

    /// Makes `name` stand for a place. Its handles must be locals or `self`, and its indices locals.
    pub fn alias(&mut self, name: &str, place: PlaceExpr, referent: Referent) {
        self.bind(name, Meaning::Place(place), referent);
    }

    pub fn declare_local(
        &mut self,
        name: &str,
        ty: Type,
        read_only: Option<ReadOnly>,
        span: Span,
    ) -> LocalId {
        self.declare_as(name, ty, read_only, span, Referent::Declared(span))
    }

    pub fn declare_as(
        &mut self,
        name: &str,
        ty: Type,
        read_only: Option<ReadOnly>,
        span: Span,
        referent: Referent,
    ) -> LocalId {
        let local = self.scopes.hidden_local(name, ty, span);
        self.scopes.locals[local].mutable = read_only.is_none();
        let place = self.scopes.local_place(local, span);
        self.alias(name, PlaceExpr { place, read_only }, referent);
        local
    }
}
