//! What a traced program says of an event's listeners, so that the runtime can tell why none took it.
//!
//! An `in` and a component list have no effects, so a first handler judges them once more. An `if`
//! or a guard may have, so each reports its own outcome where it stands.

use gamelang_builtins::Note;

use super::trace::{note, say};
use super::{Lowering, selection, terms};
use crate::program::build::Draft;
use crate::program::checked::*;

impl Lowering<'_> {
    /// Gives each event a handler ahead of all others, and one after them.
    pub(super) fn trace_listeners(&mut self) {
        for event in self.program.events.ids() {
            let record = self.program.events[event].record;
            let Header { name, span, .. } = self.program.records[record].header.clone();
            let listeners = self.program.schedule.listeners[event].clone();

            let mut draft = Draft::new(format!("trace {name}"), span);
            let parameter = draft.parameter("event", Type::Record(record));
            let value = build::read(&draft.locals, parameter, span);
            let mut body = vec![note(Note::Event, vec![value], span)];
            if listeners.is_empty() {
                body.push(say(Note::Obstacle, "no handler or machine listens", span));
            }
            for pass in &listeners {
                body.extend(self.obstacles(*pass, &name, &mut draft.locals));
            }
            let first = self.handler(event, draft, body);

            let mut draft = Draft::new(format!("trace after {name}"), span);
            draft.parameter("event", Type::Record(record));
            let last = self.handler(event, draft, vec![say(Note::Delivered, &name, span)]);
            self.program.schedule.listeners[event] = [vec![first], listeners, vec![last]].concat();
        }
    }

    /// Has the function of an event's handler say whether its `if` held.
    pub(super) fn trace_handler(&mut self, event: EventId, function: FunctionId) {
        let name = &self.program.event_header(event).name;
        let reason = format!("the `if` of `on {name}` is false");
        let function = &mut self.program.functions[function];
        let body = &mut function.body.statements;
        let mut start = 0;
        if let Some(refusal) = body.first_mut().and_then(refusal_of_if) {
            refusal.insert(0, say(Note::Refusal, &reason, refusal[0].span));
            start = 1;
        }
        body.insert(start, say(Note::Taken, "", function.header.span));
    }

    /// Code that names the first thing that keeps the event from a listener, if anything does.
    fn obstacles(&mut self, pass: PassId, event: &str, locals: &mut Locals) -> Vec<Statement> {
        let Pass { unit, gate, .. } = self.program.passes[pass].clone();
        let declared = self.program.units[unit].clone();
        let span = declared.header.span;
        let (listener, wanted, is_game_wide) = match declared.kind {
            UnitKind::Machine(machine) => {
                let name = format!("`{}`", declared.header.name);
                match self.program.machines[machine].kind {
                    MachineKind::Component(..) => (name, Some(self.parameters_of(machine)), false),
                    _ => (name, None, true),
                }
            }
            UnitKind::Script(_) => (format!("`{}`", declared.header.name), None, false),
            _ => (format!("`on {event}`"), declared.selection, false),
        };

        let mut branches = Vec::new();
        let null = build::null(Type::ENTITY.optional(), span);
        let mut addressee = build::builtin(Builtin::Addressee, vec![], null.ty.clone(), span);
        let obstacle = |reason: &str| vec![say(Note::Obstacle, reason, span)];
        let is_addressed = build::compare(addressee.clone(), Binary::NotEqual, null);
        if is_game_wide {
            let reason = format!("{listener} is game-wide, so it hears only what is raised to all");
            branches.push((is_addressed.clone(), obstacle(&reason)));
        }
        for level in gate.iter().flat_map(|gate| terms(gate, Binary::And)) {
            let reason = self.unmet_in(&listener, &terms(level, Binary::Or));
            let reason = vec![note(Note::Obstacle, reason, level.span)];
            branches.push((build::not(level.clone()), reason));
        }
        let Some(wanted) = wanted else {
            let is_script = matches!(declared.kind, UnitKind::Script(_));
            let unwanted =
                is_script.then(|| obstacle(&format!("it reaches no {listener} that takes it")));
            return build::choose(branches, unwanted.unwrap_or_default());
        };

        let mut for_target = Vec::new();
        let held = build::hoist(&mut addressee, "addressee", locals, &mut for_target);
        let target = build::local(locals, held, span).then(Step::Unwrap, Type::ENTITY);
        let mut target = target.read();
        build::hoist(&mut target, "target", locals, &mut for_target);
        let is_dead = build::not(build::method(Builtin::Alive, target.clone(), Type::Boolean));
        let dead = (is_dead, format!("is dead, so {listener} does not run"));
        let misfits = self.misfits(&wanted, &target, &listener);
        let misfits = [dead].into_iter().chain(misfits).map(|(test, reason)| {
            let reason = vec![target.clone(), build::string(&format!(" {reason}"), span)];
            (test, vec![note(Note::Obstacle, reason, span)])
        });
        for_target.extend(build::choose(misfits.collect(), Vec::new()));
        branches.push((is_addressed, for_target));

        let needs = self.program.selection_names(&wanted).join(", ");
        let reason = format!("no entity matches {listener}, which needs `({needs})`");
        let found = ExprKind::Sugar(Sugar::Select(wanted, None));
        let found = Expr::new(found, Type::ENTITY.list(), span);
        let is_empty = build::method(Builtin::IsEmpty, found, Type::Boolean);
        branches.push((is_empty, obstacle(&reason)));
        build::choose(branches, Vec::new())
    }

    /// For each part of a component list, a test that the entity fails it, and what to say then.
    pub(super) fn misfits(
        &self,
        wanted: &Selection,
        entity: &Expr,
        listener: &str,
    ) -> Vec<(Expr, String)> {
        let has = |part: &Part| selection::has(self.program, entity.clone(), *part);
        let name = |part: &Part| self.program.part_name(*part);
        let lacking = wanted.with.iter().map(|part| {
            let reason = format!("lacks `{}`, which {listener} needs", name(part));
            (build::not(has(part)), reason)
        });
        let barred = wanted.without.iter().map(|part| {
            let reason = format!("has `{}`, which {listener} rules out", name(part));
            (has(part), reason)
        });
        lacking.chain(barred).collect()
    }

    /// It is a unit of its own, so it shifts no other's random numbers.
    fn handler(&mut self, event: EventId, draft: Draft, body: Vec<Statement>) -> PassId {
        let header = draft.header.clone();
        let function = draft.define(self.program, body);
        let kind = UnitKind::Handler(Signal::Event(event), function);
        let unit = self.program.units.push(Unit::new(header, kind));
        self.program.passes.push(Pass {
            unit,
            gate: None,
            audience: Audience::Once,
            function,
        })
    }
}

/// What runs when a handler's `if` is false, if the statement is that `if`. Unlike a `return` that
/// the program wrote, its `return` has the place of the whole statement.
fn refusal_of_if(statement: &mut Statement) -> Option<&mut Vec<Statement>> {
    let StatementKind::Evaluate(Expr {
        kind: ExprKind::If(branches, None),
        ..
    }) = &mut statement.kind
    else {
        return None;
    };
    let refusal = &mut branches.first_mut()?.1.statements;
    let only = refusal.first()?;
    (matches!(only.kind, StatementKind::Return(None)) && only.span == statement.span)
        .then_some(refusal)
}
