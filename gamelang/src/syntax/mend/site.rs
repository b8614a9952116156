//! An item that the grammar skipped, as a row of tokens.

use super::TrialParser;
use super::edit::{self, Edit};
use crate::diagnostic::{Code, Diagnostic};
use crate::source::Span;
use crate::syntax::grammar::{self, Rule};
use crate::syntax::recover::{Skipped, without_pub};
use crate::syntax::scan::{Scan, Token, TokenKind};

pub(super) struct Site<'a> {
    pub scan: &'a Scan<'a>,
    pub skipped: &'a Skipped,
    /// At least one. A declaration's are those after its `pub`.
    pub tokens: &'a [Token],
    /// The index of the token at which the grammar stopped, or their number.
    pub stop: usize,
}

impl<'a> Site<'a> {
    pub fn new(scan: &'a Scan<'a>, skipped: &'a Skipped) -> Option<Self> {
        let tokens = match scan.tokens_in(skipped.item) {
            all if skipped.lone == Rule::lone_declaration => without_pub(scan, all),
            all => all,
        };
        let stop = tokens.partition_point(|token| token.span.end <= skipped.failure.offset);
        (!tokens.is_empty()).then_some(Self {
            scan,
            skipped,
            tokens,
            stop,
        })
    }

    /// Empty past the end, and for the text of a string.
    pub fn word(&self, index: usize) -> &'a str {
        let token = (self.tokens.get(index)).filter(|token| token.kind != TokenKind::Text);
        token.map_or("", |token| token.text(self.scan.text))
    }

    pub fn is_name(&self, index: usize) -> bool {
        self.tokens.get(index).is_some_and(|token| {
            token.kind == TokenKind::Word
                && grammar::parse(Rule::local_name, &self.scan.outline, token.span).is_ok()
        })
    }

    pub fn expects(&self, rule: Rule) -> bool {
        self.skipped.failure.expected.contains(&rule)
    }

    /// From the token `start` to the one before `end`.
    pub fn span(&self, start: usize, end: usize) -> Span {
        self.tokens[start].span.to(self.tokens[end - 1].span)
    }

    /// The index after a token, or after the whole pair of brackets that it opens.
    pub fn after(&self, index: usize) -> Option<usize> {
        let mut depth = 0_usize;
        for (index, token) in self.tokens.iter().enumerate().skip(index) {
            match token.kind {
                TokenKind::Open(_) => depth += 1,
                TokenKind::Close(_) => depth = depth.checked_sub(1)?,
                _ => {}
            }
            if depth == 0 {
                return Some(index + 1);
            }
        }
        None
    }

    /// The end of the lines after the item that are indented further than its first.
    pub fn end_of_hanging_lines(&self) -> u32 {
        let rest = self.scan.tokens_from(self.skipped.item.end);
        let is_hanging = |token: &&Token| token.indent > self.tokens[0].indent;
        let last = rest.iter().take_while(is_hanging).last();
        last.map_or(0, |token| token.span.end)
    }

    /// Whether the grammar would read the item after this edit.
    pub fn is_mended_by(&self, edits: &[Edit], parser: &mut TrialParser) -> bool {
        let (text, _) = edit::apply(self.scan.text, self.skipped.item.range(), edits);
        parser.scan(&text).is_some_and(|(scan, report)| {
            let whole = report.span(text.len() - text.trim_start().len(), text.len());
            report.errors().is_empty()
                && grammar::parse(self.skipped.lone, &scan.outline, whole).is_ok()
        })
    }
}

pub(super) fn error(span: Span, message: impl Into<String>, help: impl Into<String>) -> Diagnostic {
    Diagnostic::new(Code::UNEXPECTED_TEXT, span, message).help(help)
}
