//! Chains of postfix operators: fields, indices, calls, `!` and `?.`.

use super::convert::forget_gone;
use super::implementations::{Element, Implementations};
use super::name::read_action;
use super::{Meaning, advice, notes};
use crate::check::prelude::*;
use crate::syntax::tree::Argument;

/// What the links of a chain have led to so far.
pub(super) enum Operand {
    Place(Box<PlaceExpr>),
    /// An enum's name, before a variant.
    Enum(EnumId),
    /// An action with its player, which is 0 if none is written.
    Action(usize, Option<Box<Expr>>),
    /// `Mouse` or `Keyboard`.
    Device(&'static str),
    Implementations(Box<Implementations>),
    Element(Box<Element>),
}

/// A `?.`: the rest of the chain runs only if `subject` holds a value, which it finds in `local`.
struct Guard {
    subject: Expr,
    local: LocalId,
}

/// One postfix operator.
pub(super) enum Link<'e> {
    /// A field, or with arguments a method. It is marked if the dot is a `?.`.
    Dot(&'e Name, bool, Option<&'e [Argument]>),
    Index(&'e Expression),
    Unwrap,
}

impl<'e> Link<'e> {
    /// The expression without its last link, and that link.
    pub fn split(expression: &'e Expression) -> Option<(&'e Expression, Self)> {
        let (callee, arguments) = split_call(expression);
        match &callee.kind {
            ExpressionKind::Field {
                base,
                name,
                optional,
            } => Some((base, Self::Dot(name, *optional, arguments))),
            _ if arguments.is_some() => None,
            ExpressionKind::Index { base, index } => Some((base, Self::Index(index))),
            ExpressionKind::Unwrap(base) => Some((base, Self::Unwrap)),
            _ => None,
        }
    }
}

/// What a call calls, and its arguments. Any other expression stands for itself.
pub(super) fn split_call(expression: &Expression) -> (&Expression, Option<&[Argument]>) {
    match &expression.kind {
        ExpressionKind::Call { callee, arguments } => (callee, Some(arguments)),
        _ => (expression, None),
    }
}

impl From<PlaceExpr> for Operand {
    fn from(located: PlaceExpr) -> Self {
        Self::Place(Box::new(located))
    }
}

impl From<Meaning> for Operand {
    fn from(meaning: Meaning) -> Self {
        match meaning {
            Meaning::Place(located) => located.into(),
            Meaning::Implementations(list) => Self::Implementations(Box::new(list)),
            Meaning::Element(element) => Self::Element(Box::new(element)),
        }
    }
}

impl From<Expr> for Operand {
    fn from(value: Expr) -> Self {
        PlaceExpr::value(value).into()
    }
}

impl Body<'_, '_> {
    /// Any expression as a place. One that is stored nowhere cannot be written.
    pub fn locate(&mut self, expression: &Expression) -> PlaceExpr {
        let operand = self.whole_chain(expression, None);
        self.place_of(operand, expression.span)
    }

    pub(super) fn whole_chain(&mut self, expression: &Expression, hint: Option<&Type>) -> Operand {
        if let Some(machine) = self.machine_value(expression, hint) {
            return machine;
        }
        let mut guards = Vec::new();
        let operand = self.chain(expression, hint, &mut guards);
        match guards.is_empty() {
            true => operand,
            false => self.guarded(operand, guards, expression.span),
        }
    }

