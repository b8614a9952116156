//! Puts "expected …, found …" into plain words.

use crate::diagnostic::{Code, Diagnostic};
use crate::source::Span;
use crate::syntax::grammar::{self, Failure, Rule};
use crate::syntax::scan::{Scan, TokenKind};

/// A name is cut short in a message after this many characters.
const MAX_SHOWN: usize = 40;

/// A longer list of what was expected helps nobody.
const MAX_CHOICES: usize = 6;

pub(super) fn unexpected(scan: &Scan, item: Span, failure: &Failure) -> Diagnostic {
    let (span, found) = found(scan, item, failure.offset);
    let mut expected: Vec<String> = Vec::new();
    for words in failure.expected.iter().filter_map(|&rule| describe(rule)) {
        if !expected.contains(&words) {
            expected.push(words);
        }
    }
    // Tokens first, then the vaguer choices.
    expected.sort_by_key(|words| !words.starts_with('`'));
    let message = match expected.as_slice() {
        [] => format!("did not expect {found} here"),
        many if many.len() > MAX_CHOICES => format!("did not expect {found} here"),
        [only] => format!("expected {only}, found {found}"),
        [others @ .., last] => format!("expected {} or {last}, found {found}", others.join(", ")),
    };
    Diagnostic::new(Code::UNEXPECTED_TEXT, span, message)
}

fn found(scan: &Scan, item: Span, offset: u32) -> (Span, String) {
    let here = item.with(offset, offset);
    if scan.outline[offset as usize..].starts_with('\n') {
        return (here, "the end of the line".into());
    }
    // Where the grammar splits a symbol such as `::`, the whole of it is shown.
    let index = scan.tokens.partition_point(|it| it.span.end <= offset);
    let Some(token) = scan.tokens.get(index) else {
        return (here, "the end of the file".into());
    };
    let text = token.text(scan.text);
    let is_reserved = || {
        !text.starts_with(|first: char| first.is_ascii_digit())
            && grammar::parse(Rule::local_name, &scan.outline, token.span).is_err()
    };
    let words = match token.kind {
        TokenKind::Quote | TokenKind::Text => "a string".into(),
        TokenKind::Word if is_reserved() => format!("the reserved word `{text}`"),
        _ => match text.char_indices().nth(MAX_SHOWN) {
            Some((end, _)) => format!("`{}…`", &text[..end]),
            None => format!("`{text}`"),
        },
    };
    (token.span, words)
}

/// `None` for what could always follow, such as an operator, and would only be noise.
fn describe(rule: Rule) -> Option<String> {
    let words = match rule {
        Rule::EOI => "the end of the line",
        Rule::open_brace => "`{`",
        Rule::close_brace => "`}`",
        Rule::open_paren => "`(`",
        Rule::close_paren => "`)`",
        Rule::close_bracket => "`]`",
        Rule::comma => "`,`",
        Rule::colon => "`:`",
        Rule::arrow => "`->`",
        Rule::fat_arrow => "`=>`",
        Rule::equals => "`=`",
        Rule::name | Rule::local_name | Rule::path => "a name",
        Rule::number => "a number",
        Rule::plain_string => "a string",
        Rule::declaration => "a declaration",
        Rule::signature => "`fn`",
        Rule::duration => "a duration",
        Rule::field => "a field",
        Rule::variant => "a variant",
        Rule::parameter => "a parameter",
        Rule::component_parameter => "a component",
        Rule::trigger => "an event",
        Rule::clause => "a clause",
        Rule::extern_member => "a field or a function",
        Rule::member => "a member of a machine",
        Rule::target => "a state",
        Rule::input_binding | Rule::gesture | Rule::gesture_step => "an input",
        Rule::keyword_held | Rule::keyword_then | Rule::keyword_within => return None,
        Rule::context_item => "an action",
        Rule::statement => "a statement",
        Rule::expression | Rule::operand | Rule::primary | Rule::argument => "an expression",
        Rule::alternative => "a pattern",
        Rule::type_name => "a type",
        Rule::type_parameter => "a type parameter",
        Rule::keyword_is | Rule::keyword_has | Rule::keyword_mut => return None,
        _ => return grammar::keyword(rule).map(|keyword| format!("`{keyword}`")),
    };
    Some(words.into())
}

#[cfg(test)]
mod tests {
    use super::{Rule, describe};

    #[test]
    fn no_rule_is_shown_by_its_name() {
        for &rule in Rule::all_rules() {
            let Some(words) = describe(rule) else {
                continue;
            };
            let is_token = words.starts_with('`') && words.ends_with('`');
            let is_phrase = ["a ", "an ", "the "].iter().any(|it| words.starts_with(it));
            assert!(
                (is_token || is_phrase) && !words.contains('_'),
                "{rule:?}: {words}"
            );
        }
    }
}
