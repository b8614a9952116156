//! What stands to the right of an action's `=`.

use gamelang_builtins::input::{Binding, Chord, Input, Kind, Origin, Source};

use crate::check::prelude::*;
use crate::check::recording;
use crate::syntax::tree::{ActionKind, InputBindingKind};

/// Fills in the action's row. Gives false if a binding had to be left out.
pub(super) fn check_action(checker: &mut Checker, index: usize, written: &tree::Action) -> bool {
    if let ActionKind::Repeat { after, every } = &written.kind {
        let after = checker.constant_ticks(after).unwrap_or(1) as u32;
        let period = checker.constant_period(every);
        let every = period.map_or(1, |it| it.next(0).0);
        let action = &mut checker.program.input.table.actions[index];
        action.kind = Kind::Repeat { after, every };
        action.period = period.filter(|it| !it.is_whole());
    }
    let kind = checker.program.input.table.actions[index].kind;
    let checked = written.bindings.iter().map(|it| binding(checker, kind, it));
    let bindings = Vec::from_iter(checked.flatten());
    let is_whole = bindings.len() == written.bindings.len();
    checker.program.input.table.actions[index].bindings = bindings;
    is_whole
}

fn binding(checker: &mut Checker, kind: Kind, written: &tree::InputBinding) -> Option<Binding> {
    let parts = match &written.kind {
        InputBindingKind::Chord(inputs) => vec![&inputs[..]],
        InputBindingKind::Tuple(inputs) => inputs.chunks(1).collect(),
    };
    let parts = Vec::from_iter(parts.into_iter().map(|members| chord(checker, members)));
    if parts.len() != kind.parts() {
        let (form, example) = match kind.parts() {
            1 => (
                "one input or a chord, with commas and no parentheses between them",
                "KEY_SPACE, CONTROLLER_A",
            ),
            2 => ("two inputs: `(minus, plus)`", "(KEY_LEFT, KEY_RIGHT)"),
            _ => (
                "four inputs: `(x minus, x plus, y minus, y plus)`",
                "(KEY_A, KEY_D, KEY_S, KEY_W)",
            ),
        };
        let message = format!("each binding of this `{}` is {form}", kind.keyword());
        let help = format!("write it as in `{example}`");
        return refuse(checker, written.span, message, &help);
    }
    parts.into_iter().collect()
}

fn chord(checker: &mut Checker, written: &[tree::Input]) -> Option<Chord> {
    let members = Vec::from_iter(written.iter().map(|input| source(checker, input)));
    members.into_iter().collect()
}

fn source(checker: &mut Checker, written: &tree::Input) -> Option<Source> {
    let source = origin(checker, &written.path).map(Source::from);
    let Some(expression) = &written.threshold else {
        return source;
    };
    let ExprKind::Float(threshold) = checker.constant_value(expression, Some(&Type::Float))?.kind
    else {
        return None;
    };
    if !(0.0..1.0).contains(&threshold) {
        let message = format!("a threshold is at least 0 and below 1, not {threshold}");
        let help = "levels go from 0 to 1, so write it as in `> 0.3`";
        return refuse(checker, expression.span, message, help);
    }
    Some(source?.above(threshold))
}

fn origin(checker: &mut Checker, path: &tree::Path) -> Option<Origin> {
    let (first, rest) = path.segments.split_first()?;
    let name = first.text.as_str();
    checker.note(first, |search| {
        search.declarations(|symbol| checker.actions.of(symbol).is_some());
        search.inputs();
    });
    for edge in rest {
        checker.note(edge, |search| {
            search.built_in(recording::Kind::Field, ["pressed", "released"])
        });
    }
    let symbol = checker.symbols.lookup(first);
    let action = symbol.and_then(|symbol| checker.actions.of(symbol));
    let kind = action.map(|action| checker.program.input.table.actions[action].kind);
    let origin = match (action, Input::from_name(name), symbol) {
        (Some(action), ..) => Origin::Action(action),
        (None, Some(input), _) => Origin::Input(input),
        (None, None, Some(Symbol::Invalid)) => return None,
        (None, None, _) => {
            let message = format!("there is no input or action named `{name}`");
            let error = Diagnostic::new(Code::UNKNOWN_NAME, first.span, message)
                .help("inputs have names such as `KEY_A`, `MOUSE_LEFT` and `CONTROLLER_A`");
            let mut known =
                checker.candidates(first.span, |symbol| checker.actions.of(symbol).is_some());
            known.extend(Input::ALL.iter().map(|input| input.name()));
            checker.report(error.did_you_mean(name, known));
            return None;
        }
    };
    let members = Vec::from_iter(rest.iter().map(|member| member.text.as_str()));
    let (message, help) = match (origin, kind, &members[..]) {
        (_, Some(kind), []) if kind.parts() > 1 => (
            format!(
                "`{name}` is a `{}`, which has no single level",
                kind.keyword()
            ),
            "name one of the inputs that it is made from".to_owned(),
        ),
        (_, _, []) => return Some(origin),
        (Origin::Action(it), Some(Kind::Button), ["pressed"]) => return Some(Origin::Pressed(it)),
        (Origin::Action(it), Some(Kind::Button), ["released"]) => {
            return Some(Origin::Released(it));
        }
        (_, Some(Kind::Button), _) => (
            format!("a button gives `{name}.pressed` and `{name}.released`"),
            format!("write one of those, or plain `{name}`"),
        ),
        _ => (
            format!("`{name}` is not a `button`, so nothing can follow it"),
            format!("write plain `{name}`"),
        ),
    };
    refuse(checker, path.span, message, &help)
}

fn refuse<T>(checker: &mut Checker, span: Span, message: String, help: &str) -> Option<T> {
    (checker.emit(Code::INVALID_BINDING, span, message)).help(help);
    None
}