    pub(super) fn place_of(&mut self, operand: Operand, span: Span) -> PlaceExpr {
        let (what, help) = match operand {
            Operand::Place(located) => return located.at(span),
            Operand::Action(action, player) => {
                let (reading, ty) = self.checker.actions.reading(action);
                return read_action(reading, ty, action, player, span);
            }
            Operand::Enum(id) if self.has_enum_member(id, "all") => (
                "an enum",
                &*format!(
                    "name one of its variants, or list them with `{}.all`",
                    self.quote(span)
                ),
            ),
            Operand::Enum(_) => (
                "an enum",
                &*format!("name one of its variants: `{}.…`", self.quote(span)),
            ),
            Operand::Device("Mouse") => ("a device", "read `Mouse.position` or `Mouse.delta`"),
            Operand::Device(_) => ("a device", "read `Keyboard.text`"),
            Operand::Implementations(_) => (
                "a trait's list",
                "it allows only `for`, `len()` and `isEmpty()`",
            ),
            Operand::Element(_) => (
                "an element of a trait's list",
                "use one of the trait's fields",
            ),
        };
        let message = format!("`{}` is {what}, not a value", self.quote(span));
        PlaceExpr::value(self.fail(Diagnostic::new(Code::WRONG_KIND, span, message).help(help)))
    }

    /// What a dot applies to.
    fn receiver(
        &mut self,
        operand: Operand,
        base: Span,
        optional: bool,
        guards: &mut Vec<Guard>,
    ) -> Operand {
        if !optional {
            return operand;
        }
        let subject = self.place_of(operand, base).read();
        let Type::Optional(inner) = &subject.ty else {
            return self.not_optional("?.", &subject.ty, base).into();
        };
        let local = self.scopes.hidden_local("value", (**inner).clone(), base);
        let subject = forget_gone(subject);
        guards.push(Guard { subject, local });
        let why = "`?.` gives a copy; test for null, and then use `!.`";
        PlaceExpr::fixed(self.scopes.local_place(local, base), why).into()
    }

    /// A chain may be long, so this walks it in a loop.
    fn chain(
        &mut self,
        expression: &Expression,
        hint: Option<&Type>,
        guards: &mut Vec<Guard>,
    ) -> Operand {
        let mut links = Vec::new();
        let mut first = expression;
        while let Some((base, link)) = Link::split(first) {
            links.push((link, base.span, first.span));
            first = base;
        }
        let (last_hint, hint) = (hint, hint.filter(|_| links.is_empty()));
        let mut operand = match &first.kind {
            ExpressionKind::Name(name)
                if !links.is_empty()
                    && let Some(error) = advice::not_stored(self, name) =>
            {
                notes::value(self, name, None);
                self.fail(error).into()
            }
            ExpressionKind::Name(name) => self.name(name, hint),
            ExpressionKind::Parenthesized(inner) => self.whole_chain(inner, hint),
            ExpressionKind::Call { callee, arguments } => Operand::from(match &callee.kind {
                ExpressionKind::Name(name) => {
                    self.call_name(CallSite::new(name, arguments, first.span), hint)
                }
                ExpressionKind::Instance { name, types } => {
                    let call = CallSite::new(name, arguments, first.span);
                    self.call_instance(CallSite { types, ..call }, hint)
                }
                _ => self.not_callable(callee, arguments),
            }),
            _ => self.infer(first).into(),
        };
        // `Maybe.None` is of the instance that is expected.
        if let (Operand::Enum(id), 1, Some(ty @ Type::Enum(instance))) =
            (&mut operand, links.len(), last_hint.map(present))
            && *self.checker.generics.template(ty) == Type::Enum(*id)
        {
            *id = *instance;
        }
        while let Some((link, base, span)) = links.pop() {
            let hint = last_hint.filter(|_| links.is_empty());
            operand = self.follow(operand, link, [base, span], hint, guards);
        }
        operand
    }

    fn follow(
        &mut self,
        operand: Operand,
        link: Link,
        [base, span]: [Span; 2],
        hint: Option<&Type>,
        guards: &mut Vec<Guard>,
    ) -> Operand {
        match link {
            Link::Dot(name, optional, arguments) => {
                let receiver = self.receiver(operand, base, optional, guards);
                notes::member(self, &receiver, name, arguments);
                self.offer_functions(&receiver, name);
                match arguments.map(|it| CallSite::new(name, it, span)) {
                    Some(call) => self.call_member(receiver, base, call, hint).into(),
                    None => self.member(receiver, base, name, span),
                }
            }
            Link::Index(index) => self.index(operand, base, index, span),
            Link::Unwrap => self.unwrap(operand, base, span),
        }
    }

