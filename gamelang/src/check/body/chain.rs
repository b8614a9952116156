//! Chains of postfix operators: fields, indices, calls, `!` and `?.`.

use super::convert::{arm, forget_gone};
use super::implementations::{Element, Implementations};
use super::{Body, Located, ReadOnly, invalid};
use crate::diagnostic::{Code, Diagnostic};
use crate::program::checked::{
    Arm, Block, EnumId, Expr, ExprKind, LocalId, Pattern, Place, Statement, StatementKind, Step,
    Type,
};
use crate::source::Span;
use crate::syntax::tree::{Argument, Expression, ExpressionKind, Name};

/// What the links of a chain have led to so far.
pub(super) enum Operand {
    Place(Box<Located>),
    /// An enum's name, before a variant.
    Enum(EnumId),
    /// An action with its player, which is 0 if none is written.
    Action(usize, Option<Box<Expr>>),
    Mouse,
    Keyboard,
    Implementations(Box<Implementations>),
    Element(Box<Element>),
}

/// A `?.`: the rest of the chain runs only if `subject` holds a value, which it finds in `local`.
struct Guard {
    subject: Expr,
    local: LocalId,
}

/// One postfix operator.
enum Link<'e> {
    /// A field, or with arguments a method.
    Dot {
        name: &'e Name,
        optional: bool,
        arguments: Option<&'e [Argument]>,
    },
    Index(&'e Expression),
    Unwrap,
}

impl<'e> Link<'e> {
    /// The expression without its last link, and that link.
    fn split(expression: &'e Expression) -> Option<(&'e Expression, Self)> {
        let (dotted, arguments) = match &expression.kind {
            ExpressionKind::Index { base, index } => return Some((base, Self::Index(index))),
            ExpressionKind::Unwrap(base) => return Some((base, Self::Unwrap)),
            ExpressionKind::Call { callee, arguments } => (&**callee, Some(&arguments[..])),
            _ => (expression, None),
        };
        let ExpressionKind::Field {
            base,
            name,
            optional,
        } = &dotted.kind
        else {
            return None;
        };
        Some((
            base,
            Self::Dot {
                name,
                optional: *optional,
                arguments,
            },
        ))
    }
}

impl From<Located> for Operand {
    fn from(located: Located) -> Self {
        Self::Place(Box::new(located))
    }
}

impl From<Expr> for Operand {
    fn from(value: Expr) -> Self {
        Located::value(value).into()
    }
}

impl Body<'_, '_> {
    /// Any expression as a place. One that is stored nowhere cannot be written.
    pub(in crate::check) fn locate(&mut self, expression: &Expression) -> Located {
        let operand = self.whole_chain(expression, None);
        self.place_of(operand, expression.span)
    }

    pub(super) fn read_chain(&mut self, expression: &Expression, hint: Option<&Type>) -> Expr {
        let operand = self.whole_chain(expression, hint);
        self.place_of(operand, expression.span).read()
    }

    pub(super) fn whole_chain(&mut self, expression: &Expression, hint: Option<&Type>) -> Operand {
        if let Some(machine) = self.machine_value(expression, hint) {
            return machine;
        }
        let mut guards = Vec::new();
        let operand = self.chain(expression, hint, &mut guards);
        if guards.is_empty() {
            operand
        } else {
            self.guarded(operand, guards, expression.span)
        }
    }

    pub(super) fn place_of(&mut self, operand: Operand, span: Span) -> Located {
        let text = || self.quote(span);
        let (what, help) = match operand {
            Operand::Place(located) => return located.at(span),
            Operand::Action(action, player) => return self.read_action(action, player, span),
            Operand::Enum(_) => (
                "an enum",
                format!("name one of its variants: `{}.…`", text()),
            ),
            Operand::Mouse => (
                "a device",
                "read `Mouse.position` or `Mouse.delta`".to_owned(),
            ),
            Operand::Keyboard => ("a device", "read `Keyboard.text`".to_owned()),
            Operand::Implementations(_) => (
                "a trait's list",
                "it allows only `for`, `len()` and `isEmpty()`".to_owned(),
            ),
            Operand::Element(_) => (
                "an element of a trait's list",
                "use one of the trait's fields".to_owned(),
            ),
        };
        let message = format!("`{}` is {what}, not a value", text());
        Located::value(self.fail(Diagnostic::new(Code::WRONG_KIND, span, message).help(help)))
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
        let local = self.hidden_local("value", (**inner).clone(), base);
        guards.push(Guard {
            subject: forget_gone(subject),
            local,
        });
        let reason = ReadOnly::Because("`?.` gives a copy; test for null, and then use `!.`");
        Located::writable(self.local_place(local, base))
            .forbid(reason)
            .into()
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
        let hint = hint.filter(|_| links.is_empty());
        let mut operand = match &first.kind {
            ExpressionKind::Name(name) if !links.is_empty() && self.refuse_as_base(name) => {
                invalid(name.span).into()
            }
            ExpressionKind::Name(name) => self.name(name, hint),
            ExpressionKind::Parenthesized(inner) => self.whole_chain(inner, hint),
            ExpressionKind::Call { callee, arguments } => {
                self.call(callee, arguments, hint, first.span)
            }
            _ => self.stored_nowhere(first),
        };
        for (link, base, span) in links.into_iter().rev() {
            operand = self.follow(operand, link, base, span, guards);
        }
        operand
    }

