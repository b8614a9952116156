//! Writes a text again in ways that mean the same.

use fastrand::Rng;

use crate::pieces::Piece;

/// Other white space within and around the same lines. It must format to the same text.
pub fn spaces(pieces: &[Piece], random: &mut Rng) -> String {
    let mut text = String::new();
    let mut starts_line = false;
    let is_apart = |it: char| "()[]{},;".contains(it);
    for piece in pieces {
        let is_optional =
            piece.gap.is_empty() || text.ends_with(is_apart) || piece.text.starts_with(is_apart);
        // A space after it decides whether a line goes on from the one before.
        let is_after_first_minus = starts_line && text.ends_with('-');
        starts_line = piece.gap.contains('\n') || starts_line && text.ends_with("*/");
        let mut space = || pick(random, &[" ", " ", "  ", "\t", "\u{a0}", "       "]);
        let gap = match piece.gap.matches('\n').count() {
            // The margin of a comment of several lines is a part of its shape.
            _ if piece.text.contains('\n') => piece.gap.to_owned(),
            0 if is_after_first_minus => piece.gap.to_owned(),
            0 if is_optional => space().repeat(random.usize(..2)),
            0 => space().to_owned(),
            1 => format!("{}\n{}", space(), space()),
            _ => format!("{}\n", space()).repeat(random.usize(2..5)),
        };
        text.extend([&gap, piece.text]);
    }
    text
}

/// More line ends, where the manual says that they do not count.
pub fn line_breaks(pieces: &[Piece], random: &mut Rng) -> String {
    let rarity = random.usize(3..30);
    let breaks = ["\n", "\n", "\n\n"];
    fill_gaps(pieces, |may_break| match random.usize(..rarity) {
        0 if may_break => pick(random, &breaks).to_owned(),
        _ => String::new(),
    })
}

/// A numbered comment in every gap between two tokens.
pub fn comments(pieces: &[Piece], random: &mut Rng) -> String {
    let forms = [
        " /*#*/",
        " /* # /* \" */ */ ",
        " // #\n",
        "\n// # {\n\n",
        "\n  /* #\n   * */",
        " /* #\n*/ ",
    ];
    let mut number = 0;
    fill_gaps(pieces, |may_break| {
        number += 1;
        let forms = if may_break { &forms[..] } else { &forms[..2] };
        pick(random, forms).replace('#', &number.to_string())
    })
}

/// Puts text before each token. `filling` is told whether that may hold a line end.
fn fill_gaps(pieces: &[Piece], mut filling: impl FnMut(bool) -> String) -> String {
    let mut text = String::new();
    let mut open = Vec::new();
    let mut last = "";
    for piece in pieces {
        let is_after_comment = last.starts_with("//");
        if piece.is_comment {
            text.extend([piece.gap, piece.text]);
            last = piece.text;
            continue;
        }
        let may_break = piece.gap.contains('\n')
            || open.last() == Some(&"(")
            || open.last() == Some(&"[") && piece.text != "-"
            || matches!(
                last,
                "{" | "," | "=" | "=>" | "->" | "+" | "*" | "&&" | "=="
            )
            || matches!(piece.text, "}" | "{" | "." | "else" | "+" | "||" | "<");
        match (is_after_comment, piece.gap.contains('\n')) {
            // A gap after a `-` decides whether its line goes on from the one before.
            (false, false) if last == "-" && piece.gap.is_empty() => {}
            (false, _) => text.extend([&filling(may_break), piece.gap]),
            (true, true) => text.extend([piece.gap, &filling(may_break)]),
            (true, false) => {}
        }
        text.push_str(piece.text);
        match piece.text {
            "(" | "[" | "{" => open.push(piece.text),
            ")" | "]" | "}" => drop(open.pop()),
            _ => {}
        }
        last = piece.text;
    }
    text
}

fn pick<'a>(random: &mut Rng, choices: &[&'a str]) -> &'a str {
    choices[random.usize(..choices.len())]
}
