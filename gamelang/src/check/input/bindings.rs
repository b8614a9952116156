//! What stands to the right of an action's `=`.

use gamelang_builtins::input::{Binding, Chord, Input, Kind, Origin, Source};

use crate::check::{Checker, Symbol, did_you_mean};
use crate::diagnostic::{Code, Diagnostic};
use crate::ide;
use crate::source::Span;
use crate::syntax::tree::{self, ActionKind, InputBindingKind};

impl Checker<'_> {
    /// Fills in the action's row. Gives false if a binding had to be left out.
    pub(super) fn check_action(&mut self, index: usize, written: &tree::Action) -> bool {
        if let ActionKind::Repeat { after, every } = &written.kind {
            let after = self.constant_ticks(after).unwrap_or(1) as u32;
            let period = self.constant_period(every);
            let every = period.map_or(1, |it| it.next(0).0);
            let action = &mut self.program.input.table.actions[index];
            action.kind = Kind::Repeat { after, every };
            action.period = period.filter(|it| !it.is_whole());
        }
        let kind = self.program.input.table.actions[index].kind;
        let bindings = Vec::from_iter(
            written
                .bindings
                .iter()
                .filter_map(|it| self.binding(kind, it)),
        );
        let is_whole = bindings.len() == written.bindings.len();
        self.program.input.table.actions[index].bindings = bindings;
        is_whole
    }

    fn binding(&mut self, kind: Kind, written: &tree::InputBinding) -> Option<Binding> {
        let parts = match &written.kind {
            InputBindingKind::Single(input) => vec![std::slice::from_ref(input)],
            InputBindingKind::Chord(inputs) => vec![&inputs[..]],
            InputBindingKind::Tuple(inputs) => inputs.chunks(1).collect(),
        };
        let parts = Vec::from_iter(parts.into_iter().map(|members| self.chord(members)));
        if parts.len() != kind.parts() {
            let shape = match kind.parts() {
                1 => "one input or a chord, with commas and no parentheses between them",
                2 => "two inputs: `(minus, plus)`",
                _ => "four inputs: `(x minus, x plus, y minus, y plus)`",
            };
            let message = format!("each binding of this `{}` is {shape}", kind.keyword());
            let example = match kind.parts() {
                1 => "KEY_SPACE, CONTROLLER_A",
                2 => "(KEY_LEFT, KEY_RIGHT)",
                _ => "(KEY_A, KEY_D, KEY_S, KEY_W)",
            };
            return self.refuse(
                written.span,
                message,
                &format!("write it as in `{example}`"),
            );
        }
        parts.into_iter().collect()
    }

    fn chord(&mut self, written: &[tree::Input]) -> Option<Chord> {
        let members = Vec::from_iter(written.iter().map(|input| self.source(input)));
        members.into_iter().collect()
    }

    fn source(&mut self, written: &tree::Input) -> Option<Source> {
        let origin = self.origin(&written.path);
        let threshold = match &written.threshold {
            Some(expression) => {
                let threshold = self.constant_float(expression)?;
                if !(0.0..1.0).contains(&threshold) {
                    let message = format!("a threshold is at least 0 and below 1, not {threshold}");
                    return self.refuse(
                        expression.span,
                        message,
                        "levels go from 0 to 1, so write it as in `> 0.3`",
                    );
                }
                Some(threshold)
            }
            None => None,
        };
        let source = Source::from(origin?);
        Some(threshold.map_or(source, |threshold| source.above(threshold)))
    }

    fn origin(&mut self, path: &tree::Path) -> Option<Origin> {
        let (first, rest) = path.segments.split_first()?;
        let name = first.text.as_str();
        self.note(first, |search| {
            search.declarations(|symbol| self.symbol_action(symbol).is_some());
            search.inputs();
        });
        for edge in rest {
            self.note(edge, |search| {
                search.built_in(ide::Kind::Field, ["pressed", "released"])
            });
        }
        let symbol = self.lookup(name);
        let action = symbol.and_then(|symbol| self.symbol_action(symbol));
        let kind = action.map(|action| self.program.input.table.actions[action].kind);
        let origin = match (action, Input::from_name(name), symbol) {
            (Some(action), ..) => Origin::Action(action),
            (None, Some(input), _) => Origin::Input(input),
            (None, None, Some(Symbol::Invalid)) => return None,
            (None, None, _) => {
                let message = format!("there is no input or action named `{name}`");
                let error = Diagnostic::new(Code::UNKNOWN_NAME, first.span, message)
                    .help("inputs have names such as `KEY_A`, `MOUSE_LEFT` and `CONTROLLER_A`");
                let mut known = self.names(|symbol| self.symbol_action(symbol).is_some());
                known.extend(Input::ALL.iter().map(|input| input.name()));
                self.report(did_you_mean(error, name, known));
                return None;
            }
        };
        let members = Vec::from_iter(rest.iter().map(|member| member.text.as_str()));
        match (origin, kind, &members[..]) {
            (_, Some(kind), []) if kind.parts() > 1 => {
                let message = format!(
                    "`{name}` is a `{}`, which has no single level",
                    kind.keyword()
                );
                self.refuse(
                    path.span,
                    message,
                    "name one of the inputs that it is made from",
                )
            }
            (_, _, []) => Some(origin),
            (Origin::Action(action), Some(Kind::Button), ["pressed"]) => {
                Some(Origin::Pressed(action))
            }
            (Origin::Action(action), Some(Kind::Button), ["released"]) => {
                Some(Origin::Released(action))
            }
            (_, Some(Kind::Button), _) => {
                let message = format!("a button gives `{name}.pressed` and `{name}.released`");
                self.refuse(
                    path.span,
                    message,
                    &format!("write one of those, or plain `{name}`"),
                )
            }
            _ => {
                let message = format!("`{name}` is not a `button`, so nothing can follow it");
                self.refuse(path.span, message, &format!("write plain `{name}`"))
            }
        }
    }

    fn refuse<T>(&mut self, span: Span, message: String, help: &str) -> Option<T> {
        self.report(Diagnostic::new(Code::INVALID_BINDING, span, message).help(help));
        None
    }
}
