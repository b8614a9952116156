//! Small programs with their diagnostics marked, in the manner of [`crate::check::tests`].

mod control;
mod entities;
mod limits;
mod manual;
mod patterns;
mod values;

use crate::check::tests::check;
use crate::program::checked::*;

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
    let mut added = Vec::new();
    for function in check(text).functions.values_mut() {
        function.body.edit(|node| {
            added.push(match node {
                NodeMut::Expr(expr) => match expr.kind {
                    ExprKind::Unary(Unary::IntToFloat, _) => "float",
                    ExprKind::Unary(Unary::ToOptional, _) => "optional",
                    ExprKind::Unary(Unary::ForgetGone, _) => "forget",
                    ExprKind::Sugar(Sugar::Narrow(..)) => "narrow",
                    _ => return,
                },
                NodeMut::Statement(it) if matches!(it.kind, StatementKind::Settle) => "settle",
                _ => return,
            });
        });
    }
    added
}
