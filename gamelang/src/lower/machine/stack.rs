//! How a parent's children give way to one another.
//!
//! They form a chain: the suspended ones, lowest first, and then the active one. Only the lowest
//! can be an ordinary state, because entering one exits the whole chain.

use super::routines::Routine;
use super::{Instance, parent_of, variant_of};
use crate::lower::{Locals, Lowering, build};
use crate::program::checked::{
    Arm, Binary, Builtin, Expr, ExprKind, FunctionId, Mutation, Pattern, Place, Root, StateId,
    Statement, StatementKind, Step, Type, Walk,
};
use crate::source::Span;

impl Lowering<'_> {
    /// Exits or suspends what stands in the way of `entered`. `active` is the sibling that is known
    /// to be active, if one is.
    pub(super) fn vacate(
        &mut self,
        instance: &Instance,
        entered: StateId,
        active: Option<StateId>,
        span: Span,
    ) -> Vec<Statement> {
        let parent = parent_of(self.program, entered);
        let is_stack = |state: StateId| self.program.states[state].is_stack;
        match (is_stack(entered), active) {
            (true, Some(active)) if active == entered => {
                self.routine(instance, Routine::Leave, active)
            }
            (true, Some(active)) if !is_stack(active) => {
                let mut body = self.routine(instance, Routine::Suspend, active);
                body.push(self.push_child(instance, parent, span));
                body
            }
            (true, _) => self.routine(instance, Routine::MakeWay, entered),
            (false, Some(active)) if !is_stack(active) => {
                self.routine(instance, Routine::Leave, active)
            }
            (false, _) => {
                let mut body = match active {
                    Some(active) => self.routine(instance, Routine::Leave, active),
                    None => self.routine(instance, Routine::LeaveChild, parent),
                };
                if let Some(covered) = instance.covered(self.program, parent, span) {
                    body.extend(self.routine(instance, Routine::LeaveCovered, parent));
                    let clear = ExprKind::Mutate(Mutation::Clear, Box::new(covered), Vec::new());
                    body.push(build::evaluate(Expr::new(clear, Type::Nothing, span)));
                }
                body
            }
        }
    }

    /// `-> back`, out of the stack state `state`.
    pub(super) fn back(
        &mut self,
        instance: &Instance,
        source: StateId,
        state: StateId,
        locals: &mut Locals,
        span: Span,
    ) -> Vec<Statement> {
        let parent = parent_of(self.program, state);
        let covered = instance
            .covered(self.program, parent, span)
            .expect("it has a stack child");
        let covers_nothing = build::builtin(
            Builtin::IsEmpty,
            vec![covered.clone().read()],
            Type::Boolean,
            span,
        );
        let afresh = self.enter_default_child(instance, source, parent, locals, span);

        let mut uncover = self.trace_back(instance, parent, &covered, locals);
        let child = instance.child(self.program, parent, span);
        let pop = ExprKind::Mutate(Mutation::Pop, Box::new(covered), Vec::new());
        let popped = Expr::new(pop, child.ty.clone().optional(), span);
        let top = Place::new(
            Root::Value(Box::new(popped)),
            child.ty.clone().optional(),
            span,
        );
        let top = top.then(Step::Unwrap, child.ty.clone()).read();
        uncover.extend(self.routine(instance, Routine::Leave, state));
        uncover.push(build::assign(child, top));
        uncover.extend(self.end_progress(instance, source, span));
        uncover.extend(self.routine(instance, Routine::ResumeChild, parent));
        build::choose(vec![(covers_nothing, afresh)], uncover)
    }

    /// Clears the way for a stack state, whichever of its siblings are active and suspended.
    pub(super) fn make_way(
        &mut self,
        instance: &Instance,
        state: StateId,
        locals: &mut Locals,
    ) -> Vec<Statement> {
        let span = self.program.states[state].header.span;
        let parent = parent_of(self.program, state);

        let is_active = instance.is_active(self.program, state, span);
        let replace = self.routine(instance, Routine::Leave, state);

        let is_suspended = build::exists(instance.state(self.program, state, span));
        let mut unwind = self.routine(instance, Routine::LeaveChild, parent);
        unwind.extend(self.leave_covered(instance, parent, Some(state), locals));

        let mut cover = self.routine(instance, Routine::SuspendChild, parent);
        cover.push(self.push_child(instance, parent, span));
        if let Some(is_between) = self.is_between(instance, parent, span) {
            cover = vec![build::when(build::not(is_between), cover)];
        }
        build::choose(vec![(is_active, replace), (is_suspended, unwind)], cover)
    }

    /// Exits the suspended children of `parent` from the top down. With `last` it stops after that
    /// one, and drops from the list those that it has exited.
    pub(super) fn leave_covered(
        &mut self,
        instance: &Instance,
        parent: StateId,
        last: Option<StateId>,
        locals: &mut Locals,
    ) -> Vec<Statement> {
        let span = self.program.states[parent].header.span;
        let Some(covered) = instance.covered(self.program, parent, span) else {
            return Vec::new();
        };
        let exit = self.covered_exit(instance, parent, &covered);
        if exit.is_none() && last.is_none() {
            return Vec::new();
        }

        let depth = build::declare(locals, "depth", Type::Int, span);
        locals[depth].mutable = true;
        let counter = build::local(locals, depth, span);
        let mut body = vec![build::count(counter.clone(), Binary::Subtract)];
        body.extend(exit.map(|function| {
            let call = instance.call(function, vec![counter.clone().read()], span);
            build::evaluate(Expr::new(ExprKind::Call(call), Type::Nothing, span))
        }));
        body.extend(last.map(|last| {
            let stop = vec![build::statement(StatementKind::Break, span)];
            self.match_covered(instance, parent, &covered, &counter, vec![(last, stop)])
        }));
        let body = build::block(body);
        let local = build::declare(locals, "round", Type::Int, span);
        let walk = Walk::Range {
            local,
            start: build::int(0, span),
            end: counter.clone().read(),
            inclusive: false,
        };
        let mut statements = vec![
            build::bind(
                depth,
                build::builtin(Builtin::Len, vec![covered.clone().read()], Type::Int, span),
            ),
            build::statement(StatementKind::For { walk, body }, span),
        ];
        if last.is_some() {
            let arguments = vec![covered.clone().read(), build::int(0, span), counter.read()];
            let below = build::builtin(Builtin::Slice, arguments, covered.ty.clone(), span);
            statements.push(build::assign(covered, below));
        }
        statements
    }

    /// The function that exits the suspended child at a depth. All the stack states share it, or
    /// each would list all the others.
    fn covered_exit(
        &mut self,
        instance: &Instance,
        parent: StateId,
        covered: &Place,
    ) -> Option<FunctionId> {
        let key = (instance.holders.clone(), parent);
        if let Some(&known) = self.machines.covered_exits.get(&key) {
            return known;
        }
        let children = self.program.states[parent].children.clone();
        let exits: Vec<_> = (children.into_iter())
            .map(|child| (child, self.routine(instance, Routine::Leave, child)))
            .filter(|(_, exit)| !exit.is_empty())
            .collect();
        let function = (!exits.is_empty()).then(|| {
            let name = format!(
                "leave one covered of {}",
                instance.name_of(self.program, parent)
            );
            let mut draft = instance.draft(name, covered.span);
            let depth = draft.parameter("depth", Type::Int);
            let depth = build::local(&draft.locals, depth, covered.span);
            let body = self.match_covered(instance, parent, covered, &depth, exits);
            draft.define(self.program, vec![body])
        });
        self.machines.covered_exits.insert(key, function);
        function
    }

    /// Runs the code, if there is any, for the child that is suspended at this depth.
    fn match_covered(
        &self,
        instance: &Instance,
        parent: StateId,
        covered: &Place,
        depth: &Place,
        code: Vec<(StateId, Vec<Statement>)>,
    ) -> Statement {
        let span = covered.span;
        let arm = |pattern, body| Arm {
            pattern,
            guard: None,
            body: build::block(body),
        };
        let variant = |child| Pattern::Variant(variant_of(self.program, child), Vec::new());
        let mut arms: Vec<_> = code
            .into_iter()
            .map(|(child, body)| arm(variant(child), body))
            .collect();
        if arms.len() < self.program.states[parent].children.len()
            || self.machines.hidden[parent].pending.is_some()
        {
            arms.push(arm(Pattern::Any, Vec::new()));
        }
        let element = instance.child(self.program, parent, span).ty;
        let child = covered
            .clone()
            .then(Step::Index(depth.clone().read()), element);
        let choice = ExprKind::Match(Box::new(child.read()), arms);
        build::evaluate(Expr::new(choice, Type::Nothing, span))
    }

    /// Puts the active child of `parent` on top of the suspended ones.
    fn push_child(&self, instance: &Instance, parent: StateId, span: Span) -> Statement {
        let covered = instance
            .covered(self.program, parent, span)
            .expect("it has a stack child");
        let child = instance.child(self.program, parent, span).read();
        let push = ExprKind::Mutate(Mutation::Push, Box::new(covered), vec![child]);
        build::evaluate(Expr::new(push, Type::Nothing, span))
    }
}
