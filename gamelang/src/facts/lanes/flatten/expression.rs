//! Expressions.

use gamelang_builtins::table::Effect;

use super::value::Value;
use super::{ASKS, Flattener, Flow, NO_LANE, Slot};
use crate::facts::lanes::graph::{Op, TermId, fits_no_lane};
use crate::program::*;
use crate::source::Span;

const COLLECTION: &str = "it works on a string, a list or a map";

impl<'a> Flattener<'a> {
    pub(super) fn expr(&mut self, expr: &'a Expr) -> Flow {
        self.descend(expr.span, |this| this.operation(expr))
    }

    pub(super) fn term(&mut self, expr: &'a Expr) -> Flow<TermId> {
        let value = self.expr(expr)?;
        self.closed(&value, expr.span)
    }

    pub(super) fn closed(&mut self, value: &Value, span: Span) -> Flow<TermId> {
        match self.close(value) {
            Some(term) => Ok(term),
            None => self.give_up(span, "it compares or looks up a whole struct"),
        }
    }

    fn operation(&mut self, expr: &'a Expr) -> Flow {
        let (ty, span) = (&expr.ty, expr.span);
        if self.program.is_extern(ty) {
            return self.give_up(span, "it uses a value of the host's");
        }
        if fits_no_lane(ty) {
            return self.give_up(span, NO_LANE);
        }
        let op = match &expr.kind {
            ExprKind::Int(number) => Op::Int(*number),
            ExprKind::Float(number) => Op::Float(number.to_bits()),
            ExprKind::Boolean(value) => Op::Boolean(*value),
            ExprKind::Variant(variant, _) if self.is_leaf(ty) => Op::Variant(*variant),
            ExprKind::SelfEntity if self.rounds.is_some() => {
                let entity = Root::Value(Box::new(expr.clone()));
                return self.outer(&Place::new(entity, ty.clone(), span));
            }
            ExprKind::SelfEntity => Op::Entity,
            ExprKind::Null if let Type::Optional(held) = ty => return Ok(self.null(held)),
            ExprKind::Read(place) => return self.read(place),
            ExprKind::Exists(place) => return self.exists(place).map(Value::Term),
            ExprKind::Unary(operator, operand) => return self.unary(*operator, operand, expr),
            ExprKind::Binary(operator, left, right) => {
                return self.binary(*operator, left, right, expr).map(Value::Term);
            }
            ExprKind::Coalesce(left, right) => return self.coalesce(left, right),
            ExprKind::Record(fields) => {
                let mut values = vec![Value::Nothing; fields.len()];
                for (field, value) in fields {
                    values[*field] = self.expr(value)?;
                }
                return Ok(Value::Record(values));
            }
            ExprKind::Builtin(Builtin::Len, list)
                if let ExprKind::Unary(Unary::View, query) = &list[0].kind
                    && let ExprKind::Query(filter, None) = query.kind
                    && self.rounds.is_none() =>
            {
                Op::Count(filter)
            }
            ExprKind::Builtin(builtin, arguments) => {
                let operands = arguments.iter().map(|it| self.term(it));
                let operands = operands.collect::<Flow<Vec<_>>>()?;
                return self.apply(*builtin, &operands, ty, span).map(Value::Term);
            }
            ExprKind::Call(call) => return self.call(call, span),
            ExprKind::Block(block) => return self.block(block),
            ExprKind::Protect(body, cleanup) => {
                let value = self.rejoining(|this| this.block(body))?;
                return self.block(cleanup).map(|_| value);
            }
            ExprKind::If(branches, otherwise) => {
                return self.branches(branches, otherwise.as_ref());
            }
            ExprKind::Match(subject, arms) => {
                let subject = self.expr(subject)?;
                return self.arms(&subject, arms, span);
            }
            other => return self.give_up(span, self.objection(other, ty)),
        };
        Ok(Value::Term(self.graph.add(op, &[], ty)))
    }

