//! Draws the text that the grammar reads, and so decides which line ends count.

use super::{Bracket, DAMAGED, Damage, Token, TokenKind};

/// A line goes on after or before one of these.
const BINARY_OPERATORS: [&str; 21] = [
    "*", "/", "%", "+", "<<", ">>", "&", "^", "|", "..", "..=", "==", "!=", "<", "<=", ">", ">=",
    "is", "has", "&&", "||",
];

/// `??` is missing because it can also end a type. The grammar allows a line end after the operator.
const ONLY_AFTER: [&str; 13] = [
    "-", ",", "->", "=>", "=", "+=", "-=", "*=", "/=", "%=", "&=", "|=", "^=",
];

const ONLY_BEFORE: [&str; 5] = ["??", ".", "?.", "else", "{"];

/// A line end that counts stands directly after its line's last token, and there are never two in a row.
pub(super) fn draw(text: &str, tokens: &[Token]) -> String {
    let mut outline = String::with_capacity(text.len());
    let mut open = Vec::new();
    let mut previous = None;
    for token in tokens {
        if let Some(previous) = previous.replace(token)
            && matches!(open.last(), None | Some(Bracket::Curly))
            && line_end_counts(text, previous, token)
        {
            outline.push('\n');
        }
        fill(&mut outline, ' ', token.span.range().start);
        match token.kind {
            _ if token.is_damaged() => fill(&mut outline, DAMAGED, token.span.range().end),
            TokenKind::Text => fill(&mut outline, '_', token.span.range().end),
            kind => {
                let ascii = |byte: u8| char::from(if byte.is_ascii() { byte } else { b'_' });
                outline.extend(token.text(text).bytes().map(ascii));
                match kind {
                    TokenKind::Open(bracket) => open.push(bracket),
                    TokenKind::Close(_) => open.truncate(open.len() - 1),
                    _ => {}
                }
            }
        }
    }
    fill(&mut outline, ' ', text.len());
    outline
}

/// Whether a line end parts two neighbouring tokens, given that no `(` or `[` is innermost.
pub(super) fn line_end_counts(text: &str, previous: &Token, next: &Token) -> bool {
    if !next.starts_line || next.damage == Damage::Further {
        return false;
    }
    let joins = |token: &Token, others: &[&str]| {
        let text = token.text(text);
        BINARY_OPERATORS.contains(&text) || others.contains(&text)
    };
    let joins_after = !previous.is_damaged() && joins(previous, &ONLY_AFTER);
    !joins_after && !joins(next, &ONLY_BEFORE) && !subtracts(text, next)
}

/// Whether a line's first token is the `-` of `- armour`, and not of `-armour` or a `match` arm.
fn subtracts(text: &str, first: &Token) -> bool {
    let is_literal = |pattern: &str| {
        let word = pattern.trim().trim_start_matches('-').trim_start();
        word.chars().all(unicode_ident::is_xid_continue)
    };
    let starts_arm = || {
        let line = text[first.span.range().end..].lines().next()?;
        let pattern = line.split_once("=>")?.0.split(" if ").next()?;
        let is_number = (pattern.trim_start()).starts_with(|it: char| it.is_ascii_digit());
        Some(is_number && pattern.split('|').all(is_literal))
    };
    first.text(text) == "-" && !first.is_sign(text) && starts_arm() != Some(true)
}

fn fill(outline: &mut String, character: char, end: usize) {
    outline.extend(std::iter::repeat_n(character, end - outline.len()));
}
