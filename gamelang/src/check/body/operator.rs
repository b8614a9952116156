//! Unary and binary operators.

use super::advice;
use super::convert::forget_gone;
use super::expression::fill_gaps;
use crate::check::prelude::*;
use crate::syntax::tree::{BinaryOperator as Operator, UnaryOperator};

/// The types that an operator converts its operands to, and the type that it gives.
pub(super) type Overload = ([Type; 2], Type);

impl Body<'_, '_> {
    pub(super) fn unary(&mut self, expression: &Expression) -> Expr {
        let mut operators = Vec::new();
        let mut innermost = expression;
        while let ExpressionKind::Unary { operator, operand } = &innermost.kind {
            operators.push((*operator, innermost.span));
            innermost = operand;
        }
        let mut value = self.value(innermost, None);
        for (operator, span) in operators.into_iter().rev() {
            value = self.apply_unary(operator, value, span);
        }
        value
    }

    /// `a ?? b ?? c`, which leans right.
    pub(super) fn fallbacks(&mut self, expression: &Expression, hint: Option<&Type>) -> Expr {
        let mut optionals: Vec<(Expr, Span)> = Vec::new();
        let mut last = expression;
        let latest =
            |optionals: &[(Expr, Span)]| optionals.last().map(|it| &it.0.ty).or(hint).cloned();
        while let ExpressionKind::Binary {
            operator: Operator::Coalesce,
            left,
            right,
            ..
        } = &last.kind
        {
            optionals.push((self.value(left, latest(&optionals).as_ref()), last.span));
            last = right;
        }
        let mut value = self.value(last, latest(&optionals).as_ref());
        for (left, span) in optionals.into_iter().rev() {
            value = self.coalesce(left, value, span);
        }
        value
    }

    /// A long sum leans left, so this walks down that side in a loop.
    pub(super) fn binary(&mut self, expression: &Expression, mut hint: Option<&Type>) -> Expr {
        let mut spine = Vec::new();
        let mut leftmost = expression;
        while let ExpressionKind::Binary {
            operator,
            operator_span,
            left,
            right,
        } = &leftmost.kind
            && *operator != Operator::And
        {
            if self.refuse_chain(*operator, *operator_span, left) {
                self.usage.note_unreadable_code();
                return invalid(expression.span);
            }
            if *operator != Operator::Add {
                hint = None;
            }
            spine.push((*operator, *operator_span, &**right, leftmost.span));
            leftmost = left;
        }
        let mut value = match spine.last() {
            // In `Bee == kind`, only the right side tells what the left one is.
            Some(&(operator, at, right, span))
                if operator.level() == Operator::Equal.level() && self.needs_hint(leftmost) =>
            {
                spine.pop();
                let right = self.value(right, None);
                let left = self.value(leftmost, Some(&right.ty));
                self.apply(operator, at, left, right, span)
            }
            Some(&(Operator::Subtract, at, right, _)) => {
                lint::minuend(self, leftmost, at, right.span)
            }
            _ => self.value(leftmost, hint),
        };
        for (operator, at, right, span) in spine.into_iter().rev() {
            let right = self.value(right, Some(&value.ty));
            value = self.apply(operator, at, value, right, span);
        }
        value
    }

    /// Reports `a < b < c`, which would order a `Boolean` against `c`.
    fn refuse_chain(&mut self, operator: Operator, at: Span, left: &Expression) -> bool {
        let is_chain = operator.is_order()
            && matches!(left.kind, ExpressionKind::Binary { operator: first, .. } if first.level() == operator.level());
        if is_chain {
            let message = format!("`{}` does not apply to a comparison", operator.symbol());
            (self.emit(Code::WRONG_OPERANDS, at, message))
                .help("comparisons do not chain: write `a < b && b < c`");
        }
        is_chain
    }

    /// What the operator means for these operands. Reports if it means nothing.
    pub(super) fn overload(
        &mut self,
        operator: Operator,
        at: Span,
        left: &Expr,
        right: &Expr,
    ) -> Option<Overload> {
        if is_invalid(&left.ty) || is_invalid(&right.ty) {
            return None;
        }
        let overload = self.find_overload(operator, &left.ty, &right.ty);
        if overload.is_none() {
            self.report(advice::wrong_operands(self, operator, at, left, right));
        }
        overload
    }

    fn apply_unary(&mut self, operator: UnaryOperator, operand: Expr, span: Span) -> Expr {
        let ty = operand.ty.clone();
        let kind = match (operator, &ty, &operand.kind) {
            (_, Type::Invalid, _) => return invalid(span),
            // Only the lowest `Int` overflows, and `-0x80000000` is a way to write it.
            (UnaryOperator::Negate, _, ExprKind::Int(number))
                if *number != i32::MIN || self.quote(operand.span).starts_with("0x") =>
            {
                self.literals.negate(operand.span);
                ExprKind::Int(number.wrapping_neg())
            }
            (UnaryOperator::Negate, _, ExprKind::Float(number)) => {
                self.literals.negate(operand.span);
                ExprKind::Float(-number)
            }
            (UnaryOperator::Negate, numeric!(), _) if ty != Type::Quat => {
                ExprKind::Unary(Unary::Negate, Box::new(operand))
            }
            (UnaryOperator::Negate, ..) if ty.is_bound_by(Bound::Number) => {
                ExprKind::Unary(Unary::Negate, Box::new(operand))
            }
            (UnaryOperator::Not, Type::Boolean | Type::Int | Type::Long, _) => {
                ExprKind::Unary(Unary::Not, Box::new(operand))
            }
            _ => return self.fail(advice::wrong_operand(self, operator, &operand, span)),
        };
        Expr::new(kind, ty, span)
    }

