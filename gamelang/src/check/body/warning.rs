//! Code that is legal, but probably not what was meant.

use std::collections::{BTreeMap, HashMap, HashSet};

use super::lint::Quotients;
use super::{Body, CodeKind};
use crate::check::Checker;
use crate::diagnostic::{Code, Diagnostic};
use crate::program::checked::{
    Expr, ExprKind, Local, LocalId, MachineKind, Place, Root, Signal, Statement, StatementKind,
    Trigger, UnitKind,
};
use crate::source::Span;

/// How the locals are used.
#[derive(Default)]
pub(super) struct Usage {
    variables: BTreeMap<LocalId, Counts>,
    /// Those that the author chose to name, and that no code has mentioned yet.
    unused: BTreeMap<LocalId, Binder>,
    /// Some of the code could not be read, and may have used any of them.
    is_forgiven: bool,
    /// The names that have stood in the pattern of an `is`, which binds none.
    pub tested: HashMap<String, Span>,
    pub quotients: Quotients,
}

/// A way to name a local that the code could do without. Parameters, bound components, events,
/// and the elements of loops and rules need a name whether they are used or not.
#[derive(Clone, Copy)]
pub(super) enum Binder {
    Statement,
    IfLet,
    Pattern,
    LoopIndex,
}

#[derive(Default)]
struct Counts {
    mentions: usize,
    /// The mentions that only write.
    writes: usize,
}

impl Usage {
    pub fn watch(&mut self, variable: LocalId) {
        self.variables.insert(variable, Counts::default());
    }

    pub fn expect_use(&mut self, local: LocalId, binder: Binder) {
        self.unused.insert(local, binder);
    }

    pub fn forgive(&mut self) {
        self.is_forgiven = true;
    }

    pub fn note_mention(&mut self, place: &Place) {
        if let Root::Local(local) = place.root {
            self.unused.remove(&local);
        }
        if let Some(counts) = self.counts(place) {
            counts.mentions += 1;
        }
    }

    pub fn note_write(&mut self, place: &Place) {
        if let Some(counts) = self.counts(place) {
            counts.writes += 1;
        }
    }

    fn counts(&mut self, place: &Place) -> Option<&mut Counts> {
        let Root::Local(local) = place.root else {
            return None;
        };
        self.variables.get_mut(&local)
    }
}

impl Body<'_, '_> {
    pub(super) fn warn_of_lost_writes(&mut self) {
        if self.usage.is_forgiven {
            return;
        }
        for (local, counts) in &self.usage.variables {
            let local = &self.locals[*local];
            if counts.writes > 0 && counts.writes == counts.mentions {
                let message = format!("`{}` is changed but never read", local.name);
                let diagnostic = Diagnostic::new(Code::LOST_WRITE, local.span, message)
                    .note("a variable holds a copy, so changing it leaves the original as it was")
                    .help("change the original itself, or store the variable back");
                self.checker.report(diagnostic);
            }
        }
    }

    pub(super) fn warn_of_unused_locals(&mut self) {
        for (local, binder) in &self.usage.unused {
            let Local { name, span, .. } = &self.locals[*local];
            if name.starts_with('_') {
                continue;
            }
            let remedy = match binder {
                Binder::Statement => "remove it",
                Binder::IfLet => "test with `!= null`",
                Binder::Pattern => "write `_` in its place",
                Binder::LoopIndex => "leave the index out",
            };
            let warning =
                Diagnostic::new(Code::UNUSED_LOCAL, *span, format!("`{name}` is never used")).help(
                    format!("{remedy}, or name it `_{name}` if that is on purpose"),
                );
            self.checker.unused_locals.push(warning);
        }
    }

    /// Warns of events for an entity that the same block despawns.
    pub(super) fn warn_of_lost_events(&mut self, statements: &[Statement]) {
        // A test works the queue off between the two.
        if self.context.kind == CodeKind::Test {
            return;
        }
        let sources = self.checker.sources;
        let despawned: HashMap<_, _> = statements
            .iter()
            .filter_map(|statement| match &statement.kind {
                StatementKind::Despawn { entity, .. } if is_plain(entity) => {
                    Some((sources.slice(entity.span), statement.span))
                }
                _ => None,
            })
            .collect();
        for statement in statements {
            if let StatementKind::Raise {
                target: Some(target),
                ..
            } = &statement.kind
                && let Some(despawn) = despawned.get(sources.slice(target.span))
            {
                let message = format!(
                    "`{}` will be dead before this event reaches it",
                    self.quote(target.span)
                );
                let diagnostic = Diagnostic::new(Code::EVENT_TO_THE_DEAD, statement.span, message)
                    .related(*despawn, "it dies here, at once")
                    .help("despawn it in the event's handler, or react with `on despawn`");
                self.report(diagnostic);
            }
        }
    }
}

impl Checker<'_> {
    /// Warns of each `raise` without `to`, beside a `self`, of an event that entities react to.
    pub(in crate::check) fn warn_of_raises(&mut self) {
        let program = &self.program;
        let handled = program.units.values().filter_map(|unit| match unit.kind {
            UnitKind::Handler(Signal::Event(event), _) if unit.selection.is_some() => Some(event),
            _ => None,
        });
        let members = program
            .states
            .values()
            .filter(|state| {
                matches!(
                    program.machines[state.machine].kind,
                    MachineKind::Component(..)
                )
            })
            .flat_map(|state| &state.members);
        let taken = members.filter_map(|member| match member.trigger {
            Trigger::Event { event, .. } => Some(event),
            _ => None,
        });
        let heard: HashSet<_> = handled.chain(taken).collect();
        for (event, span) in std::mem::take(&mut self.broadcasts) {
            if heard.contains(&event) {
                let name = &self.program.records[self.program.events[event].record]
                    .header
                    .name;
                let message = format!("`{name}` has no `to`, so it reaches every entity");
                let help =
                    "add `to self` for this entity alone, or `to all` if that is what you mean";
                self.report(Diagnostic::new(Code::UNADDRESSED_EVENT, span, message).help(help));
            }
        }
    }
}

/// Whether the same text names the same entity twice over.
fn is_plain(entity: &Expr) -> bool {
    match &entity.kind {
        ExprKind::SelfEntity => true,
        ExprKind::Read(place) => !matches!(place.root, Root::Value(_)),
        _ => false,
    }
}
