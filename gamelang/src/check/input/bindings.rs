//! What stands to the right of an action's `=`.

use gamelang_builtins::input::{Binding, Chord, Input, Kind, Origin, Source, Time};

use crate::check::prelude::*;
use crate::check::recording;
use crate::syntax::tree::{ActionKind, InputBindingKind, TimeUnit};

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
        InputBindingKind::Single(gesture) if gesture.steps.is_empty() => {
            let message = "`null` only leaves one direction unbound, as in `(null, KEY_UP)`";
            let help = "name an input, such as `KEY_F12`: only the host can unbind a whole action";
            return refuse(checker, written.span, message.to_owned(), help);
        }
        InputBindingKind::Single(gesture) => std::slice::from_ref(&**gesture),
        InputBindingKind::Tuple(gestures) => gestures,
    };
    let parts = Vec::from_iter(parts.iter().map(|part| gesture(checker, part)));
    if parts.len() != kind.parts() || parts == [Some(Chord::NULL)] {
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

fn gesture(checker: &mut Checker, written: &tree::Gesture) -> Option<Chord> {
    let steps = Vec::from_iter(written.steps.iter().map(|it| step(checker, it)));
    let within = written.within.as_ref().map(|it| time(checker, it));
    let (message, help) = match (steps.len(), within) {
        (0, _) => return Some(Chord::NULL),
        (1, None) => return steps.into_iter().next()?,
        (1, Some(_)) => (
            "`within` needs steps with `then` between them".to_owned(),
            "write it as in `KEY_W then KEY_W within 0.25 seconds`",
        ),
        (_, None) => (
            "a sequence must say how soon each step has to follow".to_owned(),
            "add a time after its last step, such as `within 0.25 seconds`",
        ),
        (count, _) if count > Chord::MAX_STEPS => (
            format!("a sequence has at most {} steps", Chord::MAX_STEPS),
            "declare its first steps as an `event`, and begin with that",
        ),
        (_, Some(within)) => {
            let mut steps = steps.into_iter();
            let first = steps.next()??.then(steps.next()??);
            let all = steps.try_fold(first, |all, step| Some(all.then(step?)))?;
            return Some(all.within(within?));
        }
    };
    refuse(checker, written.span, message, help)
}

fn step(checker: &mut Checker, written: &tree::GestureStep) -> Option<Chord> {
    let members = Vec::from_iter(written.chord.iter().map(|input| source(checker, input)));
    let chord: Option<Chord> = members.into_iter().collect();
    let Some(held) = &written.held else {
        return chord;
    };
    let (time, chord) = (time(checker, held), chord?);
    let table = &checker.program.input.table;
    let Some(tap) = chord.members.iter().position(|it| table.is_tap(it.origin)) else {
        return Some(chord.held(time?));
    };
    let path = &written.chord[tap].path;
    let name = Vec::from_iter(path.segments.iter().map(|it| it.text.as_str())).join(".");
    let message = format!("`{name}` is only ever a tap, so it cannot be held");
    let help = "hold a key, a control, or an action that is declared as a `button`";
    refuse(checker, path.span, message, help)
}

fn time(checker: &mut Checker, written: &tree::Duration) -> Option<Time> {
    let ty = match written.unit {
        TimeUnit::Seconds => Type::Float,
        TimeUnit::Ticks => Type::Int,
    };
    let time = match checker.constant_value(&written.amount, Some(&ty))?.kind {
        ExprKind::Float(seconds) => Time::Seconds(seconds),
        ExprKind::Int(ticks) => Time::Ticks(ticks),
        _ => return None,
    };
    if !time.is_valid() {
        let message = format!("a gesture's time is finite and at least 0, not {time}");
        return refuse(
            checker,
            written.span,
            message,
            "write it as in `0.25 seconds`",
        );
    }
    Some(time)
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
        (_, Some(kind), _) if kind.parts() > 1 => (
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
