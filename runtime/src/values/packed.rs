//! Reads a large constant from the string that the compiler has made of it.

use std::str::FromStr;

use super::Text;

/// What is left to read: the parts in their order, with a space after each number or `bool`.
pub struct Packed(pub &'static str);

impl Packed {
    pub fn word<T: FromStr>(&mut self) -> T {
        let (word, rest) = self.0.split_once(' ').unwrap_or_default();
        self.0 = rest;
        word.parse().ok().expect("the compiler has written it")
    }

    /// It follows its length in bytes.
    pub fn text(&mut self) -> Text {
        let length = self.word();
        let (text, rest) = self.0.split_at(length);
        self.0 = rest;
        Text::literal(text)
    }

    /// The elements follow their count. After a negative one, one element stands for them all.
    pub fn all<T: Clone, All: FromIterator<T>>(
        &mut self,
        mut read: impl FnMut(&mut Self) -> T,
    ) -> All {
        match self.word::<isize>() {
            count @ ..0 => std::iter::repeat_n(read(self), count.unsigned_abs()).collect(),
            count => (0..count).map(|_| read(self)).collect(),
        }
    }
}
