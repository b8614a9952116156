//! Short ways to build the checked program's nodes, beyond those that lowering uses too.

use super::prelude::*;
pub(super) use crate::program::build::{
    after, arm, bind, boolean, builtin, count, declare, evaluate, giving, int, null, statement,
    unary,
};

/// An expression whose error has been reported.
pub(super) fn invalid(span: Span) -> Expr {
    sugar(Sugar::Invalid, Type::Invalid, span)
}

pub(super) fn sugar(sugar: Sugar, ty: Type, span: Span) -> Expr {
    Expr::new(ExprKind::Sugar(sugar), ty, span)
}

pub(super) fn not(condition: Expr) -> Expr {
    unary(Unary::Not, condition, Type::Boolean)
}

/// An operator that gives the type of its left operand.
pub(super) fn binary(operator: Binary, left: Expr, right: Expr) -> Expr {
    let (ty, span) = (left.ty.clone(), left.span);
    let kind = ExprKind::Binary(operator, Box::new(left), Box::new(right));
    Expr::new(kind, ty, span)
}

/// The conditions with `&&` or `||` between them, as a tree that stays shallow.
pub(super) fn joined(operator: Binary, mut conditions: Vec<Expr>) -> Option<Expr> {
    if conditions.len() <= 1 {
        return conditions.pop();
    }
    let right = joined(operator, conditions.split_off(conditions.len().div_ceil(2)))?;
    let mut both = binary(operator, joined(operator, conditions)?, right);
    both.ty = Type::Boolean;
    Some(both)
}

pub(super) fn has(entity: Expr, part: Part, span: Span) -> Expr {
    sugar(Sugar::Has(Box::new(entity), part), Type::Boolean, span)
}

pub(super) fn call(
    function: FunctionId,
    arguments: Vec<(usize, Argument)>,
    entity: Option<Expr>,
) -> ExprKind {
    ExprKind::Call(Call {
        function,
        arguments,
        entity: entity.map(Box::new),
    })
}

pub(super) fn matching(subject: Expr, arms: Vec<Arm>, ty: Type, span: Span) -> Expr {
    Expr::new(ExprKind::Match(Box::new(subject), arms), ty, span)
}

/// `if let local = subject { present } else { absent }`
pub(super) fn if_let(local: LocalId, subject: Expr, present: Block, absent: Block) -> ExprKind {
    let pattern = Pattern::Present(Box::new(Pattern::Bind(local)));
    let arms = vec![arm(pattern, present), arm(Pattern::Null, absent)];
    ExprKind::Match(Box::new(subject), arms)
}

/// A block of one statement.
pub(super) fn doing(kind: StatementKind, span: Span) -> Block {
    Block {
        statements: vec![Statement { kind, span }],
        value: None,
    }
}

/// `if condition { jump }`
pub(super) fn jump_if(condition: Expr, jump: StatementKind) -> Statement {
    let span = condition.span;
    let test = ExprKind::If(vec![(condition, doing(jump, span))], None);
    evaluate(Expr::new(test, Type::Nothing, span))
}

/// A statement that always faults.
pub(super) fn failure(why: String, span: Span) -> StatementKind {
    let why = Expr::new(ExprKind::String(why), Type::String, span);
    StatementKind::Fail(Failure::Assertion, why)
}
