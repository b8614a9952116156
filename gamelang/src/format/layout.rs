//! Where lines start, and how far each is indented.
//!
//! A line end is added only just inside braces, and removed only before `{` or `else`. The grammar
//! ignores it in all those places.

use super::page::{Gap, Page};
use super::spacing;
use crate::syntax::concrete::{Concrete, Role, Token};
use crate::syntax::tree::Comment;

/// Gives `None` if the result is too large for a file.
pub(super) fn lay_out(file: &Concrete) -> Option<String> {
    let mut layout = Layout {
        file,
        comments: &file.comments,
        is_tall: tall_braces(file),
        page: Page::default(),
        offset: 0,
        placed: Vec::with_capacity(file.tokens.len()),
        open: Vec::new(),
        item_level: 0,
    };
    for index in 0..file.tokens.len() {
        layout.token(index);
        if layout.page.is_too_large() {
            return None;
        }
    }
    layout.comments(layout.comments.len(), 0, Gap::None);
    layout.page.finish()
}

struct Layout<'a> {
    file: &'a Concrete<'a>,
    /// Those that are still to be written.
    comments: &'a [Comment],
    /// For each token, whether it is one of a pair of braces that spans lines.
    is_tall: Vec<bool>,
    page: Page,
    /// How much of the file has been written.
    offset: usize,
    /// Where each token so far has gone.
    placed: Vec<Placed>,
    open: Vec<Bracket>,
    /// The level of the line on which the innermost item started.
    item_level: usize,
}

#[derive(Clone, Copy)]
struct Placed {
    /// That of the token's line.
    level: usize,
    starts_line: bool,
}

struct Bracket {
    is_brace: bool,
    /// That of its closer. Its items are one further in.
    level: usize,
    outer_item_level: usize,
}

impl<'a> Layout<'a> {
    fn token(&mut self, index: usize) {
        let token = &self.file.tokens[index];
        let level = self.level(token);
        let is_before = |comment: &&Comment| comment.span.start < token.span.start;
        let comments = self.comments.iter().take_while(is_before).count();
        let least = self.least_gap_after_brace(token, comments);
        let gap = if comments == 0 {
            self.gap_after_token(token, level).max(least)
        } else {
            self.comments(comments, level + usize::from(closes(token)), least);
            self.gap(token.span.range().start, spacing::may_precede(token))
        };
        let gap = match gap {
            _ if !closes(token) => gap,
            Gap::None | Gap::Space if !self.is_tall[index] => gap,
            _ => Gap::LineEnd,
        };
        self.page.write(gap, level, token.text);
        self.offset = token.span.range().end;
        self.enter(token);
        self.placed.push(Placed {
            level: self.page.level(),
            starts_line: index == 0 || gap >= Gap::LineEnd,
        });
    }

    /// Writes the next `count` comments, which stand between the same two tokens.
    fn comments(&mut self, count: usize, level: usize, least: Gap) {
        let (comments, rest) = self.comments.split_at(count);
        self.comments = rest;
        for (index, comment) in comments.iter().enumerate() {
            let range = comment.span.range();
            let gap = match self.previous().filter(|_| index == 0) {
                Some(previous) => {
                    let is_line = self.file.text[range.clone()].starts_with("//");
                    let gap = self.gap(range.start, is_line || spacing::may_follow(previous));
                    after(previous, gap).max(least)
                }
                None => self.gap(range.start, true),
            };
            let before = &self.file.text[self.offset..range.start];
            let margin = match before.rsplit_once('\n') {
                Some((_, margin)) => Some(margin),
                None => Some(before).filter(|_| self.offset == 0),
            };
            self.offset = range.end;
            (self.page).write_comment(gap, level, &self.file.text[range], margin);
        }
    }

    /// The level of the token's line, if it starts one.
    fn level(&self, token: &Token) -> usize {
        let around = self.open.last().map(|bracket| bracket.level);
        match token.role {
            _ if closes(token) => around.unwrap_or(0),
            _ if self.starts_item(token) => around.map_or(0, |level| level + 1),
            Role::PartOf(start) if token.text == "{" => self.placed[start].level,
            // An `else` stands under its `if` or the `}` before it, if one of them starts a line.
            Role::PartOf(start) => match (self.placed[start], self.placed.last()) {
                (_, Some(brace)) if brace.starts_line => brace.level,
                (start, _) => start.level + usize::from(!start.starts_line),
            },
            _ => self.item_level + 1,
        }
    }

