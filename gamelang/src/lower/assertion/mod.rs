//! `assert`: a test for each side of `&&`, whose fault shows what the test has found.

mod describe;

pub use describe::{Describer, Descriptions};

use super::import::duplicate;
use super::terms;
use crate::program::checked::*;
use crate::source::Span;
use describe::Report;

/// The statements for `assert condition, message`, where `text` is the condition's source.
pub fn expand(
    mut describer: Describer,
    locals: &mut Locals,
    condition: Expr,
    text: &str,
    message: Option<Expr>,
) -> Vec<Statement> {
    let source = Source {
        text,
        span: condition.span,
    };
    claims(
        &mut describer,
        locals,
        &condition,
        &source,
        message.as_ref(),
    )
}

fn claims(
    describer: &mut Describer,
    locals: &mut Locals,
    condition: &Expr,
    source: &Source,
    message: Option<&Expr>,
) -> Vec<Statement> {
    let mut statements = Vec::new();
    for mut claim in terms(condition, Binary::And).into_iter().cloned() {
        let span = claim.span;
        let mut report = Report::default();
        if let Some(message) = message {
            report.value(duplicate(message, locals));
            report.text(": ");
        }
        report.text(source.of(span).unwrap_or(source.text));

        let mut separator = ", but ";
        for (side, operand) in operands(&mut claim) {
            if is_literal(operand)
                || operand.ty == Type::Never
                || describer.program.extern_in(&operand.ty).is_some()
            {
                continue;
            }
            hold(side, operand, locals, &mut statements);
            let name = (source.of(operand.span)).map_or(format!("the {side} side"), str::to_owned);
            report.text(&format!("{separator}{name} is "));
            describer.describe(operand.clone(), &mut report);
            separator = " and ";
        }
        if let Some(tested) = tested_place(&mut claim, &mut statements)
            && let Some(machine) = machine_in(tested, describer.program, locals, &mut statements)
        {
            describer.describe_machine(machine, &mut report);
        }
        let fault = StatementKind::Fail(Failure::Assertion, report.finish(span));
        let fault = build::statement(fault, span);
        // The claims that follow an `is` have moved into its arm, if they use what it binds.
        if let ExprKind::Match(_, arms) = &mut claim.kind
            && let [fitting @ .., other] = &mut arms[..]
            && matches!(
                other.body.value.as_deref(),
                Some(Expr {
                    kind: ExprKind::Boolean(false),
                    ..
                })
            )
            && (fitting.iter()).all(|it| it.body.value.as_deref().is_some_and(|it| !is_literal(it)))
        {
            for Arm { body, .. } in fitting {
                let rest = body.value.take().expect("each has one");
                (body.statements).extend(claims(describer, locals, &rest, source, message));
            }
            other.body.statements.push(fault);
            (other.body.value, claim.ty) = (None, Type::Nothing);
            statements.push(build::evaluate(claim));
        } else {
            statements.push(build::when(build::not(claim), vec![fault]));
        }
    }
    statements
}

/// Moves a value to a local, so that the report does not work it out again.
fn hold(name: &str, value: &mut Expr, locals: &mut Locals, statements: &mut Vec<Statement>) {
    if value.plain_local().is_none_or(|it| locals[it].mutable) {
        build::hoist(value, name, locals, statements);
    }
}

/// The first place that a claim tests for. What comes before that test moves to `statements`.
fn tested_place<'a>(claim: &'a mut Expr, statements: &mut Vec<Statement>) -> Option<&'a mut Place> {
    if let ExprKind::Block(block) = &mut claim.kind {
        let value = block.value.take()?;
        statements.append(&mut block.statements);
        *claim = *value;
    }
    match &mut claim.kind {
        ExprKind::Exists(place) => Some(place),
        ExprKind::Unary(Unary::Not, first) | ExprKind::Binary(Binary::Or, first, _) => {
            tested_place(first, statements)
        }
        _ => None,
    }
}

/// The machine that this place is a state of.
fn machine_in(
    tested: &mut Place,
    program: &Program,
    locals: &mut Locals,
    statements: &mut Vec<Statement>,
) -> Option<Place> {
    if let Root::Constant(_) | Root::OneOf { .. } | Root::Sugar(_) = tested.root {
        return None;
    }
    let mut ty = program.root_type(locals, tested);
    let mut steps = Vec::new();
    while program.state_of(&ty).is_none() {
        let (Type::Record(record), &Step::Field(field)) = (ty, tested.steps.get(steps.len())?)
        else {
            return None;
        };
        ty = program.records[record].fields[field].ty.clone();
        steps.push(Step::Field(field));
    }
    if steps.len() == tested.steps.len() || program.extern_in(&ty).is_some() {
        return None;
    }
    if let Root::Component { entity: value, .. } | Root::Value(value) = &mut tested.root
        && !value.is_self()
    {
        hold("tested", value, locals, statements);
    }
    Some(Place {
        steps,
        ty,
        ..tested.clone()
    })
}

/// The two sides of a comparison, or the left one of an `is`.
fn operands(claim: &mut Expr) -> Vec<(&'static str, &mut Expr)> {
    use Binary::{Equal, Greater, GreaterOrEqual, Less, LessOrEqual, NotEqual};
    match &mut claim.kind {
        ExprKind::Binary(
            Equal | NotEqual | Less | LessOrEqual | Greater | GreaterOrEqual,
            left,
            right,
        ) => vec![("left", left), ("right", right)],
        ExprKind::Match(subject, _) => vec![("left", subject)],
        ExprKind::Unary(Unary::Not, inner) => operands(inner),
        _ => Vec::new(),
    }
}

/// Whether the source text already shows the value.
fn is_literal(expr: &Expr) -> bool {
    match &expr.kind {
        _ if expr.plain().is_some() => true,
        ExprKind::String(_) | ExprKind::Null => true,
        ExprKind::Unary(_, operand) => is_literal(operand),
        ExprKind::List(values) => values.iter().all(is_literal),
        ExprKind::Builtin(it, values) => it.row().is_constructor && values.iter().all(is_literal),
        ExprKind::Record(fields) | ExprKind::Variant(_, fields) => {
            fields.iter().all(|(_, value)| is_literal(value))
        }
        ExprKind::Map(entries) => {
            (entries.iter()).all(|(key, it)| is_literal(key) && is_literal(it))
        }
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
