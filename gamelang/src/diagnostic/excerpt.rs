//! The source that a diagnostic shows. Drawing costs in proportion to the text that is handed over,
//! so that is kept short, however long the lines and however far apart the marks.

use annotate_snippets::{AnnotationKind, Element, Level, Origin, Snippet};

use super::render::printable;
use crate::source::{Sources, Span};

/// Marks with more bytes than this between them are shown apart.
const WIDEST_GAP: u32 = 4096;
/// Of a line with more bytes than this, only [`QUOTED`] characters from a mark on are shown.
const LONGEST_LINE: usize = 1024;
const QUOTED: usize = 60;

pub(super) type Mark<'a> = (AnnotationKind, Span, Option<&'a str>);

/// Shows the marks of one file. The part with the first mark comes first.
pub(super) fn elements<'a>(
    sources: &'a Sources,
    path: &str,
    marks: &[Mark<'a>],
) -> Vec<Element<'a>> {
    let is_on_long_line = |span: Span| {
        let length = |offset| lines(sources, span.with(offset, offset)).len();
        length(span.start).max(length(span.end)) > LONGEST_LINE
    };
    let mut by_place: Vec<_> = (0..marks.len()).collect();
    by_place.sort_by_key(|&index| marks[index].1);
    let mut parts: Vec<(Span, Vec<usize>)> = Vec::new();
    for index in by_place {
        let span = marks[index].1;
        match parts.last_mut() {
            Some((whole, members))
                if span.start.saturating_sub(whole.end) <= WIDEST_GAP
                    && !is_on_long_line(span)
                    && !is_on_long_line(*whole) =>
            {
                *whole = whole.to(span);
                members.push(index);
            }
            _ => parts.push((span, vec![index])),
        }
    }
    parts.iter_mut().for_each(|(_, members)| members.sort());
    parts.sort_by_key(|(_, members)| members[0]);

    let mut elements = Vec::new();
    for (whole, members) in parts {
        let line = sources.line(whole) as usize;
        let text = sources.text(whole.file);
        let shown = lines(sources, whole);
        if is_on_long_line(whole) {
            // A snippet would count its column from where it is cut.
            let column = sources.column(whole) as usize;
            let origin = Origin::path(path.to_owned()).line(line).char_column(column);
            let rest = text[whole.start as usize..shown.end].chars();
            let quoted = String::from_iter(rest.take(QUOTED).take_while(|it| !it.is_control()));
            let label = marks[members[0]].2.unwrap_or("here");
            let note = Level::NOTE.message(printable(&format!("{label}: `{quoted}…`")));
            elements.extend([origin.into(), note.into()]);
            continue;
        }
        let annotations = members.iter().map(|&index| {
            let (kind, span, label) = marks[index];
            let range = span.range();
            kind.span(range.start - shown.start..range.end - shown.start)
                .label(label)
        });
        let snippet = Snippet::source(&text[shown.clone()]).line_start(line);
        let snippet = snippet.path(path.to_owned()).annotations(annotations);
        elements.push(snippet.into());
    }
    elements
}

/// The bytes of the lines that a span touches.
fn lines(sources: &Sources, span: Span) -> std::ops::Range<usize> {
    let last = sources.line(span.with(span.end, span.end));
    sources.line_start(span.file, sources.line(span))..sources.line_start(span.file, last + 1)
}
