//! One slip in a sound program draws errors about that slip alone.

use std::collections::HashSet;
use std::ops::Range;

use super::{diagnose, random_numbers, sound_programs};
use crate::diagnostic::Diagnostic;

#[test]
fn a_slip_seldom_draws_a_follow_on() {
    let (right, all) = survey(4);
    assert!(right * 100 >= all * 95, "{right} of {all}");
}

#[test]
#[ignore = "takes a minute; run it with --nocapture to see each follow-on"]
fn many_slips() {
    let (right, all) = survey(30);
    println!("{right} of {all} slips draw exactly their own errors");
    assert!(right * 100 >= all * 95);
}

/// A program with one name misspelled, or its declaration deleted.
struct Slip {
    text: String,
    name: String,
}

/// Makes this many slips in each program. Gives how many drew the right errors, and how many drew any.
fn survey(count: usize) -> (usize, usize) {
    let (mut right, mut all) = (0, 0);
    let mut draw = random_numbers();
    for (program, text) in sound_programs() {
        let known: HashSet<_> = diagnose(&text).into_iter().map(|it| it.message).collect();
        let (words, lines) = (words(&text), declarations(&text));
        for round in 0..count {
            let slip = if round % 4 == 3 && !lines.is_empty() {
                let (line, name) = lines[draw(lines.len())].clone();
                edit(&text, line, "", name)
            } else {
                let word = words[draw(words.len())].clone();
                edit(&text, word.end..word.end, "q", &text[word])
            };
            let mut found = diagnose(&slip.text);
            found.retain(|it| !known.contains(&it.message));
            // A misspelled keyword is the parser's business.
            if !found.iter().any(Diagnostic::is_error) || found.iter().any(is_syntax_error) {
                continue;
            }
            all += 1;
            if found.len() <= 3 && found.iter().all(|it| is_about(it, &slip)) {
                right += 1;
                continue;
            }
            println!("{program}: `{}` draws {}", slip.name, found.len());
            found.sort_by_key(|it| is_about(it, &slip));
            for it in found.iter().take(3) {
                println!("    {}: {}", it.code, it.message);
            }
        }
    }
    (right, all)
}

fn edit(text: &str, range: Range<usize>, replacement: &str, name: &str) -> Slip {
    let mut text = text.to_owned();
    text.replace_range(range, replacement);
    let name = name.to_owned();
    Slip { text, name }
}

fn is_about(diagnostic: &Diagnostic, slip: &Slip) -> bool {
    let place = &slip.text[diagnostic.span.range()];
    let is_name = |word: &str| word == slip.name || word.strip_suffix('q') == Some(&slip.name);
    let mut quoted = diagnostic.message.split('`').skip(1).step_by(2);
    diagnostic.is_error() && (is_name(place) || quoted.any(is_name))
}

fn is_syntax_error(diagnostic: &Diagnostic) -> bool {
    diagnostic.code.to_string().starts_with("E00")
}

/// The words of each line, up to its first comment or string.
fn words(text: &str) -> Vec<Range<usize>> {
    let code = text
        .lines()
        .filter_map(|line| line.split("//").next()?.split('"').next());
    let words = code.flat_map(|code| code.split(|it: char| !it.is_alphanumeric() && it != '_'));
    words
        .filter(|word| word.starts_with(char::is_alphabetic))
        .map(|word| range_in(text, word))
        .collect()
}

/// The lines that hold one whole declaration, local or field, each with its name.
fn declarations(text: &str) -> Vec<(Range<usize>, &str)> {
    const KEYWORDS: [&str; 12] = [
        "archetype",
        "button",
        "component",
        "const",
        "enum",
        "event",
        "fn",
        "let",
        "resource",
        "state",
        "struct",
        "var",
    ];
    let declaration = |line| {
        let code = str::trim_start(line);
        let rest = match code.split_once(' ')? {
            (keyword, rest) if KEYWORDS.contains(&keyword) => rest,
            (field, _) => field.strip_suffix(':')?,
        };
        let name = rest
            .split(|it: char| !it.is_alphanumeric() && it != '_')
            .next()?;
        let is_whole =
            code.matches(['{', '(', '[']).count() == code.matches(['}', ')', ']']).count();
        is_whole.then(|| (range_in(text, line), name))
    };
    text.lines().filter_map(declaration).collect()
}

fn range_in(text: &str, part: &str) -> Range<usize> {
    let start = part.as_ptr().addr() - text.as_ptr().addr();
    start..start + part.len()
}
