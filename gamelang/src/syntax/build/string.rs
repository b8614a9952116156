//! Strings.

use std::ops::Range;

use super::literal::is_decimal;
use super::*;
use crate::syntax::scan::TRIPLE_QUOTE;

/// The columns from one tab stop to the next, where a line of a string is indented.
const TAB: usize = 4;

/// What of a string's source gives its value.
struct Contents {
    range: Range<usize>,
    /// The columns that are taken off each line, in a string of several.
    indent: Option<usize>,
}

impl Builder<'_> {
    pub(super) fn string(&mut self, node: &Node) -> ExpressionKind {
        let contents = Contents::of(self.scan.text, node.span());
        let parts = node.children().filter_map(|part| match part.rule() {
            Rule::text => {
                let text = self.string_text(part.span(), &contents);
                (!text.is_empty()).then_some(StringPart::Text(text))
            }
            _ => Some(StringPart::Value {
                value: self.expression(&part.first()),
                format: self.optional(&part, Rule::format, Self::format).flatten(),
            }),
        });
        ExpressionKind::String(parts.collect())
    }

    pub(super) fn plain_string(&mut self, node: &Node) -> Text {
        let span = node.span();
        let value = self.string_text(span, &Contents::of(self.scan.text, span));
        Text { value, span }
    }

    /// The value of a stretch without braces.
    fn string_text(&mut self, span: Span, contents: &Contents) -> String {
        let text = self.scan.text;
        let mut start = span.range().start.max(contents.range.start);
        let end = span.range().end.min(contents.range.end).max(start);
        let Some(indent) = contents.indent else {
            return self.unescape(self.report.span(start, end));
        };
        let mut value = String::new();
        for whole in text[start..end].split_inclusive('\n') {
            let line = without_line_end(whole);
            let (columns, words) = match text[..start].ends_with('\n') {
                true => indentation(line),
                false => (0, line),
            };
            value += &" ".repeat(columns.saturating_sub(indent));
            value += &self.unescape(
                self.report
                    .span(start + line.len() - words.len(), start + line.len()),
            );
            value.extend((line != whole).then_some('\n'));
            start += whole.len();
        }
        value
    }

    fn unescape(&mut self, span: Span) -> String {
        let mut value = String::new();
        let mut characters = self.text(span).char_indices();
        while let Some((offset, character)) = characters.next() {
            let escaped = (character == '\\').then(|| characters.next()).flatten();
            match escaped.map(|(_, escaped)| escaped) {
                None if character == '\\' => {
                    let place = span.with(span.end - 1, span.end);
                    let (message, help) = (
                        "a line end cannot be escaped",
                        r"write `\\` for a backslash",
                    );
                    (self.report).error(Code::UNKNOWN_ESCAPE, place, message, help);
                }
                None => value.push(character),
                Some('n') => value.push('\n'),
                Some('t') => value.push('\t'),
                Some(escaped @ ('"' | '\\' | '{' | '}')) => value.push(escaped),
                Some(other) => {
                    let start = span.range().start + offset;
                    let place = self.report.span(start, start + 1 + other.len_utf8());
                    let message = "unknown escape in a string";
                    let help = r#"the escapes are `\n`, `\t`, `\"`, `\\`, `\{` and `\}`"#;
                    (self.report).error(Code::UNKNOWN_ESCAPE, place, message, help);
                    value.push(other);
                }
            }
        }
        value
    }

    fn format(&mut self, node: &Node) -> Option<Format> {
        let format = format(self.text(node.span()), node.span());
        if format.is_none() {
            let message = "this is not a format";
            let help = "write a width, a number of decimals or both, each at most 255: `{x:6}`, `{x:06}`, `{x:.2}`, `{x:6.2}`";
            (self.report).error(Code::MALFORMED_FORMAT, node.span(), message, help);
        }
        format
    }
}

impl Contents {
    /// Between triple quotes, the first line and the last count only if they are not blank.
    fn of(text: &str, string: Span) -> Self {
        let is_triple = text[string.range()].starts_with(TRIPLE_QUOTE);
        let quotes = if is_triple { TRIPLE_QUOTE.len() } else { 1 };
        let mut range = string.range().start + quotes..string.range().end - quotes;
        let inside = &text[range.clone()];
        let Some((first, later)) = inside.split_once('\n') else {
            return Self {
                range,
                indent: None,
            };
        };
        let is_blank = |line: &str| indentation(line.trim_end_matches('\r')).1.is_empty();
        if is_blank(first) {
            range.start += first.len() + 1;
        }
        let last = inside.rsplit('\n').next().unwrap_or_default();
        if is_blank(last) {
            let end = without_line_end(&text[..range.end - last.len()]).len();
            range.end = end.max(range.start);
        }
        let indents = later
            .lines()
            .filter(|it| !is_blank(it))
            .map(|it| indentation(it).0);
        let indent = Some(indents.min().unwrap_or(usize::MAX));
        Self { range, indent }
    }
}

/// The columns before a line's words, and those.
fn indentation(line: &str) -> (usize, &str) {
    let words = line.trim_start_matches([' ', '\t', '\u{a0}']);
    let advance = |column, blank| match blank {
        '\t' => column + TAB - column % TAB,
        _ => column + 1,
    };
    (
        line[..line.len() - words.len()].chars().fold(0, advance),
        words,
    )
}

fn without_line_end(line: &str) -> &str {
    (line.strip_suffix("\r\n").or(line.strip_suffix('\n'))).unwrap_or(line)
}

fn format(text: &str, span: Span) -> Option<Format> {
    let count = |digits: &str| digits.parse::<u8>().ok().filter(|_| is_decimal(digits));
    let (width, precision) = match text.split_once('.') {
        Some(("", decimals)) => (None, Some(count(decimals)?)),
        Some((width, decimals)) => (Some(count(width)?), Some(count(decimals)?)),
        None => (Some(count(text)?), None),
    };
    Some(Format {
        zero_padded: text.starts_with('0'),
        width,
        precision,
        span,
    })
}
