//! Finds where a bracket is missing or is one too many.
//!
//! Each declaration is judged alone. Indentation names the suspect, and the grammar chooses among
//! the ways to put it right.

use std::ops::Range;

use super::TrialParser;
use super::edit::{self, Edit, Fix};
use crate::diagnostic::{Code, Diagnostic};
use crate::syntax::scan::{Bracket, Scan, Token, TokenKind};

/// The most places on a line at which a bracket is tried.
const MAX_PLACES: usize = 12;

pub(super) fn fixes(scan: &Scan, parser: &mut TrialParser) -> Vec<Fix> {
    let is_readable = |tokens: &&[Token]| tokens.iter().all(|it| it.kind != TokenKind::Unreadable);
    let readable = declarations(scan).into_iter().filter(is_readable);
    let text = scan.text;
    Vec::from_iter(readable.filter_map(|tokens| Declaration { text, tokens }.fix(parser)))
}

pub(super) fn declaration_around(scan: &Scan, offset: u32) -> Range<usize> {
    let mut extents = declarations(scan).into_iter().map(extent);
    extents
        .find(|it| it.contains(&(offset as usize)))
        .unwrap_or_default()
}

fn extent(tokens: &[Token]) -> Range<usize> {
    tokens[0].span.to(tokens[tokens.len() - 1].span).range()
}

/// Splits a file before each line that is not indented and starts like a declaration.
fn declarations<'a>(scan: &'a Scan) -> Vec<&'a [Token]> {
    const STARTS: &str = "@ archetype axis button component const context direction entity enum \
        event extend extern fn fullaxis in machine on render resource settings startup struct \
        switch system test vector";
    let tokens = &scan.tokens[..];
    let (mut declarations, mut start) = (Vec::new(), 0);
    // Braces whose content is not indented say nothing about where they end.
    let (mut depth, mut is_flush) = (0_usize, false);
    for (index, token) in tokens.iter().enumerate() {
        if index > 0 && token.starts_line && token.indent <= tokens[0].indent {
            is_flush |= tokens[index - 1].kind == TokenKind::Open(Bracket::Curly);
            if !is_flush && STARTS.split(' ').any(|it| it == token.text(scan.text)) {
                declarations.push(&tokens[start..index]);
                (start, depth) = (index, 0);
            }
        }
        match token.kind {
            TokenKind::Open(Bracket::Curly) => depth += 1,
            TokenKind::Close(Bracket::Curly) => depth = depth.saturating_sub(1),
            _ => {}
        }
        is_flush &= depth > 0;
    }
    declarations.extend(Some(&tokens[start..]).filter(|rest| !rest.is_empty()));
    declarations
}

struct Declaration<'a> {
    text: &'a str,
    tokens: &'a [Token],
}

/// The numbers are indexes of tokens.
enum Suspect {
    /// An opener, and the token before which it should have been closed.
    Unclosed(usize, usize),
    Unopened(usize),
    /// An opener, and the closer that it meets.
    Mismatched(usize, usize),
}

