//! `String`.

use std::borrow::Borrow;
use std::cmp::Ordering;
use std::fmt::{self, Write};
use std::hash::{Hash, Hasher};
use std::ops::Deref;

use gamelang_builtins::{Cause, strings};
use triomphe::Arc;

use super::{List, check_length, check_slice, to_int};

/// A string that is copied on write. It reads as a `str`, and converts from and to a `String`.
#[derive(Clone)]
pub struct Text {
    storage: Storage,
    /// Kept so that the language's `len` takes no time, and so that ASCII is known at a glance.
    characters: usize,
}

impl Text {
    /// An empty string.
    pub const fn new() -> Self {
        Self::literal("")
    }

    /// A string that needs no allocation.
    #[inline]
    pub const fn literal(text: &'static str) -> Self {
        let bytes = text.as_bytes();
        let (mut characters, mut position) = (0, 0);
        while position < bytes.len() {
            // Every byte starts a character, except those of the form 10xxxxxx.
            characters += (bytes[position] & 0xC0 != 0x80) as usize;
            position += 1;
        }
        Self {
            storage: Storage::Literal(text),
            characters,
        }
    }

    /// The contents.
    #[inline]
    pub fn as_str(&self) -> &str {
        match &self.storage {
            Storage::Literal(text) => text,
            Storage::Shared(buffer) => &buffer.text,
        }
    }
}

/// What programs call.
#[doc(hidden)]
impl Text {
    /// A string with values between braces. It gives up as soon as the result is too long.
    ///
    /// ```
    /// # use gamelang_runtime::values::{Text, show};
    /// let text = Text::format(format_args!("{:06} in {}", show(&1230), show(&2.0_f32)));
    /// assert_eq!(text.unwrap(), "001230 in 2.0");
    /// ```
    pub fn format(arguments: fmt::Arguments<'_>) -> Result<Self, Cause> {
        let mut out = Bounded {
            text: String::with_capacity(32),
            characters: 0,
        };
        out.write_fmt(arguments).map_err(|_| Cause::TooLarge)?;
        Ok(Self::counted(out.text, out.characters))
    }

    /// `text.len()`, which counts characters.
    #[inline]
    pub fn count(&self) -> i32 {
        to_int(self.characters)
    }

    /// `text += other`, in place unless the contents are shared.
    pub fn append(&mut self, other: &str) -> Result<(), Cause> {
        if let Storage::Shared(shared) = &mut self.storage
            && let Some(buffer) = Arc::get_mut(shared)
        {
            let characters = self.characters + other.chars().count();
            check_length(characters)?;
            buffer.text.push_str(other);
            buffer.index(characters);
            self.characters = characters;
        } else {
            *self = self.plus(other)?;
        }
        Ok(())
    }

    /// `text + other`.
    pub fn plus(&self, other: &str) -> Result<Self, Cause> {
        let characters = self.characters + other.chars().count();
        check_length(characters)?;
        Ok(Self::counted([self.as_str(), other].concat(), characters))
    }

    /// `text.slice(start, end)`, in characters, which leaves out `end`.
    pub fn slice(&self, start: i32, end: i32) -> Result<Self, Cause> {
        let range = check_slice(start, end, self.count())?;
        if self.characters == self.len() {
            return Ok(self[range].into());
        }
        let (known, skipped) = match &self.storage {
            Storage::Literal(_) => (0, range.start),
            Storage::Shared(buffer) => buffer.landmark(range.start),
        };
        let rest = &self[known..];
        let rest = &rest[offset(rest, skipped)..];
        Ok(rest[..offset(rest, range.len())].into())
    }

    /// `text.chars()`.
    pub fn characters(&self) -> List<Self> {
        self.chars().map(Self::from).collect()
    }

    /// `text.split(separator)`, which keeps empty pieces. An empty separator gives the characters.
    pub fn pieces(&self, separator: &str) -> Result<List<Self>, Cause> {
        if separator.is_empty() {
            return Ok(self.characters());
        }
        let pieces: List<Self> = self.split(separator).map(Self::from).collect();
        check_length(pieces.len())?;
        Ok(pieces)
    }

