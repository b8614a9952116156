//! Guesses what a skipped item declares, so that its uses draw no further errors.

use crate::source::Span;
use crate::syntax::grammar::{Node, Rule};
use crate::syntax::scan::{Bracket, Scan, Token, TokenKind};

/// Words that can stand between a declaration's first word and its name.
const MODIFIERS: &str =
    "component trait type entity system enum resource pure fn stack state machine";

/// The name of a declaration, and those of the variants or declarations inside it.
pub fn declared_names(scan: &Scan, item: &Node) -> Vec<Span> {
    let tokens = without_attributes(scan, item);
    let mut names = Vec::from_iter(name_of_declaration(scan, words(tokens)));
    let first_word = tokens.first().map(|token| token.text(scan.text));
    let mut depth = 0;
    for (index, pair) in tokens.windows(2).enumerate() {
        match pair[0].kind {
            TokenKind::Open(_) => depth += 1,
            TokenKind::Close(_) => depth -= 1,
            _ => {}
        }
        // A line that breaks off at an operator has swallowed the next declaration.
        if depth == 0 && pair[0].kind == TokenKind::Symbol && pair[1].starts_line {
            names.extend(name_of_declaration(scan, words(&tokens[index + 1..])));
        }
        let after_separator =
            pair[0].kind == TokenKind::Open(Bracket::Curly) || pair[0].text(scan.text) == ",";
        if depth == 1 && (pair[1].starts_line || after_separator) {
            let words = words(&tokens[index + 1..]);
            match first_word {
                Some("switch") => names.extend(words.first().map(|word| word.span)),
                Some("in") => names.extend(name_of_declaration(scan, words)),
                _ => {}
            }
        }
    }
    names
}

/// The name of a state or a field.
pub fn declared_member(scan: &Scan, item: &Node) -> Option<Span> {
    let words = leading_words(scan, item);
    let after_words = without_attributes(scan, item).get(words.len());
    match words {
        [name] if after_words?.text(scan.text) == ":" => Some(name.span),
        [first, ..] if matches!(first.text(scan.text), "default" | "stack" | "state") => {
            name_after_modifiers(scan, &words[1..])
        }
        _ => None,
    }
}

/// The name after `let` or `var`, or after the word that another language has for them.
pub fn declared_local(scan: &Scan, item: &Node) -> Option<Span> {
    let (first, rest) = leading_words(scan, item).split_first()?;
    let declares = ["let", "var", "mut", "const", "local"].contains(&first.text(scan.text));
    let name = rest.iter().find(|word| word.text(scan.text) != "mut")?;
    declares.then_some(name.span)
}

/// The words with which the item starts, up to any other token or the end of the line.
pub(super) fn leading_words<'a>(scan: &'a Scan, item: &Node) -> &'a [Token] {
    words(without_attributes(scan, item))
}

fn name_of_declaration(scan: &Scan, words: &[Token]) -> Option<Span> {
    let (first, rest) = without_pub(scan, words).split_first()?;
    let is_nameless = matches!(
        first.text(scan.text),
        "on" | "in" | "extend" | "context" | "use"
    );
    if is_nameless || rest.first()?.text(scan.text) == "for" {
        return None;
    }
    name_after_modifiers(scan, rest)
}

fn name_after_modifiers(scan: &Scan, words: &[Token]) -> Option<Span> {
    let is_modifier = |word: &Token| MODIFIERS.split(' ').any(|it| it == word.text(scan.text));
    let name = words.iter().find(|word| !is_modifier(word));
    name.or(words.last()).map(|word| word.span)
}

fn words(tokens: &[Token]) -> &[Token] {
    let mut indexed = tokens.iter().enumerate();
    let end = indexed
        .position(|(index, token)| token.kind != TokenKind::Word || index > 0 && token.starts_line);
    &tokens[..end.unwrap_or(tokens.len())]
}

fn without_attributes<'a>(scan: &'a Scan, item: &Node) -> &'a [Token] {
    let span = item.span();
    let last = item.all(Rule::skipped_attribute).next_back();
    let start = last.map_or(span.start, |it| it.span().end);
    without_pub(scan, scan.tokens_in(span.with(start, span.end)))
}

pub fn without_pub<'a>(scan: &Scan, tokens: &'a [Token]) -> &'a [Token] {
    match tokens {
        [first, next, ..] if first.text(scan.text) == "pub" && next.kind == TokenKind::Word => {
            &tokens[1..]
        }
        all => all,
    }
}
