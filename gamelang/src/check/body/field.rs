//! `value.name`.

use super::advice;
use super::chain::Operand;
use super::name::read_action;
use crate::check::prelude::*;

impl Body<'_, '_> {
    pub(super) fn member(
        &mut self,
        operand: Operand,
        base: Span,
        name: &Name,
        span: Span,
    ) -> Operand {
        let located = match operand {
            Operand::Enum(id) => {
                let call = CallSite::new(name, &[], span);
                return self.qualified_variant(id, call).into();
            }
            Operand::Device(device) => return self.read_device(device, name, span).into(),
            Operand::Element(element) => return element.field(self.checker, name, span).into(),
            Operand::Action(action, player)
                if matches!(name.text.as_str(), "pressed" | "released" | "sincePress")
                    || self.checker.actions.reading(action).0 == Builtin::Down =>
            {
                return match self.edge(action, base, name) {
                    Some((edge, ty)) => read_action(edge, ty, action, player, span).into(),
                    None => invalid(name.span).into(),
                };
            }
            operand => self.place_of(operand, base),
        };
        if name.text == "previous" && self.checker.program.is_whole_component(&located.place) {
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

    /// `jump.pressed`, `jump.released` or `jump.sincePress`.
    fn edge(&mut self, action: usize, base: Span, name: &Name) -> Option<(Builtin, Type)> {
        let error = |message| Diagnostic::new(Code::UNKNOWN_MEMBER, name.span, message);
        self.report(match name.text.as_str() {
            _ if self.checker.actions.reading(action).0 != Builtin::Down => {
                let help = "declare a `button` that is made from this action";
                error(format!("only a `button` has `{name}`")).help(help)
            }
            "pressed" => return Some((Builtin::Pressed, Type::Boolean)),
            "released" => return Some((Builtin::Released, Type::Boolean)),
            "sincePress" => {
                self.checker.program.input.table.actions[action].is_timed = true;
                return Some((Builtin::SincePress, Type::Float));
            }
            other => {
                let text = self.quote(base);
                let help = format!(
                    "plain `{text}` tells whether it is down; it also has `pressed`, `released` and `sincePress`"
                );
                let error = error(format!("a `button` has no `{name}`")).help(help);
                error.did_you_mean(other, ["pressed", "released", "sincePress"])
            }
        });
        None
    }

    fn field(&mut self, base: PlaceExpr, name: &Name) -> PlaceExpr {
        let ty = base.place.ty.clone();
        if self.checker.program.state_of(&ty).is_some() {
            return self.state_field(base, name);
        }
        let fields: Vec<String> = match ty {
            Type::Invalid => return base,
            Type::Record(record) => {
                if let Some((step, ty)) = self.checker.slots.field(record, &name.text) {
                    return base.then(step, ty);
                }
                let slots = self.checker.slots.of(Owner::Record(record));
                slots.iter().map(|slot| slot.name.clone()).collect()
            }
            Type::Tuple(parts) => {
                let positions = Vec::from_iter((0..parts.len()).map(|at| at.to_string()));
                if let Some(at) = positions.iter().position(|it| *it == name.text) {
                    return base.then(Step::Field(at), parts[at].clone());
                }
                positions
            }
            Type::Enum(id) if name.text == "index" && self.is_fieldless(id) => {
                let index = self.variant_index(id, base.read());
                return PlaceExpr::fixed_value(index, "it can only be read");
            }
            _ if let Some(axis) = ty.axes().iter().position(|axis| *axis == name.text) => {
                let number = base.then(Step::Field(axis), ty.number());
                let why =
                    "a rotation's numbers change together; build another with `quat(x, y, z, w)`";
                return if ty == Type::Quat {
                    PlaceExpr::fixed(number.place, why)
                } else {
                    number
                };
            }
            _ => ty.axes().iter().map(|axis| (*axis).to_owned()).collect(),
        };
        PlaceExpr::value(self.fail(advice::unknown_field(self, &base.place, name, &fields)))
    }

    fn state_field(&mut self, base: PlaceExpr, name: &Name) -> PlaceExpr {
        let read_only = base.read_only;
        match machines::state_member(self.checker, base.place, name) {
            Some((place, true)) => PlaceExpr { place, read_only },
            Some((place, false)) => PlaceExpr::fixed(place, "only the machine itself changes it"),
            None => PlaceExpr::invalid(name.span),
        }
    }
}
