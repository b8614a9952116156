//! Names in expressions, and reading input.

use gamelang_builtins::input::Direct;
use gamelang_builtins::table::Kind;

use super::chain::{Operand, split_call};
use super::scope::Meaning;
use super::{advice, builtin, notes};
use crate::check::prelude::*;

impl Body<'_, '_> {
    /// A local wins over a variant of the expected enum, that over a declaration, and that over a built-in.
    pub(super) fn name(&mut self, name: &Name, hint: Option<&Type>) -> Operand {
        notes::value(self, name, hint);
        let span = name.span;
        match self.scopes.get(&name.text).cloned() {
            Some(_) if self.rule_named(name).is_some() => return self.rule_as_value(span).into(),
            Some(Meaning::Place(located)) => {
                self.usage.note_mention(&located.place);
                return respan(located, span).into();
            }
            Some(meaning) => return meaning.into(),
            None => {}
        }
        if let Some((id, variant)) = self.expected_variant(name, hint) {
            let call = CallSite::new(name, &[], span);
            return self.variant(id, variant, call).into();
        }
        if let Some(symbol) = self.checker.symbols.lookup(name) {
            return self.declared(symbol, name, hint);
        }
        if self.checker.symbols.hides_built_in(name) {
            return self.unknown_name(name, hint).into();
        }
        if let Some(builtin) = Builtin::named(Kind::Value, &name.text) {
            self.literals.note(span);
            return built_in(builtin, Vec::new(), self.result_of(builtin), span).into();
        }
        match name.text.as_str() {
            "hurrying" => self.hurrying(span).into(),
            "Mouse" => Operand::Device("Mouse"),
            "Keyboard" => Operand::Device("Keyboard"),
            _ => self.unknown_name(name, hint).into(),
        }
    }

    pub(super) fn unknown_name(&mut self, name: &Name, hint: Option<&Type>) -> Expr {
        advice::unknown_name(self, name, hint).map_or(invalid(name.span), |error| self.fail(error))
    }

    /// Whether this is `Bee` or `Boss(2)`, which may be a variant of the enum that is expected.
    pub(super) fn needs_hint(&self, expression: &Expression) -> bool {
        if let ExpressionKind::Tuple(parts) = &expression.kind {
            return parts.iter().any(|part| self.needs_hint(part));
        }
        let (callee, arguments) = split_call(expression);
        let ExpressionKind::Name(name @ Name { text, .. }) = &callee.kind else {
            return false;
        };
        match self.checker.symbols.lookup(name) {
            _ if self.scopes.get(text).is_some() => false,
            Some(Symbol::Component(_) | Symbol::Variant(..) | Symbol::Trait(_)) => true,
            Some(symbol) => matches!(symbol, Symbol::Struct(_) | Symbol::Event(_)),
            None if arguments.is_some()
                && (builtin::names().any(|known| known == text)
                    || self.checker.is_in_prelude(text)) =>
            {
                let program = &self.checker.program;
                (program.enums.ids()).any(|id| program.variant_index(id, text).is_some())
            }
            None => !is_built_in_value(text),
        }
    }

    pub(super) fn read_device(
        &mut self,
        device: &'static str,
        name: &Name,
        span: Span,
    ) -> PlaceExpr {
        if let Some(builtin) = Builtin::named(Kind::Device(device), &name.text) {
            let value = match builtin {
                Builtin::MousePosition => Direct::Pointer,
                Builtin::MouseDelta => Direct::Motion,
                _ => Direct::Text,
            };
            self.checker.program.input.table.direct.insert(value);
            return built_in(builtin, Vec::new(), self.result_of(builtin), span);
        }
        let message = format!("`{device}` has no field `{name}`");
        let diagnostic = Diagnostic::new(Code::UNKNOWN_MEMBER, name.span, message);
        let fields = Vec::from_iter(Builtin::of_kind(Kind::Device(device)).map(|it| it.row().name));
        PlaceExpr::value(self.fail(diagnostic.one_of(&name.text, &fields)))
    }

