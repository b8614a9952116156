//! Names in expressions, and reading input.

use super::chain::Operand;
use super::convert::{is_invalid, present};
use super::scope::Meaning;
use super::{Body, Located, ReadOnly, builtin, habits, invalid};
use crate::check::symbols::Symbol;
use crate::check::{did_you_mean, one_of};
use crate::diagnostic::{Code, Diagnostic};
use crate::program::{
    Builtin, EnumKind, Expr, ExprKind, Part, Place, Reading, ResourceId, Root, Type,
};
use crate::source::Span;
use crate::syntax::tree::{Expression, ExpressionKind, Name};

/// Advice on a name searches the whole program, so it stops after this many diagnostics.
const MOST_ADVISED: usize = 200;

pub(super) const VALUES: [(&str, Builtin, Type); 6] = [
    ("PI", Builtin::Pi, Type::Float),
    ("TAU", Builtin::Tau, Type::Float),
    ("dt", Builtin::Dt, Type::Float),
    ("tick", Builtin::Tick, Type::Int),
    ("time", Builtin::Time, Type::Float),
    ("alpha", Builtin::Alpha, Type::Float),
];

pub(super) const DEVICES: [(&str, &str, Builtin, Type); 3] = [
    ("Mouse", "position", Builtin::MousePosition, Type::Vec2),
    ("Mouse", "delta", Builtin::MouseDelta, Type::Vec2),
    ("Keyboard", "text", Builtin::KeyboardText, Type::String),
];

impl Body<'_, '_> {
    /// A local wins over a variant of the expected enum, that over a declaration, and that over a built-in.
    pub(super) fn name(&mut self, name: &Name, hint: Option<&Type>) -> Operand {
        self.note_value(name, hint);
        let span = name.span;
        match self.scopes.get(&name.text).cloned() {
            Some(Meaning::Place(located)) => {
                self.usage.note_mention(&located.place);
                return respan(located, span).into();
            }
            Some(Meaning::Implementations(list)) => {
                return Operand::Implementations(Box::new(list));
            }
            Some(Meaning::Element(element)) => return Operand::Element(Box::new(element)),
            None => {}
        }
        if let Some((id, variant)) = self.expected_variant(name, hint) {
            return self.variant(id, variant, &[], span).into();
        }
        if let Some(symbol) = self.checker.lookup(&name.text) {
            return self.declared(symbol, name, hint);
        }
        if let Some((_, builtin, ty)) = VALUES.into_iter().find(|(known, ..)| *known == name.text) {
            return built_in(builtin, Vec::new(), ty, span).into();
        }
        match name.text.as_str() {
            "Mouse" => Operand::Mouse,
            "Keyboard" => Operand::Keyboard,
            _ => self.unknown_name(name, hint).into(),
        }
    }

    /// Whether this is `Bee` or `Boss(2)`, which may be a variant of the enum that is expected.
    pub(super) fn needs_hint(&self, expression: &Expression) -> bool {
        let callee = match &expression.kind {
            ExpressionKind::Call { callee, .. } => callee,
            _ => expression,
        };
        let ExpressionKind::Name(Name { text, .. }) = &callee.kind else {
            return false;
        };
        match self.checker.lookup(text) {
            _ if self.scopes.get(text).is_some() => false,
            Some(symbol) => matches!(
                symbol,
                Symbol::Component(_)
                    | Symbol::Variant(..)
                    | Symbol::Struct(_)
                    | Symbol::Event(_)
                    | Symbol::Trait(_)
            ),
            None => !builtin::names().any(|known| known == text) && !is_built_in_value(text),
        }
    }

    /// Reports `Health.points` and the like, which would only read a new value's default.
    pub(super) fn refuse_as_base(&mut self, name: &Name) -> bool {
        let text = &name.text;
        let symbol = self
            .checker
            .lookup(text)
            .filter(|_| self.scopes.get(text).is_none());
        let (symbol, part) = match symbol {
            Some(symbol @ Symbol::Component(component)) => {
                (symbol, Some(Part::Component(component)))
            }
            Some(symbol @ Symbol::Variant(switch, variant)) => {
                (symbol, Some(Part::Variant(switch, variant)))
            }
            Some(symbol @ (Symbol::Struct(_) | Symbol::Event(_))) => (symbol, None),
            _ => return false,
        };
        self.note_value(name, None);
        let help = match (symbol, part.map(|part| self.checker.bound_name(part))) {
            (_, Some(bound)) if self.scopes.get(&bound).is_some() => {
                format!("this entity's own is `{bound}`")
            }
            (_, Some(_)) => format!("say whose it is: `entity[{text}]`"),
            (Symbol::Event(_), _) => {
                "a handler has the event under its name with the leading capitals lowered"
                    .to_owned()
            }
            _ => format!(
                "build one with `{text}(…)`, or declare a `resource` to have one for the whole game"
            ),
        };
        let message = format!(
            "`{text}` is {}, not a stored value",
            self.checker.describe(symbol)
        );
        self.report(Diagnostic::new(Code::WRONG_KIND, name.span, message).help(help));
        true
    }

