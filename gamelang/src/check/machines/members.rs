//! The members of states, and the defaults of their fields.

use std::rc::Rc;

use gamelang_builtins::input;

use super::targets::{self, Back, MachineContext};
use crate::check::declarations::{self, Groups, Parameters, check_clauses};
use crate::check::defaults::without_locals;
use crate::check::prelude::*;
use crate::syntax::tree::{ClauseKind, MemberKind};

/// How much of its innermost state a piece of code sees. It sees the fields of all the others.
#[derive(Clone, Copy)]
enum View {
    /// A member: the fields, `age`, `elapsed`, `progress` and `finished`.
    Running,
    /// What is computed before the state is entered: this many fields, which it cannot change.
    Entering(usize),
}

pub fn check(checker: &mut Checker, id: MachineId, written: &tree::Machine, groups: &Groups) {
    let root = checker.program.machines[id].root;
    match checker.program.machines[id].kind {
        MachineKind::GameWide(_, unit) | MachineKind::Component(_, unit) => {
            let selection = machine_parameters(checker, root).map(|it| it.selection.clone());
            checker.program.units[unit].selection = selection;
            let conditions = check_clauses(checker, unit, &written.clauses, groups);
            note_gate(checker, id, &written.clauses, groups);
            let mut body = state_body(checker, root, CodeKind::Value);
            bind_state(&mut body, root, View::Running, written.name.span);
            let condition = declarations::conditions(&mut body, &conditions);
            let condition = condition.map(|value| body.finish_fragment(value));
            checker.program.units[unit].condition = condition;
        }
        MachineKind::Value => {
            for clause in &written.clauses {
                let message = "a machine type takes no clauses";
                (checker.emit(Code::INVALID_CLAUSE, clause.span, message))
                    .help("put the clause on the machine that holds it")
                    .note("it runs as part of the machine that holds it");
            }
        }
    }
    check_state(checker, root);
    if let MachineKind::GameWide(..) = checker.program.machines[id].kind {
        targets::check_first_states(checker, root);
    }
}

/// Whether a field of a state has a default or a zero value, for a use `at` this place.
pub fn has_state_default(checker: &mut Checker, state: StateId, index: usize, at: Span) -> bool {
    let record = checker.program.states[state].record;
    let slot = &checker.slots.of(Owner::Record(record))[index];
    let default = match checker.states.written[state].defaults[index].start() {
        Lazy::Done(has_default) => return has_default,
        Lazy::Running => {
            checker.report(slot.cycle(at));
            return true;
        }
        Lazy::Waiting(None) => checker.zero_value(&slot.ty, slot.span).map(without_locals),
        Lazy::Waiting(Some(written)) => {
            let checked = checker.on_demand(at, |checker| {
                let mut body = state_body(checker, state, CodeKind::Value);
                bind_state(&mut body, state, View::Entering(index), written.span);
                let value = body.check(written, &slot.ty);
                body.finish_fragment(value)
            });
            checked.or_else(|| Some(without_locals(invalid(at))))
        }
    };
    let stands_alone =
        |it: &&Fragment| it.locals.is_empty() && !Summary::of(&it.value).reads_context;
    let alone = default.as_ref().filter(stands_alone);
    checker.program.records[record].fields[index].default = alone.map(|it| it.value.clone());
    let has_default = default.is_some();
    checker.states.written[state].defaults[index] = Lazy::Done(has_default);
    checker.program.states[state].defaults[index] = default;
    has_default
}

fn check_state(checker: &mut Checker, state: StateId) {
    let span = checker.program.states[state].header.span;
    for index in 0..checker.program.states[state].defaults.len() {
        has_state_default(checker, state, index, span);
    }
    for written in checker.states.written[state].members.clone() {
        let member = check_member(checker, state, written);
        checker.program.states[state].members.extend(member);
    }
    for child in checker.program.states[state].children.clone() {
        check_state(checker, child);
    }
}

