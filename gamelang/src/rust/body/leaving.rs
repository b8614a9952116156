//! Which code never reaches its end, as far as rustc can see.

use crate::program::{Block, Expr, ExprKind, Statement, StatementKind, Type};

/// Whether rustc, too, can see that what follows is never reached.
pub(super) fn statement_leaves(statement: &Statement) -> bool {
    match &statement.kind {
        StatementKind::Return(_)
        | StatementKind::Leave(_)
        | StatementKind::Break(_)
        | StatementKind::Continue(_)
        | StatementKind::Fail(..) => true,
        StatementKind::Evaluate(expr) => expr_leaves(expr),
        StatementKind::While { condition, body } => {
            matches!(condition.kind, ExprKind::Boolean(true))
                && !body.exits().iter().any(|it| it.is_break && it.depth == 0)
        }
        _ => false,
    }
}

pub(super) fn block_leaves(block: &Block) -> bool {
    block.statements.iter().any(statement_leaves) || block.value.as_deref().is_some_and(expr_leaves)
}

pub(super) fn expr_leaves(expr: &Expr) -> bool {
    match &expr.kind {
        ExprKind::Block(block) => block_leaves(block),
        ExprKind::If(branches, Some(otherwise)) => {
            block_leaves(otherwise) && branches.iter().all(|(_, block)| block_leaves(block))
        }
        ExprKind::Match(_, arms) => arms.iter().all(|arm| block_leaves(&arm.body)),
        _ => false,
    }
}

/// Whether some way through it ends in a value.
pub(super) fn gives_value(expr: &Expr) -> bool {
    let gives =
        |block: &Block| !block_leaves(block) && block.value.as_deref().is_some_and(gives_value);
    match &expr.kind {
        ExprKind::Block(block) => gives(block),
        ExprKind::If(branches, otherwise) => {
            branches.iter().map(|it| &it.1).chain(otherwise).any(gives)
        }
        ExprKind::Match(_, arms) => arms.iter().any(|arm| gives(&arm.body)),
        _ => expr.ty != Type::Never,
    }
}