    /// `text.indexOf(part)`, in characters.
    pub fn index_of(&self, part: &str) -> Option<i32> {
        Some(to_int(self[..self.find(part)?].chars().count()))
    }

    /// `text.toInt()`.
    pub fn to_int(&self) -> Option<i32> {
        strings::to_whole(self)
    }

    /// `text.toFloat()`.
    pub fn to_float(&self) -> Option<f32> {
        strings::to_float(self)
    }

    /// `text.toLong()`.
    pub fn to_long(&self) -> Option<i64> {
        strings::to_whole(self)
    }

    /// `text.toDouble()`.
    pub fn to_double(&self) -> Option<f64> {
        strings::to_float(self)
    }

    /// `text.trim()`.
    pub fn trimmed(&self) -> Self {
        strings::trim(self).into()
    }

    /// `text.upper()`.
    pub fn upper(&self) -> Result<Self, Cause> {
        Self::of_pieces([&*strings::upper(self)], "")
    }

    /// `text.lower()`.
    pub fn lower(&self) -> Result<Self, Cause> {
        Self::of_pieces([&*strings::lower(self)], "")
    }

    /// `text.replace(old, new)`. An empty `old` is found before each character, and at the end.
    pub fn replaced(&self, old: &str, new: &str) -> Result<Self, Cause> {
        Self::of_pieces(self.split(old), new)
    }

    /// It gives up as soon as the result is too long.
    fn of_pieces<'a>(
        pieces: impl IntoIterator<Item = &'a str>,
        separator: &str,
    ) -> Result<Self, Cause> {
        let (mut out, mut gap) = (Bounded::default(), "");
        for piece in pieces {
            (out.write_str(gap).and_then(|()| out.write_str(piece)))
                .map_err(|_| Cause::TooLarge)?;
            gap = separator;
        }
        Ok(Self::counted(out.text, out.characters))
    }

    fn counted(text: String, characters: usize) -> Self {
        if text.is_empty() {
            return Self::new();
        }
        let offsets = Vec::new();
        let mut buffer = Buffer { text, offsets };
        buffer.index(characters);
        Self {
            storage: Storage::Shared(Arc::new(buffer)),
            characters,
        }
    }
}

#[doc(hidden)]
impl List<Text> {
    /// `list.join(separator)`.
    pub fn joined(&self, separator: &str) -> Result<Text, Cause> {
        Text::of_pieces(self.iter().map(Text::as_str), separator)
    }
}

#[derive(Clone)]
enum Storage {
    Literal(&'static str),
    Shared(Arc<Buffer>),
}

/// How many characters lie between two that are indexed.
const STRIDE: usize = 32;

#[derive(Clone)]
struct Buffer {
    text: String,
    /// Where the characters `STRIDE`, `2 * STRIDE` and so on begin. ASCII needs none.
    offsets: Vec<usize>,
}

impl Buffer {
    /// Extends the index to the end of the text, which has this many characters.
    #[inline]
    fn index(&mut self, characters: usize) {
        while characters != self.text.len() && self.offsets.len() < characters / STRIDE {
            let last = self.offsets.last().copied().unwrap_or(0);
            self.offsets.push(last + offset(&self.text[last..], STRIDE));
        }
    }