    pub(super) fn apply(
        &mut self,
        operator: Operator,
        at: Span,
        left: Expr,
        right: Expr,
        span: Span,
    ) -> Expr {
        let Some(binary) = core_operator(operator) else {
            return self.coalesce(left, right, span);
        };
        let Some((operands, result)) = self.overload(operator, at, &left, &right) else {
            return invalid(span);
        };
        if binary == Binary::Remainder {
            (self.quotients).note_remainder(&left, &right, self.checker.sources);
        }
        let mut left = self.convert(left, &operands[0]);
        let mut right = self.convert(right, &operands[1]);
        if matches!(right.kind, ExprKind::Null) {
            left = forget_gone(left);
        } else if matches!(left.kind, ExprKind::Null) {
            right = forget_gone(right);
        }
        let kind = ExprKind::Binary(binary, Box::new(left), Box::new(right));
        Expr::new(kind, result, span)
    }

    pub(super) fn find_overload(
        &self,
        operator: Operator,
        left: &Type,
        right: &Type,
    ) -> Option<Overload> {
        use Operator::*;
        let row = core_operator(operator)?.builtin();
        let takes = |left: &Type, right: &Type| {
            row.is_some_and(|row| find_overload(row, &[left, right]).is_some())
        };
        if let (Some(row), numeric!(), numeric!()) = (row, left, right) {
            let mut signatures = row.row().signatures.iter();
            let signature = signatures.find(|it| self.accepts(it, [left, right]))?;
            let operands = [0, 1].map(|at| self.instantiate(signature.parameters[at].ty, left));
            return Some((operands, self.instantiate(signature.result, left)));
        }
        let common = join(self.checker, left, right)?;
        let (operands, result) = match (operator, &common) {
            (Equal | NotEqual, _) => (fill_gaps(&common), Type::Boolean),
            (Less | LessOrEqual | Greater | GreaterOrEqual, _)
                if self.checker.is_ordered(&common) =>
            {
                (common, Type::Boolean)
            }
            (And | Or, Type::Boolean) => (Type::Boolean, Type::Boolean),
            (Add | Subtract | Multiply | Divide | Remainder, _)
                if common.is_bound_by(Bound::Number) =>
            {
                (common.clone(), common)
            }
            (_, Type::Never) => return None,
            _ if takes(&common, &common) => (common.clone(), common.clone()),
            _ => return None,
        };
        Some(([operands.clone(), operands], result))
    }

    fn coalesce(&mut self, left: Expr, right: Expr, span: Span) -> Expr {
        if is_invalid(&left.ty) || is_invalid(&right.ty) {
            return invalid(span);
        }
        let Type::Optional(inner) = &left.ty else {
            return self.not_optional("??", &left.ty, left.span);
        };
        let Some(ty) = join(self.checker, inner, &right.ty) else {
            return self.mismatch(&right, inner);
        };
        let left = forget_gone(self.convert(left, &ty.clone().optional()));
        let right = self.convert(right, &ty);
        let kind = ExprKind::Coalesce(Box::new(left), Box::new(right));
        self.complete(Expr::new(kind, ty, span))
    }
}

impl Operator {
    pub(super) fn is_order(self) -> bool {
        matches!(
            self,
            Self::Less | Self::LessOrEqual | Self::Greater | Self::GreaterOrEqual
        )
    }
}

/// `None` for `??`, which is a node of its own.
pub(super) fn core_operator(operator: Operator) -> Option<Binary> {
    Some(match operator {
        Operator::Multiply => Binary::Multiply,
        Operator::Divide => Binary::Divide,
        Operator::Remainder => Binary::Remainder,
        Operator::Add => Binary::Add,
        Operator::Subtract => Binary::Subtract,
        Operator::ShiftLeft => Binary::ShiftLeft,
        Operator::ShiftRight => Binary::ShiftRight,
        Operator::BitAnd => Binary::BitAnd,
        Operator::BitXor => Binary::BitXor,
        Operator::BitOr => Binary::BitOr,
        Operator::Equal => Binary::Equal,
        Operator::NotEqual => Binary::NotEqual,
        Operator::Less => Binary::Less,
        Operator::LessOrEqual => Binary::LessOrEqual,
        Operator::Greater => Binary::Greater,
        Operator::GreaterOrEqual => Binary::GreaterOrEqual,
        Operator::And => Binary::And,
        Operator::Or => Binary::Or,
        Operator::Coalesce => return None,
    })
}
