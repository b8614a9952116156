//! Tells `race { … }` from the name that ends the head of `if race { … }`.

use super::{Bracket, Token, TokenKind};

/// What the present item has had so far, inside one pair of brackets.
#[derive(Default)]
struct Level {
    /// The words that still wait for their braces.
    heads: usize,
    /// The word that was last taken for a name. One pair of braces too many shows that it is none.
    hidden: Option<usize>,
    in_string: bool,
}

/// Spells each such name in the outline as one that the grammar has no other use for.
pub(super) fn hide_names(text: &str, tokens: &[Token], outline: &mut String) {
    let word = |index: usize| match tokens.get(index) {
        Some(token) if token.kind != TokenKind::Text && !token.is_damaged() => token.text(text),
        _ => "",
    };
    // The last two can also be a condition and the clause after it.
    let is_ambiguous = |index| match word(index) {
        "race" | "together" | "do" => word(index + 1) == "{",
        "hurry" => word(index + 1) == "if",
        "start" => word(index + 1) == "every",
        _ => false,
    };
    if !(0..tokens.len()).any(is_ambiguous) {
        return;
    }
    let (mut level, mut outer, mut names) = (Level::default(), Vec::new(), Vec::new());
    for (index, token) in tokens.iter().enumerate().filter(|it| !it.1.is_damaged()) {
        match (token.kind, word(index)) {
            (TokenKind::Quote, _) => level.in_string ^= true,
            (TokenKind::Open(bracket), _) => {
                if bracket == Bracket::Curly && !level.in_string {
                    match level.heads.checked_sub(1) {
                        Some(fewer) => level.heads = fewer,
                        None => level
                            .hidden
                            .take()
                            .into_iter()
                            .for_each(|it| names[it] = None),
                    }
                }
                outer.push(std::mem::take(&mut level));
            }
            (TokenKind::Close(_), _) => level = outer.pop().unwrap_or_default(),
            (_, "," | ";" | "=>") => level = Level::default(),
            (_, "if" | "while" | "match" | "in" | "spawn") => level.heads += 1,
            (_, "when") => level.heads += usize::from(word(index + 1) != "="),
            (_, "else") => {
                level.heads += usize::from(word(index + 1) != "if");
                level.hidden = None;
            }
            (_, "ticks" | "seconds") => level.hidden = None,
            _ if !is_ambiguous(index) => {}
            _ if level.heads == 0 => level.heads += usize::from(word(index + 1) == "{"),
            _ => {
                level.hidden = (word(index + 1) == "{").then_some(names.len());
                names.push(Some(token.span.range().start));
            }
        }
        let ends_line = outline.as_bytes().get(token.span.range().end) == Some(&b'\n');
        if ends_line && word(index) != "??" {
            level = Level::default();
        }
    }
    for start in names.into_iter().flatten() {
        outline.replace_range(start..=start, "_");
    }
}
