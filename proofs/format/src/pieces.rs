//! Cuts text that has no syntax errors at every place where a space may stand.

use std::ops::Range;

const LONG_SYMBOLS: [&str; 23] = [
    "..=", "..", "->", "=>", "==", "!=", "<=", ">=", "<<", ">>", "&&", "||", "??", "?.", "+=",
    "-=", "*=", "/=", "%=", "&=", "|=", "^=", "::",
];

/// A token or a comment. The last piece is empty, and has the gap at the end of the text.
pub struct Piece<'a> {
    /// The white space before it.
    pub gap: &'a str,
    pub text: &'a str,
    pub is_comment: bool,
}

pub fn split<'a>(text: &'a str, comments: &[Range<usize>]) -> Vec<Piece<'a>> {
    let mut comments = comments.iter().peekable();
    let mut pieces = Vec::new();
    let (mut offset, mut last_token) = (0, "");
    loop {
        let rest = text[offset..].trim_start_matches(is_space);
        let start = text.len() - rest.len();
        let comment = comments.next_if(|comment| comment.start == start);
        let length = comment.map_or_else(|| token_length(rest, last_token), Range::len);
        pieces.push(Piece {
            gap: &text[offset..start],
            text: &rest[..length],
            is_comment: comment.is_some(),
        });
        if rest.is_empty() {
            return pieces;
        }
        if comment.is_none() {
            last_token = &rest[..length];
        }
        offset = start + length;
    }
}

fn token_length(rest: &str, last_token: &str) -> usize {
    match rest.chars().next() {
        None => 0,
        // A test's name has no values between braces.
        Some('"') => string_length(rest.as_bytes(), last_token != "test"),
        Some('0'..='9') => number_length(rest),
        Some(first) if is_letter(first) => word_length(rest),
        Some(_) => {
            let long = LONG_SYMBOLS.iter().find(|&symbol| rest.starts_with(symbol));
            long.map_or(1, |symbol| symbol.len())
        }
    }
}

fn string_length(rest: &[u8], has_values: bool) -> usize {
    const LONG_QUOTE: &[u8] = b"\"\"\"";
    let quote = if rest.starts_with(LONG_QUOTE) {
        LONG_QUOTE
    } else {
        b"\""
    };
    let (mut length, mut braces) = (quote.len(), 0);
    loop {
        match (rest[length], braces) {
            // Of more than three quotes, the last close a long string.
            (b'"', 0) if quote == LONG_QUOTE && rest[length..].starts_with(b"\"\"\"\"") => {}
            (b'"', 0) if rest[length..].starts_with(quote) => return length + quote.len(),
            (b'"', 1..) => length += string_length(&rest[length..], true) - 1,
            (b'\\', _) => length += 1,
            (b'{', _) if has_values => braces += 1,
            (b'}', 1..) => braces -= 1,
            _ => {}
        }
        length += 1;
    }
}

fn number_length(rest: &str) -> usize {
    let mut length = word_length(rest);
    loop {
        let (number, after) = rest.as_bytes().split_at(length);
        match (number, after) {
            ([b'0', b'x', ..], _) => return length,
            (_, [b'.', b'0'..=b'9', ..]) | ([.., b'e' | b'E'], [b'+' | b'-', ..]) => {
                length += 1 + word_length(&rest[length + 1..]);
            }
            _ => return length,
        }
    }
}

fn word_length(rest: &str) -> usize {
    rest.find(|next| !is_letter(next)).unwrap_or(rest.len())
}

fn is_letter(character: char) -> bool {
    character == '_' || !character.is_ascii_punctuation() && !is_space(character)
}

fn is_space(character: char) -> bool {
    character.is_whitespace() || character == '\u{feff}'
}
