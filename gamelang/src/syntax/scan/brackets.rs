//! Reports brackets that do not balance or nest too deeply, and marks the stretch that each damages.
//!
//! Indentation has no meaning in a correct program. In a broken one it is the best guess at how far
//! a mistake reaches.

use std::ops::Range;

use super::outline::line_end_counts;
use super::{Bracket, Damage, TRIPLE_QUOTE, Token, TokenKind};
use crate::diagnostic::{Code, Diagnostic};
use crate::syntax::MAX_NESTING;
use crate::syntax::report::Report;

/// Afterwards the tokens that are not damaged balance, and keep within [`MAX_NESTING`].
pub(super) fn repair(text: &str, tokens: &mut [Token], report: &mut Report) {
    let partners = vec![None; tokens.len()];
    let mut brackets = Brackets {
        text,
        tokens,
        partners,
        report,
    };
    brackets.pair();
    brackets.report_unopened();
    brackets.report_unclosed();
    brackets.limit_nesting();
}

struct Brackets<'a> {
    text: &'a str,
    tokens: &'a mut [Token],
    /// For each bracket, the index of the other of its pair.
    partners: Vec<Option<usize>>,
    report: &'a mut Report,
}

impl Brackets<'_> {
    fn pair(&mut self) {
        let mut open: Vec<(usize, Bracket)> = Vec::new();
        let mut open_braces = 0;
        for index in 0..self.tokens.len() {
            let closer = match self.tokens[index].kind {
                TokenKind::Open(bracket) => {
                    open_braces += usize::from(bracket == Bracket::Curly);
                    open.push((index, bracket));
                    continue;
                }
                TokenKind::Close(bracket) => bracket,
                _ => continue,
            };
            // Braces are trusted most: `}` ends whatever is open inside them, and nothing else passes them.
            let position = match (closer, open.as_slice()) {
                (Bracket::Curly, _) if open_braces > 0 => {
                    open_braces -= 1;
                    open.iter()
                        .rposition(|&(_, bracket)| bracket == Bracket::Curly)
                }
                (_, [] | [.., (_, Bracket::Curly)]) => None,
                (_, [.., (_, outer), (_, inner)]) if *inner != closer && *outer == closer => {
                    Some(open.len() - 2)
                }
                _ => Some(open.len() - 1),
            };
            let Some(position) = position else { continue };
            let (opener, bracket) = open[position];
            open.truncate(position);
            self.partners[opener] = Some(index);
            self.partners[index] = Some(opener);
            if bracket != closer {
                self.report_mismatch(opener, index, bracket);
            }
        }
    }

    fn report_mismatch(&mut self, opener: usize, closer: usize, bracket: Bracket) {
        let (open, close) = (self.tokens[opener], self.tokens[closer]);
        let (wanted, found) = (bracket.signs().1, close.text(self.text));
        let message = format!("expected `{wanted}`, found `{found}`");
        let error = Diagnostic::new(Code::UNBALANCED_BRACKET, close.span, message);
        self.report.push(error.related(open.span, "to close this"));
        self.tokens[opener].damage = Damage::First;
        self.tokens[closer].damage = Damage::First;
    }

    fn report_unopened(&mut self) {
        for index in 0..self.tokens.len() {
            let token = self.tokens[index];
            let (TokenKind::Close(bracket), None) = (token.kind, self.partners[index]) else {
                continue;
            };
            let start = match bracket {
                Bracket::Curly => self.start_of_declaration(index),
                Bracket::Round | Bracket::Square => index,
            };
            let message = format!("this `{}` closes nothing", bracket.signs().1);
            let mut error = Diagnostic::new(Code::UNBALANCED_BRACKET, token.span, message);
            if let Some((_, closer)) = self.misaligned_pair(start..index) {
                let label = "going by the indentation, this one has no `{`";
                error = error.related(self.tokens[closer].span, label);
            }
            self.report_damage(start..index + 1, error);
        }
    }

    fn report_unclosed(&mut self) {
        // An unclosed comment or string hides the closers that follow it.
        let last = self.tokens.last().map_or("", |it| it.text(self.text));
        let is_cut_off = last.starts_with("/*") || last.starts_with(TRIPLE_QUOTE);
        for index in 0..self.tokens.len() {
            let token = self.tokens[index];
            let (TokenKind::Open(bracket), None) = (token.kind, self.partners[index]) else {
                continue;
            };
            if token.is_damaged() {
                continue;
            }
            if is_cut_off {
                self.damage(index..self.end_of_item(index, None));
                continue;
            }
            // Inner braces have taken the closers that there are, so this one is a declaration's.
            let is_brace = bracket == Bracket::Curly;
            let indent = self.tokens[if is_brace { 0 } else { index }].indent;
            let range = index..self.end_of_item(index, Some(indent));
            let suspect = self.misaligned_pair(range.clone()).filter(|_| is_brace);
            let span = suspect.map_or(token.span, |(opener, _)| self.tokens[opener].span);
            let message = format!("this `{}` is never closed", token.text(self.text));
            let error = Diagnostic::new(Code::UNBALANCED_BRACKET, span, message);
            let help = format!("add the missing `{}`", bracket.signs().1);
            self.report_damage(range, error.help(help));
        }
    }

    /// The grammar also recurses without a bracket, into the head of an `if` or a `match`. So each
    /// word that waits for its braces counts as a level too.
    fn limit_nesting(&mut self) {
        let mut outer = Vec::new();
        let (mut depth, mut waiting) = (0_usize, 0_usize);
        for index in 0..self.tokens.len() {
            let token = self.tokens[index];
            if token.is_damaged() {
                continue;
            }
            let word = token.text(self.text);
            let previous = index.checked_sub(1).map(|previous| self.tokens[previous]);
            let in_braces = !matches!(outer.last(), Some((Bracket::Round | Bracket::Square, _, _)));
            if let Some(previous) = previous
                && in_braces
                && previous.text(self.text) != "??"
                && line_end_counts(self.text, &previous, &token)
            {
                waiting = 0;
            }
            let next = self.tokens.get(index + 1).map(|it| it.kind);
            match (token.kind, word) {
                (TokenKind::Word, "if")
                    if previous.is_some_and(|word| word.text(self.text) == "else") => {}
                (TokenKind::Word, "if" | "else" | "match" | "spawn") => waiting += 1,
                (TokenKind::Word, "race" | "together" | "do") => {
                    waiting += usize::from(next == Some(TokenKind::Open(Bracket::Curly)));
                }
                // It recurses into what follows its `for`.
                (TokenKind::Word, "start") => waiting += usize::from(next == Some(TokenKind::Word)),
                (TokenKind::Symbol, "," | ";" | "=>") => waiting = 0,
                (TokenKind::Open(Bracket::Curly), _) => waiting = waiting.saturating_sub(1),
                (TokenKind::Close(_), _) => {
                    (_, depth, waiting) = outer.pop().expect("the brackets have been balanced");
                }
                _ => {}
            }
            let opens = matches!(token.kind, TokenKind::Open(_));
            if depth + waiting + usize::from(opens) > MAX_NESTING {
                let message = format!("this is nested more than {MAX_NESTING} levels deep");
                let error = Diagnostic::new(Code::NESTED_TOO_DEEPLY, token.span, message);
                let end = self.end_of_item(index, Some(token.indent));
                let help = "move the inner part into a function or a `let`";
                self.report_damage(index..end, error.help(help));
                waiting = 0;
            } else if let TokenKind::Open(bracket) = token.kind {
                outer.push((bracket, depth, waiting));
                (depth, waiting) = (depth + waiting + 1, 0);
            }
        }
    }

    /// Goes forward over whole pairs, to the enclosing closer or a line that is indented no further than `indent`.
    fn end_of_item(&self, start: usize, indent: Option<u32>) -> usize {
        let mut index = start;
        loop {
            index = self.partners[index].unwrap_or(index) + 1;
            let Some(token) = self.tokens.get(index) else {
                return index;
            };
            let is_closer = self.partners[index].is_some_and(|partner| partner < index);
            if is_closer || indent.is_some_and(|indent| starts_item(token, indent)) {
                return index;
            }
        }
    }

    /// Goes back over whole pairs, to a line that is not indented or to earlier damage.
    fn start_of_declaration(&self, end: usize) -> usize {
        let mut index = end;
        while index > 0 && !starts_item(&self.tokens[index], self.tokens[0].indent) {
            index -= 1;
            if self.tokens[index].damage == Damage::Further {
                break;
            }
            index = self.partners[index].map_or(index, |partner| partner.min(index));
        }
        index
    }

    /// The first braces to close whose `}` starts a line, but not under the line of its `{`.
    fn misaligned_pair(&self, mut range: Range<usize>) -> Option<(usize, usize)> {
        range.find_map(|closer| {
            let token = &self.tokens[closer];
            let opener = self.partners[closer]?;
            let is_brace = token.kind == TokenKind::Close(Bracket::Curly) && token.starts_line;
            (is_brace && self.tokens[opener].indent != token.indent).then_some((opener, closer))
        })
    }

    /// Reports the error, unless earlier damage in the range may be its cause.
    fn report_damage(&mut self, range: Range<usize>, error: Diagnostic) {
        if !self.tokens[range.clone()].iter().any(Token::is_damaged) {
            self.report.push(error);
        }
        self.damage(range);
    }

    fn damage(&mut self, range: Range<usize>) {
        let start = range.start;
        for index in range {
            let token = &mut self.tokens[index];
            if index > start {
                token.damage = Damage::Further;
            } else if !token.is_damaged() {
                token.damage = Damage::First;
            }
        }
    }
}

fn starts_item(token: &Token, indent: u32) -> bool {
    let is_bracket = matches!(
        token.kind,
        TokenKind::Close(_) | TokenKind::Open(Bracket::Curly)
    );
    token.starts_line && token.indent <= indent && !is_bracket
}