    fn starts_item(&self, token: &Token) -> bool {
        let is_in_list = self.open.last().is_some_and(|bracket| !bracket.is_brace);
        let previous = self.previous().map(|previous| previous.text);
        token.starts_item
            || matches!(previous, None | Some("(" | "[" | ";"))
            || is_in_list && previous == Some(",")
    }

    /// Follows the items and the brackets past a token that has just been written.
    fn enter(&mut self, token: &Token) {
        if closes(token) {
            self.item_level = self.open.pop().map_or(0, |it| it.outer_item_level);
        } else if self.starts_item(token) {
            self.item_level = self.page.level();
        }
        if opens(token) {
            let level = match token.role {
                Role::PartOf(start) => self.placed[start].level,
                _ => self.page.level(),
            };
            self.open.push(Bracket {
                is_brace: token.text == "{",
                level,
                outer_item_level: self.item_level,
            });
        }
    }

    /// The gap before a token that no comment precedes.
    fn gap_after_token(&self, token: &Token, level: usize) -> Gap {
        let (Some(previous), Some(placed)) = (self.previous(), self.placed.last()) else {
            return Gap::None;
        };
        let moves_up = match (token.text, token.role) {
            ("else", _) => placed.starts_line,
            // After a head of several lines, a brace of its own shows where the body starts.
            ("{", Role::PartOf(_)) => placed.level == level,
            _ => false,
        };
        if moves_up {
            return Gap::Space;
        }
        let is_spaced = spacing::between(previous, token);
        after(previous, self.gap(token.span.range().start, is_spaced))
    }

    /// Only comments may stay on the line of a tall `{`.
    fn least_gap_after_brace(&self, token: &Token, comments: usize) -> Gap {
        let is_after_tall_brace =
            self.previous().is_some_and(opens) && self.is_tall[self.placed.len() - 1];
        let spans = || self.comments[..comments].iter().map(|it| it.span.range());
        let starts = spans().map(|it| it.start).chain([token.span.range().start]);
        let ends = [self.offset].into_iter().chain(spans().map(|it| it.end));
        let mut gaps = ends.zip(starts).map(|(from, to)| &self.file.text[from..to]);
        if is_after_tall_brace && !gaps.any(|gap| gap.contains('\n')) {
            Gap::LineEnd
        } else {
            Gap::None
        }
    }

    /// The author's line ends up to an offset, or else a space if one is wanted.
    fn gap(&self, end: usize, is_spaced: bool) -> Gap {
        match self.file.text[self.offset..end].matches('\n').count() {
            0 if is_spaced => Gap::Space,
            0 => Gap::None,
            1 => Gap::LineEnd,
            _ => Gap::BlankLine,
        }
    }

    fn previous(&self) -> Option<&'a Token<'a>> {
        self.file.tokens[..self.placed.len()].last()
    }
}

/// No blank line follows an opening bracket.
fn after(previous: &Token, gap: Gap) -> Gap {
    if opens(previous) {
        gap.min(Gap::LineEnd)
    } else {
        gap
    }
}

fn tall_braces(file: &Concrete) -> Vec<bool> {
    let mut is_tall = vec![false; file.tokens.len()];
    let mut open = Vec::new();
    let (mut line, mut offset) = (0, 0);
    for (index, token) in file.tokens.iter().enumerate() {
        let start = token.span.range().start;
        line += file.text[offset..start].matches('\n').count();
        offset = start;
        if token.text == "{" {
            open.push((index, line));
        } else if token.text == "}"
            && let Some((opener, first_line)) = open.pop()
            && first_line < line
        {
            (is_tall[opener], is_tall[index]) = (true, true);
        }
    }
    is_tall
}

fn opens(token: &Token) -> bool {
    matches!(token.text, "(" | "[" | "{")
}

fn closes(token: &Token) -> bool {
    matches!(token.text, ")" | "]" | "}")
}
