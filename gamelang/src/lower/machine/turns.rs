//! A machine's turns: a step, and hearing an event. Members' code stands inline in both.

use gamelang_builtins::Note;
use heck::ToSnakeCase;

use super::actions::{Actions, Turn, drop_last_return, or_else_false, reachable};
use super::emitter::{Emitter, Purpose};
use super::redirect::Redirect;
use super::routines::Routine;
use super::{subtree, timed_targets, transition_of};
use crate::lower::conditions;
use crate::lower::import::Import;
use crate::lower::passes::is_due;
use crate::program::checked::*;
use crate::program::visit::rewrite;
use crate::source::Span;

/// Whether a step has already added to the ages of the states at hand.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Ages {
    Counted,
    Uncounted,
}

impl Emitter<'_> {
    /// The function for one step, which begins with what `prelude` writes.
    pub fn step_function(
        &mut self,
        prelude: impl FnOnce(&mut Self) -> Vec<Statement>,
    ) -> FunctionId {
        let root = self.site.root;
        let header = self.program.states[root].header.clone();
        self.define(self.name("step", root), header.span, |it| {
            it.draft.header.docs = header.docs;
            let (mut body, span) = (prelude(it), header.span);
            if it.machines.hidden[root].started.is_some() {
                let start = [it.start(), vec![build::return_with(None, span)]];
                body.push(build::when(it.is_new(), start.concat()));
            }
            let is_settled = it.has_rival_transitions().then(|| it.declare_settled(span));
            body.extend(is_settled.map(|local| build::bind(local, build::boolean(false, span))));
            body.extend(it.step(root, Ages::Uncounted, is_settled));
            drop_last_return(&mut body);
            body
        })
    }

    /// The function that offers an event to the active states, after `prelude`. That of a value
    /// gives whether the event was taken.
    pub fn hear_function(&mut self, event: EventId, mut body: Vec<Statement>) -> FunctionId {
        let (root, record) = (self.site.root, self.program.events[event].record);
        let span = self.program.states[root].header.span;
        let heard = self.program.records[record].header.name.clone();
        let name = format!("{} on {heard}", self.program.path_name(root));
        let (draft, offer) = self.write(name, span, |it| {
            let parameter = (it.draft).parameter(&heard.to_snake_case(), Type::Record(record));
            let start = it.site.is_value().then(|| it.start());
            [start.unwrap_or_default(), it.offer(root, event, parameter)].concat()
        });
        body.extend(offer);
        if self.site.is_value() {
            return draft.define_giving(self.program, Type::Boolean, or_else_false(body, span));
        }
        body.extend(self.trace_unheard(event));
        body = reachable(body);
        drop_last_return(&mut body);
        draft.define(self.program, body)
    }

    /// A copy of code from a member of `state`, with its transitions as they are.
    pub fn member_code<T>(&mut self, state: StateId, import: &mut Import, code: &T) -> T
    where
        T: Tree<Checked> + Clone,
    {
        let mut copy = import.copy(code, &mut self.draft.locals);
        let path = &self.program.state_path(state);
        let mut redirect = Redirect {
            program: self.program,
            root: Some(&self.site.place),
            path,
            stored: path.len(),
            computed: &[],
        };
        rewrite::walk(&mut redirect, &mut copy);
        copy
    }

    /// The same for its action.
    pub fn action(
        &mut self,
        state: StateId,
        import: &mut Import,
        member: &Member,
    ) -> Vec<Statement> {
        let mut copy = self.member_code(state, import, &member.action);
        (copy.statements).extend(copy.value.map(|value| build::evaluate(*value)));
        copy.statements
    }

    /// Whether one step can ask for the pending transition, and then for another timed one.
    fn has_rival_transitions(&self) -> bool {
        let (mut count, mut can_repeat) = (0, false);
        for state in subtree(self.program, self.site.root) {
            let members = self.program.states[state].members.iter();
            for member in members.filter(|it| !matches!(it.trigger, Trigger::Event { .. })) {
                count += timed_targets(member).take(1).count();
                can_repeat |= self.can_repeat(state, member);
            }
        }
        can_repeat && count > 1
    }

    /// Whether a member of `state` can ask for a timed transition that is pending.
    fn can_repeat(&self, state: StateId, member: &Member) -> bool {
        timed_targets(member).any(|it| !self.already_pending(state, it).is_empty())
    }

    fn declare_settled(&mut self, span: Span) -> LocalId {
        build::variable::<Checked>(&mut self.draft.locals, "is settled", Type::Boolean, span).0
    }

    fn step(
        &mut self,
        state: StateId,
        mut ages: Ages,
        is_settled: Option<LocalId>,
    ) -> Vec<Statement> {
        let mut own = Vec::new();
        let members = self.program.states[state].members.clone();
        for (index, member) in members.iter().enumerate() {
            own.extend(self.step_member(state, index, member, is_settled));
        }

        // Until a member could see them, the ages are counted on the way down, in the same dispatch.
        let (mut body, mut between) = (Vec::new(), Vec::new());
        if ages == Ages::Uncounted && own.is_empty() {
            body.push(self.count_age(state));
            between = self.advance(state);
        } else if ages == Ages::Uncounted {
            body = self.count_ages(state);
            ages = Ages::Counted;
        }
        body.extend(own);
        between.extend(self.arrive(state));
        body.extend(self.dispatch(state, between, |it, child| it.step(child, ages, is_settled)));
        reachable(body)
    }

    fn count_age(&self, id: StateId) -> Statement {
        let state = &self.program.states[id];
        let age = self.field(id, state.layout.age, state.header.span);
        build::count(age, Binary::Add)
    }

    /// Adds to the age of a state and of the active states inside it.
    fn count_ages(&mut self, state: StateId) -> Vec<Statement> {
        let inner = self.dispatch(state, self.advance(state), Self::count_ages);
        [vec![self.count_age(state)], inner].concat()
    }

    fn step_member(
        &mut self,
        state: StateId,
        index: usize,
        member: &Member,
        is_settled: Option<LocalId>,
    ) -> Vec<Statement> {
        let span = member.span;
        let import = &mut Import::new(&member.locals);
        let age = (self.field(state, self.program.states[state].layout.age, span)).read();
        let duration = self.machines.hidden[state].durations.get(&index);
        let duration = duration.map(|field| self.field(state, *field, span));
        let zero = || build::int(0, span);

        let mut body = Vec::new();
        let condition = match member.trigger {
            Trigger::Update => None,
            // What it binds is for the action, which may become a function of its own.
            Trigger::When(ref condition) if conditions::binds(condition) => {
                let mut member = member.clone();
                let action = std::mem::take(&mut member.action.statements);
                member
                    .action
                    .statements
                    .push(build::when(condition.clone(), action));
                member.trigger = Trigger::Update;
                return self.step_member(state, index, &member, is_settled);
            }
            Trigger::When(ref condition) => Some(self.member_code(state, import, condition)),
            Trigger::After(_) => {
                let deadline = duration.expect("an `after` has a deadline");
                let is_armed = build::compare(deadline.clone().read(), Binary::NotEqual, zero());
                let is_due = build::compare(age, Binary::GreaterOrEqual, deadline.clone().read());
                body.push(build::assign(deadline, zero()));
                Some(build::binary(is_armed, Binary::And, is_due))
            }
            Trigger::Every(_) => {
                // A field may hold the constant of an earlier program.
                let constant = member.timer.and_then(|timer| timer.constant);
                let period = (constant.map(|period| build::int(period, span)))
                    .or_else(|| duration.map(Place::read));
                Some(is_due(period.expect("a period is stored or constant"), age))
            }
            Trigger::Run { field, machine } => {
                return self.at(self.value(state, field, machine, span), |it| {
                    let root = it.site.root;
                    let step = it.once(Purpose::Step, root, |it| it.step_function(|_| Vec::new()));
                    vec![build::evaluate(it.invoke(step, None, span))]
                });
            }
            _ => return Vec::new(),
        };

        let returns =
            (member.action.statements()).any(|it| matches!(it.kind, StatementKind::Return(_)));
        let is_settled = is_settled.filter(|_| timed_targets(member).next().is_some());
        if returns || is_settled.is_some() || self.can_repeat(state, member) {
            body.push(self.call_member(state, member, is_settled));
        } else {
            body.extend(self.action(state, import, member));
        }
        if let Some(condition) = condition {
            body = vec![build::when(condition, body)];
        }
        Actions::expand(self, state, Turn::Step, body)
    }

    /// Runs a member's block as a function, since it can end early without ending the step.
    fn call_member(
        &mut self,
        state: StateId,
        member: &Member,
        is_settled: Option<LocalId>,
    ) -> Statement {
        let (name, span) = (self.name(member.trigger.keyword(), state), member.span);
        let moves = (member.action.statements()).any(|it| transition_of(it).is_some());
        let (mut draft, body) = self.write(name, span, |it| {
            let body = it.action(state, &mut Import::new(&member.locals), member);
            if !moves {
                return body;
            }
            let is_settled = is_settled.map(|_| it.declare_settled(span));
            it.draft.parameters.extend(is_settled);
            Actions::expand(it, state, Turn::Member { is_settled }, body)
        });
        if !moves {
            let function = draft.define(self.program, body);
            return build::evaluate(self.invoke(function, None, span));
        }
        draft.header.docs = vec![" Gives whether it made a transition.".to_owned()];
        let function = draft.define_giving(self.program, Type::Boolean, or_else_false(body, span));
        let is_settled = is_settled.map(|local| Argument::Place(self.local(local, span)));
        let has_moved = self.invoke(function, is_settled, span);
        build::when(has_moved, vec![build::return_with(None, span)])
    }

    /// Offers the event in `parameter` to the active states inside a state, and then to the state.
    fn offer(&mut self, state: StateId, event: EventId, parameter: LocalId) -> Vec<Statement> {
        // Any event starts the values on its way, whether or not they hear it.
        let (children, others_run_values) = self.machines.hearing.children(state, event);
        let others = others_run_values.then(|| self.routine(Routine::StartInnerValues, state));
        let mut body =
            self.dispatch_among(state, children, others.unwrap_or_default(), |it, child| {
                it.offer(child, event, parameter)
            });

        let mut values = self.values(state);
        let is_alone = values.len() == 1;
        values.retain(|value| self.machines.hearing.hears(value.root, event));
        // All start before any hears. One that hears it starts by itself.
        if !is_alone || values.is_empty() {
            body.extend(self.start_values(state));
        }
        let answers = values.into_iter().map(|value| {
            self.at(value, |it| {
                let (root, span) = (it.site.root, it.site.place.span);
                let hear = |it: &mut Self| it.hear_function(event, Vec::new());
                let function = it.once(Purpose::Hear(event), root, hear);
                let argument = Argument::Value(it.local(parameter, span).read());
                it.invoke(function, Some(argument), span)
            })
        });
        // Every value hears it, so this is no `||`.
        let any = build::join(Binary::BitOr, answers);
        let mut own = Vec::from_iter(any.map(|any| {
            let taken = build::return_with(None, any.span);
            build::when(any, vec![taken])
        }));

        for position in self.machines.hearing.members(state, event) {
            let member = self.program.states[state].members[position].clone();
            let Trigger::Event { binding, guard, .. } = &member.trigger else {
                unreachable!("only `event` members hear");
            };
            let import = &mut Import::new(&member.locals);
            import.alias(*binding, parameter);
            let guard = guard.as_ref().map(|it| self.member_code(state, import, it));
            let mut action = self.trace_plainly(Note::Taken, "", member.span);
            action.extend(self.action(state, import, &member));
            action.push(build::return_with(None, member.span));
            if let Some(guard) = guard {
                // That of a script has the place of the whole member, and speaks for itself.
                let refusal = match guard.span == member.span {
                    true => Vec::new(),
                    false => self.trace_false_guard(state, guard.span),
                };
                action = build::choose(vec![(guard, action)], refusal);
            }
            own.extend(action);
        }
        body.extend(Actions::expand(self, state, Turn::Event, own));
        reachable(body)
    }
}
