//! `while` and `for`.

use super::condition::jump_on_numbers;
use super::*;

impl Builder<'_, '_> {
    /// The condition comes last, so that a round takes one jump.
    pub(super) fn repeat(&mut self, condition: &Expr, body: &Block) {
        let [start, next, again, end] = [(); 4].map(|()| self.label());
        self.jump(next);
        self.bind(start);
        self.loops.push(Loop { next, end });
        self.block(body, None);
        self.loops.pop();
        self.bind(next);
        self.branch(condition, true, again);
        self.bind_back(again, start);
        self.bind(end);
    }

    /// A local that cannot change is walked where it is, so that moving it leaves no copy behind.
    pub(super) fn walk(&mut self, walk: &Walk, body: &Block) {
        match walk {
            Walk::Range {
                local,
                start,
                end,
                inclusive,
            } => {
                let counter = self.new_word();
                self.word_into(start, counter);
                let end = self.word_before(end, true);
                (self.locals).insert(*local, Register::Word(counter, Kind::Int));
                self.count(counter, end, *inclusive, |it, _| it.block(body, None));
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
                let (span, list) = (list.span, self.slot(list, true));
                self.each_element(list, *element, span, |builder, counter, round| {
                    let position = Register::Word(counter, Kind::Int);
                    builder.locals.extend(index.map(|index| (index, position)));
                    if let (Walk::Entities { .. }, Register::Slot(entity)) =
                        (walk, builder.locals[element])
                    {
                        let target = round.next;
                        builder.emit(Instruction::JumpDead { entity, target });
                    }
                    builder.block(body, None);
                });
            }
            Walk::Map { key, value, map } => self.entries([*key, *value], map, body),
        }
    }

    /// Compiles `body` with the local as each element. It gets the word with the position.
    pub(super) fn each_element(
        &mut self,
        list: Slot,
        element: LocalId,
        span: Span,
        body: impl FnOnce(&mut Self, Word, Loop),
    ) {
        let (index, to) = (self.new_word(), self.new_word());
        let found = Found::in_slot(list, span);
        self.set_word(index, 0.into());
        self.at_place(&found, |path| Instruction::LoadLength { to, path });
        self.count(index, to, false, |builder, round| {
            match (builder.declare(element), &builder.local(element).ty) {
                (Register::Slot(to), Type::Entity(_)) => {
                    builder.emit_at(span, Instruction::Member { to, list, index });
                }
                (register, _) => builder.fetch(&found.then(Step::Index(index)), register),
            }
            body(builder, index, round);
        });
    }

    /// Goes from key to key, so that a loop which ends early has not paid for the whole map.
    fn entries(&mut self, [key, value]: [LocalId; 2], map: &Expr, body: &Block) {
        let Type::Map(key_type, _) = &map.ty else {
            return self.effect(map);
        };
        let (span, held) = (map.span, self.slot(map, true));
        let reached = self.library(Library::Null, [], key_type, span);
        let [whole, last] = [held, reached].map(|it| Found::in_slot(it, span));
        self.endless(|builder, round| {
            builder.scoped(|builder| {
                let at = builder.copy_of(Register::Slot(held), &map.ty);
                builder.copy_of(Register::Slot(reached), key_type);
                builder.apply(Library::KeyAfter, at, key_type, span);
                builder.deliver(at, Some(Register::Slot(reached)));
            });
            builder.jump_on_null(&last, true, round.end);
            let entry = whole.then(Step::Key(reached, builder.compiler.look(key_type)));
            let value = (!map.ty.is_set()).then_some((value, entry));
            for (local, found) in [(key, last)].into_iter().chain(value) {
                let register = builder.declare(local);
                builder.fetch(&found, register);
            }
            builder.block(body, None);
        });
    }

    #[rustfmt::skip]
    fn count(&mut self, counter: Word, end: Word, is_inclusive: bool, body: impl FnOnce(&mut Self, Loop)) {
        let past = self.label();
        let is_empty = if is_inclusive { Outcomes::GREATER } else { Outcomes::AT_LEAST };
        self.emit(jump_on_numbers(Kind::Int, is_empty, counter, Input::Word(end), past));
        self.rounds(past, body, |target| match is_inclusive {
            true => Instruction::NextInclusive { counter, end, target },
            false => Instruction::Next { counter, end, target },
        });
    }

    /// A loop that only its body ends.
    fn endless(&mut self, body: impl FnOnce(&mut Self, Loop)) {
        let end = self.label();
        self.rounds(end, body, |target| Instruction::Jump { target });
    }

    /// `back` gives the instruction that goes back to the start after each round.
    fn rounds(
        &mut self,
        end: Label,
        body: impl FnOnce(&mut Self, Loop),
        back: impl FnOnce(Label) -> Instruction,
    ) {
        let (start, next) = (self.label(), self.label());
        self.bind(start);
        self.loops.push(Loop { next, end });
        body(self, Loop { next, end });
        self.loops.pop();
        self.bind(next);
        self.emit(back(start));
        self.bind(end);
    }
}
