//! Other languages' comments and quotes, a word processor's signs, and strings left open.

use super::edit::{Edit, Fix, HOLE};
use super::site::error;
use super::{TrialParser, brackets};
use crate::diagnostic::{Code, Diagnostic};

use crate::syntax::scan::{Scan, TokenKind};

const QUOTES: [char; 8] = ['"', '\'', '`', '‘', '’', '“', '”', '„'];

/// Takes the errors of the scan.
pub(super) fn fixes(scan: &Scan, errors: &[Diagnostic], parser: &mut TrialParser) -> Vec<Fix> {
    let mut fixes = Vec::from_iter((0..scan.tokens.len()).filter_map(|index| dashes(scan, index)));
    for error in errors {
        if error.code == Code::UNKNOWN_CHARACTER {
            fixes.extend(character(scan, error));
        } else if error.code == Code::UNCLOSED_TEXT {
            fixes.extend(open_string(scan, error, parser));
        }
    }
    fixes
}

fn rest_of_line(text: &str, start: u32) -> &str {
    text[start as usize..].lines().next().unwrap_or_default()
}

/// Lua's comments, and `x--`.
fn dashes(scan: &Scan, index: usize) -> Option<Fix> {
    let token = &scan.tokens[index];
    let start = token.span.range().start;
    if token.kind != TokenKind::Symbol
        || !scan.text[start..].starts_with("--")
        || scan.text[..start].ends_with('-')
    {
        return None;
    }
    let span = token.span.prefix(2);
    let rest = rest_of_line(scan.text, span.end);
    let stands_apart = token.starts_line || scan.text[..start].ends_with(char::is_whitespace);
    let step = |help| error(span, "GameLang has no `++` or `--`", help);
    let after = rest.trim_start();
    if !stands_apart {
        let ends =
            after.is_empty() || after.starts_with([';', '}', ')']) || after.starts_with("//");
        // In the head of a C loop, the whole head is the mistake.
        let edits = vec![Edit::replace(span.range(), " -= 1")];
        return (ends && !after.starts_with(')')).then(|| Fix::plain(step("write `-= 1`"), edits));
    }
    let code = rest.split("//").next()?.trim_end().trim_end_matches(';');
    let is_one_name = !code.is_empty() && code.chars().all(|it| it.is_alphanumeric() || it == '.');
    // `--lives` is a statement, which the checker warns of.
    if token.starts_line && token.indent > 0 && is_one_name {
        return None;
    }
    let is_prose = rest.starts_with(' ') && after.starts_with(char::is_alphabetic);
    if !token.starts_line && !is_prose {
        return None;
    }
    let block_end = rest
        .starts_with("[[")
        .then(|| scan.text[start..].find("]]"));
    let (end, help) = match block_end.flatten() {
        Some(end) => (
            end,
            "a comment of several lines stands between `/*` and `*/`",
        ),
        None => (rest.len(), "a comment starts with `//`"),
    };
    let edit = Edit::replace(start..start + end + 2, "");
    let error = error(span, "`--` does not start a comment", help);
    Some(Fix::plain(error, [edit]))
}

fn character(scan: &Scan, reported: &Diagnostic) -> Option<Fix> {
    let start = reported.span.range().start;
    let line = rest_of_line(scan.text, reported.span.start);
    let first = line.chars().next()?;
    let rest = &line[first.len_utf8()..];
    let name = (rest.split(|it: char| !it.is_alphanumeric() && !"_.".contains(it))).next()?;
    // Replaces so many bytes. Without a message of its own, it keeps that of the scan.
    let fix = |length: usize, new: &str, message: Option<&str>, help: &str| {
        let mut error = reported.clone().help(help);
        error.message = message.map_or(error.message, str::to_owned);
        let edit = Edit::replace(start..start + length, new);
        Some(Fix::plain(error, [edit]))
    };
    let before = scan.text[..start].trim_end_matches([' ', '\t']);
    let wants_value = before.ends_with(['=', '(', '[', '<', '>', '+', '-', '*', ','])
        || before.ends_with(" if")
        || before.ends_with("return");
    match first {
        '#' if rest.starts_with('[') || rest.starts_with("![") => fix(
            line.rfind(']').map_or(line.len(), |end| end + 1),
            "",
            Some("GameLang has no `#[…]` attributes"),
            "remove it: every type can be copied, compared, printed and saved as it is",
        ),
        '#' if wants_value && name.starts_with(char::is_alphabetic) => fix(
            1 + name.len(),
            HOLE,
            Some("`#` does not give a length"),
            &format!("write `{name}.len()`"),
        ),
        '#' => {
            let message = Some("`#` does not start a comment");
            fix(line.len(), "", message, "a comment starts with `//`")
        }
        '$' if rest.starts_with('"') => fix(
            1,
            "",
            Some("a string needs no `$`"),
            "remove it: every string can hold values, as in `\"score {score}\"`",
        ),
        '$' if !name.is_empty() => fix(
            1 + name.len(),
            HOLE,
            Some("GameLang has no nodes to find with `$`"),
            "keep an `Entity` in a component or a resource, or find one with `query`",
        ),
        '~' if rest.starts_with('=') => fix(2, "!=", Some("GameLang has no `~=`"), "write `!=`"),
        '~' => {
            let help = "flip the bits of `x` with `x ^ -1`";
            fix(1, "", Some("GameLang has no `~`"), help)
        }
        '\\' if rest.trim().is_empty() => {
            let end = (scan.text[start..].find('\n')).map_or(line.len(), |end| end + 1);
            let help =
                "remove it: a line goes on after an operator or a comma, and inside parentheses";
            fix(end, " ", Some("`\\` does not continue a line"), help)
        }
        '\'' if is_label(before, name, &rest[name.len()..]) => fix(
            1,
            "",
            Some("a label has no `'`"),
            &format!("write `{name}`"),
        ),
        _ if QUOTES.contains(&first) => {
            let is_closer =
                |it| it == first || QUOTES.contains(&it) && !first.is_ascii() && it != '\'';
            let inner = &rest[..rest.find(is_closer)?];
            let length =
                first.len_utf8() + inner.len() + rest[inner.len()..].chars().next()?.len_utf8();
            let message = match first.is_ascii() {
                true => "a string stands between double quotes",
                false => "a string stands between straight quotes, and these are curly",
            };
            let is_plain = inner.len() <= 40 && !inner.contains('"');
            let help = format!("write `\"{}\"`", if is_plain { inner } else { "…" });
            let mut fix = fix(length, "\"\"", Some(message), &help)?;
            fix.error.span.end = (start + length) as u32;
            Some(fix)
        }
        _ => match lookalike(first)?.as_str() {
            "" => {
                let help = "delete it: it is invisible, and often comes with pasted text";
                fix(first.len_utf8(), "", None, help)
            }
            sign => fix(first.len_utf8(), sign, None, &format!("write `{sign}`")),
        },
    }
}

