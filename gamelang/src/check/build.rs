//! Short ways to build the checked program's nodes, beyond those that lowering uses too.

use super::prelude::*;
pub(super) use crate::program::build::{
    Draft, after, arm, binary, bind, block, boolean, builtin, compare, component, count, declare,
    ending_in, evaluate, fail, giving, hoist, int, local, method, null, plain, scope, self_entity,
    some, statement, string, take, unary, when,
};

/// An expression whose error has been reported.
pub(super) fn invalid(span: Span) -> Expr {
    sugar(Sugar::Invalid, Type::Invalid, span)
}

pub(super) fn sugar(sugar: Sugar, ty: Type, span: Span) -> Expr {
    Expr::new(ExprKind::Sugar(sugar), ty, span)
}

pub(super) fn script(node: ScriptSugar, ty: Type, span: Span) -> Expr {
    sugar(Sugar::Script(Box::new(node)), ty, span)
}

pub(super) fn not(condition: Expr) -> Expr {
    unary(Unary::Not, condition, Type::Boolean)
}

/// The conditions with `&&` or `||` between them, as a tree that stays shallow.
pub(super) fn joined(operator: Binary, mut conditions: Vec<Expr>) -> Option<Expr> {
    if conditions.len() <= 1 {
        return conditions.pop();
    }
    let right = joined(operator, conditions.split_off(conditions.len().div_ceil(2)))?;
    Some(compare(joined(operator, conditions)?, operator, right))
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
    block(vec![statement(kind, span)])
}

/// `if condition { jump }`
pub(super) fn jump_if(condition: Expr, jump: StatementKind) -> Statement {
    let span = condition.span;
    when(condition, vec![statement(jump, span)])
}

impl From<SugarStatement> for StatementKind {
    fn from(sugar: SugarStatement) -> Self {
        Self::Sugar(sugar)
    }
}
