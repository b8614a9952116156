//! A machine's turns: a step, and hearing an event. Members' code stands inline in both.

use std::collections::HashMap;

use gamelang_builtins::Note;
use heck::ToSnakeCase;

use super::actions::{Actions, Exits, Turn, drop_last_return, or_else_false, reachable};
use super::redirect::Redirect;
use super::routines::Routine;
use super::{Instance, subtree};
use crate::lower::build::{self, Draft};
use crate::lower::import::Import;
use crate::lower::passes::is_due;
use crate::lower::{Locals, Lowering};
use crate::program::checked::{
    Argument, Binary, Block, EventId, Expr, ExprKind, FunctionId, LocalId, Member, Place, StateId,
    Statement, Trigger, Type,
};
use crate::program::visit::Rewrite;
use crate::source::Span;

/// Whether a step has already added to the ages of the states at hand.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Ages {
    Counted,
    Uncounted,
}

/// An event that is being offered.
struct Offer {
    event: EventId,
    parameter: LocalId,
    /// What the function gives once the event is taken.
    taken: Option<Expr>,
}

impl Lowering<'_> {
    /// The function for one step, which begins with `prelude`.
    pub(super) fn step_function(
        &mut self,
        instance: &Instance,
        mut draft: Draft,
        prelude: Vec<Statement>,
    ) -> FunctionId {
        let mut body = prelude;
        let (locals, span) = (&mut draft.locals, draft.header.span);
        let is_settled = self
            .has_rival_transitions(instance)
            .then(|| declare_settled(locals, span));
        body.extend(is_settled.map(|local| build::bind(local, build::boolean(false, span))));
        body.extend(self.step(instance, instance.root, Ages::Uncounted, is_settled, locals));
        drop_last_return(&mut body);
        draft.define(self.program, body)
    }

    /// The function that offers an event to the active states, after `prelude`. That of a running
    /// value gives whether the event was taken.
    pub(super) fn hear_function(
        &mut self,
        instance: &Instance,
        event: EventId,
        prelude: Vec<Statement>,
    ) -> FunctionId {
        let span = self.program.states[instance.root].header.span;
        let record = self.program.events[event].record;
        let name = &self.program.records[record].header.name;
        let mut draft = instance.draft(format!("{} on {name}", instance.name), span);
        let parameter = draft.parameter(&name.to_snake_case(), Type::Record(record));
        let is_value = !instance.holders.is_empty();
        let offer = Offer {
            event,
            parameter,
            taken: is_value.then(|| build::boolean(true, span)),
        };

        let mut body = prelude;
        body.extend(self.offer(instance, instance.root, &offer, &mut draft.locals));
        if is_value {
            return draft.define_giving(self.program, Type::Boolean, or_else_false(body, span));
        }
        body.extend(self.trace_unheard(instance, event));
        body = reachable(body);
        drop_last_return(&mut body);
        draft.define(self.program, body)
    }

    /// A copy of an expression from a member of `state`.
    pub(super) fn member_expr(
        &self,
        instance: &Instance,
        state: StateId,
        import: &mut Import,
        expr: &Expr,
        locals: &mut Locals,
    ) -> Expr {
        let mut copy = import.expr(expr, locals);
        self.redirect(instance, state, |redirect| redirect.expr(&mut copy));
        copy
    }

    /// A copy of a block from a member of `state`, with its transitions as they are.
    pub(super) fn member_block(
        &self,
        instance: &Instance,
        state: StateId,
        import: &mut Import,
        block: &Block,
        locals: &mut Locals,
    ) -> Vec<Statement> {
        let mut copy = import.block(block, locals);
        self.redirect(instance, state, |redirect| redirect.block(&mut copy));
        copy.statements
            .extend(copy.value.map(|value| build::evaluate(*value)));
        copy.statements
    }

    fn redirect(&self, instance: &Instance, state: StateId, visit: impl FnOnce(&mut Redirect)) {
        let path = &self.program.state_path(state);
        let fields = &HashMap::new();
        visit(&mut Redirect {
            program: self.program,
            instance: Some(instance),
            path,
            stored: path.len(),
            fields,
        });
    }

    /// Whether one step can ask for the pending transition, and then for another timed one.
    fn has_rival_transitions(&self, instance: &Instance) -> bool {
        let (mut count, mut can_repeat) = (0, false);
        for state in subtree(self.program, instance.root) {
            let members = self.program.states[state].members.iter();
            for member in members.filter(|it| !matches!(it.trigger, Trigger::Event { .. })) {
                let exits = Exits::of(&member.action);
                count += usize::from(!exits.timed.is_empty());
                can_repeat |= self.can_repeat(instance, state, &exits);
            }
        }
        can_repeat && count > 1
    }

    /// Whether a member of `state` can ask for a timed transition that is pending.
    fn can_repeat(&self, instance: &Instance, state: StateId, exits: &Exits) -> bool {
        (exits.timed.iter()).any(|it| !self.already_pending(instance, state, it).is_empty())
    }

    fn step(
        &mut self,
        instance: &Instance,
        state: StateId,
        mut ages: Ages,
        is_settled: Option<LocalId>,
        locals: &mut Locals,
    ) -> Vec<Statement> {
        let mut own = Vec::new();
        for (index, member) in self.program.states[state]
            .members
            .clone()
            .iter()
            .enumerate()
        {
            own.extend(self.step_member(instance, state, index, member, is_settled, locals));
        }

        // Until a member could see them, the ages are counted on the way down, in the same dispatch.
        let mut body = Vec::new();
        let mut between = Vec::new();
        if ages == Ages::Uncounted && own.is_empty() {
            body.push(self.count_age(instance, state));
            between = self.advance(instance, state);
        } else if ages == Ages::Uncounted {
            body = self.count_ages(instance, state);
            ages = Ages::Counted;
        }
        body.extend(own);
        between.extend(self.arrive(instance, state, locals));
        body.extend(self.dispatch(instance, state, between, |this, child| {
            this.step(instance, child, ages, is_settled, locals)
        }));
        reachable(body)
    }

    fn count_age(&self, instance: &Instance, id: StateId) -> Statement {
        let state = &self.program.states[id];
        build::count(
            instance.field(self.program, id, state.layout.age, state.header.span),
            Binary::Add,
        )
    }

    /// Adds to the age of a state and of the active states inside it.
    fn count_ages(&mut self, instance: &Instance, state: StateId) -> Vec<Statement> {
        let between = self.advance(instance, state);
        let mut body = vec![self.count_age(instance, state)];
        body.extend(self.dispatch(instance, state, between, |this, child| {
            this.count_ages(instance, child)
        }));
        body
    }

    fn step_member(
        &mut self,
        instance: &Instance,
        state: StateId,
        index: usize,
        member: &Member,
        is_settled: Option<LocalId>,
        locals: &mut Locals,
    ) -> Vec<Statement> {
        let span = member.span;
        let import = &mut Import::new(&member.locals);
        let field = |field| instance.field(self.program, state, field, span);
        let age = field(self.program.states[state].layout.age).read();
        let duration = self.machines.hidden[state]
            .durations
            .get(&index)
            .map(|index| field(*index));
        let zero = || build::int(0, span);

        let mut body = Vec::new();
        let condition = match &member.trigger {
            Trigger::Update => None,
            Trigger::When(condition) => {
                Some(self.member_expr(instance, state, import, condition, locals))
            }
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
                return self
                    .step_value(&instance.value(self.program, state, *field, *machine), span);
            }
            _ => return Vec::new(),
        };

        let exits = Exits::of(&member.action);
        let is_settled = is_settled.filter(|_| !exits.timed.is_empty());
        if exits.returns || is_settled.is_some() || self.can_repeat(instance, state, &exits) {
            let is_settled = is_settled.map(|local| build::local(locals, local, span));
            body.push(self.call_member(instance, state, member, is_settled));
        } else {
            body.extend(self.member_block(instance, state, import, &member.action, locals));
        }
        if let Some(condition) = condition {
            body = vec![build::when(condition, body)];
        }
        Actions {
            lowering: self,
            instance,
            state,
            locals,
            returned: None,
            moved: None,
            turn: Turn::Step { is_settled: None },
        }
        .expand(body)
    }

    /// Runs a member's block as a function, since it can end early without ending the step.
    fn call_member(
        &mut self,
        instance: &Instance,
        state: StateId,
        member: &Member,
        is_settled: Option<Place>,
    ) -> Statement {
        let span = member.span;
        let verb = match member.trigger {
            Trigger::When(_) => "when",
            Trigger::After(_) => "after",
            Trigger::Every(_) => "every",
            _ => "update",
        };
        let mut draft = instance.draft(
            format!("{verb} {}", instance.name_of(self.program, state)),
            span,
        );
        let locals = &mut draft.locals;
        let body = self.member_block(
            instance,
            state,
            &mut Import::new(&member.locals),
            &member.action,
            locals,
        );
        if !Exits::of(&member.action).moves {
            return instance.invoke(draft.define(self.program, body), span);
        }

        let [returned, moved] = [false, true].map(|moved| Some(build::boolean(moved, span)));
        let parameter = is_settled.is_some().then(|| declare_settled(locals, span));
        draft.parameters.extend(parameter);
        let body = Actions {
            lowering: self,
            instance,
            state,
            locals,
            returned,
            moved,
            turn: Turn::Step {
                is_settled: parameter,
            },
        }
        .expand(body);
        draft
            .header
            .docs
            .push(" Gives whether it made a transition.".to_owned());
        let function = draft.define_giving(self.program, Type::Boolean, or_else_false(body, span));
        let mut call = instance.call(function, Vec::new(), span);
        (call.arguments).extend(is_settled.map(|place| (0, Argument::Place(place))));
        build::when(
            Expr::new(ExprKind::Call(call), Type::Boolean, span),
            vec![build::return_with(None, span)],
        )
    }

    fn step_value(&mut self, value: &Instance, span: Span) -> Vec<Statement> {
        let draft = value.draft(format!("step {}", value.name), span);
        let step = value.invoke(self.step_function(value, draft, Vec::new()), span);
        let start = self.routine(value, Routine::Start, value.root);
        build::choose(vec![(self.is_new(value, span), start)], vec![step])
    }

    fn offer(
        &mut self,
        instance: &Instance,
        state: StateId,
        offer: &Offer,
        locals: &mut Locals,
    ) -> Vec<Statement> {
        let children = self.machines.hearing.children(state, offer.event);
        let mut body = self.dispatch_among(instance, state, children, Vec::new(), |this, child| {
            this.offer(instance, child, offer, locals)
        });
        let taken = |span| build::return_with(offer.taken.clone(), span);

        let mut answers = Vec::new();
        let runs_values = self.machines.hearing.runs_values(state);
        let values = runs_values.then(|| instance.values(self.program, state));
        for (value, span) in values.unwrap_or_default() {
            body.push(self.start_if_new(&value, span));
            let heard = self.machines.hearing.events(self.program, value.root);
            if heard.contains(&offer.event) {
                let function = self.hear_function(&value, offer.event, Vec::new());
                let call = value.call(
                    function,
                    vec![build::local(locals, offer.parameter, span).read()],
                    span,
                );
                answers.push(Expr::new(ExprKind::Call(call), Type::Boolean, span));
            }
        }
        // Every value hears it, so this is no `||`.
        if let Some(any) = build::join(Binary::BitOr, answers) {
            let span = any.span;
            body.push(build::when(any, vec![taken(span)]));
        }

        for position in self.machines.hearing.members(state, offer.event) {
            let member = self.program.states[state].members[position].clone();
            let Trigger::Event { binding, guard, .. } = &member.trigger else {
                unreachable!("only `event` members hear");
            };
            let import = &mut Import::new(&member.locals);
            import.alias(*binding, offer.parameter);
            let guard = guard
                .as_ref()
                .map(|guard| self.member_expr(instance, state, import, guard, locals));
            let mut action = self.trace_plainly(Note::Taken, "", member.span);
            action.extend(self.member_block(instance, state, import, &member.action, locals));
            action.push(taken(member.span));
            if let Some(guard) = guard {
                let name = instance.name_of(self.program, state);
                let reason = format!("the guard in `{name}` is false");
                let refusal = self.trace_plainly(Note::Refusal, &reason, guard.span);
                action = build::choose(vec![(guard, action)], refusal);
            }
            let (returned, moved) = (offer.taken.clone(), offer.taken.clone());
            body.extend(
                Actions {
                    lowering: self,
                    instance,
                    state,
                    locals,
                    returned,
                    moved,
                    turn: Turn::Event,
                }
                .expand(action),
            );
        }
        reachable(body)
    }
}

fn declare_settled(locals: &mut Locals, span: Span) -> LocalId {
    let local = build::declare(locals, "is settled", Type::Boolean, span);
    locals[local].mutable = true;
    local
}
