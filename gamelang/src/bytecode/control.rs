//! Blocks, branches and loops.

use gamelang_bytecode::{Instruction, Kind, Label, Library, Outcomes, Register, Slot, Step, Word};

use super::builder::{Builder, Target};
use super::kind;
use super::place::Found;
use crate::program::{Block, Expr, ExprKind, LocalId, Type, Walk};
use crate::source::Span;

impl Builder<'_, '_> {
    /// Whether it is an expression that puts its value wherever it is told to.
    pub(super) fn is_directed(&self, expr: &Expr) -> bool {
        matches!(
            expr.kind,
            ExprKind::Block(_)
                | ExprKind::If(..)
                | ExprKind::Match(..)
                | ExprKind::Coalesce(..)
                | ExprKind::Call(_)
                | ExprKind::Mutate(..)
                | ExprKind::Rule(_)
        )
    }

    pub(super) fn direct(&mut self, expr: &Expr, target: Target) {
        match &expr.kind {
            ExprKind::Block(block) => self.block(block, target),
            ExprKind::If(branches, otherwise) => {
                self.branches(branches, otherwise.as_ref(), target)
            }
            ExprKind::Match(subject, arms) => self.matching(subject, arms, target),
            ExprKind::Coalesce(optional, fallback) => self.coalesce(optional, fallback, target),
            ExprKind::Call(call) => self.call(call, target, expr.span),
            ExprKind::Mutate(method, place, arguments) => {
                self.mutate(*method, place, arguments, expr, target);
            }
            ExprKind::Rule(rule) => self.rule(rule, expr, target),
            other => unreachable!("{other:?} is not directed"),
        }
    }

    pub(super) fn block(&mut self, block: &Block, target: Target) {
        self.scoped(|builder| {
            builder.statements(block);
            if let Some(value) = &block.value {
                builder.evaluate(value, target);
            }
        });
    }

    pub(super) fn repeat(&mut self, condition: &Expr, body: &Block) {
        let (start, next, end) = (self.label(), self.label(), self.label());
        self.bind(start);
        self.branch(condition, false, end);
        self.round(body, next, end);
        self.bind(next);
        self.jump(start);
        self.bind(end);
    }

    pub(super) fn walk(&mut self, walk: &Walk, body: &Block) {
        match walk {
            Walk::Range {
                local,
                start,
                end,
                inclusive,
            } => {
                let (counter, last) = (self.new_word(), self.new_word());
                self.word_into(start, counter);
                self.word_into(end, last);
                self.locals
                    .insert(*local, Register::Word(counter, Kind::Int));
                self.count(counter, last, *inclusive, |builder, next, end| {
                    builder.round(body, next, end);
                });
            }
            Walk::List {
                index,
                element,
                list,
            }
            | Walk::Entities {
                index,
                element,
                list,
            } => {
                let (span, list) = (list.span, self.walked(list));
                self.each_element(list, *element, span, |builder, counter, next, end| {
                    let position = Register::Word(counter, Kind::Int);
                    builder.locals.extend(index.map(|index| (index, position)));
                    if matches!(walk, Walk::Entities { .. }) {
                        builder.skip_the_dead(*element, next, span);
                    }
                    builder.round(body, next, end);
                });
            }
            Walk::Map { key, value, map } => self.entries([*key, *value], map, body),
        }
    }

    /// A local that cannot change is walked where it is, so that moving it leaves no copy behind.
    fn walked(&mut self, collection: &Expr) -> Slot {
        match self.own_register(collection, true) {
            Some(Register::Slot(slot)) => slot,
            _ => self.push(collection),
        }
    }

