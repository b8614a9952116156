//! Matches the rows of `habits` against an item's tokens.
//!
//! A pattern's parts stand between spaces:
//!
//! | Part | Matches |
//! | --- | --- |
//! | `^`, `$` | the item's start, and the end of it or of a line |
//! | `$n`, `$m` | a name |
//! | `$a`, `$b`, `$c` | the fewest tokens that will do, with whole pairs of brackets |
//! | `$T` | a type, which is given back in GameLang's spelling |
//! | `$w` | a token from a list, as in `$w=pub/public` |
//! | `«`, `»` | nothing, but only what lies between them is blamed and replaced |
//!
//! Any other part is a token, or several to choose from: `f32/f64`.

use std::ops::Range;

use super::edit::Piece;
use super::site::Site;
use super::types;

/// How far a match may start before the place where the grammar stopped, and how long a run may be.
const REACH: usize = 48;

pub(super) struct Match {
    /// The indexes of the tokens to replace.
    pub tokens: Range<usize>,
    captures: Vec<(char, Piece)>,
}

/// The first match that takes in the place where the grammar stopped, or ends just before it.
pub(super) fn find(site: &Site, pattern: &str) -> Option<Match> {
    let parts: Vec<&str> = pattern.split(' ').collect();
    let starts = match parts[0] {
        "^" => 0..=0,
        _ => site.stop.saturating_sub(REACH)..=site.stop,
    };
    starts.into_iter().find_map(|start| {
        let (tokens, captures) = (start..start, Vec::new());
        let mut found = Match { tokens, captures };
        let end = found.extend(site, &parts, start)?;
        if !parts.contains(&"»") {
            found.tokens.end = end;
        }
        (!found.tokens.is_empty()).then_some(found)
    })
}

impl Match {
    fn extend(&mut self, site: &Site, parts: &[&str], index: usize) -> Option<usize> {
        let Some((&part, rest)) = parts.split_first() else {
            return (index >= site.stop).then_some(index);
        };
        let kept = |end| Piece::Kept(site.span(index, end).range());
        let is_among = |choices: &str| choices.split('/').any(|it| it == site.word(index));
        match part {
            "^" => self.extend(site, rest, index),
            "$" if site.tokens.get(index).is_none_or(|next| next.starts_line) => {
                self.extend(site, rest, index)
            }
            "«" => {
                self.tokens.start = index;
                self.extend(site, rest, index)
            }
            "»" => {
                self.tokens.end = index;
                self.extend(site, rest, index)
            }
            "$n" | "$m" => {
                // A name that comes twice in a pattern is the same name.
                let end = site.is_name(index).then_some(index + 1)?;
                if let Some(Piece::Kept(earlier)) = self.capture(letter(part)) {
                    let is_same = site.scan.text[earlier.clone()] == *site.word(index);
                    return is_same.then(|| self.extend(site, rest, end))?;
                }
                self.with(letter(part), kept(end), site, rest, end)
            }
            "$a" | "$b" | "$c" => std::iter::successors(site.after(index), |&end| site.after(end))
                .take(REACH)
                .find_map(|end| self.with(letter(part), kept(end), site, rest, end)),
            "$T" => {
                let (spelling, end) = types::read(site, index)?;
                self.with('T', Piece::New(spelling), site, rest, end)
            }
            _ => match part.strip_prefix("$w=") {
                Some(choices) if is_among(choices) => {
                    self.with('w', kept(index + 1), site, rest, index + 1)
                }
                None if is_among(part) => self.extend(site, rest, index + 1),
                _ => None,
            },
        }
    }

    fn with(
        &mut self,
        letter: char,
        piece: Piece,
        site: &Site,
        rest: &[&str],
        index: usize,
    ) -> Option<usize> {
        self.captures.push((letter, piece));
        let end = self.extend(site, rest, index);
        if end.is_none() {
            self.captures.pop();
        }
        end
    }

    fn capture(&self, letter: char) -> Option<&Piece> {
        let found = self.captures.iter().find(|(other, _)| *other == letter);
        found.map(|(_, piece)| piece)
    }

    /// A template with the captures in place of `$a` and the like.
    pub fn pieces(&self, template: &str) -> Vec<Piece> {
        let mut parts = template.split('$');
        let mut pieces = Vec::from_iter(parts.next().map(|part| Piece::New(part.into())));
        for part in parts {
            pieces.extend(part.chars().next().and_then(|it| self.capture(it)).cloned());
            pieces.push(Piece::New(part[1..].into()));
        }
        pieces
    }

    /// The same for a message, in which long captures are left out.
    pub fn fill(&self, template: &str, text: &str) -> String {
        const MAX_SHOWN: usize = 40;
        let pieces = self.pieces(template);
        let shown = pieces.iter().map(|piece| match piece {
            Piece::New(part) => part.as_str(),
            Piece::Kept(range) if range.len() > MAX_SHOWN || text[range.clone()].contains('\n') => {
                "…"
            }
            Piece::Kept(range) => &text[range.clone()],
        });
        shown.collect()
    }
}

fn letter(part: &str) -> char {
    char::from(part.as_bytes()[1])
}