/// Rust's `'outer:` and `break 'outer`.
fn is_label(before: &str, name: &str, after: &str) -> bool {
    let is_jump = before.ends_with("break") || before.ends_with("continue");
    let labelled = after.strip_prefix(':').map_or("", str::trim_start);
    !name.is_empty()
        && (is_jump
            || ["for ", "while ", "loop "]
                .iter()
                .any(|it| labelled.starts_with(it)))
}

fn lookalike(character: char) -> Option<String> {
    let sign = match character {
        '×' | '·' | '∗' => "*",
        '÷' | '∕' => "/",
        '−' | '–' | '—' | '‐' | '‑' => "-",
        '≤' => "<=",
        '≥' => ">=",
        '≠' => "!=",
        '→' => "->",
        '⇒' => "=>",
        '…' => "..",
        '、' => ",",
        '。' => ".",
        '\u{37e}' => ";",
        '\u{ad}' | '\u{200b}'..='\u{200f}' | '\u{2060}' => "",
        // The full-width forms lie in the order of ASCII.
        '！'..='～' => return char::from_u32(u32::from(character) - 0xFEE0).map(String::from),
        _ => return None,
    };
    Some(sign.to_owned())
}

/// Tries a quote at the end of the line, and before each sign near it.
fn open_string(scan: &Scan, reported: &Diagnostic, parser: &mut TrialParser) -> Option<Fix> {
    let span = reported.span;
    let string = scan.text[span.range()]
        .strip_prefix('"')
        .filter(|it| !it.starts_with("\"\""))?;
    let start = span.range().start + 1;
    if let Some((offset, curly)) = string.match_indices(['”', '“']).next() {
        let error = reported.clone().help("its last quote is curly: write `\"`");
        let range = start + offset..start + offset + curly.len();
        return Some(Fix::guess(error, Edit::replace(range, "\"")));
    }
    let signs = string
        .rmatch_indices([')', ']', '}', '{', ',', ';', '=', ':'])
        .map(|(offset, _)| start + offset);
    let places = std::iter::once(span.range().end).chain(signs).take(8);
    let mut edits = Vec::from_iter(places.map(|place| Edit::insert(place as u32, "\"")));
    let quotes = string.match_indices('"').take(4);
    edits.extend(quotes.map(|(offset, _)| Edit::insert((start + offset) as u32, "}")));
    // Or the line's other quotes are the ones that are wrong.
    let line_start = scan.text[..start].rfind('\n').map_or(0, |end| end + 1);
    let before = scan.text[line_start..start - 1].rmatch_indices(['(', '[', ',', '=', ' ']);
    let places = before.take(12).map(|(offset, _)| line_start + offset + 1);
    edits.extend(places.map(|place| Edit::insert(place as u32, "\"")));
    let within = brackets::declaration_around(scan, span.start);
    let edit = edits.into_iter().find(|edit| {
        let is_within = within.start <= edit.range.start && edit.range.end <= within.end;
        is_within
            && parser.errors(&super::edit::apply(scan.text, within.clone(), [edit]).0) == Some(0)
    })?;
    Some(Fix::guess(reported.clone(), edit))
}
