//! Whether a space stands between neighbours on one line.

use crate::syntax::concrete::{Role, Token};

pub(super) fn between(left: &Token, right: &Token) -> bool {
    match (left.text, right.text) {
        // `--` would look like another language's operator, but `- -` joins the line before.
        ("-", "-") => !left.starts_item,
        ("for", "(") => true,
        ("{", "}") | ("::", _) | (_, "::") => false,
        ("." | "?." | ".." | "..=" | "@", _) | (_, "." | "?." | ".." | "..=") => false,
        _ if left.role == Role::Prefix || right.role == Role::Postfix => false,
        (_, "(" | "[") if right.role != Role::Detached => false,
        _ => may_follow(left) && may_precede(right),
    }
}

/// Whether a space may follow the token. One does if a comment is next.
pub(super) fn may_follow(token: &Token) -> bool {
    match token.text {
        "(" | "[" => false,
        "{" => token.role != Role::StateBrace,
        _ => true,
    }
}

/// Whether a space may precede the token. One does if a comment is before it.
pub(super) fn may_precede(token: &Token) -> bool {
    match token.text {
        ")" | "]" | "," | ";" | ":" => false,
        "}" => token.role != Role::StateBrace,
        _ => true,
    }
}
