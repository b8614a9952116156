//! Advice for the syntax errors that people are known to make.

use crate::source::Span;
use crate::syntax::grammar::{Failure, Rule};
use crate::syntax::scan::Scan;

pub(super) fn advice(scan: &Scan, item: Span, failure: &Failure) -> Option<&'static str> {
    let tokens = scan.tokens_in(item);
    let (before, rest) =
        tokens.split_at(tokens.partition_point(|token| token.span.end <= failure.offset));
    let first = tokens.first()?.text(scan.text);
    let previous = before.last().map_or("", |token| token.text(scan.text));
    let found = rest.first().map_or("", |token| token.text(scan.text));
    let expects = |rule| failure.expected.contains(&rule);
    let follows = |word| before.iter().any(|token| token.text(scan.text) == word);
    Some(match (previous, found) {
        ("let" | "var", "mut") => "declare a variable with `var`",
        (_, "::") => "write `.` between the parts of a path",
        (_, "and") => "write `&&`",
        (_, "or") => "write `||`",
        ("not", _) => "write `!` in place of `not`",
        ("elif" | "elseif", _) | (_, "elif" | "elseif") => "write `else if`",
        ("+", "+") => "write `+= 1`",
        ("{", "{") if follows("\"") => "write `\\{` for a brace in a string",
        (_, ".." | "..=") => "a range can stand only after `for … in`",
        (_, "=>") if !expects(Rule::fat_arrow) && !expects(Rule::arrow) => {
            "a rule such as `x => x + 1` can stand only as an argument"
        }
        (_, ".") if expects(Rule::operand) || expects(Rule::argument) => {
            "a number starts with a digit: `0.5`"
        }
        (_, "<") if expects(Rule::question_mark) => {
            "a type's arguments stand in square brackets: `List[Int]`"
        }
        (_, "?") => "choose between two values with `if condition { a } else { b }`",
        (_, "=") if expects(Rule::infix) && expects(Rule::open_brace) => "compare with `==`",
        (_, ":") if expects(Rule::equals) || expects(Rule::close_paren) && expects(Rule::infix) => {
            "give a name its value with `=`"
        }
        (_, "(") if first == "system" => "a system that takes components is an `entity system`",
        (_, "{") if expects(Rule::EOI) && expects(Rule::arguments) => {
            "build a value with parentheses: `Row(count = 1)`"
        }
        (_, ";") if expects(Rule::EOI) => {
            "items between braces are separated by a comma or a line end"
        }
        _ if expects(Rule::open_brace) && expects(Rule::infix) && follows("spawn") => {
            "put parentheses around a `spawn` that a block follows"
        }
        ("", "let" | "var") if expects(Rule::declaration) => {
            "outside a block, a value is a `const` or a field of a `resource`"
        }
        ("", "func" | "function" | "def") => "a function starts with `fn`",
        ("", _) if expects(Rule::declaration) => {
            "a declaration starts with a word such as `component`, `system`, `event`, `machine` or `fn`"
        }
        ("", _) if expects(Rule::member) => {
            "write a field, `state`, `enter`, `exit`, `suspend`, `resume`, `update`, `when`, `after`, `every`, `event` or `run`"
        }
        _ => return None,
    })
}
