//! The formulas of a string's methods.
//!
//! None asks the standard library about a character, since its tables change with each version of
//! Unicode that Rust takes up.

use std::str::FromStr;

use unicode_case_mapping::{to_lowercase, to_uppercase};

/// Decimal digits after an optional sign, if the type can hold them.
pub fn to_whole<T: FromStr>(text: &str) -> Option<T> {
    text.parse().ok()
}

/// The value nearest to a decimal number, if that is finite.
pub fn to_float<T: FromStr + Copy + Into<f64>>(text: &str) -> Option<T> {
    text.parse()
        .ok()
        .filter(|&number: &T| number.into().is_finite())
}

/// The text without white space at its ends.
pub fn trim(text: &str) -> &str {
    text.trim_matches(|character| {
        matches!(character, '\t'..='\r' | '\u{2000}'..='\u{200A}')
            || " \u{85}\u{A0}\u{1680}\u{2028}\u{2029}\u{202F}\u{205F}\u{3000}".contains(character)
    })
}

/// The text in capitals.
pub fn upper(text: &str) -> String {
    if text.is_ascii() {
        return text.to_ascii_uppercase();
    }
    (text.chars().flat_map(|it| mapped(it, to_uppercase(it)))).collect()
}

/// The text in small letters.
pub fn lower(text: &str) -> String {
    if text.is_ascii() {
        return text.to_ascii_lowercase();
    }
    let has_case = |it: char| to_lowercase(it)[0] != 0 || to_uppercase(it)[0] != 0;
    let ends_word = |at: usize| {
        text[..at].ends_with(has_case) && !text[at + 'Σ'.len_utf8()..].starts_with(has_case)
    };
    let letters = (text.char_indices()).map(|(at, it)| match it {
        'Σ' if ends_word(at) => 'ς',
        _ => it,
    });
    (letters.flat_map(|it| mapped(it, to_lowercase(it)))).collect()
}

/// A mapping is padded with zeros, and has nothing else where the character stays.
fn mapped<const N: usize>(character: char, mapping: [u32; N]) -> impl Iterator<Item = char> {
    let same = (mapping[0] == 0).then_some(character);
    let others = mapping.into_iter().take_while(|code| *code != 0);
    same.into_iter().chain(others.filter_map(char::from_u32))
}
