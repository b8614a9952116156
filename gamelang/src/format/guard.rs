//! Keeps a mistake in the formatter from reaching anyone's file.

use crate::diagnostic::{Code, Diagnostic};
use crate::source::Span;
use crate::syntax::concrete::Concrete;

/// The first place in `file` whose token, comment or structure is not the same in `formatted`.
pub(super) fn first_change(file: &Concrete, formatted: &str) -> Option<Span> {
    let Some(other) = Concrete::read(formatted) else {
        return Some(Span::default());
    };
    let token = first_difference(&words(file), &words(&other))
        .or_else(|| {
            let index = first_difference(&file.structure, &other.structure)?;
            Some(file.structure.get(index).map_or(0, |it| it.first_token))
        })
        .or_else(|| {
            let comments = comments(file);
            let index = first_difference(&comments, &self::comments(&other))?;
            Some(comments.get(index).map_or(0, |(token, _)| *token))
        })?;
    Some(file.tokens.get(token).map_or(Span::default(), |it| it.span))
}

pub(super) fn refusal(place: Span) -> Diagnostic {
    let message = "the formatter cannot lay this out without changing the program";
    Diagnostic::new(Code::UNEXPECTED_TEXT, place, message)
        .note("this is a bug in the formatter, and no mistake of yours")
        .help("write this part in another way, and report the bug")
}

fn words<'a>(file: &Concrete<'a>) -> Vec<&'a str> {
    file.tokens.iter().map(|token| token.text).collect()
}

/// For each comment, the index of the token after it, and its lines without their margins.
fn comments<'a>(file: &Concrete<'a>) -> Vec<(usize, Vec<&'a str>)> {
    let describe = |span: Span| {
        let next = file.tokens.partition_point(|it| it.span.start < span.start);
        let lines = file.text[span.range()].lines().map(str::trim);
        (next, lines.collect())
    };
    file.comments.iter().map(|it| describe(it.span)).collect()
}

fn first_difference<T: PartialEq>(one: &[T], other: &[T]) -> Option<usize> {
    (0..one.len().max(other.len())).find(|&index| one.get(index) != other.get(index))
}