fn check_member(checker: &mut Checker, state: StateId, member: &tree::Member) -> Option<Member> {
    let span = member.span;
    let mut timer = None;
    let duration = match &member.kind {
        MemberKind::After { duration, .. } | MemberKind::Every { duration, .. } => {
            let mut body = state_body(checker, state, CodeKind::Value);
            bind_state(&mut body, state, View::Entering(usize::MAX), span);
            let ticks = body.duration(duration);
            let mut ticks = body.finish_fragment(ticks);
            timer = Some(checker.timer(member, duration, &mut ticks));
            Some(ticks)
        }
        _ => None,
    };
    let back = match &member.kind {
        MemberKind::Event {
            scope: Some(it), ..
        } => targets::chosen_stack_state(checker, state, it).map_or(Back::Invalid, Back::Chosen),
        _ => Back::Nearest,
    };
    let may_transition = MachineContext::Reaction(state, back);
    let react = |body: &mut Body, reaction: &tree::Reaction| {
        body.context.machine = may_transition;
        match reaction {
            tree::Reaction::Block(block) => body.function_body(block),
            tree::Reaction::Transition(it) => (machines::transition(body, it))
                .map_or_else(Block::default, |kind| build::doing(kind, it.span)),
        }
    };
    let mut body = state_body(checker, state, CodeKind::Unit);
    let bind = |body: &mut Body| bind_state(body, state, View::Running, span);
    if !matches!(member.kind, MemberKind::Event { .. }) {
        bind(&mut body);
    }
    let (trigger, action) = match &member.kind {
        MemberKind::Enter(block) => (Trigger::Enter, body.function_body(block)),
        MemberKind::Exit(block) => (Trigger::Exit, body.function_body(block)),
        MemberKind::Suspend(block) => (Trigger::Suspend, body.function_body(block)),
        MemberKind::Resume(block) => (Trigger::Resume, body.function_body(block)),
        MemberKind::Update(block) => {
            body.context.machine = may_transition;
            (Trigger::Update, body.function_body(block))
        }
        MemberKind::Script(block) => {
            (body.context.machine, body.context.may_wait) = (may_transition, true);
            let action = body.function_body(block);
            (
                Trigger::Script(body.outline.lines(body.checker.sources)),
                action,
            )
        }
        MemberKind::When {
            condition,
            reaction,
        } => {
            let (condition, action) = body.under(condition, |it| react(it, reaction));
            (Trigger::When(condition), action)
        }
        MemberKind::After { reaction, .. } => {
            (Trigger::After(duration?), react(&mut body, reaction))
        }
        MemberKind::Every { reaction, .. } => {
            (Trigger::Every(duration?), react(&mut body, reaction))
        }
        MemberKind::Event {
            event: name,
            guard,
            reaction,
            ..
        } => {
            let event = body.checker.resolve_event(name);
            let binding = declarations::bind_event(&mut body, event, name, bind);
            let (guard, action) = body.with_guard(guard.as_ref(), |it| react(it, reaction));
            let trigger = Trigger::Event {
                event: event?,
                binding,
                guard,
            };
            (trigger, action)
        }
        MemberKind::Run(field) => (run(body.checker, state, field)?, Block::default()),
        MemberKind::Field(_) | MemberKind::State(_) | MemberKind::Invalid { .. } => return None,
    };
    Some(Member {
        locals: body.finish(),
        trigger,
        timer,
        action,
        span,
    })
}

fn run(checker: &mut Checker, state: StateId, name: &Name) -> Option<Trigger> {
    let owner = checker.program.state_owner(state);
    checker.note(name, |search| search.slots(owner));
    let (program, sink) = (&checker.program, &mut checker.diagnostics);
    let slots = checker.slots.of(owner);
    let Some(field) = checker.slots.index(owner, &name.text) else {
        if !checker.states.is_unreadable(state, name) {
            let path = program.path_name(state);
            let message = format!("`{path}` has no field `{name}` to run");
            let help = format!("add a field `{name}` of a machine type to this state");
            let error = Diagnostic::new(Code::INVALID_RUN, name.span, message).help(help);
            sink.report(error.did_you_mean(&name.text, slots.iter().map(|it| it.name.as_str())));
        }
        return None;
    };
    let Some(root) = program.state_of(&slots[field].ty) else {
        if slots[field].ty != Type::Invalid {
            let ty = program.type_name(&slots[field].ty);
            let message = format!("`{name}` is `{ty}`, but only a machine type can be run");
            sink.emit(Code::INVALID_RUN, name.span, message)
                .related(slots[field].span, "declared here")
                .help("declare a `machine type`, and give the field that type");
        }
        return None;
    };
    let runs_it =
        |it: &&Member| matches!(it.trigger, Trigger::Run { field: other, .. } if other == field);
    if let Some(first) = program.states[state].members.iter().find(runs_it) {
        let message = format!("`{name}` is run twice");
        sink.emit(Code::INVALID_RUN, name.span, message)
            .related(first.span, "first here")
            .help("remove one of them");
    }
    let machine = program.states[root].machine;
    checker.transitions.running.insert(machine);
    Some(Trigger::Run { field, machine })
}

