//! Holds the formatter to its promises on any text.
//!
//! The formatter guards itself by comparing what the grammar matched. This is a second opinion: it
//! compares syntax trees, and finds the tokens by itself.

mod pieces;
mod scramble;

use fastrand::Rng;
use gamelang::source::Sources;

/// Panics unless the formatter keeps the text's tree and comments, and a second run changes nothing.
/// The same must hold with a comment in every gap, with more line breaks, or with other spacing:
/// the seed's remainder by three says which. Text with syntax errors must be refused.
pub fn check(text: &str, seed: u64) {
    let Some(original) = Reading::of(text) else {
        let errors = gamelang::format(text).expect_err("it has syntax errors");
        assert!(!errors.is_empty());
        assert!(errors.iter().all(|it| text.get(it.span.range()).is_some()));
        return;
    };
    let formatted = check_promises(text, &original);

    let pieces = pieces::split(text, &original.comments);
    let random = &mut Rng::with_seed(seed);
    let variant = match seed % 3 {
        0 => scramble::comments(&pieces, random),
        1 => scramble::line_breaks(&pieces, random),
        _ => {
            let respaced = scramble::spaces(&pieces, random);
            return assert_same(&gamelang::format(&respaced).unwrap(), &formatted);
        }
    };
    let reading = Reading::of(&variant).unwrap_or_else(|| panic!("broken:\n{variant}"));
    assert_same(&reading.tree, &original.tree);
    check_promises(&variant, &reading);
}

/// Gives the formatted text.
fn check_promises(text: &str, before: &Reading) -> String {
    let formatted = gamelang::format(text).unwrap_or_else(|errors| panic!("{errors:?}\n{text}"));
    let mut comments = before.comments.clone();
    if formatted != text {
        let after = Reading::of(&formatted).unwrap_or_else(|| panic!("broken:\n{formatted}"));
        assert_same(&after.tree, &before.tree);
        assert_eq!(after.comment_lines(&formatted), before.comment_lines(text));
        assert_same(&gamelang::format(&formatted).unwrap(), &formatted);
        comments = after.comments;
    }
    // The lines of a string are its author's.
    let pieces = pieces::split(&formatted, &comments).into_iter();
    let pieces = pieces.flat_map(|it| {
        [
            it.gap,
            if it.text.starts_with('"') {
                "\""
            } else {
                it.text
            },
        ]
    });
    let code = String::from_iter(pieces);
    let mut lines = code.lines();
    assert_eq!(lines.find(|line| *line != line.trim_end()), None);
    formatted
}

/// Shows only the surroundings of the first difference.
#[track_caller]
fn assert_same(found: &str, expected: &str) {
    let pairs = found.bytes().zip(expected.bytes());
    let same = pairs.take_while(|(one, other)| one == other).count();
    let around = |text: &str| {
        let start = text.floor_char_boundary(same.saturating_sub(300));
        text[start..text.floor_char_boundary(same + 100)].to_owned()
    };
    assert!(
        found == expected,
        "found:\n{}\n\nexpected:\n{}",
        around(found),
        around(expected)
    );
}

/// What the parser makes of a text.
struct Reading {
    /// Without places.
    tree: String,
    comments: Vec<std::ops::Range<usize>>,
}

impl Reading {
    fn of(text: &str) -> Option<Self> {
        let mut sources = Sources::new();
        sources.add("proof.gl", text);
        let (printed, comments) = gamelang::printed_tree(&sources)?;
        let mut parts = printed.split("Span { file: FileId(0), ");
        let first = parts.next();
        let rest = parts.map(|part| part.split_once('}').map_or(part, |(_, rest)| rest));
        Some(Self {
            tree: first.into_iter().chain(rest).collect(),
            comments: comments.iter().map(|it| it.range()).collect(),
        })
    }

    fn comment_lines<'a>(&self, text: &'a str) -> Vec<&'a str> {
        let lines = self.comments.iter().flat_map(|it| text[it.clone()].lines());
        lines.map(str::trim).collect()
    }
}
