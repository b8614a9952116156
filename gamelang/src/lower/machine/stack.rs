//! How a parent's children give way to one another.
//!
//! They form a chain: the suspended ones, lowest first, and then the active one. Only the lowest
//! can be an ordinary state, because entering one exits the whole chain.

use super::emitter::{Emitter, Purpose};
use super::parent_of;
use super::routines::Routine;
use crate::program::checked::*;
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
                body.extend(self.leave_covered(parent, build::int(0, span)));
                let clear = |covered| build::mutate(Builtin::Clear, covered, vec![], Type::Nothing);
                body.extend(self.covered(parent, span).map(clear).map(build::evaluate));
                body
            }
        }
    }

    /// `-> back`, out of the active child of `parent`.
    pub fn back(&mut self, parent: StateId, span: Span) -> Vec<Statement> {
        let (covered, child) = (self.stack(parent, span), self.child(parent, span));
        let list = covered.clone().read();
        let covers_nothing = build::method(Builtin::IsEmpty, list.clone(), Type::Boolean);
        let afresh = self.enter_default_child(parent, span);

        let last = build::binary(build::length(list), Binary::Subtract, build::int(1, span));
        let top = covered.then(Step::Index(last), child.ty.clone());
        let mut uncover = self.trace_stored(parent, top.read());
        uncover.extend(self.routine(Routine::LeaveChild, parent));
        // An `exit` may have emptied it. That fault has one line, whether or not each `back` has a copy.
        let covered = self.stack(parent, self.program.states[parent].header.span);
        let top = build::pop(covered, child.ty.clone());
        uncover.push(build::assign(child, top));
        uncover.extend(self.end_progress(parent, span));
        uncover.extend(self.routine(Routine::ResumeChild, parent));
        build::choose(vec![(covers_nothing, afresh)], uncover)
    }

    /// Clears the way for a stack state, whichever of its siblings are active and suspended.
    pub fn make_way(&mut self, state: StateId) -> Vec<Statement> {
        let span = self.program.states[state].header.span;
        let parent = parent_of(self.program, state);

        let covered = self.stack(parent, span);
        let end = || vec![build::return_with(None, span)];
        let replace = [self.routine(Routine::Leave, state), end()].concat();
        let mut body = vec![build::when(self.is_active(state, span), replace)];

        // If it is suspended, it exits after all that covers it.
        let (depth, position) = self.declare("depth", Type::Int, span);
        let (list, level) = (covered.clone().read(), position.read());
        let below = vec![list, build::int(0, span), level.clone()];
        let below = build::builtin(Builtin::Slice, below, covered.ty.clone(), span);
        let unwind = [
            self.routine(Routine::LeaveChild, parent),
            self.leave_covered(parent, level),
            vec![build::assign(covered.clone(), below)],
            end(),
        ];
        let (element, child) = self.declare("child", self.child(parent, span).ty, span);
        let walk = Walk::List {
            index: Some(depth),
            element,
            list: covered.read(),
        };
        let search = self.match_child(parent, child, vec![(state, unwind.concat())]);
        body.push(build::for_each(walk, vec![search], span));

        let mut cover = self.routine(Routine::SuspendChild, parent);
        cover.push(self.push_child(parent, span));
        match self.is_between(parent, span) {
            Some(is_between) => body.push(build::when(build::not(is_between), cover)),
            None => body.extend(cover),
        }
        body
    }

    /// Exits the suspended children of `parent`, from the top down to the one at this depth.
    pub fn leave_covered(&mut self, parent: StateId, depth: Expr) -> Vec<Statement> {
        let span = self.program.states[parent].header.span;
        if self.covered(parent, span).is_none()
            || self.routine(Routine::LeaveChild, parent).is_empty()
        {
            return Vec::new();
        }
        let write = |it: &mut Self| {
            let lowest = it.draft.parameter("lowest", Type::Int);
            let covered = it.stack(parent, span);
            let (local, depth) = build::variable(&mut it.draft.locals, "depth", Type::Int, span);
            let walk = Walk::Range {
                local: it.declare("_round", Type::Int, span).0,
                start: it.local(lowest, span).read(),
                end: depth.clone().read(),
                inclusive: false,
            };
            let exits = (it.program.states[parent].children.clone().into_iter())
                .map(|child| (child, it.routine(Routine::Leave, child)))
                .filter(|(_, exit)| !exit.is_empty())
                .collect();
            let length = build::length(covered.clone().read());
            let child = covered.then(Step::Index(depth.clone().read()), it.child(parent, span).ty);
            let round = vec![
                build::count(depth, Binary::Subtract),
                it.match_child(parent, child, exits),
            ];
            vec![
                build::bind(local, length),
                build::for_each(walk, round, span),
            ]
        };
        let name = self.name("leave covered of", parent);
        let function = self.once(Purpose::LeaveCovered, parent, |it| {
            it.define(name, span, write)
        });
        let call = self.invoke(function, Some(Argument::Value(depth)), span);
        vec![build::evaluate(call)]
    }

    /// Runs the code, if there is any, for this child of `parent`.
    fn match_child(
        &self,
        parent: StateId,
        child: Place,
        code: Vec<(StateId, Vec<Statement>)>,
    ) -> Statement {
        let span = child.span;
        let arm = |pattern, body| build::arm(pattern, build::block(body));
        let variant = |child| Pattern::Variant(self.program.variant_of(child), Vec::new());
        let mut arms = Vec::from_iter(code.into_iter().map(|(it, body)| arm(variant(it), body)));
        if arms.len() < self.program.states[parent].children.len()
            || self.machines.hidden[parent].pending.is_some()
        {
            arms.push(arm(Pattern::Any, Vec::new()));
        }
        let choice = ExprKind::Match(Box::new(child.read()), arms);
        build::evaluate(Expr::new(choice, Type::Nothing, span))
    }

    /// Puts the active child of `parent` on top of the suspended ones.
    fn push_child(&self, parent: StateId, span: Span) -> Statement {
        let (covered, child) = (self.stack(parent, span), self.child(parent, span).read());
        let push = build::mutate(Builtin::Push, covered, vec![child], Type::Nothing);
        build::evaluate(push)
    }

    fn stack(&self, parent: StateId, span: Span) -> Place {
        self.covered(parent, span).expect("it has a stack child")
    }
}
