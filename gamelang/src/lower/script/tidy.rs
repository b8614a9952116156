//! Removes the detours that cutting a script into stretches leaves in its functions.

use std::collections::{HashMap, HashSet};
use std::mem;

use crate::program::checked::*;

pub fn function(program: &Program, function: &mut Function) {
    let (mut mentions, mut written) = (HashMap::new(), HashSet::new());
    for node in function.body.nodes() {
        match node {
            Node::Local(local) => *mentions.entry(*local).or_insert(0) += 1,
            Node::Place(place, Usage::Write) => written.extend(place.origin()),
            _ => {}
        }
    }
    for local in function.body.nodes().flat_map(Node::declared) {
        function.locals[local].mutable &= written.contains(&Origin::Local(local));
    }
    function.body.edit(|node| {
        let NodeMut::Block(block) = node else { return };
        for mut statement in mem::take(&mut block.statements) {
            if let StatementKind::Assign { place, value, .. } = &mut statement.kind
                && program.is_frame(&place.ty)
            {
                fold(&mut block.statements, value, |it| mentions[&it] == 2);
            }
            block.statements.push(statement);
        }
    });
}

/// Moves the values of the last `let`s into the stop that is built of them, whose other fields only
/// read variables.
fn fold(before: &mut Vec<Statement>, stop: &mut Expr, is_used_once: impl Fn(LocalId) -> bool) {
    let records = stop.operands().into_iter();
    let mut fields = Vec::from_iter(records.flat_map(Expr::operands));
    let mut may_act = true;
    while let Some(StatementKind::Let { local, value }) = before.last_mut().map(|it| &mut it.kind)
        && let Some(field) = (fields.iter_mut()).find(|it| it.plain_local() == Some(*local))
        && is_used_once(*local)
        && (value.is_constant() || mem::take(&mut may_act) && is_movable(value))
    {
        **field = build::take(value);
        before.pop();
    }
}

fn is_movable(value: &Expr) -> bool {
    value.ty != Type::Never && value.places().all(|it| it.1 != Usage::Write)
}

/// Removes each jump after which the code would have come to the same end anyway.
pub fn drop_last(code: &mut Vec<Statement>, is_needless: &impl Fn(&StatementKind) -> bool) {
    let Some(last) = code.last_mut() else {
        return;
    };
    let blocks = match &mut last.kind {
        jump if is_needless(jump) => return drop(code.pop()),
        StatementKind::Borrow(borrow) => borrow.blocks_mut().collect(),
        StatementKind::Evaluate(choice)
            if choice.ty == Type::Nothing
                && matches!(choice.kind, ExprKind::If(..) | ExprKind::Match(..)) =>
        {
            NodeMut::Expr(choice).blocks()
        }
        _ => return,
    };
    (blocks.into_iter()).for_each(|it| drop_last(&mut it.statements, is_needless));
}
