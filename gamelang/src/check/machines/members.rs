//! The members of states, and the defaults of their fields.

use std::rc::Rc;

use super::{Back, Presence};
use crate::check::body::{Body, CodeKind, Context, Located, ReadOnly};
use crate::check::constants::Survey;
use crate::check::declarations::{Groups, Parameters};
use crate::check::defaults::without_locals;
use crate::check::lazy::Lazy;
use crate::check::recording::Referent;
use crate::check::{Checker, Owner, did_you_mean};
use crate::diagnostic::{Code, Diagnostic};
use crate::ide::Kind;
use crate::program::checked::{
    Block, Fragment, MachineId, MachineKind, Member, OwnMachine, Part, Place, Root, StateId,
    Statement, Step, Trigger, Type,
};
use crate::source::Span;
use crate::syntax::tree::{self, MemberKind};

/// How much of its innermost state a piece of code sees. It sees the fields of all the others.
#[derive(Clone, Copy)]
enum View {
    /// A member: the fields, `age`, `elapsed` and `progress`.
    Running,
    /// What is computed before the state is entered: this many fields, which it cannot change.
    Entering(usize),
}

impl<'a> Checker<'a> {
    pub(in crate::check) fn check_machine(
        &mut self,
        id: MachineId,
        written: &tree::Machine,
        groups: &Groups,
    ) {
        let root = self.program.machines[id].root;
        match self.program.machines[id].kind {
            MachineKind::GameWide(_, unit) | MachineKind::Component(_, unit) => {
                let selection = self.machine_parameters(id).map(|it| it.selection.clone());
                self.program.units[unit].selection = selection;
                let conditions = self.check_clauses(unit, &written.clauses, groups);
                self.note_gate(id, &written.clauses, groups);
                let mut body = self.state_body(root, CodeKind::Value);
                body.bind_state(root, View::Running, written.name.span);
                let condition = body.conditions(&conditions);
                let condition = condition.map(|value| body.finish_fragment(value));
                self.program.units[unit].condition = condition;
            }
            MachineKind::Value => {
                for clause in &written.clauses {
                    let message = "a machine type takes no clauses";
                    self.report(
                        Diagnostic::new(Code::INVALID_CLAUSE, clause.span, message)
                            .help("put the clause on the machine that holds it")
                            .note("it runs as part of the machine that holds it"),
                    );
                }
            }
        }
        self.check_state(root);
        if let MachineKind::GameWide(..) = self.program.machines[id].kind {
            self.check_first_states(root);
        }
    }

    /// Whether a field of a state has a default or a zero value, for a use `at` this place.
    pub(in crate::check) fn has_state_default(
        &mut self,
        state: StateId,
        index: usize,
        at: Span,
    ) -> bool {
        let record = self.program.states[state].record;
        let slot = &self.slots(Owner::Record(record))[index];
        let default = match self.machines.written[state].defaults[index].start() {
            Lazy::Done(has_default) => return has_default,
            Lazy::Running => {
                self.report_cycle(&format!("the default of `{}`", slot.name), slot.span, at);
                return true;
            }
            Lazy::Waiting(None) => self.zero_value(&slot.ty, slot.span).map(without_locals),
            Lazy::Waiting(Some(written)) => {
                let checked = self.on_demand(at, |checker| {
                    let mut body = checker.state_body(state, CodeKind::Value);
                    body.bind_state(state, View::Entering(index), written.span);
                    let value = body.check(written, &slot.ty);
                    body.finish_fragment(value)
                });
                checked.or_else(|| Some(without_locals(crate::check::body::invalid(at))))
            }
        };
        let stands_alone =
            |it: &&Fragment| it.locals.is_empty() && !Survey::of(&it.value).reads_surroundings;
        self.program.records[record].fields[index].default = default
            .as_ref()
            .filter(stands_alone)
            .map(|it| it.value.clone());
        let has_default = default.is_some();
        self.machines.written[state].defaults[index] = Lazy::Done(has_default);
        self.program.states[state].defaults[index] = default;
        has_default
    }

