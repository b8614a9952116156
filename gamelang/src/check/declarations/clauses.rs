//! The clauses of systems, handlers and machines.

use super::Groups;
use crate::check::prelude::*;
use crate::syntax::tree::ClauseKind;

/// Stores all the clauses in the unit but its `if`s, which need its bound names, and gives those.
pub fn check_clauses<'t>(
    checker: &mut Checker,
    unit: UnitId,
    clauses: &'t [tree::Clause],
    groups: &Groups,
) -> Vec<&'t Expression> {
    let kind = checker.program.units[unit].kind;
    let presence = match kind {
        UnitKind::System(Phase::Render, _) => Presence::Kept,
        _ => Presence::Active,
    };
    let gate = |states| machines::state_condition(checker, states, presence);
    let mut gates = Vec::from_iter(groups.iter().copied().map(gate));
    let mut conditions = Vec::new();
    let mut has_unknown_item = false;
    for clause in clauses {
        let span = clause.span;
        if let Some(message) = refusal(kind, &clause.kind) {
            (checker.emit(Code::INVALID_CLAUSE, span, message))
                .help("remove this clause")
                .fix(span, "");
            continue;
        }
        match &clause.kind {
            ClauseKind::In(states) => {
                gates.push(machines::state_condition(checker, states, presence))
            }
            ClauseKind::If(condition) => conditions.push(condition),
            ClauseKind::Every(duration) => {
                let period = checker.constant_period(duration);
                checker.program.units[unit].periods.extend(period);
            }
            ClauseKind::Before(names) | ClauseKind::After(names) => {
                let others = neighbours(checker, unit, names);
                let Unit { before, after, .. } = &mut checker.program.units[unit];
                let is_before = matches!(clause.kind, ClauseKind::Before(_));
                if is_before { before } else { after }.extend(others);
            }
            ClauseKind::Raises(names) => {
                let events =
                    Vec::from_iter(names.iter().filter_map(|it| checker.resolve_event(it)));
                has_unknown_item |= events.len() < names.len();
                declare(&mut checker.program.units[unit].raises, events, span);
            }
            ClauseKind::Adds(paths) | ClauseKind::Removes(paths) => {
                let components = listed_components(checker, paths);
                has_unknown_item |= components.is_none();
                let Unit { adds, removes, .. } = &mut checker.program.units[unit];
                let is_adds = matches!(clause.kind, ClauseKind::Adds(_));
                let list = if is_adds { adds } else { removes };
                declare(list, components.unwrap_or_default(), span);
            }
        }
    }
    let unit = &mut checker.program.units[unit];
    unit.gate = build::joined(Binary::And, gates);
    if has_unknown_item {
        // It may be the very one that a clause would seem to leave out.
        (unit.raises, unit.adds, unit.removes) = (None, None, None);
    }
    conditions
}

/// The units that a `before` or an `after` names.
fn neighbours(checker: &mut Checker, unit: UnitId, names: &[Name]) -> Vec<(UnitId, Span)> {
    let mut found = Vec::new();
    for name in names {
        let others = resolve_units(checker, name);
        let Some(&other) = others.first() else {
            continue;
        };
        let [ours, theirs] = [unit, other].map(|it| timing(checker.program.units[it].kind));
        if ours == theirs {
            found.extend(others.iter().map(|it| (*it, name.span)));
            continue;
        }
        let message = format!("`{name}` runs {theirs}, but this runs {ours}");
        let declared = checker.program.units[other].header.span;
        (checker.emit(Code::INVALID_CLAUSE, name.span, message))
            .help("take it out of the clause")
            .related(declared, "declared here")
            .note("only systems that run together can be put in order");
    }
    found
}

/// Several scripts may share the name.
fn resolve_units(checker: &mut Checker, name: &Name) -> Vec<UnitId> {
    let text = name.text.as_str();
    let units = |symbol| match symbol {
        Symbol::Machine(machine) => Vec::from_iter(checker.program.machines[machine].kind.unit()),
        _ => Vec::from_iter(
            (checker.symbols.functions(symbol).into_iter())
                .filter_map(|it| checker.scripts.unit(it)),
        ),
    };
    let has_units = |symbol| !units(symbol).is_empty();
    checker.note(name, |search| {
        search.systems();
        search.declarations(has_units);
    });
    match (
        checker.symbols.system(text, name.span),
        checker.symbols.lookup(name),
    ) {
        (Some(system), _) => return Vec::from_iter(system),
        (None, Some(symbol)) if symbol == Symbol::Invalid || has_units(symbol) => {
            return units(symbol);
        }
        _ => {}
    }
    let mut known = checker.candidates(name.span, has_units);
    if checker.can_afford_suggestions() {
        let symbols = &checker.symbols;
        let words = symbols.words(&symbols.systems, name.span).into_iter();
        known.extend(words.filter(|it| symbols.system(it, name.span).is_some()));
    }
    let message = format!("there is no system named `{text}`");
    let help = match checker.symbols.lookup(name).map(|it| checker.describe(it)) {
        Some(kind) => {
            format!("`{text}` is {kind}; name a system, a script or a machine that steps")
        }
        None => format!("declare `system {text} {{ … }}`, or take it out of the clause"),
    };
    let error = Diagnostic::new(Code::UNKNOWN_NAME, name.span, message).help(help);
    checker.report(error.did_you_mean(text, known));
    Vec::new()
}

/// The components of an `adds` or a `removes`. A trait stands for all that implement it.
fn listed_components(checker: &mut Checker, paths: &[tree::Path]) -> Option<Vec<ComponentId>> {
    let listed = Vec::from_iter(paths.iter().map(|it| checker.resolve_part(&it.segments)));
    let mut parts = Vec::new();
    for part in listed {
        match part? {
            // An implementation with an error is missing from the trait.
            Part::Trait(_) if checker.diagnostics.has_errors() => return None,
            Part::Trait(id) => parts.extend(&checker.program.traits[id].implementations),
            other => parts.push(other),
        }
    }
    let component = |part| checker.program.part_component(part);
    Some(parts.into_iter().filter_map(component).collect())
}

/// Why a unit of this kind cannot have the clause.
fn refusal(unit: UnitKind, clause: &ClauseKind) -> Option<&'static str> {
    match (unit, clause) {
        (UnitKind::Handler(..), ClauseKind::Before(_) | ClauseKind::After(_)) => {
            Some("handlers run in the order declared, and take no `before` or `after`")
        }
        (UnitKind::Handler(..), ClauseKind::Every(_)) => {
            Some("a handler runs when its event arrives, and takes no `every`")
        }
        (UnitKind::Machine(_), ClauseKind::Every(_)) => {
            Some("a machine steps in every tick, so `every` belongs among its members")
        }
        (UnitKind::Script(_), ClauseKind::Every(_)) => {
            Some("a script steps in every tick, and sets its own pace with `wait`")
        }
        (UnitKind::System(Phase::Startup, _), ClauseKind::Every(_)) => {
            Some("a start-up system runs once, and takes no `every`")
        }
        _ => None,
    }
}

fn timing(unit: UnitKind) -> &'static str {
    match unit {
        UnitKind::System(Phase::Startup, _) => "at start-up",
        UnitKind::System(Phase::Render, _) => "when a frame is drawn",
        _ => "in each tick",
    }
}

fn declare<T>(clause: &mut Option<Declared<T>>, items: Vec<T>, span: Span) {
    match clause {
        Some(earlier) => earlier.items.extend(items),
        None => *clause = Some(Declared { items, span }),
    }
}