    /// The offset of an indexed character, and how many characters later the position is.
    fn landmark(&self, position: usize) -> (usize, usize) {
        let earlier = (position / STRIDE).checked_sub(1);
        (earlier.map_or(0, |it| self.offsets[it]), position % STRIDE)
    }
}

/// Where the character at this position begins, or else the end.
fn offset(text: &str, position: usize) -> usize {
    let found = text.char_indices().nth(position);
    found.map_or(text.len(), |(offset, _)| offset)
}

/// Every ASCII character, so that taking a string apart allocates nothing for them.
const ASCII: &str = {
    const BYTES: [u8; 128] = {
        let mut bytes = [0; 128];
        let mut code = 0;
        while code < bytes.len() {
            bytes[code] = code as u8;
            code += 1;
        }
        bytes
    };
    match std::str::from_utf8(&BYTES) {
        Ok(text) => text,
        Err(_) => panic!("ASCII is UTF-8"),
    }
};

/// A writer that fails where a string would pass the limit.
#[derive(Default)]
struct Bounded {
    text: String,
    characters: usize,
}

impl Write for Bounded {
    fn write_str(&mut self, piece: &str) -> fmt::Result {
        self.characters += piece.chars().count();
        check_length(self.characters).map_err(|_| fmt::Error)?;
        self.text.write_str(piece)
    }
}

impl Default for Text {
    fn default() -> Self {
        Self::new()
    }
}

impl Deref for Text {
    type Target = str;

    #[inline]
    fn deref(&self) -> &str {
        self.as_str()
    }
}

impl AsRef<str> for Text {
    fn as_ref(&self) -> &str {
        self
    }
}

impl Borrow<str> for Text {
    fn borrow(&self) -> &str {
        self
    }
}

impl fmt::Debug for Text {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        fmt::Debug::fmt(self.as_str(), out)
    }
}

impl fmt::Display for Text {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        out.pad(self)
    }
}

impl PartialEq for Text {
    #[inline]
    fn eq(&self, other: &Self) -> bool {
        self.as_str() == other.as_str()
    }
}

impl PartialEq<str> for Text {
    #[inline]
    fn eq(&self, other: &str) -> bool {
        self.as_str() == other
    }
}

impl PartialEq<&str> for Text {
    #[inline]
    fn eq(&self, other: &&str) -> bool {
        self.as_str() == *other
    }
}

impl Eq for Text {}

impl PartialOrd for Text {
    #[inline]
    fn partial_cmp(&self, other: &Self) -> Option<Ordering> {
        Some(self.cmp(other))
    }
}

/// By code point.
impl Ord for Text {
    #[inline]
    fn cmp(&self, other: &Self) -> Ordering {
        self.as_str().cmp(other.as_str())
    }
}

impl Hash for Text {
    #[inline]
    fn hash<H: Hasher>(&self, state: &mut H) {
        self.as_str().hash(state);
    }
}

impl From<String> for Text {
    fn from(text: String) -> Self {
        let characters = text.chars().count();
        Self::counted(text, characters)
    }
}

impl From<&str> for Text {
    fn from(text: &str) -> Self {
        match *text.as_bytes() {
            [code] => Self::literal(&ASCII[usize::from(code)..=usize::from(code)]),
            _ => text.to_owned().into(),
        }
    }
}

impl From<char> for Text {
    fn from(character: char) -> Self {
        Self::from(&*character.encode_utf8(&mut [0; 4]))
    }
}

impl From<Text> for String {
    fn from(text: Text) -> Self {
        match text.storage {
            Storage::Literal(text) => text.to_owned(),
            Storage::Shared(buffer) => Arc::unwrap_or_clone(buffer).text,
        }
    }
}

impl FromIterator<char> for Text {
    fn from_iter<I: IntoIterator<Item = char>>(characters: I) -> Self {
        String::from_iter(characters).into()
    }
}

#[test]
fn a_position_is_found_from_an_indexed_character_close_by() {
    let pieces = ["a"; 70].into_iter().chain(["é", "", "b跳🦀"].repeat(40));
    let mut grown = Text::new();
    for piece in pieces {
        grown.append(piece).unwrap();
        let characters = Vec::from_iter(grown.chars());
        for text in [&grown, &Text::from(grown.as_str())] {
            for start in 0..=characters.len() {
                let end = characters.len().min(start + 2);
                let expected = Text::from_iter(characters[start..end].iter().copied());
                assert_eq!(text.slice(start as i32, end as i32), Ok(expected));
            }
        }
    }
    let Storage::Shared(buffer) = &grown.storage else {
        panic!("it has grown")
    };
    assert!((0..=grown.characters).all(|position| buffer.landmark(position).1 < STRIDE));
}