    fn check_state(&mut self, state: StateId) {
        let span = self.program.states[state].header.span;
        for index in 0..self.program.states[state].defaults.len() {
            self.has_state_default(state, index, span);
        }
        for written in self.machines.written[state].members.clone() {
            let member = self.check_member(state, written);
            self.program.states[state].members.extend(member);
        }
        for child in self.program.states[state].children.clone() {
            self.check_state(child);
        }
    }

    fn check_member(&mut self, state: StateId, member: &tree::Member) -> Option<Member> {
        let span = member.span;
        let mut timer = None;
        let duration = match &member.kind {
            MemberKind::After { duration, .. } | MemberKind::Every { duration, .. } => {
                let mut body = self.state_body(state, CodeKind::Value);
                body.bind_state(state, View::Entering(usize::MAX), span);
                let ticks = body.duration(duration);
                let mut ticks = body.finish_fragment(ticks);
                timer = Some(self.timer(member, duration, &mut ticks));
                Some(ticks)
            }
            _ => None,
        };
        self.machines.back = match &member.kind {
            MemberKind::Event {
                scope: Some(scope), ..
            } => self
                .chosen_stack_state(state, scope)
                .map_or(Back::Invalid, Back::Chosen),
            _ => Back::Nearest,
        };
        let mut body = self.state_body(state, CodeKind::Unit);
        let bind = |body: &mut Body| body.bind_state(state, View::Running, span);
        if !matches!(member.kind, MemberKind::Event { .. }) {
            bind(&mut body);
        }
        let (trigger, action) = match &member.kind {
            MemberKind::Enter(block) => (Trigger::Enter, body.function_body(block)),
            MemberKind::Exit(block) => (Trigger::Exit, body.function_body(block)),
            MemberKind::Suspend(block) => (Trigger::Suspend, body.function_body(block)),
            MemberKind::Resume(block) => (Trigger::Resume, body.function_body(block)),
            MemberKind::Update(block) => {
                body.context.may_transition = true;
                (Trigger::Update, body.function_body(block))
            }
            MemberKind::When {
                condition,
                reaction,
            } => (
                Trigger::When(body.condition(condition)),
                body.reaction(reaction),
            ),
            MemberKind::After { reaction, .. } => {
                (Trigger::After(duration?), body.reaction(reaction))
            }
            MemberKind::Every { reaction, .. } => {
                (Trigger::Every(duration?), body.reaction(reaction))
            }
            MemberKind::Event {
                event: name,
                guard,
                reaction,
                ..
            } => {
                let event = body.checker.resolve_event(name);
                let binding = body.bind_event(event, name, bind);
                let guard = guard.as_ref().map(|guard| body.condition(guard));
                let action = body.reaction(reaction);
                let trigger = Trigger::Event {
                    event: event?,
                    binding,
                    guard,
                };
                (trigger, action)
            }
            MemberKind::Run(field) => (body.checker.run(state, field)?, Block::default()),
            MemberKind::Field(_) | MemberKind::State(_) | MemberKind::Invalid { .. } => {
                return None;
            }
        };
        Some(Member {
            locals: body.finish(),
            trigger,
            timer,
            action,
            span,
        })
    }

    fn run(&mut self, state: StateId, name: &tree::Name) -> Option<Trigger> {
        let owner = Owner::Record(self.program.states[state].record);
        self.note(name, |search| search.slots(owner));
        let (slots, text) = (self.slots(owner), &name.text);
        let error = |message| Diagnostic::new(Code::INVALID_RUN, name.span, message);
        let Some(field) = self.field_index(owner, text) else {
            if !self.is_unreadable(state, name) {
                let error = error(format!(
                    "`{}` has no field `{text}` to run",
                    self.path_name(state)
                ));
                self.report(did_you_mean(
                    error.help(format!(
                        "add a field `{text}` of a machine type to this state"
                    )),
                    text,
                    slots.iter().map(|it| it.name.as_str()),
                ));
            }
            return None;
        };
        let ty = &slots[field].ty;
        let Some(root) = self.state_of(ty) else {
            if *ty != Type::Invalid {
                let ty = self.program.type_name(ty);
                self.report(
                    error(format!(
                        "`{text}` is `{ty}`, but only a machine type can be run"
                    ))
                    .related(slots[field].span, "declared here")
                    .help("declare a `machine type`, and give the field that type"),
                );
            }
            return None;
        };
        let runs_it = |it: &&Member| matches!(it.trigger, Trigger::Run { field: other, .. } if other == field);
        if let Some(first) = self.program.states[state].members.iter().find(runs_it) {
            let error = error(format!("`{text}` is run twice")).related(first.span, "first here");
            self.report(error.help("remove one of them"));
        }
        let machine = self.program.states[root].machine;
        self.machines.running.insert(machine);
        Some(Trigger::Run { field, machine })
    }

