//! How a parent's children give way to one another.
//!
//! They form a chain: the suspended ones, lowest first, and then the active one. Only the lowest
//! can be an ordinary state, because entering one exits the whole chain.

use super::emitter::{Emitter, Purpose};
use super::routines::Routine;
use super::{parent_of, variant_of};
use crate::lower::build;
use crate::program::checked::{
    Argument, Arm, Binary, Builtin, Expr, ExprKind, Pattern, Place, Root, StateId, Statement,
    StatementKind, Step, Type, Walk,
};
use crate::source::Span;

impl Emitter<'_> {
    /// Exits or suspends what stands in the way of `entered`. `active` is the sibling that is known
    /// to be active, if one is.
    pub fn vacate(
        &mut self,
        entered: StateId,
        active: Option<StateId>,
        span: Span,
    ) -> Vec<Statement> {
        let parent = parent_of(self.program, entered);
        let is_stack = |state: StateId| self.program.states[state].is_stack;
        match (is_stack(entered), active) {
            (true, Some(active)) if active == entered => self.routine(Routine::Leave, active),
            (true, Some(active)) if !is_stack(active) => {
                let mut body = self.routine(Routine::Suspend, active);
                body.push(self.push_child(parent, span));
                body
            }
            (true, _) => self.routine(Routine::MakeWay, entered),
            (false, Some(active)) if !is_stack(active) => self.routine(Routine::Leave, active),
            (false, _) => {
                let mut body = match active {
                    Some(active) => self.routine(Routine::Leave, active),
                    None => self.routine(Routine::LeaveChild, parent),
                };
                body.extend(self.routine(Routine::LeaveCovered, parent));
                let clear = |covered| mutate(Builtin::Clear, covered, None, Type::Nothing);
                body.extend(self.covered(parent, span).map(clear).map(build::evaluate));
                body
            }
        }
    }

    /// `-> back`, out of the stack state `state`.
    pub fn back(&mut self, state: StateId, span: Span) -> Vec<Statement> {
        let parent = parent_of(self.program, state);
        let (covered, child) = (self.stack(parent, span), self.child(parent, span));
        let list = || vec![covered.clone().read()];
        let covers_nothing = build::builtin(Builtin::IsEmpty, list(), Type::Boolean, span);
        let afresh = self.enter_default_child(state, parent, span);

        let length = build::builtin(Builtin::Len, list(), Type::Int, span);
        let last = build::binary(length, Binary::Subtract, build::int(1, span));
        let top = covered.clone().then(Step::Index(last), child.ty.clone());
        let mut uncover = self.trace_stored(parent, top.read());
        uncover.extend(self.routine(Routine::Leave, state));
        let optional = child.ty.clone().optional();
        let popped = mutate(Builtin::Pop, covered, None, optional.clone());
        let popped = Place::new(Root::Value(Box::new(popped)), optional, span);
        let top = popped.then(Step::Unwrap, child.ty.clone()).read();
        uncover.push(build::assign(child, top));
        uncover.extend(self.end_progress(state, span));
        uncover.extend(self.routine(Routine::ResumeChild, parent));
        build::choose(vec![(covers_nothing, afresh)], uncover)
    }

    /// Clears the way for a stack state, whichever of its siblings are active and suspended.
    pub fn make_way(&mut self, state: StateId) -> Vec<Statement> {
        let span = self.program.states[state].header.span;
        let parent = parent_of(self.program, state);

        let is_active = self.is_active(state, span);
        let replace = self.routine(Routine::Leave, state);

        let is_suspended = build::exists(self.state(state, span));
        let mut unwind = self.routine(Routine::LeaveChild, parent);
        unwind.extend(self.leave_covered(parent, Some(state)));

        let mut cover = self.routine(Routine::SuspendChild, parent);
        cover.push(self.push_child(parent, span));
        if let Some(is_between) = self.is_between(parent, span) {
            cover = vec![build::when(build::not(is_between), cover)];
        }
        build::choose(vec![(is_active, replace), (is_suspended, unwind)], cover)
    }

    /// Exits the suspended children of `parent` from the top down. With `last` it stops after that
    /// one, and drops from the list those that it has exited.
    pub fn leave_covered(&mut self, parent: StateId, last: Option<StateId>) -> Vec<Statement> {
        let span = self.program.states[parent].header.span;
        let Some(covered) = self.covered(parent, span) else {
            return Vec::new();
        };
        let has_exits = !self.routine(Routine::LeaveChild, parent).is_empty();
        if !has_exits && last.is_none() {
            return Vec::new();
        }

        let (depth, counter) = self.declare("depth", Type::Int, span);
        self.draft.locals[depth].mutable = true;
        let mut body = vec![build::count(counter.clone(), Binary::Subtract)];
        let counter = counter.read();
        body.extend(has_exits.then(|| self.leave_at_depth(parent, counter.clone())));
        body.extend(last.map(|last| {
            let stop = vec![build::statement(StatementKind::Break, span)];
            self.match_covered(parent, counter.clone(), vec![(last, stop)])
        }));
        let walk = Walk::Range {
            local: self.declare("round", Type::Int, span).0,
            start: build::int(0, span),
            end: counter.clone(),
            inclusive: false,
        };
        let (body, list) = (build::block(body), covered.clone().read());
        let length = build::builtin(Builtin::Len, vec![list.clone()], Type::Int, span);
        let mut statements = vec![
            build::bind(depth, length),
            build::statement(StatementKind::For { walk, body }, span),
        ];
        if last.is_some() {
            let arguments = vec![list, build::int(0, span), counter];
            let below = build::builtin(Builtin::Slice, arguments, covered.ty.clone(), span);
            statements.push(build::assign(covered, below));
        }
        statements
    }

    /// Exits one suspended child. All the stack states share the function, or each would list all
    /// the others.
    fn leave_at_depth(&mut self, parent: StateId, depth: Expr) -> Statement {
        let span = depth.span;
        let function = self.once(Purpose::LeaveAtDepth, parent, |it| {
            it.define(it.name("leave one covered of", parent), span, |it| {
                let depth = it.draft.parameter("depth", Type::Int);
                let exits = (it.program.states[parent].children.clone().into_iter())
                    .map(|child| (child, it.routine(Routine::Leave, child)))
                    .filter(|(_, exit)| !exit.is_empty())
                    .collect();
                vec![it.match_covered(parent, it.local(depth, span).read(), exits)]
            })
        });
        build::evaluate(self.invoke(function, Some(Argument::Value(depth)), span))
    }

    /// Runs the code, if there is any, for the child that is suspended at this depth.
    fn match_covered(
        &self,
        parent: StateId,
        depth: Expr,
        code: Vec<(StateId, Vec<Statement>)>,
    ) -> Statement {
        let span = depth.span;
        let arm = |pattern, body| Arm {
            pattern,
            guard: None,
            body: build::block(body),
        };
        let variant = |child| Pattern::Variant(variant_of(self.program, child), Vec::new());
        let mut arms = Vec::from_iter(code.into_iter().map(|(it, body)| arm(variant(it), body)));
        if arms.len() < self.program.states[parent].children.len()
            || self.machines.hidden[parent].pending.is_some()
        {
            arms.push(arm(Pattern::Any, Vec::new()));
        }
        let element = self.child(parent, span).ty;
        let child = self.stack(parent, span).then(Step::Index(depth), element);
        let choice = ExprKind::Match(Box::new(child.read()), arms);
        build::evaluate(Expr::new(choice, Type::Nothing, span))
    }

    /// Puts the active child of `parent` on top of the suspended ones.
    fn push_child(&self, parent: StateId, span: Span) -> Statement {
        let (covered, child) = (self.stack(parent, span), self.child(parent, span).read());
        build::evaluate(mutate(Builtin::Push, covered, Some(child), Type::Nothing))
    }

    fn stack(&self, parent: StateId, span: Span) -> Place {
        self.covered(parent, span).expect("it has a stack child")
    }
}

fn mutate(mutation: Builtin, list: Place, argument: Option<Expr>, ty: Type) -> Expr {
    let span = list.span;
    let kind = ExprKind::Mutate(mutation, Box::new(list), Vec::from_iter(argument));
    Expr::new(kind, ty, span)
}
