//! Blocks and branches.

use super::call::Faults;
use super::*;

impl Builder<'_, '_> {
    /// Compiles an expression that can put its value in any register, and tells whether it is one.
    pub(super) fn direct(&mut self, expr: &Expr, target: Target) -> bool {
        match &expr.kind {
            ExprKind::Read(place) if let Some(register) = target => {
                let found = self.locate_to_read(place);
                self.fetch(&found, register);
            }
            ExprKind::Block(block) => self.block(block, target),
            ExprKind::Protect(body, cleanup) => self.protect(body, cleanup, expr, target),
            ExprKind::If(branches, last) => self.branches(branches, last.as_ref(), target),
            ExprKind::Match(subject, arms) => self.matching(subject, arms, target),
            ExprKind::Coalesce(optional, fallback) => self.coalesce(optional, fallback, target),
            ExprKind::Call(call) => self.call(call, target, expr.span, Faults::Spread),
            ExprKind::Mutate(method, place, arguments) => {
                self.mutate(*method, place, arguments, expr, target);
            }
            ExprKind::Rule(rule) => self.rule(rule, expr, target),
            _ => return false,
        }
        true
    }

    pub(super) fn block(&mut self, block: &Block, target: Target) {
        let first = self.top().1;
        self.scoped(|builder| {
            builder.statements(block);
            let Some(value) = &block.value else {
                return;
            };
            match (builder.own_register(value, false), target) {
                // The block's own local ends with it, and so need not be copied.
                (Some(Register::Slot(at)), Some(Register::Slot(to))) if at.0 >= first.0 => {
                    builder.emit(Instruction::Take { to, at });
                    builder.emptied(at);
                }
                _ => builder.evaluate(value, target),
            }
        });
    }

    fn protect(&mut self, body: &Block, cleanup: &Block, whole: &Expr, target: Target) {
        self.scoped(|builder| {
            // The target may be a local that the cleanup reads.
            let result = target.map(|_| builder.register(&whole.ty));
            builder.catching(body, result);
            builder.emit_at(whole.span, Instruction::BeginCleanup);
            builder.catching(cleanup, None);
            builder.emit_at(whole.span, Instruction::EndCleanup);
            if let (Some(result), Some(target)) = (result, target) {
                builder.transfer(result, target);
            }
        });
    }

    /// Compiles a block whose fault, like its `Leave`, goes on behind it.
    fn catching(&mut self, block: &Block, target: Target) {
        let (start, end) = (self.function.code.len() as u32, self.label());
        self.exits.push((target, end));
        self.block(block, target);
        self.exits.pop();
        (self.function.protected).push(start..self.function.code.len() as u32);
        self.bind(end);
        let at = self.top().1;
        if let count @ 1.. = self.function.slots - at.0 {
            self.emit(Instruction::Clear { at, count });
        }
    }

    fn branches(&mut self, branches: &[(Expr, Block)], otherwise: Option<&Block>, target: Target) {
        let end = self.label();
        for (position, (condition, block)) in branches.iter().enumerate() {
            let next = self.label();
            self.branch(condition, false, next);
            self.block(block, target);
            if otherwise.is_some() || position + 1 < branches.len() {
                self.jump(end);
            }
            self.bind(next);
        }
        if let Some(block) = otherwise {
            self.block(block, target);
        }
        self.bind(end);
    }

    fn coalesce(&mut self, optional: &Expr, fallback: &Expr, target: Target) {
        let at = self.push(optional);
        if let Some(Register::Word(to, kind)) = target
            && let Some(otherwise) = Known::of(self.program, fallback).and_then(Known::input)
        {
            self.emit(Instruction::UntagOr {
                kind,
                to,
                at,
                otherwise,
            });
            return self.spent(at);
        }
        let (absent, end) = (self.label(), self.label());
        self.jump_on_null(&Found::in_slot(at, optional.span), true, absent);
        self.deliver(at, target);
        self.jump(end);
        self.bind(absent);
        self.evaluate(fallback, target);
        self.bind(end);
    }
}
