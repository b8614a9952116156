//! Transitions: build the new states, exit the old ones, store the new ones, and enter them.

use super::construct::at_least_one;
use super::routines::Routine;
use super::{Instance, active_child, parent_of, path_through, subtree, variant_of};
use crate::lower::sequence::{Sequence, is_inert};
use crate::lower::{Locals, Lowering, build};
use crate::program::checked::{
    Binary, Expr, ExprKind, Place, StateId, Statement, Step, Target, Transition, Type, Unary,
};
use crate::source::Span;

/// A transition whose written values are held.
struct Move<'a> {
    instance: &'a Instance,
    /// The innermost state that is known to be active.
    source: StateId,
    target: Target,
    over: Option<Expr>,
    span: Span,
}

impl Lowering<'_> {
    /// The code for a transition that a member of `source` makes.
    pub(super) fn transition(
        &mut self,
        instance: &Instance,
        source: StateId,
        transition: Transition,
        locals: &mut Locals,
        span: Span,
    ) -> Vec<Statement> {
        let (target, over) = match transition {
            Transition::To { target, over } => (target, over),
            Transition::Back(state) => return self.back(instance, source, state, locals, span),
        };
        let mut values = Sequence::default();
        let target = self.hold_target(&mut values, locals, target);
        let over = over.map(|ticks| match at_least_one(self.program, *ticks) {
            ticks if is_inert(&ticks, locals) => ticks,
            ticks => values.hold(locals, "delay", ticks),
        });
        let candidates = self.program.outermost_entered(source, &target);
        let change = Move {
            instance,
            source,
            target,
            over,
            span,
        };
        let (last, outer) = match &candidates[..] {
            [] => unreachable!("a transition's target is never a root"),
            [only] => return self.switch(&change, *only, values, locals),
            [outer @ .., last] => (*last, outer),
        };

        let mut branches = Vec::new();
        for &state in outer {
            let is_inactive = build::not(instance.is_active(self.program, state, span));
            branches.push((
                is_inactive,
                self.switch(&change, state, Sequence::default(), locals),
            ));
        }
        let otherwise = self.switch(&change, last, Sequence::default(), locals);
        [values.into_statements(), build::choose(branches, otherwise)].concat()
    }

    /// For a timed transition that a member of `source` makes, each way in which its target can be
    /// pending already: the outermost state that waits to be entered, and the test for that.
    pub(super) fn already_pending(
        &self,
        instance: &Instance,
        source: StateId,
        target: &Target,
    ) -> Vec<(StateId, Expr)> {
        let (program, span) = (&*self.program, target.span);
        let path = path_through(program, target.state);
        let descend = |place, states: &[StateId]| {
            (states.iter()).fold(place, |place, state| active_child(program, place, *state))
        };
        let source_depth = program.state_path(source).len();
        let test = |outermost| {
            let depth = program.state_path(outermost).len() - 1;
            // Otherwise the transition exits its source, which cannot then make it again.
            if depth < source_depth {
                return None;
            }
            let parent = parent_of(program, outermost);
            let next = self.machines.hidden[parent].pending?.next;
            let children = instance.child(program, parent, span).ty;
            let record = Type::Record(program.states[outermost].record);
            let waiting = descend(
                instance.state(program, source, span),
                &path[source_depth..depth],
            )
            .then(Step::Field(next), children.clone().optional())
            .then(Step::Unwrap, children)
            .then(Step::Variant(variant_of(program, outermost)), record);
            let innermost = descend(waiting, &path[depth + 1..]);
            Some((outermost, build::exists(innermost)))
        };
        let candidates = program.outermost_entered(source, target);
        candidates.into_iter().filter_map(test).collect()
    }

    /// Gives the pending transition to `outermost` the target's values, and leaves its time alone.
    pub(super) fn renew_pending(
        &mut self,
        instance: &Instance,
        outermost: StateId,
        target: Target,
        locals: &mut Locals,
    ) -> Vec<Statement> {
        let mut values = Sequence::default();
        let target = self.hold_target(&mut values, locals, target);
        let mut next = match self.construct(&mut values, locals, Some(instance), outermost, &target)
        {
            Ok(record) => self.as_child(outermost, record),
            Err(fault) => return [values.into_statements(), vec![*fault]].concat(),
        };
        let parent = parent_of(self.program, outermost);
        let pending = self.machines.hidden[parent].pending.expect("it can wait");
        let place = instance.field(self.program, parent, pending.next, target.span);
        let mut body = values.fold_into(&mut next, &[], locals);
        body.push(build::assign(place, build::some(next)));
        body
    }

    pub(super) fn enter_default_child(
        &mut self,
        instance: &Instance,
        source: StateId,
        parent: StateId,
        locals: &mut Locals,
        span: Span,
    ) -> Vec<Statement> {
        let state = self.program.states[parent]
            .default_child
            .expect("it is a parent");
        let target = Target {
            state,
            fresh: Vec::new(),
            values: Vec::new(),
            span,
        };
        self.switch(
            &Move {
                instance,
                source,
                target,
                over: None,
                span,
            },
            state,
            Sequence::default(),
            locals,
        )
    }

    /// Counts one step of the timed transition among the children of `parent`.
    pub(super) fn advance(&self, instance: &Instance, parent: StateId) -> Vec<Statement> {
        let Some(pending) = self.machines.hidden[parent].pending else {
            return Vec::new();
        };
        let span = self.program.states[parent].header.span;
        let field = |field| instance.field(self.program, parent, field, span);
        let float = |index| build::unary(Unary::IntToFloat, field(index).read(), Type::Float);

        // A fault in the last step puts off the entries, and then the count stays where it is.
        let is_early = build::compare(
            field(pending.waited).read(),
            Binary::Less,
            field(pending.delay).read(),
        );
        let mut body = vec![build::when(
            is_early,
            vec![build::count(field(pending.waited), Binary::Add)],
        )];
        let fraction = build::some(build::binary(
            float(pending.waited),
            Binary::Divide,
            float(pending.delay),
        ));
        body.extend(
            instance
                .progress(self.program, span)
                .map(|progress| build::assign(progress, fraction)),
        );
        body
    }

    /// Completes the timed transition among the children of `parent`, if this is its last step.
    pub(super) fn arrive(
        &mut self,
        instance: &Instance,
        parent: StateId,
        locals: &mut Locals,
    ) -> Vec<Statement> {
        let Some(pending) = self.machines.hidden[parent].pending else {
            return Vec::new();
        };
        let span = self.program.states[parent].header.span;
        let field = |field| instance.field(self.program, parent, field, span);
        let is_due = build::compare(
            field(pending.waited).read(),
            Binary::Equal,
            field(pending.delay).read(),
        );
        let child = instance.child(self.program, parent, span);
        let next = field(pending.next)
            .then(Step::Unwrap, child.ty.clone())
            .read();

        let store = [
            build::assign(child, next.clone()),
            set_null(field(pending.next)),
        ];
        let mut body = self.trace_stored(instance, parent, next, locals);
        body.extend(store);
        body.extend(instance.progress(self.program, span).map(set_null));
        body.extend(self.for_child(instance, Routine::Enter, parent));
        vec![build::when(is_due, body)]
    }

    /// Makes the transition, with `outermost` as the outermost state that it enters.
    fn switch(
        &mut self,
        change: &Move,
        outermost: StateId,
        mut values: Sequence,
        locals: &mut Locals,
    ) -> Vec<Statement> {
        let Move {
            instance,
            source,
            span,
            ..
        } = *change;
        let parent = parent_of(self.program, outermost);
        let mut next = match self.construct(
            &mut values,
            locals,
            Some(instance),
            outermost,
            &change.target,
        ) {
            Ok(record) => self.as_child(outermost, record),
            Err(fault) => return [values.into_statements(), vec![*fault]].concat(),
        };
        let later_uses: Vec<_> = change.over.iter().collect();
        let mut body = values.fold_into(&mut next, &later_uses, locals);

        let active = self
            .program
            .state_path(source)
            .into_iter()
            .find(|state| self.program.states[*state].parent == Some(parent));
        let trace = self.trace_move(instance, change.target.state, change.over.as_ref(), span);
        let exits = self.vacate(instance, outermost, active, span);
        let exits: Vec<_> = trace.into_iter().chain(exits).collect();
        if !exits.is_empty() && !is_inert(&next, locals) {
            let local = build::declare(locals, "next", next.ty.clone(), span);
            body.push(build::bind(local, next));
            next = build::local(locals, local, span).read();
        }
        body.extend(exits);

        let child = instance.child(self.program, parent, span);
        let field = |field| instance.field(self.program, parent, field, span);
        let pending = self.machines.hidden[parent].pending;
        if let Some((ticks, pending)) = change.over.clone().zip(pending) {
            let between = Expr::new(
                ExprKind::Variant(pending.between, Vec::new()),
                child.ty.clone(),
                span,
            );
            body.extend([
                build::assign(field(pending.next), build::some(next)),
                build::assign(child, between),
                build::assign(field(pending.waited), build::int(0, span)),
                build::assign(field(pending.delay), ticks),
            ]);
            let zero = build::some(Expr::new(ExprKind::Float(0.0), Type::Float, span));
            body.extend(
                instance
                    .progress(self.program, span)
                    .map(|progress| build::assign(progress, zero)),
            );
            return body;
        }

        body.push(build::assign(child, next));
        body.extend(
            pending
                .filter(|_| active.is_none())
                .map(|pending| set_null(field(pending.next))),
        );
        body.extend(self.end_progress(instance, source, span));
        let path = path_through(self.program, change.target.state);
        for state in path.into_iter().skip_while(|state| *state != outermost) {
            body.extend(self.enter_alone(instance, state));
        }
        body
    }

    /// Sets `progress` to null, if a timed transition can be under way while `source` is active.
    pub(super) fn end_progress(
        &self,
        instance: &Instance,
        source: StateId,
        span: Span,
    ) -> Option<Statement> {
        let can_wait = |state: &StateId| self.machines.hidden[*state].pending.is_some();
        let progress = instance.progress(self.program, span)?;
        subtree(self.program, source)
            .iter()
            .any(can_wait)
            .then(|| set_null(progress))
    }
}

fn set_null(place: Place) -> Statement {
    let null = build::null(place.ty.clone(), place.span);
    build::assign(place, null)
}
