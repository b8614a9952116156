//! Splits text into tokens and comments.

use unicode_ident::{is_xid_continue, is_xid_start};

use super::{Bracket, Damage, TRIPLE_QUOTE, Token, TokenKind};
use crate::diagnostic::{Code, Diagnostic};
use crate::source::Span;
use crate::syntax::MAX_NAME_LENGTH;
use crate::syntax::report::Report;
use crate::syntax::tree::{Comment, CommentKind};

/// Longer symbols come before those that they start with.
const LONG_SYMBOLS: [&str; 23] = [
    "..=", "..", "->", "=>", "==", "!=", "<=", ">=", "<<", ">>", "&&", "||", "??", "?.", "+=",
    "-=", "*=", "/=", "%=", "&=", "|=", "^=", "::",
];
const SHORT_SYMBOLS: &str = "+-*/%&|^!?=<>.,:;@";

const BRACE_IN_STRING: &str =
    "in a string, `{` starts a value and needs a `}`; write `\\{` for the brace itself";

pub(super) fn split(text: &str, report: &mut Report) -> (Vec<Token>, Vec<Comment>) {
    let mut lexer = Lexer {
        text,
        report,
        offset: 0,
        line_start: 0,
        indent: None,
        tokens: Vec::new(),
        comments: Vec::new(),
    };
    while let Some(character) = lexer.peek() {
        lexer.step(character);
    }
    (lexer.tokens, lexer.comments)
}

struct Lexer<'a> {
    text: &'a str,
    report: &'a mut Report,
    offset: usize,
    line_start: usize,
    /// Known once the line has a token.
    indent: Option<u32>,
    tokens: Vec<Token>,
    comments: Vec<Comment>,
}

/// What is open inside a string.
#[derive(Clone, Copy, PartialEq)]
enum Inside {
    Text,
    Braces,
}

impl<'a> Lexer<'a> {
    fn step(&mut self, character: char) {
        let rest = self.rest();
        match character {
            '\n' => {
                self.offset += 1;
                self.start_line(self.offset);
            }
            '/' if rest.starts_with("//") => {
                let kind = match rest.starts_with("///") && !rest.starts_with("////") {
                    true => CommentKind::Doc,
                    false => CommentKind::Line,
                };
                self.comment(kind, self.rest_of_line().len());
            }
            '/' if rest.starts_with("/*") => self.block_comment(),
            '#' => {
                let error = self.unknown(character).help("a comment starts with `//`");
                self.report.push(error);
                self.offset += self.rest_of_line().len();
            }
            '\'' | '`' | '‘' | '’' | '“' | '”' | '„' => {
                let error = self.unknown(character);
                let help = "a string stands between straight double quotes: \"text\"";
                self.report.push(error.help(help));
                self.push(TokenKind::Unreadable, self.rest_of_line().len());
            }
            '"' => self.string(),
            _ => self.code(character),
        }
    }

    /// Reads what may stand both outside strings and between their braces.
    fn code(&mut self, character: char) {
        let rest = self.rest();
        match character {
            '(' => self.push(TokenKind::Open(Bracket::Round), 1),
            '[' => self.push(TokenKind::Open(Bracket::Square), 1),
            '{' => self.push(TokenKind::Open(Bracket::Curly), 1),
            ')' => self.push(TokenKind::Close(Bracket::Round), 1),
            ']' => self.push(TokenKind::Close(Bracket::Square), 1),
            '}' => self.push(TokenKind::Close(Bracket::Curly), 1),
            _ if character.is_whitespace() || character == '\u{feff}' => {
                self.offset += character.len_utf8();
            }
            _ if is_xid_start(character) || character == '_' || character.is_ascii_digit() => {
                let length = rest.find(|next| !is_xid_continue(next));
                self.word(length.unwrap_or(rest.len()));
            }
            _ if SHORT_SYMBOLS.contains(character) => {
                let long = LONG_SYMBOLS.iter().find(|&symbol| rest.starts_with(symbol));
                self.push(TokenKind::Symbol, long.map_or(1, |symbol| symbol.len()));
            }
            _ => {
                let last = self.tokens.last();
                let in_a_run = last.is_some_and(|last| {
                    last.kind == TokenKind::Unreadable && last.span.range().end == self.offset
                });
                if !in_a_run {
                    self.report.push(self.unknown(character));
                }
                self.push(TokenKind::Unreadable, character.len_utf8());
            }
        }
    }

