//! Typos: a misspelled keyword, and a token that is doubled, missing or out of order.
//! Each is believed only if the grammar then reads the whole item.

use super::TrialParser;
use super::edit::{Edit, Fix, HOLE};
use super::site::{Site, error};
use crate::syntax::grammar::{self, Rule};
use crate::syntax::scan::{Token, TokenKind};

/// What may have been left out, likeliest first.
const OMISSIONS: [(Rule, &str); 9] = [
    (Rule::keyword_in, "in"),
    (Rule::fat_arrow, "=>"),
    (Rule::colon, ":"),
    (Rule::equals, "="),
    (Rule::arrow, "->"),
    (Rule::comma, ","),
    (Rule::keyword_seconds, "seconds"),
    (Rule::keyword_system, "system"),
    (Rule::keyword_state, "state"),
];

pub(super) fn misspelling(site: &Site, parser: &mut TrialParser) -> Option<Fix> {
    let keywords = grammar::keywords();
    let mut candidates = Vec::new();
    for index in [site.stop, site.stop.saturating_sub(1), 0] {
        let written = site.word(index);
        if !site.is_name(index) || written.len() > 16 || grammar::is_keyword(written) {
            continue;
        }
        let lowered = written.to_lowercase();
        for keyword in keywords {
            let typos = strsim::osa_distance(&lowered, keyword);
            if typos <= (lowered.len().max(keyword.len()) + 1) / 4
                || typos == 1 && is_shuffle(&lowered, keyword)
            {
                candidates.push((typos, index, keyword));
            }
        }
    }
    candidates.sort();
    candidates.dedup();
    candidates.into_iter().find_map(|(_, index, keyword)| {
        let span = site.tokens[index].span;
        let edits = vec![Edit::replace(span.range(), keyword)];
        let message = format!("`{}` is not a keyword", site.word(index));
        let error = error(span, message, format!("did you mean `{keyword}`?"));
        site.is_mended_by(&edits, parser)
            .then(|| Fix::plain(error, edits))
    })
}

fn is_shuffle(written: &str, keyword: &str) -> bool {
    written.len() == keyword.len() && written.chars().all(|it| keyword.contains(it))
}

pub(super) fn repetition(site: &Site, parser: &mut TrialParser) -> Option<Fix> {
    doubled(site).find(|fix| site.is_mended_by(&fix.edits, parser))
}

/// A line that ends in an operator takes in the next, which by its indentation is no part of it.
pub(super) fn broken_off(site: &Site) -> Option<Fix> {
    let tokens = site.scan.tokens_from(site.skipped.item.start);
    let index = (0..site.stop).find(|&index| {
        let ends_item = |next: &Token| next.starts_line && next.indent <= tokens[0].indent;
        tokens[index].kind == TokenKind::Symbol
            && !matches!(
                site.word(index),
                "," | ";" | ":" | "?" | "??" | "!" | "." | "?." | "@" | ">"
            )
            && tokens.get(index + 1).is_none_or(ends_item)
    })?;
    let (span, operator) = (tokens[index].span, site.word(index));
    let help = "finish the line, or remove this: a line that ends in an operator goes on";
    let message = format!("something is missing after `{operator}`");
    let edit = Edit::insert(span.end, format!(" {HOLE}"));
    Some(Fix::guess(error(span, message, help), edit))
}

pub(super) fn guess(site: &Site, parser: &mut TrialParser) -> Option<Fix> {
    let mut guesses = (unbraced(site).into_iter().chain(omitted(site))).chain(swapped(site));
    guesses.find(|fix| site.is_mended_by(&fix.edits, parser))
}

/// The indexes of the first of two neighbouring tokens on one line, near where the grammar stopped.
fn pairs(site: &Site) -> impl Iterator<Item = usize> {
    let firsts = [1, 0, 2]
        .into_iter()
        .filter_map(|back| site.stop.checked_sub(back));
    firsts.filter(|&first| {
        let is_loose = |index| {
            !site.word(index).is_empty()
                && matches!(site.tokens[index].kind, TokenKind::Word | TokenKind::Symbol)
        };
        is_loose(first) && is_loose(first + 1) && !site.tokens[first + 1].starts_line
    })
}

fn doubled(site: &Site) -> impl Iterator<Item = Fix> {
    pairs(site)
        .filter(|&first| site.word(first) == site.word(first + 1))
        // `++` and `**` are habits.
        .filter(|&first| {
            !["++", "**"].contains(&&site.scan.text[site.span(first, first + 2).range()])
        })
        .map(|first| {
            let span = site.tokens[first + 1].span;
            let message = format!("`{}` is written twice", site.word(first));
            let error = error(span, message, "remove one");
            Fix::guess(error, Edit::replace(span.range(), ""))
        })
}

/// `if (done) return`, and `else return`.
fn unbraced(site: &Site) -> Option<Fix> {
    let found = site.tokens.get(site.stop)?;
    let previous = site.word(site.stop.checked_sub(1)?);
    let starts_statement = !site.is_name(site.stop)
        || matches!(previous, ")" | "else")
        || site.word(site.stop + 1) == "(";
    let has_block = site.word(site.tokens.len() - 1) == "}";
    if !site.expects(Rule::open_brace)
        || found.kind != TokenKind::Word
        || !starts_statement
        || has_block
        || site.skipped.lone != Rule::lone_statement
    {
        return None;
    }
    let body = site.span(site.stop, site.tokens.len());
    let message = "a block needs braces, however short it is";
    let error = error(body, message, "put this between `{` and `}`");
    let edits = [Edit::insert(body.start, "{ "), Edit::insert(body.end, " }")];
    Some(Fix::plain(error, edits))
}

fn omitted(site: &Site) -> impl Iterator<Item = Fix> {
    let expected = OMISSIONS
        .into_iter()
        .filter(|&(rule, _)| site.stop > 0 && site.expects(rule));
    expected.map(|(rule, missing)| {
        let previous = site.word(site.stop - 1);
        let help = match rule {
            Rule::keyword_seconds => "add `seconds` or `ticks`".to_owned(),
            _ => format!("is `{missing}` missing after `{previous}`?"),
        };
        let edit = Edit::insert(site.tokens[site.stop - 1].span.end, format!(" {missing} "));
        Fix::guess(site.skipped.error.clone().help(help), edit)
    })
}

/// Only keywords, whose order is easily forgotten.
fn swapped(site: &Site) -> impl Iterator<Item = Fix> {
    let is_keyword = |index| grammar::is_keyword(site.word(index));
    pairs(site)
        .filter(move |&first| is_keyword(first) || is_keyword(first + 1))
        .map(|first| {
            let (left, right) = (site.word(first), site.word(first + 1));
            let help = format!("did you mean `{right} {left}`?");
            let edit = Edit::swap(site.tokens[first].span, site.tokens[first + 1].span);
            Fix::guess(site.skipped.error.clone().help(help), edit)
        })
}
