//! Small programs with their diagnostics marked, in the manner of [`crate::check::tests`].

mod control;
mod entities;
mod limits;
mod manual;
mod patterns;
mod values;

use crate::check::tests::check;
use crate::program::checked::{
    Checked, Expr, ExprKind, Program, Statement, StatementKind, Sugar, Unary,
};
use crate::program::visit::{Visit, read};

/// The types of the locals with these names, as a program would write them.
fn types(program: &Program, names: &[&str]) -> Vec<String> {
    let locals = || {
        program
            .functions
            .values()
            .flat_map(|function| function.locals.values())
    };
    let ty =
        |name: &&str| program.type_name(&locals().find(|local| local.name == *name).unwrap().ty);
    names.iter().map(ty).collect()
}

/// The conversions and other nodes that the checker has added, innermost first.
fn added(text: &str) -> Vec<&'static str> {
    struct Added(Vec<&'static str>);
    impl Visit<Checked> for Added {
        fn expr(&mut self, expr: &Expr) {
            read::walk_expr(self, expr);
            self.0.extend(match expr.kind {
                ExprKind::Unary(Unary::IntToFloat, _) => Some("float"),
                ExprKind::Unary(Unary::ToOptional, _) => Some("optional"),
                ExprKind::Unary(Unary::ForgetGone, _) => Some("forget"),
                ExprKind::Sugar(Sugar::Narrow(..)) => Some("narrow"),
                _ => None,
            });
        }

        fn statement(&mut self, statement: &Statement) {
            read::walk_statement(self, statement);
            self.0
                .extend(matches!(statement.kind, StatementKind::Settle).then_some("settle"));
        }
    }
    let mut added = Added(Vec::new());
    for function in check(text).functions.values() {
        added.block(&function.body);
    }
    added.0
}