    fn word(&mut self, length: usize) {
        if self.rest()[..length].chars().count() <= MAX_NAME_LENGTH {
            return self.push(TokenKind::Word, length);
        }
        let span = self.ahead(length);
        let message = format!("this word has more than {MAX_NAME_LENGTH} characters");
        (self.report).error(Code::FILE_TOO_LARGE, span, message, "shorten it");
        self.push(TokenKind::Unreadable, length);
    }

    fn block_comment(&mut self) {
        let rest = self.rest().as_bytes();
        let (mut length, mut depth) = (2, 1);
        while depth > 0 && length < rest.len() {
            match rest[length..] {
                [b'/', b'*', ..] => (length, depth) = (length + 2, depth + 1),
                [b'*', b'/', ..] => (length, depth) = (length + 2, depth - 1),
                _ => length += 1,
            }
        }
        if depth > 0 {
            let span = self.ahead(2);
            let help = "end it with `*/`; comments nest, so each `/*` needs its own";
            let message = "this comment is never closed";
            (self.report).error(Code::UNCLOSED_TEXT, span, message, help);
            return self.push(TokenKind::Unreadable, length);
        }
        if let Some(line_end) = self.rest()[..length].rfind('\n') {
            self.start_line(self.offset + line_end + 1);
        }
        self.comment(CommentKind::Block, length);
    }

    /// Reads a whole string, with the code and the strings between its braces.
    fn string(&mut self) {
        let (start, first_token) = (self.offset, self.tokens.len());
        let stops: &[char] = match self.tokens.last() {
            Some(last) if matches!(last.text(self.text), "test" | "use") => &['"', '\n'],
            _ => &['"', '\n', '{'],
        };
        let mut open = vec![Inside::Text];
        let is_triple = self.rest().starts_with(TRIPLE_QUOTE);
        self.push(TokenKind::Quote, 1);
        while let Some(&inside) = open.last() {
            if is_triple && open.len() == 1 {
                let opening = (start + TRIPLE_QUOTE.len()).saturating_sub(self.offset);
                let length = opening + lines_length(&self.rest()[opening..], stops.contains(&'{'));
                if length > 0 {
                    self.push(TokenKind::Text, length);
                }
            }
            match (inside, self.peek()) {
                (_, None | Some('\n')) if is_triple => {
                    return self.unclosed_lines(start, first_token, open.len() > 1);
                }
                (_, None | Some('\n')) => {
                    return self.unclosed_string(start, first_token, open.len() > 1);
                }
                (Inside::Text, Some(character)) if !stops.contains(&character) => {
                    self.push(TokenKind::Text, text_length(self.rest(), stops));
                }
                (_, Some('"')) => {
                    match inside {
                        Inside::Text => open.truncate(open.len() - 1),
                        Inside::Braces => open.push(Inside::Text),
                    }
                    self.push(TokenKind::Quote, 1);
                }
                (_, Some(character)) => {
                    match character {
                        '{' => open.push(Inside::Braces),
                        '}' => open.truncate(open.len() - 1),
                        _ => {}
                    }
                    self.code(character);
                }
            }
        }
    }

    /// Turns the rest of the line, from the opening quote on, into one unreadable token.
    fn unclosed_string(&mut self, start: usize, first_token: usize, in_braces: bool) {
        let already_reported = self.tokens[first_token..].iter().any(Token::is_damaged);
        self.tokens.truncate(first_token + 1);
        let end = start + self.text[start..self.offset].trim_end().len();
        let (span, token) = (self.report.span(start, end), &mut self.tokens[first_token]);
        (token.kind, token.damage, token.span) = (TokenKind::Unreadable, Damage::First, span);
        if already_reported {
            return;
        }
        let help = if in_braces {
            BRACE_IN_STRING
        } else {
            "end it with `\"` on the same line; a string of several lines stands between `\"\"\"` and `\"\"\"`"
        };
        let error = Diagnostic::new(Code::UNCLOSED_TEXT, span, "this string is never closed");
        self.report.push(error.help(help));
    }

