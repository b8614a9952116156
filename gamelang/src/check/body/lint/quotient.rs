//! `Int` divisions that drop a fraction which the code goes on to ask for.

use std::collections::HashSet;

use crate::check::body::Body;
use crate::diagnostic::{Code, Diagnostic};
use crate::program::checked::{Binary, Block, Builtin, Expr, ExprKind, Unary};
use crate::source::Span;

/// The text of a dividend and of its divisor.
type Operands = (String, String);

/// What one piece of code divides.
#[derive(Default)]
pub(in crate::check::body) struct Quotients {
    /// The divisors of those that need no further warning.
    settled: HashSet<Span>,
    reported: Vec<(Operands, Span)>,
    remainders: HashSet<Operands>,
}

impl Body<'_, '_> {
    /// Warns of the quotients in an `Int` that is about to be treated as a fraction. `fate` says
    /// how, as in "it becomes a `Float`".
    pub(in crate::check::body) fn warn_of_division(&mut self, value: &Expr, fate: &str) {
        let mut found = Vec::new();
        self.quotients(value, &mut found);
        for (whole, left, right) in found {
            if !self.usage.quotients.settled.insert(right.span) {
                continue;
            }
            let widened = |text: &str| match left.kind {
                ExprKind::Int(number) => format!("{number}.0"),
                _ => format!("float({text})"),
            };
            let help = format!(
                "write `{} / {}` to keep the fraction, or `int({})` to drop it on purpose",
                widened(&self.quote(left.span)),
                self.quote(right.span),
                self.quote(left.span.to(right.span)),
            );
            let message = format!("this `Int` division drops its remainder before {fate}");
            let fix = widened(self.checker.sources.slice(left.span));
            self.report(
                Diagnostic::new(Code::INTEGER_DIVISION, whole, message)
                    .help(help)
                    .fix(left.span, fix),
            );
            let operands = self.operands(left, right);
            self.usage.quotients.reported.push((operands, whole));
        }
    }

    /// `int(a / b)` and `float(a / b)` say that the remainder is dropped on purpose.
    pub(in crate::check::body) fn settle_division(&mut self, value: &Expr) {
        if let ExprKind::Binary(Binary::Divide, ..) = value.kind {
            let mut found = Vec::new();
            self.quotients(value, &mut found);
            let divisors = found.into_iter().map(|(.., right)| right.span);
            self.usage.quotients.settled.extend(divisors);
        }
    }

    pub(in crate::check::body) fn note_remainder(&mut self, left: &Expr, right: &Expr) {
        let operands = self.operands(left, right);
        self.usage.quotients.remainders.insert(operands);
    }

    /// Code that takes both `i / 8` and `i % 8` loses nothing.
    pub(in crate::check::body) fn excuse_divisions_with_remainders(&mut self) {
        let quotients = std::mem::take(&mut self.usage.quotients);
        for (operands, span) in quotients.reported {
            if quotients.remainders.contains(&operands) {
                self.excuse(Code::INTEGER_DIVISION, span);
            }
        }
    }

    /// Each with its dividend and divisor. The search passes only through what would take a
    /// `Float` as well, so `%`, a shift or an `Int` parameter ends it.
    fn quotients<'e>(&self, value: &'e Expr, found: &mut Vec<(Span, &'e Expr, &'e Expr)>) {
        let result = |block: &'e Block| block.value.as_deref();
        let parts: Vec<&Expr> = match &value.kind {
            ExprKind::Binary(Binary::Divide, left, right) => {
                // In `a / b / c`, a fraction from the first division carries through the second.
                let earlier = found.len();
                self.quotients(left, found);
                if found.len() == earlier && !self.is_exact(left, right) {
                    found.push((value.span, left, right));
                }
                return;
            }
            ExprKind::Binary(Binary::Multiply, left, right)
                if self.snaps(left, right) || self.snaps(right, left) =>
            {
                return;
            }
            ExprKind::Binary(Binary::Add | Binary::Subtract | Binary::Multiply, left, right) => {
                vec![left, right]
            }
            ExprKind::Unary(Unary::Negate, operand) | ExprKind::Coalesce(_, operand) => {
                vec![operand]
            }
            ExprKind::Builtin(
                Builtin::Abs | Builtin::Min | Builtin::Max | Builtin::Clamp | Builtin::Sign,
                arguments,
            ) => arguments.iter().collect(),
            ExprKind::If(branches, otherwise) => {
                let blocks = branches.iter().map(|(_, block)| block).chain(otherwise);
                blocks.filter_map(result).collect()
            }
            ExprKind::Match(_, arms) => arms.iter().filter_map(|arm| result(&arm.body)).collect(),
            _ => return,
        };
        for part in parts {
            self.quotients(part, found);
        }
    }

    /// `x / 16 * 16` rounds to a multiple.
    fn snaps(&self, quotient: &Expr, factor: &Expr) -> bool {
        let text = |value: &Expr| self.checker.sources.slice(value.span);
        matches!(&quotient.kind, ExprKind::Binary(Binary::Divide, _, divisor) if text(divisor) == text(factor))
    }

    fn is_exact(&self, left: &Expr, right: &Expr) -> bool {
        let number = |value| match self.known(value)?.kind {
            ExprKind::Int(number) => Some(number),
            _ => None,
        };
        number(right).and_then(|right| number(left)?.checked_rem(right)) == Some(0)
    }

    fn operands(&self, left: &Expr, right: &Expr) -> Operands {
        (self.quote(left.span), self.quote(right.span))
    }
}
