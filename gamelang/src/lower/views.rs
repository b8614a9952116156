//! Finds the queries that are only glanced at. Asked after each change, they need build no list.

use std::collections::HashMap;

use crate::program::visit::{Rewrite, rewrite};
use crate::program::*;

pub fn mark(body: &mut Block) {
    Views::default().block(body);
}

#[derive(Default)]
struct Views {
    /// For each local that holds a query, how many of its uses so far need a real list.
    other_uses: HashMap<LocalId, isize>,
}

impl Rewrite for Views {
    fn block(&mut self, block: &mut Block) {
        rewrite::walk_block(self, block);
        for statement in &mut block.statements {
            if let StatementKind::Let { local, value } = &mut statement.kind
                && self.other_uses.remove(local) == Some(0)
            {
                self.glance(value);
            }
        }
    }

    fn statement(&mut self, statement: &mut Statement) {
        rewrite::walk_statement(self, statement);
        match &mut statement.kind {
            StatementKind::Let { local, value } if is_query(value) => {
                self.other_uses.insert(*local, 0);
            }
            StatementKind::For {
                walk: Walk::List { list, .. } | Walk::Entities { list, .. },
                body,
            } if may_end_early(body) => self.glance(list),
            _ => {}
        }
    }

    fn expr(&mut self, expr: &mut Expr) {
        use Builtin::{Contains, First, IndexOf, IsEmpty, Last, Len, Pick};
        stop_at_the_first(expr);
        rewrite::walk_expr(self, expr);
        match &mut expr.kind {
            ExprKind::Builtin(Len | IsEmpty | First | Last | Pick | Contains | IndexOf, list) => {
                self.glance(&mut list[0]);
            }
            ExprKind::Rule(rule) => {
                if let (RuleKind::Any, Argument::Value(list)) = (rule.kind, &mut rule.list) {
                    self.glance(list);
                }
            }
            _ => {}
        }
    }

    fn place(&mut self, place: &mut Place, usage: Usage) {
        rewrite::walk_place(self, place, usage);
        match (&mut place.root, &place.steps[..], usage) {
            (Root::Value(list), [Step::Index(_)], Usage::Read) => self.glance(list),
            (Root::Local(local), [Step::Index(_)], Usage::Read) => self.count(*local, -1),
            _ => {}
        }
    }

    fn local(&mut self, local: &mut LocalId) {
        self.count(*local, 1);
    }
}

impl Views {
    fn count(&mut self, local: LocalId, uses: isize) {
        self.other_uses.entry(local).and_modify(|it| *it += uses);
    }

    /// The list is used in one of the ways that [`Unary::View`] allows.
    fn glance(&mut self, list: &mut Expr) {
        if is_query(list) {
            let ty = list.ty.clone();
            *list = build::unary(Unary::View, build::take(list), ty);
        } else if let Some(local) = list.plain_local() {
            self.count(local, -1);
        }
    }
}

fn is_query(list: &Expr) -> bool {
    matches!(list.kind, ExprKind::Query(_, None))
}

/// A query of variants or states is a `filter`, whose `isEmpty` can be an `any`.
fn stop_at_the_first(expr: &mut Expr) {
    fn only_asks(test: &Expr) -> bool {
        match &test.kind {
            ExprKind::Exists(place) if let Root::Component { entity, .. } = &place.root => {
                entity.plain_local().is_some()
            }
            ExprKind::Unary(Unary::Not, test) => only_asks(test),
            ExprKind::Binary(Binary::And | Binary::Or, left, right) => {
                only_asks(left) && only_asks(right)
            }
            _ => false,
        }
    }

    if let ExprKind::Builtin(Builtin::IsEmpty, list) = &mut expr.kind
        && let ExprKind::Rule(rule) = &mut list[0].kind
        && rule.kind == RuleKind::Filter
        && only_asks(&rule.body)
    {
        rule.kind = RuleKind::Any;
        list[0].ty = Type::Boolean;
        *expr = build::not(list.remove(0));
    }
}

fn may_end_early(body: &Block) -> bool {
    body.exits().iter().any(|it| it.is_break || it.depth > 0)
        || (body.statements()).any(|it| matches!(it.kind, StatementKind::Return(_)))
}