    /// The same for a string of several lines, up to its end if it has one.
    fn unclosed_lines(&mut self, start: usize, first_token: usize, in_braces: bool) {
        let error = match in_braces {
            true => {
                let brace = self
                    .tokens
                    .iter()
                    .rfind(|it| it.kind == TokenKind::Open(Bracket::Curly));
                let span = brace.map_or(self.ahead(0), |it| it.span);
                Diagnostic::new(
                    Code::UNCLOSED_TEXT,
                    span,
                    "this `{` is not closed on its line",
                )
                .help(BRACE_IN_STRING)
            }
            false => {
                let span = self.report.span(start, start + TRIPLE_QUOTE.len());
                Diagnostic::new(Code::UNCLOSED_TEXT, span, "this string is never closed")
                    .help("end it with `\"\"\"`")
            }
        };
        self.report.push(error);
        let end = self.offset + lines_length(self.rest(), false) + 1;
        self.tokens.truncate(first_token + 1);
        self.offset = end.min(self.text.len());
        let (span, token) = (
            self.report.span(start, self.offset),
            &mut self.tokens[first_token],
        );
        (token.kind, token.damage, token.span) = (TokenKind::Unreadable, Damage::First, span);
    }

    fn unknown(&self, character: char) -> Diagnostic {
        let span = self.ahead(character.len_utf8());
        let number = format!("U+{:04X}", u32::from(character));
        let shown = match character {
            _ if character.is_ascii_graphic() => format!("`{character}`"),
            _ if character.escape_debug().len() == 1 => format!("`{character}` ({number})"),
            _ => number,
        };
        let message = format!("the character {shown} has no meaning outside a string or a comment");
        Diagnostic::new(Code::UNKNOWN_CHARACTER, span, message)
    }

    fn push(&mut self, kind: TokenKind, length: usize) {
        let starts_line = self.indent.is_none();
        let indent = *(self.indent).get_or_insert((self.offset - self.line_start) as u32);
        let span = self.ahead(length);
        let damage = match kind {
            TokenKind::Unreadable => Damage::First,
            _ => Damage::None,
        };
        self.tokens.push(Token {
            kind,
            span,
            starts_line,
            indent,
            damage,
        });
        self.offset += length;
    }

    fn comment(&mut self, kind: CommentKind, length: usize) {
        let span = self.ahead(length);
        self.comments.push(Comment { kind, span });
        self.offset += length;
    }

    /// The place of the next `length` bytes.
    fn ahead(&self, length: usize) -> Span {
        self.report.span(self.offset, self.offset + length)
    }

    fn start_line(&mut self, offset: usize) {
        self.line_start = offset;
        self.indent = None;
    }

    fn rest(&self) -> &'a str {
        &self.text[self.offset..]
    }

    fn rest_of_line(&self) -> &'a str {
        self.rest().lines().next().unwrap_or_default()
    }

    fn peek(&self) -> Option<char> {
        self.rest().chars().next()
    }
}

/// The length up to the last quote of a string of several lines, or to a brace if it `has_values`.
fn lines_length(rest: &str, has_values: bool) -> usize {
    let (bytes, mut length) = (rest.as_bytes(), 0);
    loop {
        length += match bytes[length..] {
            [] => return length,
            [b'{', ..] if has_values => return length,
            [b'"', b'"', b'"', b'"', ..] => 1,
            [b'"', b'"', b'"', ..] => return length + 2,
            [b'\\', _, ..] => 2,
            _ => 1,
        };
    }
}

/// The length up to the first of `stops` that no backslash escapes. A line end cannot be escaped.
fn text_length(rest: &str, stops: &[char]) -> usize {
    let mut escaped = false;
    let end = rest.find(|character| {
        let stop = stops.contains(&character) && (!escaped || character == '\n');
        escaped = !escaped && character == '\\';
        stop
    });
    end.unwrap_or(rest.len())
}
