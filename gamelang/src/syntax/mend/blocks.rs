//! Blocks without braces: after `:`, between `then` and `end`, or by indentation alone.

use super::edit::{Edit, Fix};
use super::site::{Site, error};
use crate::syntax::grammar::Rule;
use crate::syntax::scan::{Token, TokenKind};

/// Puts braces around the block, and around those of each `else` that belongs to it.
pub(super) fn fix(site: &Site) -> Option<Fix> {
    let text = site.scan.text;
    let tokens = site.scan.tokens_from(site.skipped.item.start);
    let indent = tokens[0].indent;
    let is_indented = |token: &Token| token.starts_line && token.indent > indent;
    if !site.expects(Rule::open_brace) {
        return None;
    }
    let marker = site.word(site.stop);
    let has_body_below = |index: usize| tokens.get(index).is_some_and(is_indented);
    let is_statement = site.skipped.lone == Rule::lone_statement;
    let (mut index, first) = match marker {
        ":" if !is_statement && !has_body_below(site.stop + 1) => return None,
        ":" | "then" | "do" => (
            site.stop + 1,
            Edit::replace(tokens[site.stop].span.range(), " {"),
        ),
        "" if site.stop == site.tokens.len() && has_body_below(site.stop) => {
            (site.stop, Edit::insert(site.skipped.item.end, " {"))
        }
        _ => return None,
    };
    let mut edits = vec![first];
    let (mut depth, mut in_head, mut end) = (0_usize, false, None);
    while let Some(token) = tokens.get(index) {
        let word = match token.kind {
            TokenKind::Text => "",
            _ => token.text(text),
        };
        let range = token.span.range();
        let is_level = depth == 0 && token.indent == indent;
        match word {
            "then" | ":" if in_head && depth == 0 => {
                in_head = false;
                edits.push(Edit::replace(range, " {"));
            }
            "end" if is_level && marker != ":" => {
                end = Some(token.span);
                edits.push(Edit::replace(range, "}"));
                break;
            }
            "elif" | "elseif" if is_level => {
                in_head = true;
                edits.push(Edit::replace(range, "} else if"));
            }
            "else" if is_level => {
                let next = tokens.get(index + 1).filter(|next| !next.starts_line);
                in_head = next.is_some_and(|next| matches!(next.text(text), ":" | "if"));
                let braced = if in_head { "} else" } else { "} else {" };
                edits.push(Edit::replace(range, braced));
            }
            _ if depth == 0 && token.starts_line && token.indent <= indent => break,
            _ => {
                if in_head && depth == 0 && token.starts_line {
                    in_head = false;
                    edits.push(Edit::insert(tokens[index - 1].span.end, " {"));
                }
                match token.kind {
                    TokenKind::Open(_) => depth += 1,
                    TokenKind::Close(_) if depth == 0 => break,
                    TokenKind::Close(_) => depth -= 1,
                    _ => {}
                }
            }
        }
        index += 1;
    }
    if in_head {
        return None;
    }
    let (message, help): (&str, &str) = match (marker, end) {
        ("then" | "do", _) => (
            &format!("a block stands between braces, not between `{marker}` and `end`"),
            &format!("write `{{` for `{marker}`, and `}}` for its `end`"),
        ),
        ("", Some(_)) => (
            "a block stands between braces, and has no `end`",
            "add `{` here, and write `}` for its `end`",
        ),
        ("", None) => (
            "a block needs braces, however short it is",
            "add `{` here, and `}` after the block",
        ),
        _ => (
            "a block stands between braces: indentation means nothing",
            "write `{` for the `:`, and add `}` after the block",
        ),
    };
    if end.is_none() {
        edits.push(Edit::insert(tokens[index - 1].span.end, " }"));
    }
    let last = end.unwrap_or(tokens[index - 1].span);
    let error = error(site.skipped.error.span, message, help).related(last, "the block ends here");
    Some(Fix::plain(error, edits))
}
