//! Statements, apart from loops.

use super::call::Faults;
use super::*;

impl Builder<'_, '_> {
    /// Their locals stay in scope.
    pub(super) fn statements(&mut self, block: &Block) {
        for statement in &block.statements {
            if let StatementKind::Let { local, value } = &statement.kind {
                let register = if value.ty == Type::Never {
                    self.effect(value);
                    self.register(&self.local(*local).ty)
                } else {
                    self.own(value)
                };
                self.locals.insert(*local, register);
            } else {
                self.scoped(|builder| builder.statement(statement));
            }
        }
    }

    pub(super) fn leave(&mut self, value: Option<&Expr>) {
        if let Some(&(target, end)) = self.exits.last() {
            if let Some(value) = value {
                self.evaluate(value, target);
            }
            return self.jump(end);
        }
        let instruction = match value {
            Some(value) if let Some(kind) = kind(&value.ty) => Instruction::ReturnWord {
                kind,
                from: self.word(value),
            },
            Some(value) => {
                let at = self.push(value);
                self.spent(at);
                Instruction::Return { from: Some(at) }
            }
            None => Instruction::Return { from: None },
        };
        self.clear_from(Slot(self.function.kept_slots));
        self.emit(instruction);
    }

    fn spend(&mut self, spend: &Spend) -> Instruction {
        let account = spend.account;
        match (&spend.rounds, &spend.amount.kind) {
            (Some([start, end]), _) => Instruction::SpendEach {
                account,
                start: self.input(start),
                end: self.word(end),
                amount: self.input(&spend.amount),
            },
            (None, &ExprKind::Int(amount)) => Instruction::Spend { account, amount },
            (None, _) => unreachable!("a single payment is constant"),
        }
    }

    fn statement(&mut self, statement: &Statement) {
        let (span, at) = (statement.span, self.top().1);
        let labelled = |label: &LoopLabel| self.loops[self.loops.len() - 1 - label.depth];
        let command = |command| Instruction::Command { command, at };
        let (operands, instruction): (&[&Expr], _) = match &statement.kind {
            StatementKind::Assign {
                place,
                operator,
                value,
            } => return self.assign(place, *operator, value, span),
            StatementKind::Evaluate(expr) => return self.effect(expr),
            StatementKind::While { condition, body } => return self.repeat(condition, body),
            StatementKind::Borrow(borrow) => return self.borrow(borrow),
            StatementKind::Spend(spend) => (&[], self.spend(spend)),
            StatementKind::For { walk, body } => return self.walk(walk, body),
            StatementKind::Break(label) => return self.jump(labelled(label).end),
            StatementKind::Continue(label) => return self.jump(labelled(label).next),
            StatementKind::Return(value) | StatementKind::Leave(value) => {
                return self.leave(value.as_ref());
            }
            StatementKind::Contain(call, recovery) => {
                return self.call(call, None, span, Faults::Contained(recovery));
            }
            StatementKind::Defer { moment, unit, call } => (&[], self.defer(*moment, *unit, call)),
            StatementKind::Raise {
                event,
                value,
                target,
            } => {
                self.push(value);
                self.push_or_null(target.as_ref());
                let event = number(*event);
                (&[], Instruction::Raise { event, at })
            }
            StatementKind::Despawn { entity, death } => {
                (&[entity], Instruction::Despawn { death: *death, at })
            }
            StatementKind::Add {
                component,
                value,
                entity,
                timing,
            } => {
                let (timing, component) = (*timing, number(*component));
                #[rustfmt::skip]
                let add = match self.hosted(&value.ty) {
                    Some(_) => self.operation(Operation::Add(timing, component as usize), at),
                    None => Instruction::Add { timing, component, at },
                };
                (&[value, entity], add)
            }
            StatementKind::Remove {
                component,
                variant,
                entity,
            } => {
                let component = number(*component);
                #[rustfmt::skip]
                let remove = match variant.map(|it| it as u32) {
                    Some(variant) => Instruction::RemoveVariant { component, variant, at },
                    None => Instruction::Remove { component, at },
                };
                (&[entity], remove)
            }
            StatementKind::Install { resource, value } => {
                let resource = number(*resource);
                (&[value], Instruction::Install { resource, at })
            }
            StatementKind::Fail(failure, reason) => {
                let failure = *failure;
                (&[reason], Instruction::Fail { failure, at })
            }
            StatementKind::Settle => (&[], command(Command::Settle)),
            StatementKind::Trace(note, text) => (&[text], command(Command::Trace(*note))),
            StatementKind::Let { .. } => unreachable!("its local outlasts the statement"),
            StatementKind::Sugar(never) => match *never {},
        };
        self.push_all(operands.iter().copied());
        self.emit_at(span, instruction);
        self.spent(at);
    }

    pub(super) fn push_or_null(&mut self, handle: Option<&Expr>) -> Slot {
        match handle {
            Some(handle) => self.push(handle),
            None => self.library(Library::Null, [], &Type::ENTITY, self.span),
        }
    }

    fn assign(&mut self, place: &Place, operator: Option<Binary>, value: &Expr, span: Span) {
        let mut found = self.locate_to_write(place, writes_locals(value));
        if value.ty == Type::Never {
            return self.effect(value);
        }
        match (operator, kind(&place.ty)) {
            (Some(operator), Some(kind)) => self.update_word(&found, kind, (operator, span), value),
            (Some(_), None) => self.append(&found, &place.ty, value),
            (None, _) if let Some(key) = found.pop_key() => {
                let at = self.push(value);
                self.at_place(&found, |path| Instruction::SetEntry { path, key, at });
                self.spent(at);
            }
            (None, Some(kind)) => match found.word() {
                Some(to) => self.word_into(value, to),
                None if found.is_axis() => {
                    let from = self.word(value);
                    self.store(&found, Register::Word(from, kind));
                }
                None => {
                    let from = self.input(value);
                    self.at_place(&found, |path| Instruction::Store { kind, path, from });
                }
            },
            (None, None) => {
                let at = self.push(value);
                self.store(&found, Register::Slot(at));
                self.spent(at);
            }
        }
    }

    fn update_word(&mut self, found: &Found, own: Kind, operator: (Binary, Span), value: &Expr) {
        let right = (self.input(value), kind(&value.ty).unwrap_or(own));
        if let Some(to) = found.word() {
            return self.arithmetic(operator, to, (to, own), right);
        }
        match (operator.0, right.0) {
            (Binary::WrappingAdd, Input::Int(by)) => {
                self.at_place(found, |path| Instruction::IncreaseWrapping { path, by });
            }
            (Binary::Add, by)
                if !found.is_axis()
                    && matches!(own, Kind::Int | Kind::Float | Kind::Vec2 | Kind::Vec3) =>
            {
                self.at_place(found, |path| Instruction::Increase {
                    kind: own,
                    path,
                    by,
                });
            }
            _ => {
                let to = self.new_words(own);
                self.fetch(found, Register::Word(to, own));
                self.arithmetic(operator, to, (to, own), right);
                self.store(found, Register::Word(to, own));
            }
        }
    }

    fn append(&mut self, found: &Found, ty: &Type, value: &Expr) {
        let (change, at) = (overload(Builtin::Append, [ty, ty]), self.push(value));
        self.at_place(found, |path| Instruction::Mutate { change, path, at });
        self.spent(at);
    }
}