impl Declaration<'_> {
    fn fix(&self, parser: &mut TrialParser) -> Option<Fix> {
        let candidates = match self.suspect()? {
            Suspect::Unclosed(opener, before) => self.unclosed(opener, before),
            Suspect::Unopened(closer) => self.unopened(closer),
            Suspect::Mismatched(opener, closer) => self.mismatched(opener, closer),
        };
        let mut best: Option<(usize, Fix)> = None;
        for fix in candidates {
            let errors =
                parser.errors(&edit::apply(self.text, extent(self.tokens), &fix.edits).0)?;
            if best.as_ref().is_none_or(|(fewest, _)| errors < *fewest) {
                best = Some((errors, fix));
            }
            if errors == 0 {
                break;
            }
        }
        best.map(|(_, fix)| fix)
    }

    fn suspect(&self) -> Option<Suspect> {
        let mut surpluses = [0; 3];
        for token in self.tokens {
            match token.kind {
                TokenKind::Open(bracket) => surpluses[bracket as usize] += 1,
                TokenKind::Close(bracket) => surpluses[bracket as usize] -= 1,
                _ => {}
            }
        }
        let surplus = |bracket: Bracket| surpluses[bracket as usize];
        // Each with the indentation of its statement, which may have begun on an earlier line.
        let mut open: Vec<(usize, Bracket, u32)> = Vec::new();
        let mut head = self.tokens[0].indent;
        for (index, token) in self.tokens.iter().enumerate() {
            if token.starts_line && index > 0 {
                let previous = &self.tokens[index - 1];
                let starts_anew =
                    matches!(previous.kind, TokenKind::Open(_)) || previous.text(self.text) == ",";
                if starts_anew || token.indent < head {
                    head = token.indent;
                }
                if let Some(&(opener, bracket, indent)) = open.last()
                    && surplus(bracket) > 0
                    && (token.indent < indent
                        || token.indent == indent && token.kind != TokenKind::Close(bracket))
                    && !self.is_flush(opener)
                {
                    return Some(Suspect::Unclosed(opener, index));
                }
            }
            match token.kind {
                TokenKind::Open(bracket) => open.push((index, bracket, head)),
                TokenKind::Close(closing) => {
                    let Some((opener, bracket, indent)) = open.pop() else {
                        return Some(Suspect::Unopened(index));
                    };
                    let is_out_of_line = match token.starts_line {
                        true => token.indent > self.tokens[opener].indent,
                        false => self.tokens[opener + 1].starts_line && closing == Bracket::Curly,
                    };
                    let is_pair = bracket == closing;
                    match (is_pair, surplus(bracket) > 0, surplus(closing) < 0) {
                        (false, true, true) => return Some(Suspect::Mismatched(opener, index)),
                        (false, true, false) => return Some(Suspect::Unclosed(opener, index)),
                        (false, false, _) => return Some(Suspect::Unopened(index)),
                        (true, _, true) if is_out_of_line => return Some(Suspect::Unopened(index)),
                        _ => head = indent,
                    }
                }
                _ => {}
            }
        }
        let (opener, ..) = open.pop()?;
        Some(Suspect::Unclosed(opener, self.tokens.len()))
    }

    /// Whether the lines after an opener that ends its line are not indented.
    fn is_flush(&self, opener: usize) -> bool {
        self.tokens.get(opener + 1).is_some_and(|next| {
            next.starts_line
                && next.indent == self.tokens[0].indent
                && self.tokens[opener].indent == next.indent
        })
    }

    fn unclosed(&self, opener: usize, before: usize) -> Vec<Fix> {
        let token = &self.tokens[opener];
        let (open, close) = signs(token);
        let error = || unbalanced(token, format!("this `{open}` is never closed"));
        let close_before = |index: usize| {
            let last = &self.tokens[index - 1];
            let mut error = error().help(format!("add the missing `{close}`"));
            if index > opener + 1 {
                error = error.related(last.span, "it probably ends after this");
            }
            Fix::guess(error, Edit::insert(last.span.end, format!(" {close}")))
        };
        let remove = || Fix::guess(error().help("remove it"), blank(token));
        let is_twin = |other: Option<&Token>| other.is_some_and(|it| it.kind == token.kind);
        let is_doubled =
            is_twin(self.tokens.get(opener + 1)) || is_twin(self.tokens[..opener].last());
        let mut fixes = Vec::from_iter((is_doubled && open == '{').then(remove));
        // Indentation leaves no doubt about where a block of whole lines ends.
        let is_block = open == '{' && self.tokens.get(opener + 1).is_some_and(|it| it.starts_line);
        fixes.push(Fix {
            is_guess: !is_block,
            ..close_before(before)
        });
        let line_end = (opener + 1..before)
            .find(|&it| self.tokens[it].starts_line)
            .unwrap_or(before);
        let places = self.level_places(opener + 1..line_end).into_iter().rev();
        let places = places.filter(|&it| it != before).take(MAX_PLACES);
        fixes.extend(places.map(close_before));
        fixes.push(remove());
        fixes
    }

    fn unopened(&self, closer: usize) -> Vec<Fix> {
        let token = &self.tokens[closer];
        let (open, close) = signs(token);
        let error = || unbalanced(token, format!("this `{close}` closes nothing"));
        let remove = || {
            let help = format!("remove it, or add the `{open}` that it belongs to");
            Fix::guess(error().help(help), blank(token))
        };
        let line_start = (0..=closer).rfind(|&it| self.tokens[it].starts_line);
        let mut fixes = Vec::new();
        if !token.starts_line {
            let is_doubled = closer > 0 && self.tokens[closer - 1].kind == token.kind;
            fixes.extend(is_doubled.then(remove));
            let starts = (line_start.unwrap_or(0) + 1..=closer)
                .filter(|&start| self.level_places(start..closer).last() == Some(&closer));
            let mut starts = Vec::from_iter(starts.rev().take(MAX_PLACES));
            starts.reverse();
            fixes.extend(starts.into_iter().map(|start| {
                let edit = Edit::insert(self.tokens[start - 1].span.end, format!(" {open} "));
                let help = format!("add the `{open}` that it belongs to, or remove it");
                Fix::guess(error().help(help), edit)
            }));
        } else if let Some(head) = (0..closer)
            .rfind(|&it| self.tokens[it].starts_line && self.tokens[it].indent <= token.indent)
            && self.tokens[head].indent == token.indent
        {
            // The head may go on over a few lines, and its last may hold the start of the content.
            let line_ends = (head + 1..=closer).filter(|&it| self.tokens[it].starts_line);
            let first_end = line_ends.clone().next().unwrap_or(closer);
            let is_closed = self.tokens[first_end - 1].kind == token.kind;
            let places = (line_ends.take(4)).chain((head + 1..first_end).take(MAX_PLACES));
            fixes.extend(places.filter(|_| !is_closed).map(|place| {
                let last = &self.tokens[place - 1];
                let label = format!("going by the indentation, this `{close}` belongs to it");
                let error = unbalanced(last, format!("a `{open}` is missing after this"))
                    .related(token.span, label)
                    .help(format!("add the `{open}`"));
                Fix::guess(error, Edit::insert(last.span.end, format!(" {open} ")))
            }));
        }
        fixes.push(remove());
        if let Some(next) = self.tokens.get(closer + 1)
            && let TokenKind::Open(_) | TokenKind::Close(_) = next.kind
        {
            let sign = next.text(self.text);
            let error = error().help(format!("it belongs after the `{sign}` that follows"));
            fixes.push(Fix::guess(error, Edit::swap(token.span, next.span)));
        }
        fixes
    }

    fn mismatched(&self, opener: usize, closer: usize) -> Vec<Fix> {
        let (opener, closer) = (&self.tokens[opener], &self.tokens[closer]);
        let ((open, wanted), (other, found)) = (signs(opener), signs(closer));
        let error = unbalanced(closer, format!("expected `{wanted}`, found `{found}`"))
            .related(opener.span, "to close this");
        let write = |token: &Token, sign: char, help: String| {
            Fix::guess(
                error.clone().help(help),
                Edit::replace(token.span.range(), sign),
            )
        };
        vec![
            write(closer, wanted, format!("write `{wanted}`")),
            write(opener, other, format!("write `{other}` for the `{open}`")),
        ]
    }

    /// The places from the start of a range to its end that lie in no bracket opened within it.
    fn level_places(&self, range: Range<usize>) -> Vec<usize> {
        let (mut places, mut depth) = (vec![range.start], 0);
        for index in range.take(200) {
            match self.tokens[index].kind {
                TokenKind::Open(_) => depth += 1,
                TokenKind::Close(_) if depth == 0 => break,
                TokenKind::Close(_) => depth -= 1,
                _ => {}
            }
            places.extend((depth == 0).then_some(index + 1));
        }
        places
    }
}

fn blank(token: &Token) -> Edit {
    Edit::replace(token.span.range(), " ")
}

fn unbalanced(token: &Token, message: String) -> Diagnostic {
    Diagnostic::new(Code::UNBALANCED_BRACKET, token.span, message)
}

/// Both signs of a bracket's kind.
fn signs(token: &Token) -> (char, char) {
    match token.kind {
        TokenKind::Open(bracket) | TokenKind::Close(bracket) => bracket.signs(),
        _ => Bracket::Curly.signs(),
    }
}