    /// Goes from key to key, so that a loop which ends early has not paid for the whole map.
    fn entries(&mut self, [key, value]: [LocalId; 2], map: &Expr, body: &Block) {
        let Type::Map(key_type, _) = &map.ty else {
            return self.effect(map);
        };
        let (span, held) = (map.span, self.walked(map));
        let reached = self.library(Library::Null, [], key_type, span);
        let [whole, last] = [held, reached].map(|it| Found::in_register(Register::Slot(it), span));
        let (start, next, end) = (self.label(), self.label(), self.label());
        self.bind(start);
        self.scoped(|builder| {
            let at = builder.copy_of(Register::Slot(held), &map.ty, span);
            builder.copy_of(Register::Slot(reached), key_type, span);
            builder.apply(Library::KeyAfter, at, key_type, span);
            builder.deliver(at, Some(Register::Slot(reached)));
        });
        #[rustfmt::skip]
        self.at_place(&last, |path| Instruction::JumpNull { when: true, path, target: end });
        let entry = whole.then(Step::Key(reached, self.compiler.look(key_type)));
        for (local, found) in [(key, last), (value, entry)] {
            let register = self.declare(local);
            self.fetch(&found, register);
        }
        self.round(body, next, end);
        self.bind(next);
        self.jump(start);
        self.bind(end);
    }

    /// Runs `body` with the local as each element. It gets the position, and where to go for the
    /// next round and for the end.
    pub(super) fn each_element(
        &mut self,
        list: Slot,
        element: LocalId,
        span: Span,
        body: impl FnOnce(&mut Self, Word, Label, Label),
    ) {
        let (counter, to) = (self.new_word(), self.new_word());
        let found = Found::in_register(Register::Slot(list), span);
        self.set_word(Kind::Int, counter, 0);
        self.at_place(&found, |path| Instruction::LoadLength { to, path });
        self.count(counter, to, false, |builder, next, end| {
            builder.element(list, counter, element, span);
            body(builder, counter, next, end);
        });
    }

    /// A new slot with the value of a register.
    pub(super) fn copy_of(&mut self, register: Register, ty: &Type, span: Span) -> Slot {
        let to = self.new_slot(ty);
        match register {
            Register::Word(from, kind) => self.emit(Instruction::Tag { kind, to, from }),
            Register::Slot(_) => {
                self.fetch(&Found::in_register(register, span), Register::Slot(to))
            }
        }
        to
    }

    fn element(&mut self, list: Slot, index: Word, local: LocalId, span: Span) {
        match (self.declare(local), &self.local(local).ty) {
            (Register::Slot(to), Type::Entity(_)) => {
                self.emit_at(span, Instruction::Member { to, list, index });
            }
            (register, _) => {
                let found = Found::in_register(Register::Slot(list), span);
                self.fetch(&found.then(Step::Index(index)), register);
            }
        }
    }

    fn skip_the_dead(&mut self, element: LocalId, next: Label, span: Span) {
        self.scoped(|builder| {
            let at = builder.copy_of(builder.locals[&element], &Type::ENTITY, span);
            let to = builder.new_word();
            builder.apply(Library::Alive, at, &Type::Boolean, span);
            builder.emit(Instruction::Untag { to, at });
            builder.jump_on_zero(to, true, next);
        });
    }

    /// Counts up to `last`, which it changes unless it is inclusive.
    fn count(
        &mut self,
        counter: Word,
        last: Word,
        is_inclusive: bool,
        body: impl FnOnce(&mut Self, Label, Label),
    ) {
        let (start, next, end) = (self.label(), self.label(), self.label());
        let enters = if is_inclusive {
            Outcomes::GREATER.opposite()
        } else {
            Outcomes::LESS
        };
        self.emit(Instruction::JumpInt {
            when: enters.opposite(),
            left: counter,
            right: last,
            target: end,
        });
        if !is_inclusive {
            #[rustfmt::skip]
            self.emit(Instruction::AddIntConstant { to: last, left: last, right: -1 });
        }
        self.bind(start);
        body(self, next, end);
        self.bind(next);
        self.emit(Instruction::Next {
            counter,
            last,
            target: start,
        });
        self.bind(end);
    }

    fn round(&mut self, body: &Block, next: Label, end: Label) {
        self.loops.push((next, end));
        self.block(body, None);
        self.loops.pop();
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
        let (absent, end) = (self.label(), self.label());
        debug_assert!(kind(&optional.ty).is_none());
        let at = self.push(optional);
        let found = Found::in_register(Register::Slot(at), optional.span);
        self.at_place(&found, |path| Instruction::JumpNull {
            when: true,
            path,
            target: absent,
        });
        self.deliver(at, target);
        self.jump(end);
        self.bind(absent);
        self.evaluate(fallback, target);
        self.bind(end);
    }
}
