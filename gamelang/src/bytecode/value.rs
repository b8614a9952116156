//! Expressions whose value goes in a slot.

use super::place::is_inert;
use super::*;
use crate::externs::loans::listed;

impl Builder<'_, '_> {
    /// Evaluates into a new slot, the highest in use.
    pub(super) fn push(&mut self, expr: &Expr) -> Slot {
        if let Some(kind) = kind(&expr.ty) {
            let to = self.new_slot(&expr.ty);
            self.tag(expr, kind, to);
            return to;
        }
        self.with_words(|builder| builder.compute_value(expr))
    }

    fn tag(&mut self, expr: &Expr, kind: Kind, to: Slot) {
        self.scoped(|builder| {
            let from = builder.input(expr);
            builder.emit(Instruction::Tag { kind, to, from });
        });
    }

    /// Evaluates into new slots, and gives the first.
    pub(super) fn push_all<'e>(&mut self, all: impl IntoIterator<Item = &'e Expr>) -> Slot {
        let at = self.top().1;
        for expr in all {
            self.push(expr);
        }
        at
    }

    /// Evaluates into a register that is already taken, and writes it only at the end.
    pub(super) fn evaluate(&mut self, expr: &Expr, target: Target) {
        match target {
            None => self.effect(expr),
            Some(Register::Word(to, _)) => self.word_into(expr, to),
            Some(Register::Slot(to)) if let Some(kind) = kind(&expr.ty) => self.tag(expr, kind, to),
            Some(Register::Slot(to)) => self.scoped(|builder| {
                if !builder.direct(expr, target) {
                    let at = builder.push(expr);
                    builder.emit(Instruction::Take { to, at });
                    builder.spent(at);
                }
            }),
        }
    }

    /// Evaluates, and drops the value.
    pub(super) fn effect(&mut self, expr: &Expr) {
        self.scoped(|builder| match &expr.kind {
            ExprKind::Block(_)
            | ExprKind::Protect(..)
            | ExprKind::If(..)
            | ExprKind::Match(..)
            | ExprKind::Call(_)
            | ExprKind::Mutate(..) => {
                builder.direct(expr, None);
            }
            _ if kind(&expr.ty).is_some() => drop(builder.word(expr)),
            _ => drop(builder.push(expr)),
        });
    }

    /// Moves the highest slot's value to the target.
    pub(super) fn deliver(&mut self, at: Slot, target: Target) {
        match target {
            None => return,
            Some(Register::Word(to, kind)) => self.emit(Instruction::Untag { kind, to, at }),
            Some(Register::Slot(to)) => self.emit(Instruction::Take { to, at }),
        }
        self.spent(at);
    }

    /// Emits an instruction that takes the slots from `at` on, and leaves a `ty` in the first.
    pub(super) fn reduce(&mut self, at: Slot, ty: &Type, span: Span, taker: Instruction) -> Slot {
        self.emit_at(span, taker);
        self.spent(at);
        self.new_slot(ty)
    }

    pub(super) fn library<'e>(
        &mut self,
        function: Library,
        arguments: impl IntoIterator<Item = &'e Expr>,
        ty: &Type,
        span: Span,
    ) -> Slot {
        let at = self.push_all(arguments);
        self.apply(function, at, ty, span)
    }

    pub(super) fn builtin(
        &mut self,
        builtin: Builtin,
        arguments: &[&Expr],
        ty: &Type,
        span: Span,
    ) -> Slot {
        let at = self.push_all(arguments.iter().copied());
        if (arguments.first()).is_some_and(|it| self.compares_hosted(builtin, &it.ty)) {
            let compare = self.operation(Operation::Compare(builtin), at);
            return self.reduce(at, ty, span, compare);
        }
        let function = overload(builtin, arguments.iter().map(|it| &it.ty));
        self.apply(Library::Builtin(function), at, ty, span)
    }

    /// Calls the function on the slots from `at` on.
    pub(super) fn apply(&mut self, function: Library, at: Slot, ty: &Type, span: Span) -> Slot {
        let count = self.top().1.0 - at.0;
        let instruction = Instruction::Library {
            function,
            at,
            count,
        };
        self.reduce(at, ty, span, instruction)
    }

    /// An expression that an instruction on slots computes, whatever the type of its value.
    pub(super) fn compute_value(&mut self, expr: &Expr) -> Slot {
        let (ty, span, at) = (&expr.ty, expr.span, self.top().1);
        let instruction = match &expr.kind {
            ExprKind::String(text) => {
                let root = Root::Constant(self.compiler.text(text));
                let path = self.path(root.into());
                Instruction::Copy { to: at, path }
            }
            ExprKind::Null => return self.apply(Library::Null, at, ty, span),
            ExprKind::SelfEntity => Instruction::SelfEntity { to: at },
            ExprKind::Unary(Unary::ToOptional, held) => return self.push(held),
            ExprKind::Unary(Unary::Move, local) => match self.own_register(local, false) {
                Some(Register::Slot(from)) => Instruction::Take { to: at, at: from },
                _ => unreachable!("what is moved is a local in a slot"),
            },
            ExprKind::Unary(Unary::View, query) => match query.kind {
                ExprKind::Query(filter, None) => Instruction::View {
                    filter: number(filter),
                    to: at,
                },
                _ => unreachable!("only a plain query has a view"),
            },
            ExprKind::Unary(operator, operand) if let Some(builtin) = operator.builtin() => {
                return self.builtin(builtin, &[operand], ty, span);
            }
            ExprKind::Binary(operator, left, right) if let Some(builtin) = operator.builtin() => {
                return self.builtin(builtin, &[left, right], ty, span);
            }
            ExprKind::Record(fields) => {
                self.push_by_index(fields);
                return self.apply(Library::Record, at, ty, span);
            }
            &ExprKind::Variant(variant, ref fields) => {
                self.push_by_index(fields);
                if let Some(ty) = self.hosted(ty) {
                    self.operation(Operation::Build { ty, variant }, at)
                } else {
                    let (variant, count) = (variant as u32, fields.len() as u32);
                    Instruction::Variant { variant, at, count }
                }
            }
            ExprKind::List(elements) => return self.library(Library::List, elements, ty, span),
            ExprKind::Map(entries) => {
                let parts = entries.iter().flat_map(|(key, value)| [key, value]);
                return self.library(Library::Map, parts, ty, span);
            }
            ExprKind::Format(pieces) => self.format(pieces),
            ExprKind::Builtin(Builtin::Print, value) => {
                let (look, at) = (self.compiler.look(&value[0].ty), self.push(&value[0]));
                Instruction::Print { look, at }
            }
            ExprKind::Builtin(Builtin::Get, arguments) if is_inert(&arguments[1]) => {
                let to = self.new_slot(ty);
                self.get(&arguments[0], &arguments[1], to);
                return to;
            }
            ExprKind::Builtin(builtin, arguments) => {
                return self.builtin(*builtin, &Vec::from_iter(arguments), ty, span);
            }
            ExprKind::Spawn(components) => {
                self.push_all(components.iter().map(|(_, value)| value));
                let ids = components.iter().map(|(id, _)| *id);
                if components.iter().any(|it| self.program.is_extern(&it.1.ty)) {
                    self.operation(Operation::Spawn(ids.map(Id::index).collect()), at)
                } else {
                    let bundle = append(&mut self.function.bundles, ids.map(number).collect());
                    Instruction::Spawn { bundle, at }
                }
            }
            ExprKind::Query(filter, near) => self.query(*filter, near.as_deref()),
            ExprKind::Test(command, arguments) => {
                self.push_all(arguments);
                let command = Command::Test(*command);
                Instruction::Command { command, at }
            }
            ExprKind::Read(_)
            | ExprKind::Block(_)
            | ExprKind::Protect(..)
            | ExprKind::If(..)
            | ExprKind::Match(..)
            | ExprKind::Coalesce(..)
            | ExprKind::Call(_)
            | ExprKind::Mutate(..)
            | ExprKind::Rule(_) => {
                let to = self.new_slot(ty);
                self.scoped(|builder| builder.direct(expr, Some(Register::Slot(to))));
                return to;
            }
            ExprKind::CallHost {
                function,
                receiver,
                arguments,
            } => {
                let listed = listed(receiver.as_deref(), arguments);
                self.new_slot(ty);
                self.scoped(|builder| builder.call_host(function.index(), &listed, at, span));
                return at;
            }
            ExprKind::Int(_)
            | ExprKind::Long(_)
            | ExprKind::Float(_)
            | ExprKind::Double(_)
            | ExprKind::Boolean(_)
            | ExprKind::Exists(_)
            | ExprKind::Unary(..)
            | ExprKind::Binary(..) => unreachable!("only a word holds its value"),
            ExprKind::Sugar(never) => match *never {},
        };
        self.reduce(at, ty, span, instruction)
    }

    /// Evaluates in the order listed, into new slots in the order of the indices.
    pub(super) fn push_by_index<E: std::borrow::Borrow<Expr>>(&mut self, values: &[(usize, E)]) {
        if values.is_sorted_by_key(|(index, _)| *index) {
            self.push_all(values.iter().map(|(_, value)| value.borrow()));
            return;
        }
        let at = self.top().1;
        for _ in values {
            self.new_slot(&Type::Nothing);
        }
        for (index, value) in values {
            let to = Slot(at.0 + *index as u32);
            self.evaluate(value.borrow(), Some(Register::Slot(to)));
        }
    }

    fn format(&mut self, pieces: &[core::Piece]) -> Instruction {
        let at = self.top().1;
        let template = (pieces.iter())
            .map(|piece| match piece {
                core::Piece::Text(text) => Piece::Text(text.clone()),
                core::Piece::Value { value, format } => {
                    self.push(value);
                    Piece::Value(self.compiler.look(&value.ty), *format)
                }
            })
            .collect();
        let template = append(&mut self.function.templates, template);
        Instruction::Format { template, at }
    }

    fn query(&mut self, filter: FilterId, near: Option<&Near>) -> Instruction {
        let (filter, at) = (number(filter), self.top().1);
        let Some(near) = near else {
            return Instruction::Query { filter, to: at };
        };
        self.push_all([&near.at, &near.radius]);
        Instruction::Near {
            filter,
            component: number(near.component),
            at,
        }
    }
}