    fn follow(
        &mut self,
        operand: Operand,
        link: Link,
        base: Span,
        span: Span,
        guards: &mut Vec<Guard>,
    ) -> Operand {
        match link {
            Link::Dot {
                name,
                optional,
                arguments,
            } => {
                let receiver = self.receiver(operand, base, optional, guards);
                self.note_member(&receiver, name, arguments);
                match arguments {
                    Some(arguments) => self
                        .call_member(receiver, base, name, arguments, span)
                        .into(),
                    None => self.member(receiver, base, name, span),
                }
            }
            Link::Index(index) => self.index(operand, base, index, span),
            Link::Unwrap => self.unwrap(operand, base, span),
        }
    }

    fn stored_nowhere(&mut self, expression: &Expression) -> Operand {
        self.infer(expression).into()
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
            let pattern = Pattern::Present(Box::new(Pattern::Bind(local)));
            let arms = if ty == Type::Nothing {
                let statements = vec![Statement {
                    kind: StatementKind::Evaluate(value),
                    span,
                }];
                vec![
                    Arm {
                        pattern,
                        guard: None,
                        body: Block {
                            statements,
                            value: None,
                        },
                    },
                    Arm {
                        pattern: Pattern::Null,
                        guard: None,
                        body: Block::default(),
                    },
                ]
            } else {
                vec![
                    arm(pattern, value),
                    arm(Pattern::Null, Expr::new(ExprKind::Null, ty.clone(), span)),
                ]
            };
            value = Expr::new(ExprKind::Match(Box::new(subject), arms), ty.clone(), span);
        }
        let read_only = Some(ReadOnly::Because(
            "`?.` only reads; use `if let`, or `!.` to fault on null",
        ));
        Located {
            read_only,
            ..Located::value(value)
        }
        .into()
    }

    fn index(&mut self, operand: Operand, base: Span, index: &Expression, span: Span) -> Operand {
        if let Operand::Action(action, None) = operand {
            return Operand::Action(action, Some(Box::new(self.player(index))));
        }
        let located = self.place_of(operand, base);
        let (key, element) = match &located.place.ty {
            Type::List(element) => (Type::Int, (**element).clone()),
            Type::Map(key, value) => ((**key).clone(), (**value).clone()),
            Type::Entity(_) => return self.entity_index(located.read(), index, span),
            _ => return self.not_indexable(&located.place, index).into(),
        };
        let index = self.check(index, &key);
        located.then(Step::Index(index), element).at(span).into()
    }

    fn not_indexable(&mut self, base: &Place, index: &Expression) -> Expr {
        // The index may have been meant as a component, so it is not looked into.
        self.usage.forgive();
        let text = self.quote(base.span);
        let help = match base.ty {
            Type::Invalid => return invalid(base.span),
            Type::Optional(_) => self.optional_advice(&text),
            Type::String => format!(
                "write `{text}.chars()[{}]`, or use `slice`",
                self.quote(index.span)
            ),
            Type::Vec2 | Type::Vec3 => format!("write `{text}.x`"),
            _ => "`[ ]` applies to lists, maps and entities".to_owned(),
        };
        let message = format!("cannot index `{}`", self.type_name(&base.ty));
        self.fail(Diagnostic::new(Code::NOT_INDEXABLE, base.span, message).help(help))
    }

    fn unwrap(&mut self, operand: Operand, base: Span, span: Span) -> Operand {
        let mut located = self.place_of(operand, base);
        let Type::Optional(inner) = located.place.ty.clone() else {
            return self.not_optional("!", &located.place.ty, base).into();
        };
        if located.place.ty.is_optional_handle() {
            located = Located::value(forget_gone(located.read()));
            located.read_only = Some(ReadOnly::Because(
                "`!` gives a copy of a handle; change the optional itself, without the `!`",
            ));
        }
        located.then(Step::Unwrap, *inner).at(span).into()
    }
}
