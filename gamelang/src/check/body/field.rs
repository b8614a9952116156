//! `value.name`.

use super::chain::Operand;
use super::{Body, Located, ReadOnly, habits};
use crate::check::symbols::Owner;
use crate::check::{did_you_mean, meant, one_of};
use crate::diagnostic::{Code, Diagnostic};
use crate::program::checked::{Buffer, EnumKind, Expr, Place, Reading, Root, Step, Type};
use crate::source::Span;
use crate::syntax::tree::Name;

impl Body<'_, '_> {
    pub(super) fn member(
        &mut self,
        operand: Operand,
        base: Span,
        name: &Name,
        span: Span,
    ) -> Operand {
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
            Operand::Action(action, _)
                if self.checker.action_reading(action).0 == Reading::Down =>
            {
                let message = format!("a `button` has no `{}`", name.text);
                let error =
                    Diagnostic::new(Code::UNKNOWN_MEMBER, name.span, message).help(format!(
                        "plain `{}` tells whether it is down; it also has `pressed` and `released`",
                        self.quote(base)
                    ));
                return self
                    .fail(did_you_mean(error, &name.text, ["pressed", "released"]))
                    .into();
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
        if let Type::Record(record) = base.ty {
            diagnostic = diagnostic.related(
                self.checker.program.records[record].header.span,
                "declared here",
            );
        }
        let methods = self.method_names(&base.ty);
        let method =
            habits::method(field).filter(|method| methods.iter().any(|known| known == method));
        let is_wrapped = matches!(base.root, Root::Component { .. }) && fields.is_empty();
        let diagnostic = match (&base.ty, method) {
            (Type::Optional(_), _) => diagnostic.help(format!(
                "it may be null: use `{text}?.{field}`, `if let`, or `{text}!.{field}` to fault on null"
            )),
            _ if methods.iter().any(|method| method == field) => diagnostic
                .help(format!("it is a method: write `{text}.{field}(…)`"))
                .fix_after(name.span, "()"),
            _ if field == "previous" => diagnostic.help("only a whole component has it, as in `position.previous.x`"),
            _ if field == "value" && is_wrapped => diagnostic
                .help(format!("a wrapper acts as its value: write `{text}`"))
                .fix(Span { start: base.span.end, ..name.span }, ""),
            (Type::Enum(_), _) => diagnostic.help("reach a variant's fields with `match`"),
            (_, Some(method)) => meant(diagnostic, &format!("{method}()")),
            (Type::Record(_), _) => one_of(diagnostic.help("add the field to its declaration"), field, fields),
            _ => one_of(diagnostic.help(format!("it has no fields, so use `{text}` as it is")), field, fields),
        };
        self.fail(diagnostic)
    }

    /// Whether the place is a component's current value and no part of it. Machines do not count.
    pub(super) fn is_whole_component(&self, place: &Place) -> bool {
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
}