    pub(super) fn objection(&self, kind: &ExprKind, ty: &Type) -> &'static str {
        match (kind, ty) {
            (_, Type::Enum(id)) if self.program.enums[*id].kind == EnumKind::Wrapping => {
                "it changes a state"
            }
            (ExprKind::CallHost { .. }, _) => "it calls the host",
            (ExprKind::Spawn(_), _) => "it spawns",
            (ExprKind::Query(_, Some(_)), _) => {
                "it makes a list of a `near`, in place of a `for` over it"
            }
            (ExprKind::Rule(_), _) => "it uses a method with a rule, in place of a `for`",
            (ExprKind::Query(..), _) => "it makes a list of a query, in place of a `for` over it",
            (_, Type::Enum(_)) => "it makes or copies an enum that has fields",
            _ if self.holds_what_fits_no_lane(ty) => NO_LANE,
            _ => COLLECTION,
        }
    }

    fn holds_what_fits_no_lane(&self, ty: &Type) -> bool {
        let mut fields = self.program.fields_of(ty).into_iter();
        match ty {
            Type::Optional(held) => self.holds_what_fits_no_lane(held),
            _ => fits_no_lane(ty) || fields.any(|it| self.holds_what_fits_no_lane(&it.ty)),
        }
    }

    fn unary(&mut self, operator: Unary, operand: &'a Expr, expr: &Expr) -> Flow {
        let value = self.expr(operand)?;
        match (operator, operator.builtin()) {
            (Unary::ToOptional, _) => {
                Ok(Value::Optional(self.graph.boolean(true), Box::new(value)))
            }
            (_, Some(builtin)) => {
                let operand = self.closed(&value, expr.span)?;
                (self.apply(builtin, &[operand], &expr.ty, expr.span)).map(Value::Term)
            }
            (_, None) => Ok(value),
        }
    }

    fn binary(
        &mut self,
        operator: Binary,
        left: &'a Expr,
        right: &'a Expr,
        expr: &Expr,
    ) -> Flow<TermId> {
        let first = self.expr(left)?;
        if let (ExprKind::Null, Value::Optional(present, _)) = (&right.kind, self.open(&first)) {
            return Ok(match operator {
                Binary::Equal => self.graph.not(present),
                _ => present,
            });
        }
        let first = self.closed(&first, left.span)?;
        if matches!(operator, Binary::And | Binary::Or) {
            return self.short_cut(first, operator == Binary::And, right);
        }
        let operands = [first, self.term(right)?];
        if let Some(cheaper) = self.compare_neighbour(operator, operands) {
            return Ok(cheaper);
        }
        match operator.builtin() {
            Some(builtin) => self.apply(builtin, &operands, &expr.ty, expr.span),
            None if left.ty.is_vector()
                && !matches!(operator, Binary::Equal | Binary::NotEqual) =>
            {
                self.give_up(expr.span, "it orders vectors")
            }
            None if self.is_leaf(&left.ty) => {
                let operands = operands.map(|term| match left.ty {
                    Type::Enum(_) => self.graph.add(Op::Ordinal, &[term], &Type::Int),
                    _ => term,
                });
                Ok(self.operate(Op::Compare(operator), &operands, &Type::Boolean))
            }
            None => self.give_up(
                expr.span,
                "it compares strings, structs, optionals or collections",
            ),
        }
    }

    /// `next` where `first` has the value `goes_on`, and otherwise `first`.
    pub(super) fn short_cut(
        &mut self,
        first: TermId,
        goes_on: bool,
        next: &'a Expr,
    ) -> Flow<TermId> {
        let value = self.branch(first, next.span, |this, is_met| match is_met == goes_on {
            true => this.expr(next),
            false => Ok(Value::Term(this.graph.boolean(is_met))),
        })?;
        self.closed(&value, next.span)
    }

    fn coalesce(&mut self, left: &'a Expr, right: &'a Expr) -> Flow {
        let optional = self.expr(left)?;
        let Value::Optional(present, held) = self.open(&optional) else {
            return self.give_up(left.span, COLLECTION);
        };
        self.branch(present, left.span, |this, is_present| match &right.ty {
            _ if !is_present => this.expr(right),
            Type::Optional(_) => Ok(Value::Optional(this.graph.boolean(true), held.clone())),
            _ => Ok((*held).clone()),
        })
    }

    pub(super) fn apply(
        &mut self,
        builtin: Builtin,
        operands: &[TermId],
        ty: &Type,
        span: Span,
    ) -> Flow<TermId> {
        let types = Vec::from_iter(operands.iter().map(|it| &self.graph[*it].ty));
        let (row, has_text) = (builtin.row(), types.contains(&&Type::String));
        let uses_game = find_overload(builtin, &types).is_none_or(|it| it.signature().uses_game);
        match (builtin, operands, row.effect) {
            (.., Some(Effect::Print)) => self.give_up(span, "it prints"),
            _ if uses_game && self.rounds.is_some() => self.give_up(span, ASKS),
            (Builtin::Not, [operand], _) if *ty == Type::Boolean => Ok(self.graph.not(*operand)),
            (Builtin::Random, [], _) => self.draw(span),
            (Builtin::Random, &[low, high], _) => self.draw_between(low, high, span),
            (Builtin::Chance, [probability], _) => {
                let operands = [self.draw(span)?, *probability];
                Ok(self.operate(Op::Compare(Binary::Less), &operands, ty))
            }
            (.., Some(Effect::Draw)) => self.give_up(span, "it draws an `Int` or an element"),
            _ if row.work.is_some() || has_text || !self.is_storable(ty) => {
                self.give_up(span, COLLECTION)
            }
            _ => Ok(self.operate(Op::Apply(builtin), operands, ty)),
        }
    }

    fn draw(&mut self, span: Span) -> Flow<TermId> {
        let before = self.closed(&self.path.slots[&Slot::Draws].clone(), span)?;
        let after = match self.graph[before].op {
            Op::Int(count) => self.graph.int(count + 1),
            _ => {
                let operands = [before, self.graph.int(1)];
                (self.graph).add(Op::Apply(Builtin::WrappingAdd), &operands, &Type::Int)
            }
        };
        self.path.slots.insert(Slot::Draws, Value::Term(after));
        let [low, high] = [0, 1].map(|half| self.graph.add(Op::Dice(half), &[], &Type::Int));
        let term = self.operate(Op::Draw, &[low, high, before], &Type::Float);
        for (term, name) in [(low, "low dice"), (high, "high dice"), (term, "random")] {
            self.graph.name(term, name);
        }
        Ok(term)
    }

    fn draw_between(&mut self, low: TermId, high: TermId, span: Span) -> Flow<TermId> {
        let [lowest, highest] = [f32::MIN, f32::MAX]
            .map(|it| self.graph.add(Op::Float(it.to_bits()), &[], &Type::Float));
        let mut is_range = self.graph.boolean(true);
        for pair in [lowest, low, high, highest].windows(2) {
            let holds = match [pair[0], pair[1]].map(|it| self.graph[it].op) {
                [Op::Float(a), Op::Float(b)] => {
                    self.graph.boolean(f32::from_bits(a) <= f32::from_bits(b))
                }
                _ => self.operate(Op::Compare(Binary::LessOrEqual), pair, &Type::Boolean),
            };
            is_range = self.graph.and(is_range, holds);
        }
        let is_no_range = self.graph.not(is_range);
        let faults = self.graph.and(self.path.guard, is_no_range);
        self.except(faults, span, "it faults");
        let operands = [self.draw(span)?, low, high];
        Ok(self.operate(Op::Between, &operands, &Type::Float))
    }
}