    fn machine_parameters(&mut self, id: MachineId) -> Option<Rc<Parameters>> {
        let machine = &self.program.machines[id];
        let MachineKind::Component(component, _) = machine.kind else {
            return None;
        };
        if !self.machines.parameters.contains_key(&id) {
            let own = (Part::Component(component), machine.header.span);
            let parameters =
                self.parameters(self.machines.written[machine.root].parameters, Some(own));
            self.machines.parameters.insert(id, Rc::new(parameters));
        }
        self.machines.parameters.get(&id).cloned()
    }

    fn state_body(&mut self, state: StateId, kind: CodeKind) -> Body<'_, 'a> {
        let parameters = self.machine_parameters(self.program.states[state].machine);
        let context = Context {
            self_type: parameters.map(|parameters| parameters.self_type.clone()),
            state: Some(state),
            ..Context::new(kind)
        };
        Body::new(self, context)
    }
}

impl Body<'_, '_> {
    /// Binds what code in this state sees. A name that the program declares hides a built-in one.
    fn bind_state(&mut self, state: StateId, view: View, span: Span) {
        let path = self.checker.program.state_path(state);
        let (root, machine) = (path[0], self.checker.program.states[state].machine);
        let place_of = |checker: &Checker, state| {
            let machine = Place::new(Root::Sugar(OwnMachine), checker.state_type(root), span);
            checker.descend(machine, state, Presence::Kept)
        };
        if let View::Running = view {
            for (name, owner) in [("age", state), ("elapsed", state), ("progress", root)] {
                let clock = self
                    .checker
                    .clock(place_of(self.checker, owner), owner, name);
                if let Some(clock) = clock.filter(|_| self.checker.lookup(name).is_none()) {
                    let reason = ReadOnly::Because("the machine keeps it");
                    self.alias(
                        name,
                        Located::writable(clock).forbid(reason),
                        Referent::BuiltIn(Kind::Field),
                    );
                }
            }
            if let MachineKind::Component(component, _) = self.checker.kind_of(state) {
                let name = self.checker.bound_name(Part::Component(component));
                let referent = self.checker.part_referent(Part::Component(component));
                self.alias(
                    &name,
                    Located::writable(place_of(self.checker, root)),
                    referent,
                );
            }
        }
        if let Some(parameters) = self.checker.machine_parameters(machine) {
            self.bind_parameters(&parameters);
        }
        for &owner in &path {
            for name in self.checker.machines.written[owner]
                .unreadable
                .clone()
                .into_iter()
                .flatten()
            {
                self.alias(
                    &name.text,
                    Located::invalid(span),
                    Referent::Declared(name.span),
                );
            }
            let mut record = Located::writable(place_of(self.checker, owner));
            let mut visible = usize::MAX;
            if let View::Entering(count) = view {
                record = record.forbid(ReadOnly::Because("the state has not been entered yet"));
                visible = if owner == state { count } else { visible };
            }
            let slots = self
                .checker
                .slots(Owner::Record(self.checker.program.states[owner].record));
            for (index, slot) in slots.iter().enumerate().take(visible) {
                self.alias(
                    &slot.name,
                    record.clone().then(Step::Field(index), slot.ty.clone()),
                    Referent::Declared(slot.span),
                );
            }
        }
    }

    fn reaction(&mut self, reaction: &tree::Reaction) -> Block {
        self.context.may_transition = true;
        match reaction {
            tree::Reaction::Block(block) => self.function_body(block),
            tree::Reaction::Transition(transition) => {
                let span = transition.span;
                let statement = self
                    .transition(transition)
                    .map(|kind| Statement { kind, span });
                Block {
                    statements: Vec::from_iter(statement),
                    value: None,
                }
            }
        }
    }
}
