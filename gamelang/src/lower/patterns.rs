//! String patterns become guards.

use super::MOST_COPIES;
use super::import::duplicate_with;
use crate::diagnostic::{Code, Diagnostic};
use crate::program::checked::*;
use crate::source::Span;

/// The arms of the `match` at `span`, without string patterns.
pub fn without_strings(
    arms: Vec<Arm>,
    locals: &mut Locals,
    span: Span,
    diagnostics: &mut Vec<Diagnostic>,
) -> Vec<Arm> {
    let mut result = Vec::new();
    for mut arm in arms {
        if !has_string(&arm.pattern) {
            result.push(arm);
            continue;
        }
        let mut patterns = alternatives(&arm.pattern);
        if patterns.len() > MOST_COPIES {
            let message =
                format!("a pattern with strings has more than {MOST_COPIES} combinations");
            diagnostics.push(
                Diagnostic::new(Code::TOO_MANY_COPIES, span, message)
                    .help("bind the strings to names, and compare them in a guard"),
            );
            patterns.truncate(1);
        }
        for pattern in patterns {
            arm.pattern = pattern;
            let mut copy = duplicate_with(arm.pattern.bound(), &arm, locals);
            let mut guards = Vec::new();
            bind_strings(&mut copy.pattern, &mut guards, locals, span);
            copy.guard = build::join(Binary::And, guards.into_iter().chain(copy.guard));
            result.push(copy);
        }
    }
    result
}

fn has_string(pattern: &Pattern) -> bool {
    match pattern {
        Pattern::Sugar(StringPattern(_)) => true,
        Pattern::Present(inner) => has_string(inner),
        Pattern::Variant(_, fields) | Pattern::Record(fields) => {
            fields.iter().any(|(_, field)| has_string(field))
        }
        Pattern::Or(choices) => choices.iter().any(has_string),
        _ => false,
    }
}

/// The strings that a pattern matches, if it matches nothing else.
fn strings(pattern: &Pattern) -> Option<Vec<&str>> {
    match pattern {
        Pattern::Sugar(StringPattern(text)) => Some(vec![text]),
        Pattern::Or(choices) => {
            let all: Option<Vec<_>> = choices.iter().map(strings).collect();
            Some(all?.concat())
        }
        _ => None,
    }
}

/// Splits a pattern until strings are alternatives only to one another. Each part needs an arm of
/// its own, since a guard cannot tell which alternative has matched. The list may be cut short
/// once it is longer than [`MOST_COPIES`].
fn alternatives(pattern: &Pattern) -> Vec<Pattern> {
    let combine = |fields: &[(usize, Pattern)]| {
        let mut rows = vec![Vec::new()];
        for (index, field) in fields {
            let choices = Vec::from_iter(alternatives(field).into_iter().map(|it| [(*index, it)]));
            let longer =
                (rows.iter()).flat_map(|row| choices.iter().map(|it| [&row[..], it].concat()));
            rows = longer.take(MOST_COPIES + 1).collect();
        }
        rows.into_iter()
    };
    match pattern {
        Pattern::Present(inner) => alternatives(inner)
            .into_iter()
            .map(|inner| Pattern::Present(Box::new(inner)))
            .collect(),
        Pattern::Variant(variant, fields) => combine(fields)
            .map(|fields| Pattern::Variant(*variant, fields))
            .collect(),
        Pattern::Record(fields) => combine(fields).map(Pattern::Record).collect(),
        Pattern::Or(choices) if has_string(pattern) && strings(pattern).is_none() => {
            choices.iter().flat_map(alternatives).collect()
        }
        _ => vec![pattern.clone()],
    }
}

fn bind_strings(pattern: &mut Pattern, guards: &mut Vec<Expr>, locals: &mut Locals, span: Span) {
    if let Some(texts) = strings(pattern) {
        let (local, read) = build::fresh(locals, "text", Type::String, span);
        let equals = |text| build::compare(read.clone(), Binary::Equal, build::string(text, span));
        guards.extend(build::join(Binary::Or, texts.into_iter().map(equals)));
        *pattern = Pattern::Bind(local);
    }
    match pattern {
        Pattern::Present(inner) => bind_strings(inner, guards, locals, span),
        Pattern::Variant(_, fields) | Pattern::Record(fields) => {
            (fields.iter_mut()).for_each(|it| bind_strings(&mut it.1, guards, locals, span));
        }
        _ => {}
    }
}