    /// Puts the end of a chain under a match for each `?.` on the way.
    fn guarded(&mut self, operand: Operand, guards: Vec<Guard>, span: Span) -> Operand {
        let mut value = self.place_of(operand, span).read();
        if !matches!(value.ty, Type::Nothing) {
            let ty = value.ty.clone().optional();
            value = self.convert(value, &ty);
        }
        let ty = value.ty.clone();
        for Guard { subject, local } in guards.into_iter().rev() {
            let [present, absent] = match ty {
                Type::Nothing => [
                    build::doing(StatementKind::Evaluate(value), span),
                    Block::default(),
                ],
                _ => [value, build::null(ty.clone(), span)].map(build::giving),
            };
            let kind = build::if_let(local, subject, present, absent);
            value = Expr::new(kind, ty.clone(), span);
        }
        let why = "`?.` only reads; use `if let`, or `!.` to fault on null";
        PlaceExpr::fixed_value(value, why).into()
    }

    fn index(&mut self, operand: Operand, base: Span, index: &Expression, span: Span) -> Operand {
        if let Operand::Action(action, None) = operand {
            return Operand::Action(action, Some(Box::new(self.player(index))));
        }
        let located = self.place_of(operand, base);
        let (key, element) = match &located.place.ty {
            Type::List(element) => (Type::Int, (**element).clone()),
            Type::Map(key, value) if !located.place.ty.is_set() => {
                ((**key).clone(), (**value).clone())
            }
            Type::Entity(_) => return self.entity_index(located.read(), index, span),
            _ if let Some(indexer) = self.indexer(&located.place.ty) => {
                return self.index_struct(located, indexer, index, span).into();
            }
            _ => return self.not_indexable(&located.place, index).into(),
        };
        let index = self.check(index, &key);
        located.then(Step::Index(index), element).at(span).into()
    }

    fn not_indexable(&mut self, base: &Place, index: &Expression) -> Expr {
        // The index may have been meant as a component, so it is not looked into.
        self.usage.note_unreadable_code();
        let text = self.quote(base.span);
        let help = match base.ty {
            Type::Invalid => return invalid(base.span),
            Type::Optional(_) => advice::optional(&text),
            Type::String => format!(
                "write `{text}.chars()[{}]`, or use `slice`",
                self.quote(index.span)
            ),
            vector!() => format!("write `{text}.x`"),
            Type::Tuple(_) => format!("write `{text}.0`"),
            Type::Map(..) => format!("ask `{text}.contains(…)`, or index `{text}.toList()`"),
            _ => "`[ ]` applies to lists, maps, grids and entities".to_owned(),
        };
        let message = format!("cannot index `{}`", self.type_name(&base.ty));
        self.fail(Diagnostic::new(Code::NOT_INDEXABLE, base.span, message).help(help))
    }

    pub(super) fn not_optional(&mut self, operator: &str, ty: &Type, span: Span) -> Expr {
        if !is_invalid(ty) {
            self.report(advice::not_optional(self, operator, ty, span));
        }
        invalid(span)
    }

    fn unwrap(&mut self, operand: Operand, base: Span, span: Span) -> Operand {
        let mut located = self.place_of(operand, base);
        let Type::Optional(inner) = located.place.ty.clone() else {
            return self.not_optional("!", &located.place.ty, base).into();
        };
        if located.place.ty.is_optional_handle() {
            let why = "`!` gives a copy of a handle; change the optional itself, without the `!`";
            located = PlaceExpr::fixed_value(forget_gone(located.read()), why);
        }
        located.then(Step::Unwrap, *inner).at(span).into()
    }
}
