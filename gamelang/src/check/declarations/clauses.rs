//! The clauses of systems, handlers and machines.

use super::Groups;
use crate::check::machines::{Presence, joined};
use crate::check::{Checker, Symbol, did_you_mean};
use crate::diagnostic::{Code, Diagnostic};
use crate::program::{Binary, ComponentId, Declared, MachineKind, Part, Phase, UnitId, UnitKind};
use crate::source::Span;
use crate::syntax::tree::{self, ClauseKind};

impl Checker<'_> {
    /// Stores all the clauses in the unit but its `if`s, which need its bound names, and gives those.
    pub(in crate::check) fn check_clauses<'t>(
        &mut self,
        unit: UnitId,
        clauses: &'t [tree::Clause],
        groups: &Groups,
    ) -> Vec<&'t tree::Expression> {
        let kind = self.program.units[unit].kind;
        let presence = match kind {
            UnitKind::System(Phase::Render, _) => Presence::Kept,
            _ => Presence::Active,
        };
        let mut gates = Vec::from_iter(groups.iter().map(|it| self.state_condition(it, presence)));
        let mut conditions = Vec::new();
        let mut has_unknown_item = false;
        for clause in clauses {
            let span = clause.span;
            if let Some(message) = refusal(kind, &clause.kind) {
                self.report(
                    Diagnostic::new(Code::INVALID_CLAUSE, span, message)
                        .help("remove this clause")
                        .fix(span, ""),
                );
                continue;
            }
            match &clause.kind {
                ClauseKind::In(states) => gates.push(self.state_condition(states, presence)),
                ClauseKind::If(condition) => conditions.push(condition),
                ClauseKind::Every(duration) => {
                    let period = self.constant_period(duration);
                    self.program.units[unit].periods.extend(period);
                }
                ClauseKind::Before(names) => {
                    let others = self.neighbours(unit, names);
                    self.program.units[unit].before.extend(others);
                }
                ClauseKind::After(names) => {
                    let others = self.neighbours(unit, names);
                    self.program.units[unit].after.extend(others);
                }
                ClauseKind::Raises(names) => {
                    let events =
                        Vec::from_iter(names.iter().filter_map(|it| self.resolve_event(it)));
                    has_unknown_item |= events.len() < names.len();
                    declare(&mut self.program.units[unit].raises, events, span);
                }
                ClauseKind::Adds(paths) => {
                    let components = self.listed_components(paths);
                    has_unknown_item |= components.is_none();
                    let components = components.unwrap_or_default();
                    declare(&mut self.program.units[unit].adds, components, span);
                }
                ClauseKind::Removes(paths) => {
                    let components = self.listed_components(paths);
                    has_unknown_item |= components.is_none();
                    let components = components.unwrap_or_default();
                    declare(&mut self.program.units[unit].removes, components, span);
                }
            }
        }
        let unit = &mut self.program.units[unit];
        unit.gate = joined(Binary::And, gates);
        if has_unknown_item {
            // It may be the very one that a clause would seem to leave out.
            (unit.raises, unit.adds, unit.removes) = (None, None, None);
        }
        conditions
    }

    /// The units that a `before` or an `after` names.
    fn neighbours(&mut self, unit: UnitId, names: &[tree::Name]) -> Vec<(UnitId, Span)> {
        let mut found = Vec::new();
        for name in names {
            let Some(other) = self.resolve_unit(name) else {
                continue;
            };
            let [ours, theirs] = [unit, other].map(|it| timing(self.program.units[it].kind));
            if ours == theirs {
                found.push((other, name.span));
                continue;
            }
            let message = format!("`{}` runs {theirs}, but this runs {ours}", name.text);
            self.report(
                Diagnostic::new(Code::INVALID_CLAUSE, name.span, message)
                    .help("take it out of the clause")
                    .related(self.program.units[other].header.span, "declared here")
                    .note("only systems that run together can be put in order"),
            );
        }
        found
    }

    fn resolve_unit(&mut self, name: &tree::Name) -> Option<UnitId> {
        let text = name.text.as_str();
        let machine_unit = |symbol| match symbol {
            Symbol::Machine(machine) => match self.program.machines[machine].kind {
                MachineKind::GameWide(_, unit) | MachineKind::Component(_, unit) => Some(unit),
                MachineKind::Value => None,
            },
            _ => None,
        };
        self.note(name, |search| {
            search.systems();
            search.declarations(|symbol| machine_unit(symbol).is_some());
        });
        match (self.systems.get(text), self.lookup(text)) {
            (Some(system), _) => return *system,
            (None, Some(Symbol::Invalid)) => return None,
            (None, Some(symbol)) if machine_unit(symbol).is_some() => return machine_unit(symbol),
            _ => {}
        }
        let mut known = self.names(|symbol| machine_unit(symbol).is_some());
        if self.can_afford_suggestions() {
            known.extend(self.systems.keys());
        }
        let message = format!("there is no system named `{text}`");
        let error =
            Diagnostic::new(Code::UNKNOWN_NAME, name.span, message).help(match self.lookup(text) {
                Some(symbol) => format!(
                    "`{text}` is {}; name a system or a machine that steps",
                    self.describe(symbol)
                ),
                None => format!("declare `system {text} {{ … }}`, or take it out of the clause"),
            });
        self.report(did_you_mean(error, text, known));
        None
    }

    /// The components of an `adds` or a `removes`. A trait stands for all that implement it.
    fn listed_components(&mut self, paths: &[tree::Path]) -> Option<Vec<ComponentId>> {
        let listed = Vec::from_iter(paths.iter().map(|it| self.resolve_part(&it.segments)));
        let mut parts = Vec::new();
        for part in listed {
            match part? {
                // An implementation with an error is missing from the trait.
                Part::Trait(_) if self.has_errors() => return None,
                Part::Trait(id) => parts.extend(&self.program.traits[id].implementations),
                other => parts.push(other),
            }
        }
        let components = parts.into_iter().map(|part| self.part_component(part));
        Some(components.flatten().collect())
    }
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