fn note_gate(checker: &mut Checker, machine: MachineId, clauses: &[tree::Clause], groups: &Groups) {
    let own = clauses.iter().filter_map(|clause| match &clause.kind {
        ClauseKind::In(states) => Some(states),
        _ => None,
    });
    let mut gate = input::Context { levels: Vec::new() };
    for states in groups.iter().copied().chain(own) {
        let reached = machines::game_states(checker, states, Presence::Active);
        gate = gate.and_any_of(reached.into_iter().map(|(path, _)| path));
    }
    checker.transitions.gates.insert(machine, gate);
}

/// Those of the state's machine, if that is a component.
fn machine_parameters(checker: &mut Checker, state: StateId) -> Option<Rc<Parameters>> {
    let machine = &checker.program.machines[checker.program.states[state].machine];
    let (MachineKind::Component(component, _), root) = (machine.kind, machine.root) else {
        return None;
    };
    if checker.states.written[root].checked_parameters.is_none() {
        let own = Some((Part::Component(component), machine.header.span));
        let parameters = Parameters::check(checker, checker.states.written[root].parameters, own);
        checker.states.written[root].checked_parameters = Some(Rc::new(parameters));
    }
    checker.states.written[root].checked_parameters.clone()
}

fn state_body<'c, 'a>(
    checker: &'c mut Checker<'a>,
    state: StateId,
    kind: CodeKind,
) -> Body<'c, 'a> {
    let self_type = machine_parameters(checker, state).map(|it| it.self_type.clone());
    let mut body = Body::new(checker, kind);
    body.context.self_type = self_type;
    body.context.machine = MachineContext::Member;
    body
}

/// Binds what code in this state sees. A name that the program declares hides a built-in one.
fn bind_state(body: &mut Body, state: StateId, view: View, span: Span) {
    let path = body.checker.program.state_path(state);
    let place_of = |program: &Program, state| {
        let machine = Place::new(Root::Sugar(OwnMachine), program.state_type(path[0]), span);
        program.state_place(machine, state, Presence::Kept)
    };
    if let View::Running = view {
        let library = body.checker.symbols.library(span);
        for name in ["age", "elapsed", "progress", "finished"] {
            let (program, owner) = (
                &body.checker.program,
                if name == "progress" { path[0] } else { state },
            );
            let clock = match name {
                "finished" => (body.checker.states).finished(owner, || place_of(program, owner)),
                _ => program.clock_place(place_of(program, owner), owner, name),
            };
            if let Some(clock) = clock.filter(|_| {
                body.checker
                    .symbols
                    .symbols
                    .declared_in(library, name)
                    .is_none()
            }) {
                let clock = PlaceExpr::fixed(clock, "the machine keeps it");
                body.alias(name, clock, Referent::BuiltIn(Kind::Field));
            }
        }
        let program = &body.checker.program;
        if let MachineKind::Component(component, _) = program.machine_kind(state) {
            let part = Part::Component(component);
            let (name, referent) = (program.bound_name(part), program.part_referent(part));
            let machine = PlaceExpr::writable(place_of(program, path[0]));
            body.alias(&name, machine, referent);
        }
    }
    if let Some(parameters) = machine_parameters(body.checker, state) {
        parameters.bind(body);
    }
    for &owner in &path {
        let unreadable = body.checker.states.written[owner].unreadable.clone();
        for name in unreadable.into_iter().flatten() {
            let referent = Referent::Declared(name.span);
            body.alias(&name.text, PlaceExpr::invalid(span), referent);
        }
        let place = place_of(&body.checker.program, owner);
        let (record, visible) = match view {
            View::Running => (PlaceExpr::writable(place), usize::MAX),
            View::Entering(count) => (
                PlaceExpr::fixed(place, "the state has not been entered yet"),
                if owner == state { count } else { usize::MAX },
            ),
        };
        let slots = (body.checker.slots).of(body.checker.program.state_owner(owner));
        for (index, slot) in slots.iter().enumerate().take(visible) {
            let field = record.clone().then(Step::Field(index), slot.ty.clone());
            body.alias(&slot.name, field, Referent::Declared(slot.span));
        }
    }
}
