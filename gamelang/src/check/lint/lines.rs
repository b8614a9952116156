//! Lines that are statements of their own, but look like the rest of the line before.

use crate::check::prelude::*;
use crate::syntax::tree::StatementKind as Written;

/// The left side of a `-`. If that gives no value and ends its line, the `-` was meant as a sign.
pub fn minuend(body: &mut Body, left: &Expression, minus: Span, right: Span) -> Expr {
    let earlier = body.checker.diagnostics.count();
    let value = body.value(left, None);

    let sources = body.checker.sources;
    if !sources.slice(left.span.gap_to(minus)).contains('\n') {
        return value;
    }
    let has_branches = matches!(
        left.kind,
        ExpressionKind::If { .. } | ExpressionKind::Match { .. }
    );
    let lacks_value = |it: &Diagnostic| {
        [Code::NO_VALUE, Code::MISSING_VALUE].contains(&it.code)
            && (has_branches || it.span == left.span)
    };
    if !body.checker.diagnostics.withdraw(earlier, lacks_value) {
        return value;
    }
    let message = "this line is subtracted from the one before, which gives no value";
    let help = "a line that starts with `- ` is subtracted; for a negative value, remove the space";
    let error = Diagnostic::new(Code::LOOSE_LINE, minus.to(right), message)
        .help(help)
        .fix(minus.gap_to(right), "");
    body.fail(error)
}

/// `checked` ends with what `previous` has become. `is_used` tells whether `next` gives its
/// block's value.
pub fn loose_line(
    body: &mut Body,
    previous: &tree::Statement,
    checked: &[Statement],
    next: &tree::Statement,
    is_used: bool,
) {
    let (Written::Expression(expression), Some(checked)) = (&next.kind, last_of(checked)) else {
        return;
    };
    let sources = body.checker.sources;
    let gap = previous.span.gap_to(next.span);
    let between = sources.slice(gap);
    let ends_in_block = match &previous.kind {
        Written::Let { value, .. } => matches!(value.kind, ExpressionKind::OrElse { .. }),
        other => matches!(other, Written::While { .. } | Written::For { .. }),
    };
    if !between.contains('\n') || between.trim_start().starts_with(';') || ends_in_block {
        return;
    }
    let text = sources.slice(next.span);
    let error = |message: &str| Diagnostic::new(Code::LOOSE_LINE, next.span, message);
    let is_bracketed = match expression.kind {
        ExpressionKind::List(_) => !ends_in_nothing(checked),
        ExpressionKind::Parenthesized(_) | ExpressionKind::Tuple(_) => {
            (sources.slice(previous.span)).ends_with(unicode_ident::is_xid_continue)
        }
        _ => false,
    };
    let error = if text.starts_with('-') && !text.starts_with("--") {
        let could_go_on = match &checked.kind {
            StatementKind::Evaluate(value) | StatementKind::Return(Some(value)) => {
                gives_number(value)
            }
            _ => !is_used,
        };
        if !could_go_on {
            return;
        }
        let sign = next.span.prefix(1);
        let help =
            "to subtract it, put a space after the `-`; or else end the line before with `;`";
        error("this line starts a new statement, so it is not subtracted")
            .help(help)
            .fix_after(sign, " ")
    } else if is_bracketed && !is_used {
        let error = error("this line starts a new statement, whose value is dropped")
            .help("move the opening bracket to the end of the line before");
        match between.trim() {
            "" => error.fix(gap, ""),
            _ => error,
        }
    } else {
        return;
    };
    body.report(error.related(previous.span, "this ends at the end of its line"));
    (body.checker.diagnostics).allow(Code::UNUSED_VALUE, previous.span.to(next.span));
}

fn last_of(statements: &[Statement]) -> Option<&Statement> {
    (statements.iter()).rfind(|it| !matches!(it.kind, StatementKind::Settle))
}

fn ends_in_nothing(statement: &Statement) -> bool {
    matches!(&statement.kind, StatementKind::Evaluate(value) if matches!(value.ty, Type::Nothing | Type::Never | Type::Invalid))
}

/// Whether something could be subtracted from it, or from each of its branches.
fn gives_number(value: &Expr) -> bool {
    let ends_in_number = |block: &Block| {
        let last = last_of(&block.statements).map(|last| &last.kind);
        matches!(last, Some(StatementKind::Evaluate(value)) if gives_number(value))
    };
    match (&value.kind, &value.ty) {
        // `list.removeAt(0)` stands alone all the time.
        (ExprKind::Mutate(..), _) => false,
        (_, numeric!()) => true,
        (ExprKind::If(_, Some(_)), _) | (ExprKind::Match(..), Type::Nothing) => {
            Node::Expr(value).blocks().into_iter().all(ends_in_number)
        }
        _ => false,
    }
}
