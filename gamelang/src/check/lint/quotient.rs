//! Divisions of whole numbers that drop a fraction which the code goes on to ask for.

use crate::check::prelude::*;

/// The text of a dividend and of its divisor.
type Operands = (String, String);

/// What one piece of code divides.
#[derive(Default)]
pub struct Quotients {
    /// The divisors of those that need no further warning.
    settled: HashSet<Span>,
    reported: Vec<(Operands, Span)>,
    remainders: HashSet<Operands>,
}

impl Quotients {
    /// Warns of the quotients in an `Int` that is about to be treated as a fraction. `fate` says
    /// how, as in "it becomes a `Float`".
    pub fn warn(&mut self, value: &Expr, fate: &str, checker: &mut Checker) {
        let mut found = Vec::new();
        quotients(checker, value, &mut found);
        let sources = checker.sources;
        for (whole, left, right) in found {
            if !self.settled.insert(right.span) {
                continue;
            }
            let (ty, [drop, keep]) = match left.ty {
                Type::Long => ("Long", ["long", "double"]),
                _ => ("Int", ["int", "float"]),
            };
            let widened = |text: &str| match left.kind {
                ExprKind::Int(number) => format!("{number}.0"),
                _ => format!("{keep}({text})"),
            };
            let help = format!(
                "write `{} / {}` to keep the fraction, or `{drop}({})` to drop it on purpose",
                widened(&sources.quote(left.span)),
                sources.quote(right.span),
                sources.quote(left.span.to(right.span)),
            );
            let message = format!("this `{ty}` division drops its remainder before {fate}");
            let fix = widened(sources.slice(left.span));
            (checker.emit(Code::INTEGER_DIVISION, whole, message))
                .help(help)
                .fix(left.span, fix);
            let operands = (sources.quote(left.span), sources.quote(right.span));
            self.reported.push((operands, whole));
        }
    }

    /// `int(a / b)` and `float(a / b)` say that the remainder is dropped on purpose.
    pub fn settle(&mut self, value: &Expr, checker: &Checker) {
        if let ExprKind::Binary(Binary::Divide, ..) = value.kind {
            let mut found = Vec::new();
            quotients(checker, value, &mut found);
            let divisors = found.into_iter().map(|(.., right)| right.span);
            self.settled.extend(divisors);
        }
    }

    pub fn note_remainder(&mut self, left: &Expr, right: &Expr, sources: &Sources) {
        let operands = (sources.quote(left.span), sources.quote(right.span));
        self.remainders.insert(operands);
    }

    /// Code that takes both `i / 8` and `i % 8` loses nothing.
    pub fn excuse_those_with_remainders(&self, sink: &mut Diagnostics) {
        for (operands, span) in &self.reported {
            if self.remainders.contains(operands) {
                sink.allow(Code::INTEGER_DIVISION, *span);
            }
        }
    }
}

/// Each with its dividend and divisor. The search passes only through what would take a
/// `Float` as well, so `%`, a shift or an `Int` parameter ends it.
fn quotients<'e>(checker: &Checker, value: &'e Expr, found: &mut Vec<(Span, &'e Expr, &'e Expr)>) {
    let parts: Vec<&Expr> = match &value.kind {
        ExprKind::Binary(Binary::Divide, left, right) => {
            // In `a / b / c`, a fraction from the first division carries through the second.
            let earlier = found.len();
            quotients(checker, left, found);
            if found.len() == earlier && !is_exact(checker, left, right) {
                found.push((value.span, left, right));
            }
            return;
        }
        ExprKind::Binary(Binary::Multiply, left, right)
            if snaps(checker, left, right) || snaps(checker, right, left) =>
        {
            return;
        }
        ExprKind::Binary(Binary::Add | Binary::Subtract | Binary::Multiply, left, right) => {
            vec![left, right]
        }
        ExprKind::Unary(Unary::Negate, operand) | ExprKind::Coalesce(_, operand) => vec![operand],
        ExprKind::Builtin(
            Builtin::Abs | Builtin::Min | Builtin::Max | Builtin::Clamp | Builtin::Sign,
            arguments,
        ) => arguments.iter().collect(),
        ExprKind::If(..) | ExprKind::Match(..) => {
            let blocks = Node::Expr(value).blocks().into_iter();
            blocks.filter_map(|it| it.value.as_deref()).collect()
        }
        _ => return,
    };
    for part in parts {
        quotients(checker, part, found);
    }
}

/// `x / 16 * 16` rounds to a multiple.
fn snaps(checker: &Checker, quotient: &Expr, factor: &Expr) -> bool {
    let text = |value: &Expr| checker.sources.slice(value.span);
    matches!(&quotient.kind, ExprKind::Binary(Binary::Divide, _, divisor) if text(divisor) == text(factor))
}

fn is_exact(checker: &Checker, left: &Expr, right: &Expr) -> bool {
    let number = |value| match super::known(checker, value)?.kind {
        ExprKind::Int(number) => Some(number.into()),
        ExprKind::Long(number) => Some(number),
        _ => None,
    };
    number(right).and_then(|right| number(left)?.checked_rem(right)) == Some(0)
}
