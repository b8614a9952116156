//! What can be said about an item that the grammar skipped: what is wrong with it, and what it
//! was meant to declare.

mod help;
mod message;
mod names;

pub(super) use names::{declared_local, declared_member, declared_names, without_pub};

use super::grammar::{self, Failure, Node, Rule};
use super::scan::{DAMAGED, Scan};
use crate::diagnostic::Diagnostic;
use crate::source::Span;

/// A skipped item, and how the grammar fails when it reads that as `lone`.
pub(super) struct Skipped {
    pub item: Span,
    pub lone: Rule,
    pub failure: Failure,
    pub error: Diagnostic,
}

/// Parses a skipped item again as `lone`, to find the error in it. There is none to give when the
/// scan has already reported a part of the item.
pub(super) fn explain(scan: &Scan, item: &Node, lone: Rule) -> Option<Skipped> {
    let span = item.span();
    let failure = grammar::parse(lone, &scan.outline, span).err();
    // An item that is right by itself was wrong to end where it did.
    let failure = failure.unwrap_or(Failure {
        offset: span.end,
        expected: Vec::new(),
    });
    let offset = failure.offset.min(span.end);
    let mut braces = item.all(Rule::skipped_braces).map(|braces| braces.span());
    // Damage in a body that follows the error is a separate mistake.
    let reach = braces
        .find(|braces| braces.start > offset)
        .map_or(span.end, |braces| braces.start);
    if scan.outline[span.start as usize..reach as usize].contains(DAMAGED) {
        return None;
    }
    let mut error = message::unexpected(scan, span, &failure);
    error.help = Some(help::advice(scan, span, lone, &failure).into());
    Some(Skipped {
        item: span,
        lone,
        failure,
        error,
    })
}

/// The rule for the braces that end a skipped item, when its first words make that plain.
pub(super) fn body_rule(scan: &Scan, item: &Node) -> Option<Rule> {
    match names::leading_words(scan, item).first()?.text(scan.text) {
        "fn" | "system" | "entity" | "render" | "startup" | "on" | "test" | "if" | "while"
        | "script" | "hurry" | "for" | "when" | "after" | "every" => Some(Rule::block),
        "machine" | "extend" | "state" | "default" | "stack" => Some(Rule::members),
        _ => None,
    }
}

/// Whether skipped text does not even start like a declaration. After a broken declaration, it is
/// most likely the rest of that one.
pub(super) fn is_remainder(scan: &Scan, item: &Node) -> bool {
    let span = item.span();
    let result = grammar::parse(Rule::lone_declaration, &scan.outline, span);
    result.is_err_and(|failure| failure.offset == span.start)
}
