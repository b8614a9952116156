//! The deepest code that the parser lets through, on the 2 MiB stack that a test's thread has.

use super::check;
use crate::syntax::{MAX_EXPRESSION_DEPTH, MAX_NESTING};

const LONG: usize = MAX_EXPRESSION_DEPTH - 8;
const DEEP: usize = MAX_NESTING - 4;

fn returning(result: &str, body: &str) {
    check(&format!(
        "fn same(n: Int) -> Int {{ n }}
        fn f(n: Int, o: Int?, v: Vec2, c: Boolean) -> {result} {{ {body} }}"
    ));
}

fn nested(open: &str, middle: &str, close: &str) -> String {
    open.repeat(DEEP) + middle + &close.repeat(DEEP)
}

#[test]
fn long_operator_chains() {
    returning("Float", &("n + ".repeat(LONG) + "0.5"));
    returning("Float", &("o ?? ".repeat(LONG) + "0.5"));
    returning("Boolean", &("!".repeat(LONG) + "c"));
}

#[test]
fn long_method_chains() {
    returning("Vec2", &format!("v{}", ".perp()".repeat(LONG / 2)));
    returning("Int?", &format!("[n].first(){}", " ?? o".repeat(LONG)));
}

#[test]
fn long_else_chains() {
    returning("Float", &("if c { 1 } else ".repeat(LONG) + "{ 0 }"));
    returning("Float", &("if let x = o { x } else ".repeat(500) + "{ 0 }"));
}

#[test]
fn deep_nesting() {
    returning("Int", &nested("same(1 + ", "n", ")"));
    returning("Int", &nested("min(1, ", "n", ")"));
    returning("Float", &nested("if c { 0 } else { ", "n", " }"));
    returning("Int", &nested("match n { _ => ", "n", " }"));
    returning("Boolean", &nested("[n].any(x => ", "c", ")"));
    returning(
        "Int",
        &(nested("for i in 0..n { ", "print(i)", " }") + "; n"),
    );
}
