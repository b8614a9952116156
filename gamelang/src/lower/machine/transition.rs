//! Transitions: build the new states, exit the old ones, store the new ones, and enter them.

use super::construct::at_least_one;
use super::emitter::Emitter;
use super::routines::Routine;
use super::{parent_of, subtree};
use crate::lower::sequence::Sequence;
use crate::program::checked::*;
use crate::source::Span;

/// A transition whose written values are held.
struct Move {
    /// The innermost state that is known to be active.
    source: StateId,
    target: Target,
    over: Option<Expr>,
    span: Span,
}

impl Emitter<'_> {
    /// The code for a transition that a member of `source` makes.
    pub fn transition(
        &mut self,
        source: StateId,
        transition: Transition,
        span: Span,
    ) -> Vec<Statement> {
        let (target, over) = match transition {
            Transition::To { target, over } => (target, over),
            Transition::Back(state) => {
                let parent = parent_of(self.program, state);
                // A trace names the line of each.
                return match self.program.is_traced {
                    true => self.back(parent, span),
                    false => self.routine(Routine::Back, parent),
                };
            }
        };
        let mut values = Sequence::default();
        let target = self.constructor().hold_target(&mut values, target);
        let locals = &mut self.draft.locals;
        let over = over.map(|ticks| match at_least_one(self.program, *ticks) {
            ticks if ticks.is_inert(locals) => ticks,
            ticks => values.hold(locals, "delay", ticks),
        });
        let mut candidates = self.program.outermost_entered(source, &target);
        let last = candidates.pop().expect("a target is never a root");
        let change = Move {
            source,
            target,
            over,
            span,
        };
        if candidates.is_empty() {
            return self.switch(&change, last, values);
        }
        let branches = Vec::from_iter(candidates.into_iter().map(|state| {
            let is_inactive = build::not(self.is_active(state, span));
            let body = self.switch(&change, state, Sequence::default());
            (is_inactive, body)
        }));
        let otherwise = self.switch(&change, last, Sequence::default());
        [values.into_statements(), build::choose(branches, otherwise)].concat()
    }

    /// For a timed transition that a member of `source` makes, each way in which its target can be
    /// pending already: the outermost state that waits to be entered, and the test for that.
    pub fn already_pending(&self, source: StateId, target: &Target) -> Vec<(StateId, Expr)> {
        let program = &*self.program;
        let path = program.path_through(target.state);
        let descend = |place, states: &[StateId]| {
            (states.iter()).fold(place, |place, state| {
                program.child_place(place, *state, Presence::Active)
            })
        };
        let source_depth = program.state_path(source).len();
        let test = |outermost| {
            let depth = program.state_path(outermost).len() - 1;
            // One that exits its source cannot be made again.
            let kept = path.get(source_depth..depth)?;
            let parent = descend(self.state(source, target.span), kept);
            let (outer, variant) = (parent_of(program, outermost), program.variant_of(outermost));
            let next = self.machines.hidden[outer].pending?.next;
            let children = self.child(outer, target.span).ty;
            let waiting = (parent.then(Step::Field(next), children.clone().optional()))
                .then(Step::Unwrap, children)
                .then(Step::Variant(variant), program.state_type(outermost));
            let innermost = descend(waiting, &path[depth + 1..]);
            Some((outermost, build::exists(innermost)))
        };
        let candidates = program.outermost_entered(source, target);
        candidates.into_iter().filter_map(test).collect()
    }

    /// Gives the pending transition to `outermost` the target's values, and leaves its time alone.
    pub fn renew_pending(&mut self, outermost: StateId, target: Target) -> Vec<Statement> {
        let mut values = Sequence::default();
        let target = self.constructor().hold_target(&mut values, target);
        let (mut body, next) = self.new_child(values, outermost, &target, None);
        let parent = parent_of(self.program, outermost);
        let pending = self.machines.hidden[parent].pending.expect("it can wait");
        let place = self.field(parent, pending.next, target.span);
        body.extend(next.map(|next| build::assign(place, build::some(next))));
        body
    }

    pub fn enter_default_child(&mut self, parent: StateId, span: Span) -> Vec<Statement> {
        let state = self.program.states[parent].default_child;
        let state = state.expect("it is a parent");
        let change = Move {
            source: parent,
            target: Target::plain(state, span),
            over: None,
            span,
        };
        self.switch(&change, state, Sequence::default())
    }

    /// Counts one step of the timed transition among the children of `parent`.
    pub fn advance(&self, parent: StateId) -> Vec<Statement> {
        let Some(pending) = self.machines.hidden[parent].pending else {
            return Vec::new();
        };
        let span = self.program.states[parent].header.span;
        let field = |field| self.field(parent, field, span);
        let [waited, delay] = [pending.waited, pending.delay].map(|it| field(it).read());
        let float = |count: &Expr| build::unary(Unary::IntToFloat, count.clone(), Type::Float);
        let fraction = build::binary(float(&waited), Binary::Divide, float(&delay));
        // A fault in the last step puts off the entries, and then the count stays where it is.
        let is_early = build::compare(waited, Binary::Less, delay);
        let count = build::count(field(pending.waited), Binary::Add);
        vec![
            build::when(is_early, vec![count]),
            self.set_progress(Some(fraction), span),
        ]
    }

    /// Completes the timed transition among the children of `parent`, if this is its last step.
    pub fn arrive(&mut self, parent: StateId) -> Option<Statement> {
        let pending = self.machines.hidden[parent].pending?;
        let span = self.program.states[parent].header.span;
        let [waited, delay, next] =
            [pending.waited, pending.delay, pending.next].map(|it| self.field(parent, it, span));
        let child = self.child(parent, span);
        let coming = next.clone().then(Step::Unwrap, child.ty.clone()).read();

        let mut body = self.trace_stored(parent, coming.clone());
        body.extend([build::assign(child, coming), set_null(next)]);
        body.push(self.set_progress(None, span));
        body.extend(self.dispatch(parent, Vec::new(), Self::enter));
        let is_due = build::compare(waited.read(), Binary::Equal, delay.read());
        Some(build::when(is_due, body))
    }

    /// Sets `progress` to null, if a timed transition can be under way while `source` is active.
    pub fn end_progress(&self, source: StateId, span: Span) -> Option<Statement> {
        let can_wait = |state| self.machines.hidden[state].pending.is_some();
        let states = subtree(self.program, source);
        (states.into_iter().any(can_wait)).then(|| self.set_progress(None, span))
    }

    /// Makes the transition, with `outermost` as the outermost state that it enters.
    fn switch(&mut self, change: &Move, outermost: StateId, values: Sequence) -> Vec<Statement> {
        let (target, over, span) = (&change.target, change.over.as_ref(), change.span);
        let (mut body, next) = self.new_child(values, outermost, target, over);
        let Some(mut next) = next else {
            return body;
        };

        let parent = parent_of(self.program, outermost);
        let mut active = self.program.state_path(change.source).into_iter();
        let active = active.find(|state| self.program.states[*state].parent == Some(parent));
        let mut exits = Vec::from_iter(self.trace_move(target.state, over, span));
        exits.extend(self.vacate(outermost, active, span));
        if !exits.is_empty() && !next.is_inert(&self.draft.locals) {
            let (local, place) = self.declare("next", next.ty.clone(), span);
            body.push(build::bind(local, next));
            next = match self.program.is_flat(&place.ty) {
                true => place.read(),
                false => build::unary(Unary::Move, place.clone().read(), place.ty),
            };
        }
        body.extend(exits);

        let child = self.child(parent, span);
        let field = |field| self.field(parent, field, span);
        let pending = self.machines.hidden[parent].pending;
        if let Some((ticks, pending)) = over.zip(pending) {
            let between = ExprKind::Variant(pending.between, Vec::new());
            let between = Expr::new(between, child.ty.clone(), span);
            let zero = Expr::new(ExprKind::Float(0.0), Type::Float, span);
            body.extend([
                build::assign(field(pending.next), build::some(next)),
                build::assign(child, between),
                build::assign(field(pending.waited), build::int(0, span)),
                build::assign(field(pending.delay), ticks.clone()),
                self.set_progress(Some(zero), span),
            ]);
            return body;
        }

        body.push(build::assign(child, next));
        let pending = pending.filter(|_| active.is_none());
        body.extend(pending.map(|pending| set_null(field(pending.next))));
        body.extend(self.end_progress(change.source, span));
        let path = self.program.path_through(target.state);
        for state in path.into_iter().skip_while(|state| *state != outermost) {
            body.extend(self.enter_alone(state));
        }
        body
    }

    /// `outermost` as a child of its parent, with all that is entered inside it, and what must run
    /// first. There is no child if that ends in a fault. `later` may use the `values` too.
    fn new_child(
        &mut self,
        mut values: Sequence,
        outermost: StateId,
        target: &Target,
        later: Option<&Expr>,
    ) -> (Vec<Statement>, Option<Expr>) {
        match self.constructor().construct(&mut values, outermost, target) {
            Ok(mut child) => {
                let before = values.fold_into(&mut child, later.as_slice(), &self.draft.locals);
                (before, Some(child))
            }
            Err(fault) => ([values.into_statements(), fault].concat(), None),
        }
    }
}

fn set_null(place: Place) -> Statement {
    let null = build::null(place.ty.clone(), place.span);
    build::assign(place, null)
}