    pub(super) fn unknown_name(&mut self, name: &Name, hint: Option<&Type>) -> Expr {
        let text = name.text.as_str();
        let diagnostic = Diagnostic::new(
            Code::UNKNOWN_NAME,
            name.span,
            format!("nothing is named `{text}` here"),
        )
        .help(format!(
            "declare it first, as in `let {text} = …`, or as a `const` or a `fn`"
        ));
        if self.checker.diagnostics.len() > MOST_ADVISED {
            return self.fail(diagnostic);
        }
        let program = &self.checker.program;
        let owner = program.enums.values().find(|owner| {
            owner.kind != EnumKind::Wrapping
                && owner
                    .variants
                    .iter()
                    .any(|variant| variant.header.name == text)
        });
        // It may be a variant of the very enum that is unknown.
        let is_like_variant =
            text.starts_with(char::is_uppercase) && text.contains(char::is_lowercase);
        if (owner.is_some() || is_like_variant) && hint.is_some_and(is_invalid) {
            return invalid(name.span);
        }
        // Rust's `None` is far likelier than the variant of the built-in `Direction`.
        let owner = owner.filter(|_| text != "None" || matches!(hint, Some(Type::Enum(_))));
        if let Some(owner) = owner {
            let path = format!("{}.{text}", owner.header.name);
            return self.fail(
                diagnostic
                    .help(format!("write `{path}`"))
                    .fix(name.span, path),
            );
        }
        if self.scopes.has_ended(text)
            && let Some(local) = self.locals.values().rfind(|local| local.name == text)
        {
            let help = "its block has ended; declare it before that block to use it afterwards";
            return self.fail(diagnostic.related(local.span, "declared here").help(help));
        }
        let help = if self.checker.systems.contains_key(text) {
            Some(
                "it is a system, which runs by itself; move the code to share into a `fn`"
                    .to_owned(),
            )
        } else if builtin::names().any(|known| known == text) {
            Some(format!("it is a function: write `{text}(…)`"))
        } else if gamelang_builtins::input::Input::from_name(text).is_some() {
            Some(format!(
                "code reads inputs through actions: declare `button name = {text}`, and use that"
            ))
        } else if let Some(part) = self
            .part_bound_as(text)
            .filter(|_| self.context.self_type.is_some())
        {
            let part = self.checker.program.part_name(part);
            Some(format!(
                "list `{part}` among the parameters, or write `self[{part}]`"
            ))
        } else {
            habits::name(text).map(str::to_owned)
        };
        if let Some(help) = help {
            return self.fail(diagnostic.help(help));
        }
        if let Some(diagnostic) = self.reach_nearby(&diagnostic, text) {
            return self.fail(diagnostic);
        }
        let variants = match hint.map(present) {
            Some(Type::Enum(id)) => &self.checker.program.enums[*id].variants[..],
            _ => &[],
        };
        let mut candidates: Vec<&str> = self.scopes.names().collect();
        candidates.extend(variants.iter().map(|variant| variant.header.name.as_str()));
        candidates.extend(self.checker.names(|symbol| symbol != Symbol::Invalid));
        candidates.extend(VALUES.map(|(known, ..)| known));
        candidates.extend(builtin::names().map(|known| -> &str { known }));
        let diagnostic = did_you_mean(diagnostic, text, candidates);
        self.fail(diagnostic)
    }

    pub(super) fn read_action(
        &mut self,
        action: usize,
        player: Option<Box<Expr>>,
        span: Span,
    ) -> Located {
        let (reading, ty) = self.checker.action_reading(action);
        read_input(action, reading, player, ty, span)
    }

    /// `jump.pressed` or `jump.released`.
    pub(super) fn read_edge(
        &mut self,
        action: usize,
        player: Option<Box<Expr>>,
        name: &Name,
        span: Span,
    ) -> Located {
        if self.checker.action_reading(action).0 != Reading::Down {
            let message = format!("only a `button` has `{}`", name.text);
            let help = "declare a `button` that is made from this action";
            return Located::value(
                self.fail(Diagnostic::new(Code::UNKNOWN_MEMBER, name.span, message).help(help)),
            );
        }
        let reading = if name.text == "pressed" {
            Reading::Pressed
        } else {
            Reading::Released
        };
        read_input(action, reading, player, Type::Boolean, span)
    }

