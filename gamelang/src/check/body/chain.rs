//! Chains of postfix operators: fields, indices, calls, `!` and `?.`.

use super::convert::{arm, forget_gone, is_optional_handle};
use super::implementations::{Element, Implementations};
use super::{Body, Located, ReadOnly, habits, invalid};
use crate::check::symbols::Owner;
use crate::diagnostic::{Code, Diagnostic};
use crate::program::{
    Arm, Block, Buffer, EnumId, EnumKind, Expr, ExprKind, LocalId, Pattern, Place, Root, Statement,
    StatementKind, Step, Type,
};
use crate::source::Span;
use crate::syntax::tree::{Expression, ExpressionKind, Name};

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
pub(super) struct Guard {
    subject: Expr,
    local: LocalId,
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

    /// What stands before a dot.
    pub(super) fn receiver(
        &mut self,
        base: &Expression,
        optional: bool,
        guards: &mut Vec<Guard>,
    ) -> Operand {
        let operand = self.base(base, guards);
        if !optional {
            return operand;
        }
        let subject = self.place_of(operand, base.span).read();
        let Type::Optional(inner) = &subject.ty else {
            return self.not_optional("?.", &subject.ty, base.span).into();
        };
        let local = self.hidden_local("value", (**inner).clone(), base.span);
        guards.push(Guard {
            subject: forget_gone(subject),
            local,
        });
        let reason = ReadOnly::Because("`?.` gives a copy; test for null, and then use `!.`");
        Located::writable(self.local_place(local, base.span))
            .forbid(reason)
            .into()
    }

    fn base(&mut self, base: &Expression, guards: &mut Vec<Guard>) -> Operand {
        match &base.kind {
            ExpressionKind::Name(name) if self.refuse_as_base(name) => invalid(base.span).into(),
            _ => self.chain(base, None, guards),
        }
    }

