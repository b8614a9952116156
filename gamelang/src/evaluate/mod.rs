//! Works out constants at compile time, with the functions that a running game calls.

mod allowed;
mod evaluator;
mod kits;
mod literal;
mod operations;
#[cfg(test)]
mod tests;
mod text;
mod value;

use std::cell::RefCell;
use std::collections::HashMap;

use crate::diagnostic::Diagnostic;
use crate::program::checked::{ConstantId, Expr, ExprKind, Program, Sugar, Type};
use crate::source::Sources;
use evaluator::Evaluator;
pub use kits::fill_kits;
use value::Value;

/// Checks that a checked expression is constant and does not fault, and gives what to keep of it.
///
/// That is a literal for numbers, Booleans, strings, vectors and small records and variants of
/// those. Anything else stays as it was written, so that `[0; 1_000_000]` stays short. It has no
/// locals either way. If an error has already been reported in the expression, or in a constant
/// that it needs, the result is [`ExprKind::Sugar(Sugar::Invalid)`].
///
/// The constants that it names must have their final values, and the program its tick rate.
#[expect(
    clippy::result_large_err,
    reason = "it is called once for each constant"
)]
pub fn constant(
    program: &Program,
    sources: &Sources,
    cache: &Cache,
    expr: &Expr,
) -> Result<Expr, Diagnostic> {
    let folded = allowed::survey(program, sources, expr).and_then(|survey| {
        let mut known = cache.0.borrow_mut();
        let mut evaluator = Evaluator::new(program, &mut known);
        let value = evaluator.expr(expr)?;
        if survey.has_locals {
            evaluator.spend_on_writing_out(&value, expr.span)?;
        } else if !value.is_small() {
            return Ok(expr.clone());
        }
        literal::literal(program, &value, &expr.ty, expr.span).ok_or(Stop::Reported)
    });
    match folded {
        Ok(expr) => Ok(expr),
        Err(Stop::Reported) => Ok(Expr::new(
            ExprKind::Sugar(Sugar::Invalid),
            Type::Invalid,
            expr.span,
        )),
        Err(Stop::Error(diagnostic)) => Err(*diagnostic),
    }
}

/// The values of a program's constants, so that each is worked out once however many use it.
#[derive(Debug, Default)]
pub struct Cache(RefCell<Known>);

#[derive(Debug, Default)]
struct Known {
    values: HashMap<ConstantId, Value>,
    /// What `dt` came from when they were worked out.
    tick_rate: i32,
    /// The work that they took, which bounds the memory that they hold.
    work: u64,
}

/// Why an expression has no value.
enum Stop {
    /// The checker has reported an error in it or in something that it uses.
    Reported,
    Error(Box<Diagnostic>),
}

impl From<Diagnostic> for Stop {
    fn from(diagnostic: Diagnostic) -> Self {
        Self::Error(Box::new(diagnostic))
    }
}
