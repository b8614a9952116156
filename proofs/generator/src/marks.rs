//! Marks in a declaration's text, for what is settled only once it has a library.

use std::fmt::Display;

/// Where `pub` would stand. The next name is the one declared.
pub const DECLARES: char = '\u{e000}';
/// The next name is declared too, as a part of the same.
pub const ALSO_DECLARES: char = '\u{e001}';
const NAME: char = '\u{e002}';
const FORM: char = '\u{e003}';
const END: char = '\u{e004}';

/// Follows the spelling of a name that another library may have too.
const CLASHES: char = '#';
/// Follows the spelling of a function's name that one library may have twice.
const SHARES: char = '+';

#[derive(Clone, Copy)]
pub enum Piece<'a> {
    Text(&'a str),
    /// With its marks, so that two names of one spelling differ.
    Name(&'a str),
    Form(&'a str),
    Declares,
    AlsoDeclares,
}

/// The name of a declaration, which may need its library before it.
pub fn name(spelling: &str) -> String {
    format!("{NAME}{spelling}{END}")
}

/// Another name, which is spelled like this one if the two come to lie in different libraries.
pub fn clashing(name: &str) -> String {
    self::name(&format!("{}{CLASHES}", spelling(name)))
}

/// Another function's name, which is spelled like this one.
pub fn shared(name: &str) -> String {
    self::name(&format!("{}{SHARES}", spelling(name)))
}

pub fn is_clashing(name: &str) -> bool {
    name.contains(CLASHES)
}

pub fn spelling(name: &str) -> &str {
    name.trim_matches([NAME, END, CLASHES, SHARES])
}

/// Says that the text uses a form. A list of its own would also count the text that is thrown away.
pub fn form(form: impl Display, text: impl Display) -> String {
    format!("{text}{FORM}{form}{END}")
}

/// Marks these words as names, wherever they are no member and no part of a Rust path.
pub fn with_names(text: &str, words: &[&str]) -> String {
    let is_letter = |it: char| it.is_alphanumeric() || it == '_';
    let mut marked = String::new();
    for piece in text.split_inclusive(|it| !is_letter(it)) {
        let word = piece.trim_end_matches(|it| !is_letter(it));
        match words.contains(&word) && !marked.ends_with(['.', ':', NAME]) {
            true => marked += &(name(word) + &piece[word.len()..]),
            false => marked += piece,
        }
    }
    marked
}

pub fn pieces(mut text: &str) -> impl Iterator<Item = Piece<'_>> {
    std::iter::from_fn(move || {
        let first = text.chars().next()?;
        let length = match first {
            DECLARES | ALSO_DECLARES => first.len_utf8(),
            NAME | FORM => text.find(END)? + END.len_utf8(),
            _ => (text.find([DECLARES, ALSO_DECLARES, NAME, FORM])).unwrap_or(text.len()),
        };
        let piece = &text[..length];
        text = &text[length..];
        Some(match first {
            DECLARES => Piece::Declares,
            ALSO_DECLARES => Piece::AlsoDeclares,
            NAME => Piece::Name(piece),
            FORM => Piece::Form(piece.trim_matches([FORM, END])),
            _ => Piece::Text(piece),
        })
    })
}

pub fn names(text: &str) -> impl Iterator<Item = &str> {
    pieces(text).filter_map(|piece| match piece {
        Piece::Name(name) => Some(name),
        _ => None,
    })
}

pub fn declared(text: &str) -> impl Iterator<Item = &str> {
    let declarations = text.split([DECLARES, ALSO_DECLARES]).skip(1);
    declarations.filter_map(|it| names(it).next())
}
