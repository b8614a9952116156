//! `while` and `for`.

use super::chain::Operand;
use super::control::Loop;
use super::implementations::{Element, Implementations};
use super::waiting::Barrier;
use super::{Meaning, advice};
use crate::check::prelude::*;
use crate::syntax::tree::{Binder, Iterable};

/// The head of one `for`, while it is checked.
struct ForHead<'b, 'c, 'a> {
    body: &'b mut Body<'c, 'a>,
    written: &'b tree::For,
    /// What runs once, ahead of the loop.
    before: &'b mut Vec<Statement>,
    /// What starts each round.
    opening: Vec<Statement>,
}

impl Body<'_, '_> {
    /// Tells whether the loop never ends by itself.
    pub(super) fn while_loop(
        &mut self,
        label: Option<&Name>,
        round: &tree::Branch,
        span: Span,
        into: &mut Vec<Statement>,
    ) -> bool {
        let outer = std::mem::take(&mut self.enclosing.loops);
        let apart = self.enclosing.apart;
        self.enclosing.apart = apart.map(|(barrier, _)| (barrier, 0));
        let (condition, (body, has_break)) = self.headed("while let", round, |this| {
            (this.enclosing.loops, this.enclosing.apart) = (outer, apart);
            this.loop_body(label, &round.body)
        });
        let is_endless = matches!(condition.kind, ExprKind::Boolean(true)) && !has_break;
        let whole = build::statement(StatementKind::While { condition, body }, span);
        lint::stale_indices(self, &whole);
        into.push(whole);
        is_endless
    }

    pub(super) fn for_loop(
        &mut self,
        label: Option<&Name>,
        written: &tree::For,
        span: Span,
        into: &mut Vec<Statement>,
    ) {
        if let Iterable::Time(duration) = &written.iterable {
            return into.push(self.for_over(label, written, duration, span));
        }
        let (scope, elements) = (self.scopes.open(), self.enclosing.elements.len());
        let mut head = ForHead {
            body: self,
            written,
            before: into,
            opening: Vec::new(),
        };
        let (walk, opening) = (head.walk(), head.opening);
        let index = match walk {
            Walk::Range { local, .. } => Some(local),
            Walk::List { index, .. } | Walk::Entities { index, .. } => index,
            Walk::Map { .. } => None,
        };
        if let (Some(local), Some(Binder::Name(key))) = (index, &written.key)
            && key.span == self.scopes.locals[local].span
        {
            self.usage.expect_use(local, lint::Binder::LoopIndex);
        }
        let (mut body, _) = match written.mutable {
            true => self.behind(Barrier::ForMut, |it| it.loop_body(label, &written.body)),
            false => self.loop_body(label, &written.body),
        };
        body.statements.splice(..0, opening);
        self.enclosing.elements.truncate(elements);
        self.scopes.close(scope);
        let whole = build::statement(StatementKind::For { walk, body }, span);
        lint::stale_indices(self, &whole);
        into.push(whole);
    }

    /// Also tells whether a `break` ends the loop.
    pub(super) fn loop_body(&mut self, label: Option<&Name>, body: &tree::Block) -> (Block, bool) {
        self.enclosing.loops.push(Loop {
            label: label.cloned(),
            is_label_used: false,
            has_break: false,
        });
        let body = self.block(body);
        let exits = self.enclosing.loops.pop().expect("it has just been pushed");
        if let Some(label @ Name { text, span }) = label {
            (self.checker).note(label, |it| {
                it.add(text, Referent::Declared(*span), String::new)
            });
            if !exits.is_label_used {
                self.checker
                    .lints
                    .note_unused(text, *span, "remove the label");
            }
        }
        (body, exits.has_break)
    }
}

