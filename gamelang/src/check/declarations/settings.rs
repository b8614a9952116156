//! The `settings` declaration.

use crate::check::prelude::*;

/// A name, its largest value, and where it goes.
type Setting = (&'static str, i32, fn(&mut Settings) -> &mut i32);

const TICK_RATE: &str = "tickRate";
const BUDGET: &str = "budget";

const SETTINGS: [Setting; 5] = [
    (TICK_RATE, 10_000, |it| &mut it.tick_rate),
    ("players", 64, |it| &mut it.players),
    ("fuel", i32::MAX, |it| &mut it.fuel),
    (BUDGET, i32::MAX, |it| &mut it.budget),
    ("maxEntities", i32::MAX, |it| &mut it.max_entities),
];

pub(super) fn check(checker: &mut Checker, declarations: &[(&[tree::Binding], Span)]) {
    for (_, span) in declarations.iter().skip(1) {
        let message = "`settings` may stand only once";
        (checker.emit(Code::DUPLICATE_NAME, *span, message))
            .help("move these settings into the other block")
            .related(declarations[0].1, "it stands here too");
    }
    let bindings = declarations.first().map_or(&[][..], |first| first.0);
    let mut seen = HashMap::new();
    for tree::Binding { name, .. } in bindings {
        if let Some(first) = seen.insert(&name.text, name.span) {
            checker.report(duplicate(name, first));
        }
    }
    // The tick rate goes first, since any other constant may use `dt`.
    let (rates, others): (Vec<_>, Vec<_>) =
        bindings.iter().partition(|it| it.name.text == TICK_RATE);
    for binding in rates {
        check_setting(checker, binding);
    }
    checker.on_demand.is_tick_rate_known = true;
    for binding in others {
        check_setting(checker, binding);
    }
    // Whoever asks for more rounds needs the time for them.
    if !bindings.iter().any(|it| it.name.text == BUDGET) {
        let (settings, usual) = (&mut checker.program.settings, Settings::default());
        settings.budget = (settings.fuel / (usual.fuel / usual.budget)).max(usual.budget);
    }
}

fn check_setting(checker: &mut Checker, tree::Binding { name, value, .. }: &tree::Binding) {
    let known = SETTINGS.map(|(name, ..)| name);
    checker.note(name, |search| search.built_in(Kind::Field, known));
    let Some(&(_, largest, field)) = SETTINGS.iter().find(|it| it.0 == name.text) else {
        let message = format!("there is no setting named `{name}`");
        let error = Diagnostic::new(Code::INVALID_SETTING, name.span, message)
            .help(format!("the settings are {}", known.join(", ")));
        return checker.report(error.did_you_mean(&name.text, known));
    };
    match (checker.constant_value(value, Some(&Type::Int))).and_then(int_literal) {
        Some(number) if (1..=largest).contains(&number) => {
            *field(&mut checker.program.settings) = number
        }
        Some(number) => {
            let message = format!("`{name}` must be from 1 to {largest}, but is {number}");
            let help =
                format!("choose a number in that range, or leave `{name}` out for its default");
            (checker.emit(Code::INVALID_SETTING, value.span, message)).help(help);
        }
        None => {}
    }
}