    /// A player's number.
    pub(super) fn player(&mut self, expression: &Expression) -> Expr {
        let player = self.check(expression, &Type::Int);
        let players = self.checker.program.settings.players;
        if let ExprKind::Int(number) = player.kind
            && !(0..players).contains(&number)
        {
            let note = format!("players count from 0, and `settings` has `players = {players}`");
            let message = format!("there is no player {number}");
            let error = Diagnostic::new(Code::NO_SUCH_PLAYER, player.span, message)
                .help("use a lower number, or raise `players` in `settings`");
            return self.fail(error.note(note));
        }
        player
    }

    fn declared(&mut self, symbol: Symbol, name: &Name, hint: Option<&Type>) -> Operand {
        let span = name.span;
        let wrong_kind = |message: String, help: String| {
            Diagnostic::new(Code::WRONG_KIND, span, message).help(help)
        };
        let resource = |id| {
            let ty = Type::Record(self.checker.program.resources[id].record);
            PlaceExpr::writable(Place::new(Root::Resource(id), ty, span))
        };
        match symbol {
            Symbol::Constant(id) => {
                let place = Place::new(Root::Constant(id), self.checker.constant(id, span), span);
                let why = "it is a constant; keep a value that changes in a `resource`";
                PlaceExpr::fixed(place, why).into()
            }
            Symbol::Resource(id) => resource(id).into(),
            Symbol::Machine(machine) => {
                let (message, help) = match self.checker.program.machines[machine].kind {
                    MachineKind::GameWide(id, _) => return resource(id).into(),
                    MachineKind::Component(..) => (
                        format!("each entity has a `{name}` of its own"),
                        format!("say whose, as in `e[{name}]`"),
                    ),
                    MachineKind::Value => (
                        format!("`{name}` is a machine type, of which there may be many"),
                        "go through the field that holds one".to_owned(),
                    ),
                };
                self.fail(wrong_kind(message, help)).into()
            }
            Symbol::Enum(id) => Operand::Enum(id),
            Symbol::Action(action) => Operand::Action(action, None),
            Symbol::Function(_) | Symbol::ExternFunction(_) => {
                let message = format!("`{name}` is a function, not a value");
                let help = format!("call it: `{name}(…)`");
                self.fail(wrong_kind(message, help)).into()
            }
            Symbol::Event(_) if hint == Some(&Type::Boolean) => {
                let message = format!("`{name}` is an event, not a `Boolean`");
                let help = format!(
                    "react to it with `on {name} {{ … }}`, or in a script with `wait event`; an input that code can test is a `button`"
                );
                self.fail(wrong_kind(message, help)).into()
            }
            _ => Operand::from(self.construct(symbol, CallSite::new(name, &[], span), hint)),
        }
    }
}

/// The place as mentioned at `span`, so that a fault in reaching it points there.
fn respan(mut located: PlaceExpr, span: Span) -> PlaceExpr {
    if let Root::Component { entity, .. } = &mut located.place.root {
        entity.span = span;
    }
    located.at(span)
}

fn built_in(builtin: Builtin, arguments: Vec<Expr>, ty: Type, span: Span) -> PlaceExpr {
    let value = build::builtin(builtin, arguments, ty, span);
    PlaceExpr::fixed_value(value, "it can only be read")
}

pub(super) fn read_action(
    reading: Builtin,
    ty: Type,
    action: usize,
    player: Option<Box<Expr>>,
    span: Span,
) -> PlaceExpr {
    let action = build::int(action as i32, span);
    // Player 0 is always there, so that reading cannot fault.
    let player = player.filter(|player| !matches!(player.kind, ExprKind::Int(0)));
    let arguments = [action].into_iter().chain(player.map(|it| *it));
    built_in(reading, arguments.collect(), ty, span)
}

pub(super) fn is_built_in_value(name: &str) -> bool {
    Builtin::named(Kind::Value, name).is_some()
}