    fn chain(
        &mut self,
        expression: &Expression,
        hint: Option<&Type>,
        guards: &mut Vec<Guard>,
    ) -> Operand {
        let span = expression.span;
        match &expression.kind {
            ExpressionKind::Name(name) => self.name(name, hint),
            ExpressionKind::Parenthesized(inner) => self.whole_chain(inner, hint),
            ExpressionKind::Field {
                base,
                name,
                optional,
            } => {
                let operand = self.receiver(base, *optional, guards);
                self.member(operand, base.span, name, span)
            }
            ExpressionKind::Call { callee, arguments } => {
                self.call(callee, arguments, hint, guards, span)
            }
            ExpressionKind::Index { base, index } => {
                let operand = self.base(base, guards);
                self.index(operand, base.span, index, span)
            }
            ExpressionKind::Unwrap(base) => {
                let operand = self.base(base, guards);
                self.unwrap(operand, base.span, span)
            }
            _ => self.stored_nowhere(expression),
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

    fn member(&mut self, operand: Operand, base: Span, name: &Name, span: Span) -> Operand {
        let located = match operand {
            Operand::Enum(id) => return self.qualified_variant(id, name, &[], span).into(),
            Operand::Mouse => return self.read_device("Mouse", name, span).into(),
            Operand::Keyboard => return self.read_device("Keyboard", name, span).into(),
            Operand::Element(element) => return self.trait_field(&element, name, span).into(),
            Operand::Action(action, player)
                if matches!(name.text.as_str(), "pressed" | "released") =>
            {
                return self.read_edge(action, player, name, span).into();
            }
            operand => self.place_of(operand, base),
        };
        if name.text == "previous" && self.is_whole_component(&located.place) {
            let mut previous = located.at(span);
            if let Root::Component { buffer, .. } = &mut previous.place.root {
                *buffer = Buffer::Previous;
            }
            return previous.into();
        }
        if let Type::Entity(_) = located.place.ty {
            return self.entity_member(located.read(), name, span);
        }
        self.field(located, name).at(span).into()
    }

    fn field(&mut self, base: Located, name: &Name) -> Located {
        let ty = base.place.ty.clone();
        if self.checker.state_of(&ty).is_some() {
            return self.state_field(base, name);
        }
        let fields: Vec<String> = match ty {
            Type::Invalid => return base,
            Type::Vec2 | Type::Vec3 => {
                let axes = &["x", "y", "z"][..if ty == Type::Vec2 { 2 } else { 3 }];
                if let Some(axis) = axes.iter().position(|axis| *axis == name.text) {
                    return base.then(Step::Field(axis), Type::Float);
                }
                axes.iter().map(|axis| (*axis).to_owned()).collect()
            }
            Type::Record(record) => {
                let slots = self.checker.slots(Owner::Record(record));
                if let Some(index) = self.checker.field_index(Owner::Record(record), &name.text) {
                    return base.then(Step::Field(index), slots[index].ty.clone());
                }
                slots.iter().map(|slot| slot.name.clone()).collect()
            }
            _ => Vec::new(),
        };
        Located::value(self.unknown_field(&base.place, name, &fields))
    }

    fn state_field(&mut self, base: Located, name: &Name) -> Located {
        match self.checker.state_member(base.place, name) {
            Some((place, true)) => Located {
                place,
                read_only: base.read_only,
            },
            Some((place, false)) => Located::writable(place)
                .forbid(ReadOnly::Because("only the machine itself changes it")),
            None => Located::invalid(name.span),
        }
    }

    fn unknown_field(&mut self, base: &Place, name: &Name, fields: &[String]) -> Expr {
        let (field, text) = (name.text.as_str(), self.quote(base.span));
        let message = format!("`{}` has no field `{field}`", self.type_name(&base.ty));
        let mut diagnostic = Diagnostic::new(Code::UNKNOWN_MEMBER, name.span, message);
        let methods = self.method_names(&base.ty);
        let method =
            habits::method(field).filter(|method| methods.iter().any(|known| known == method));
        diagnostic.help = match &base.ty {
            Type::Optional(_) => Some(format!(
                "it may be null: use `{text}?.{field}`, `if let`, or `{text}!.{field}` to fault on null"
            )),
            _ if methods.iter().any(|method| method == field) => {
                Some(format!("it is a method: write `{text}.{field}(…)`"))
            }
            _ if field == "previous" => {
                Some("only a whole component has it, as in `position.previous.x`".to_owned())
            }
            _ if field == "value"
                && matches!(base.root, Root::Component { .. })
                && fields.is_empty() =>
            {
                Some(format!("a wrapper acts as its value: write `{text}`"))
            }
            Type::Enum(_) => Some("reach a variant's fields with `match`".to_owned()),
            _ => method
                .map(|method| format!("did you mean `{method}()`?"))
                .or_else(|| habits::member_advice(field, fields)),
        };
        self.fail(diagnostic)
    }

    /// Whether the place is a component's current value and no part of it. Machines do not count.
    fn is_whole_component(&self, place: &Place) -> bool {
        let Root::Component {
            component,
            buffer: Buffer::Current,
            ..
        } = place.root
        else {
            return false;
        };
        let program = &self.checker.program;
        let component = &program.components[component];
        let (ty, steps) = match (&component.ty, &place.steps[..]) {
            (Type::Enum(id), [Step::Variant(variant), rest @ ..])
                if program.enums[*id].kind == EnumKind::Wrapping =>
            {
                (&program.enums[*id].variants[*variant].fields[0].ty, rest)
            }
            (ty, steps) => (ty, steps),
        };
        component.machine.is_none() && steps.len() == usize::from(self.wrapped_type(ty).is_some())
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
        if is_optional_handle(&located.place.ty) {
            located = Located::value(forget_gone(located.read()));
        }
        located.then(Step::Unwrap, *inner).at(span).into()
    }
}
