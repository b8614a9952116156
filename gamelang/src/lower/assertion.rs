//! `assert`: a test for each side of `&&`, whose fault shows a comparison's operands.

use super::import::duplicate;
use super::{Locals, build, host};
use crate::program::{
    Binary, Builtin, Expr, ExprKind, Failure, Piece, Program, Statement, StatementKind, Type, Unary,
};
use crate::source::Span;

/// The statements for `assert condition, message`, where `text` is the condition's source.
pub fn expand(
    program: &Program,
    locals: &mut Locals,
    condition: Expr,
    text: &str,
    message: Option<Expr>,
) -> Vec<Statement> {
    let source = Source {
        text,
        span: condition.span,
    };
    let mut claims = Vec::new();
    split(condition, &mut claims);

    let mut statements = Vec::new();
    for mut claim in claims {
        let span = claim.span;
        let mut report = Report::default();
        if let Some(message) = &message {
            report.value(duplicate(message, locals));
            report.text(": ");
        }
        report.text(source.of(span).unwrap_or(text));

        let mut separator = ", but ";
        for (side, operand) in operands(&mut claim) {
            if is_literal(operand)
                || operand.ty == Type::Never
                || host::extern_in(program, &operand.ty).is_some()
            {
                continue;
            }
            let local = build::declare(locals, side, operand.ty.clone(), operand.span);
            let read = build::local(locals, local, operand.span).read();
            statements.push(build::bind(local, std::mem::replace(operand, read.clone())));

            let quote = if read.ty == Type::String { "\"" } else { "" };
            let name = source
                .of(read.span)
                .map_or(format!("the {side} side"), str::to_owned);
            report.text(&format!("{separator}{name} is {quote}"));
            report.value(read);
            report.text(quote);
            separator = " and ";
        }
        let fault = StatementKind::Fail(Failure::Assertion, report.finish(span));
        statements.push(build::when(
            build::not(claim),
            vec![build::statement(fault, span)],
        ));
    }
    statements
}

fn split(condition: Expr, claims: &mut Vec<Expr>) {
    match condition.kind {
        ExprKind::Binary(Binary::And, left, right) => {
            split(*left, claims);
            split(*right, claims);
        }
        _ => claims.push(condition),
    }
}

/// The two sides of a comparison.
fn operands(claim: &mut Expr) -> Vec<(&'static str, &mut Expr)> {
    use Binary::{Equal, Greater, GreaterOrEqual, Less, LessOrEqual, NotEqual};
    match &mut claim.kind {
        ExprKind::Binary(
            Equal | NotEqual | Less | LessOrEqual | Greater | GreaterOrEqual,
            left,
            right,
        ) => {
            vec![("left", left), ("right", right)]
        }
        ExprKind::Unary(Unary::Not, inner) => operands(inner),
        _ => Vec::new(),
    }
}

/// Whether the source text already shows the value.
fn is_literal(expr: &Expr) -> bool {
    match &expr.kind {
        ExprKind::Int(_)
        | ExprKind::Float(_)
        | ExprKind::Boolean(_)
        | ExprKind::String(_)
        | ExprKind::Null => true,
        ExprKind::Unary(_, operand) => is_literal(operand),
        ExprKind::List(values) | ExprKind::Builtin(Builtin::Vec2 | Builtin::Vec3, values) => {
            values.iter().all(is_literal)
        }
        ExprKind::Variant(_, fields) => fields.is_empty(),
        _ => false,
    }
}

/// The condition's text, and where it stands.
struct Source<'a> {
    text: &'a str,
    span: Span,
}

impl Source<'_> {
    /// The text of a part of the condition.
    fn of(&self, part: Span) -> Option<&str> {
        let start = part.start.checked_sub(self.span.start)? as usize;
        let lines_up = part.file == self.span.file && self.span.range().len() == self.text.len();
        self.text
            .get(start..start + part.range().len())
            .filter(|_| lines_up)
    }
}

#[derive(Default)]
struct Report(Vec<Piece>);

impl Report {
    fn text(&mut self, text: &str) {
        match self.0.last_mut() {
            Some(Piece::Text(last)) => last.push_str(text),
            _ if text.is_empty() => {}
            _ => self.0.push(Piece::Text(text.to_owned())),
        }
    }

    fn value(&mut self, value: Expr) {
        match &value.kind {
            ExprKind::String(text) => self.text(text),
            _ => self.0.push(Piece::Value {
                value,
                width: None,
                zero_padded: false,
                precision: None,
            }),
        }
    }

    fn finish(self, span: Span) -> Expr {
        match &self.0[..] {
            [Piece::Text(text)] => build::string(text, span),
            _ => Expr::new(ExprKind::Format(self.0), Type::String, span),
        }
    }
}