impl ForHead<'_, '_, '_> {
    /// Declares the loop's names.
    fn walk(&mut self) -> Walk {
        let collection = match &self.written.iterable {
            Iterable::Value(collection) => collection,
            Iterable::Time(_) => unreachable!("that loop is a `while`"),
            Iterable::Range {
                start,
                end,
                inclusive,
            } => return self.range(start, end, *inclusive),
        };
        let collection = match self.body.whole_chain(collection, None) {
            Operand::Implementations(list) => return self.implementations(*list),
            operand => self.body.place_of(operand, collection.span),
        };
        match collection.place.ty.clone() {
            Type::Map(element, _) if collection.place.ty.is_set() => {
                self.set(collection.read(), *element)
            }
            Type::List(_) | Type::Map(..) if self.written.mutable && !is_query(&collection) => {
                self.places(collection)
            }
            _ => self.values(collection.read()),
        }
    }

    fn range(&mut self, start: &Expression, end: &Expression, inclusive: bool) -> Walk {
        let ends = [start, end].map(|it| self.body.value(it, None));
        let ty = match ends.iter().any(|it| it.ty == Type::Long) {
            true => Type::Long,
            false => Type::Int,
        };
        let [start, end] = ends.map(|it| self.body.convert(it, &ty));
        let element = &self.written.element;
        if self.written.key.is_some() || self.written.mutable {
            let message = "a loop over a range takes one name, without `mut`";
            (self.body.emit(Code::NOT_ITERABLE, element.span(), message))
                .help("write `for i in a..b`, and copy `i` into a `var` to change it");
            self.invalid();
        }
        let local = self.counter(element, ty.clone());
        if ty == Type::Int {
            return Walk::Range {
                local,
                start,
                end,
                inclusive,
            };
        }
        let (scopes, span) = (&mut self.body.scopes, start.span.to(end.span));
        let [(first, read_first), (round, read_round)] = [("first", ty), ("round", Type::Int)]
            .map(|(name, ty)| crate::program::build::fresh(&mut scopes.locals, name, ty, span));
        self.before.push(build::bind(first, start));
        let element = build::builtin(
            Builtin::RangeElement,
            vec![read_first.clone(), read_round],
            Type::Long,
            span,
        );
        self.opening.push(build::bind(local, element));
        let range = vec![read_first, end, build::boolean(inclusive, span)];
        up_to(
            round,
            build::builtin(Builtin::RangeLength, range, Type::Int, span),
        )
    }

    fn values(&mut self, list: Expr) -> Walk {
        let (key, ty) = match list.ty.clone() {
            Type::List(ty) => (self.key(Type::Int), *ty),
            Type::Map(key, ty) if self.written.key.is_some() => (self.key(*key), *ty),
            _ => return self.not_iterable(&list),
        };
        let read_only = match self.written.mutable {
            true => ReadOnly::Temporary,
            false => ReadOnly::Element(self.written.element.span()),
        };
        let element = self.declare(&self.written.element, ty, read_only);
        match (&list.ty, &list.kind, key) {
            (Type::Map(..), _, Some(key)) => Walk::Map {
                key,
                value: element,
                map: list,
            },
            (_, ExprKind::Sugar(Sugar::Select(..)), index) => Walk::Entities {
                index,
                element,
                list,
            },
            (_, _, index) => Walk::List {
                index,
                element,
                list,
            },
        }
    }

    fn set(&mut self, set: Expr, ty: Type) -> Walk {
        if self.written.key.is_some() {
            return self.values(build::method(Builtin::ToList, set, ty.list()));
        }
        let (element, span) = (&self.written.element, set.span);
        let why = "it is a set's element; remove it, and insert another";
        Walk::Map {
            key: self.declare(element, ty, ReadOnly::Because(why)),
            value: self.body.scopes.hidden_local("_", Type::Boolean, span),
            map: set,
        }
    }

    /// `for mut`: the element is a name for `collection[index]`.
    fn places(&mut self, collection: PlaceExpr) -> Walk {
        let mut place = self.body.writable(collection);
        self.body.scopes.pin(&mut place, self.before);
        let (span, whole) = (place.span, place.clone().read());
        let of_whole = |builtin, ty| build::builtin(builtin, vec![whole.clone()], ty, span);
        let (walk, index, ty) = match (place.ty.clone(), &self.written.key) {
            (Type::List(ty), _) => {
                let index = (self.key(Type::Int))
                    .unwrap_or_else(|| self.body.scopes.hidden_local("index", Type::Int, span));
                (up_to(index, of_whole(Builtin::Len, Type::Int)), index, ty)
            }
            (Type::Map(key_type, ty), Some(key)) => {
                let element = self.counter(key, (*key_type).clone());
                let (index, list) = (None, of_whole(Builtin::Keys, key_type.list()));
                let walk = Walk::List {
                    index,
                    element,
                    list,
                };
                (walk, element, ty)
            }
            _ => return self.not_iterable(&whole),
        };
        let index = self.body.scopes.local_place(index, span).read();
        let element = place.then(Step::Index(index), *ty);
        self.body.alias_parts(&self.written.element, element);
        walk
    }

    /// Counts through the trait's implementations, and skips those that the entity lacks.
    fn implementations(&mut self, mut list: Implementations) -> Walk {
        let Binder::Name(Name { text, span }) = self.written.element.clone() else {
            let message = "a loop over a trait takes one name for its element";
            (self
                .body
                .emit(Code::NOT_ITERABLE, self.written.element.span(), message))
            .help("name the element, and read the trait's fields through it");
            return self.invalid();
        };
        let scopes = &mut self.body.scopes;
        scopes.pin_value("owner", &mut list.entity, self.before);
        let selector = scopes.hidden_local(&text, Type::Int, span);
        let element = Element { list, selector };
        let parts = element.list.parts(&self.body.checker.program);
        let lacks = |part: &Part| build::giving(build::not(element.list.has(*part, span)));
        let is_absent = match parts.len() {
            0 => build::boolean(true, span),
            _ => element.choose(parts.iter().map(lacks).collect(), Type::Boolean, span),
        };
        let walk = up_to(selector, build::int(parts.len() as i32, span));
        let skip = StatementKind::Continue(LoopLabel::default());
        self.opening.push(build::jump_if(is_absent, skip));
        if let Some(key) = &self.written.key {
            let count = self.body.scopes.hidden_local("count", Type::Int, span);
            self.body.scopes.locals[count].mutable = true;
            let place = self.body.scopes.local_place(count, span);
            let index = self.counter(key, Type::Int);
            self.before.push(build::bind(count, build::int(0, span)));
            self.opening.push(build::bind(index, place.clone().read()));
            self.opening.push(build::count(place, Binary::Add));
        }
        self.body.enclosing.elements.push(element.clone());
        (self.body).bind(&text, Meaning::Element(element), Referent::Declared(span));
        walk
    }

    fn counter(&mut self, binder: &Binder, ty: Type) -> LocalId {
        let why = ReadOnly::Because("a loop's index or key only counts; copy it into a `var`");
        self.declare(binder, ty, why)
    }

    fn declare(&mut self, binder: &Binder, ty: Type, why: ReadOnly) -> LocalId {
        let declare = |body: &mut Body, name: &Name, ty| {
            body.declare_local(&name.text, ty, Some(why), name.span)
        };
        self.body.unpack(binder, ty, &declare, &mut self.opening)
    }

    /// Declares the first of two names, if there are two.
    fn key(&mut self, ty: Type) -> Option<LocalId> {
        Some(self.counter(self.written.key.as_ref()?, ty))
    }

    fn not_iterable(&mut self, collection: &Expr) -> Walk {
        let (text, span) = (self.body.quote(collection.span), collection.span);
        let help = match &collection.ty {
            Type::Invalid => return self.invalid(),
            Type::Map(..) => format!("write `for key, value in {text}`, or walk `{text}.keys()`"),
            Type::Int | Type::Long => format!("to count, write `0..{text}`"),
            Type::String => format!("walk `{text}.chars()`"),
            Type::Optional(_) => advice::optional(&text),
            _ => "`for` walks a range, a list, a map or a set".to_owned(),
        };
        let message = match collection.ty {
            Type::Map(..) => "a loop over a map takes two names".to_owned(),
            _ => format!("cannot loop over `{}`", self.body.type_name(&collection.ty)),
        };
        self.body.emit(Code::NOT_ITERABLE, span, message).help(help);
        self.invalid()
    }

    fn invalid(&mut self) -> Walk {
        Walk::List {
            index: self.key(Type::Invalid),
            element: self.counter(&self.written.element, Type::Invalid),
            list: invalid(self.written.element.span()),
        }
    }
}

fn up_to(local: LocalId, end: Expr) -> Walk {
    Walk::Range {
        local,
        start: build::int(0, end.span),
        end,
        inclusive: false,
    }
}

/// A query's entities can be changed through their handles, so `mut` before them changes nothing.
fn is_query(collection: &PlaceExpr) -> bool {
    matches!(&collection.place.root, Root::Value(value) if matches!(value.kind, ExprKind::Sugar(Sugar::Select(..))))
}
