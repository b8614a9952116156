//! Prepares a file for the grammar.

mod brackets;
mod heads;
mod outline;
mod tokens;

use super::report::Report;
use super::tree::Comment;
use crate::source::Span;

/// Stands in the outline for text that has been reported. No rule of the grammar accepts it.
pub(super) const DAMAGED: char = '$';

/// Around a string of several lines. Only the outermost of its quotes are tokens of their own.
pub(super) const TRIPLE_QUOTE: &str = "\"\"\"";

pub(super) struct Scan<'a> {
    pub text: &'a str,
    /// ASCII text of the same length, whose brackets balance and are not nested too deeply.
    /// Comments, white space and line ends that do not count are spaces. The text of strings and
    /// the letters of other scripts are underscores.
    pub outline: String,
    pub tokens: Vec<Token>,
    pub comments: Vec<Comment>,
}

#[derive(Clone, Copy, Debug)]
pub(super) struct Token {
    pub kind: TokenKind,
    pub span: Span,
    pub starts_line: bool,
    /// The bytes before the first token of its line.
    pub indent: u32,
    damage: Damage,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum TokenKind {
    /// A name, a keyword, or a run of digits and letters in a number.
    Word,
    Symbol,
    Open(Bracket),
    Close(Bracket),
    Quote,
    /// What a string holds outside braces.
    Text,
    Unreadable,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Bracket {
    Round,
    Square,
    Curly,
}

impl Bracket {
    /// Its opening and its closing sign.
    pub fn signs(self) -> (char, char) {
        [('(', ')'), ('[', ']'), ('{', '}')][self as usize]
    }
}

/// Whether a token lies in a stretch that has been reported.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
enum Damage {
    None,
    First,
    Further,
}

pub(super) fn scan<'a>(text: &'a str, report: &mut Report) -> Scan<'a> {
    let (mut tokens, comments) = tokens::split(text, report);
    brackets::repair(text, &mut tokens, report);
    let mut outline = outline::draw(text, &tokens);
    heads::hide_names(text, &tokens, &mut outline);
    Scan {
        text,
        outline,
        tokens,
        comments,
    }
}

/// Each word `use` that could begin a declaration, with the name or the string after it.
pub(super) fn uses(text: &str) -> Vec<Span> {
    let (tokens, _) = tokens::split(text, &mut Report::new(Default::default()));
    let starts = (0..tokens.len()).filter(|&index| {
        let follows = |words: [&str; 3]| words.contains(&tokens[index - 1].text(text));
        tokens[index].text(text) == "use"
            && (tokens[index].starts_line || follows([";", ",", "pub"]))
    });
    let uses = starts.filter_map(|index| {
        let last = match &tokens[index + 1..] {
            [quote, rest @ ..] if quote.kind == TokenKind::Quote => {
                rest.iter().find(|it| it.kind != TokenKind::Text)?
            }
            rest => rest.first()?,
        };
        Some(tokens[index].span.to(last.span))
    });
    uses.collect()
}

impl Scan<'_> {
    /// The tokens that start at or after an offset.
    pub fn tokens_from(&self, offset: u32) -> &[Token] {
        &self.tokens[self.tokens.partition_point(|it| it.span.start < offset)..]
    }

    /// The tokens that start within a span.
    pub fn tokens_in(&self, span: Span) -> &[Token] {
        let rest = self.tokens_from(span.start);
        &rest[..rest.partition_point(|token| token.span.start < span.end)]
    }
}

impl Token {
    pub fn text<'a>(&self, file_text: &'a str) -> &'a str {
        &file_text[self.span.range()]
    }

    /// Whether this is a `-` with no space or comment between it and its operand.
    pub fn is_sign(&self, file_text: &str) -> bool {
        let is_gap = |next: char| next.is_whitespace() || next == '/';
        self.text(file_text) == "-" && !file_text[self.span.range().end..].starts_with(is_gap)
    }

    fn is_damaged(&self) -> bool {
        self.damage != Damage::None
    }
}