    pub(super) fn read_device(&mut self, device: &str, name: &Name, span: Span) -> Located {
        let fields = || DEVICES.into_iter().filter(|(owner, ..)| *owner == device);
        if let Some((_, _, builtin, ty)) = fields().find(|(_, field, ..)| *field == name.text) {
            return built_in(builtin, Vec::new(), ty, span);
        }
        let diagnostic = Diagnostic::new(
            Code::UNKNOWN_MEMBER,
            name.span,
            format!("`{device}` has no field `{}`", name.text),
        );
        let fields: Vec<_> = fields().map(|(_, field, ..)| field.to_owned()).collect();
        Located::value(self.fail(one_of(diagnostic, &name.text, &fields)))
    }

    /// A player's number.
    pub(super) fn player(&mut self, expression: &Expression) -> Expr {
        let player = self.check(expression, &Type::Int);
        let players = self.checker.program.settings.players;
        if let ExprKind::Int(number) = player.kind
            && !(0..players).contains(&number)
        {
            let diagnostic = Diagnostic::new(
                Code::NO_SUCH_PLAYER,
                player.span,
                format!("there is no player {number}"),
            )
            .help("use a lower number, or raise `players` in `settings`")
            .note(format!(
                "players count from 0, and `settings` has `players = {players}`"
            ));
            return self.fail(diagnostic);
        }
        player
    }

    fn declared(&mut self, symbol: Symbol, name: &Name, hint: Option<&Type>) -> Operand {
        let span = name.span;
        match symbol {
            Symbol::Constant(id) => {
                let place = Place::new(Root::Constant(id), self.checker.constant(id, span), span);
                let reason = ReadOnly::Because(
                    "it is a constant; keep a value that changes in a `resource`",
                );
                Located::writable(place).forbid(reason).into()
            }
            Symbol::Resource(id) => self.resource(id, span).into(),
            Symbol::Machine(machine) => match self.checker.machine_place(machine, span) {
                Some(place) => Located::writable(place).into(),
                None => invalid(span).into(),
            },
            Symbol::Enum(id) => Operand::Enum(id),
            Symbol::Action(action) => Operand::Action(action, None),
            Symbol::Function(_) | Symbol::ExternFunction(_) => {
                let message = format!("`{}` is a function, not a value", name.text);
                let help = format!("call it: `{}(…)`", name.text);
                self.fail(Diagnostic::new(Code::WRONG_KIND, span, message).help(help))
                    .into()
            }
            Symbol::Event(_) if hint == Some(&Type::Boolean) => {
                let message = format!("`{}` is an event, not a `Boolean`", name.text);
                let help = format!(
                    "react to it with `on {} {{ … }}`; an input that code can test is a `button`",
                    name.text
                );
                self.fail(Diagnostic::new(Code::WRONG_KIND, span, message).help(help))
                    .into()
            }
            _ => self.construct(symbol, name, &[], span).into(),
        }
    }

    fn resource(&self, id: ResourceId, span: Span) -> Located {
        let ty = Type::Record(self.checker.program.resources[id].record);
        self.see_through(Located::writable(Place::new(Root::Resource(id), ty, span)))
    }
}

/// The place as mentioned at `span`, so that a fault in reaching it points there.
fn respan(mut located: Located, span: Span) -> Located {
    if let Root::Component { entity, .. } = &mut located.place.root {
        entity.span = span;
    }
    located.at(span)
}

fn built_in(builtin: Builtin, arguments: Vec<Expr>, ty: Type, span: Span) -> Located {
    let value = Expr::new(ExprKind::Builtin(builtin, arguments), ty, span);
    Located {
        read_only: Some(ReadOnly::Because("it can only be read")),
        ..Located::value(value)
    }
}

fn read_input(
    action: usize,
    reading: Reading,
    player: Option<Box<Expr>>,
    ty: Type,
    span: Span,
) -> Located {
    let player = player.map_or_else(
        || Expr::new(ExprKind::Int(0), Type::Int, span),
        |player| *player,
    );
    built_in(Builtin::Action(action, reading), vec![player], ty, span)
}

pub(super) fn is_built_in_value(name: &str) -> bool {
    VALUES.iter().any(|(known, ..)| *known == name)
}
