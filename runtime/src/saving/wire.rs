//! A body as a run of postcard items, read with care: a right checksum proves nothing of its author.

use serde::{Deserialize, Serialize};

use super::FileError;

/// Builds a body. Other modules add a method for each thing that they store.
#[derive(Default)]
pub(crate) struct Writer {
    pub bytes: Vec<u8>,
    /// The spawn counter that the reader will hold handles to, if there is one.
    pub(super) spawned: Option<u64>,
}

/// Takes a body apart.
pub(crate) struct Reader<'a> {
    rest: &'a [u8],
}

impl Writer {
    /// Writes plain data: numbers, strings, and tuples, slices and derived structs of them.
    pub fn put<T: Serialize + ?Sized>(&mut self, item: &T) {
        let bytes = std::mem::take(&mut self.bytes);
        self.bytes = postcard::to_extend(item, bytes).expect("plain data can be encoded");
    }

    /// Writes a count and the items, for [`Reader::list`].
    pub fn list<T>(
        &mut self,
        items: impl IntoIterator<Item = T, IntoIter: ExactSizeIterator>,
        mut write: impl FnMut(&mut Self, T) -> Result<(), FileError>,
    ) -> Result<(), FileError> {
        let mut items = items.into_iter();
        self.put(&items.len());
        items.try_for_each(|item| write(self, item))
    }
}

impl<'a> Reader<'a> {
    pub fn new(body: &'a [u8]) -> Self {
        Self { rest: body }
    }

    /// Reads plain data. `T` must not be recursive, nor hold a list of things that take no bytes.
    pub fn take<T: Deserialize<'a>>(&mut self) -> Result<T, FileError> {
        let (item, rest) = postcard::take_from_bytes(self.rest).map_err(|error| {
            FileError::corrupt(match error {
                postcard::Error::DeserializeUnexpectedEnd => "it ends in the middle of a value",
                postcard::Error::DeserializeBadUtf8 => "a string is not UTF-8",
                _ => "a value is malformed",
            })
        })?;
        self.rest = rest;
        Ok(item)
    }

    /// Reads a count and as many items. Each takes a byte at least, which bounds the work.
    pub fn list<T>(
        &mut self,
        most: usize,
        mut read: impl FnMut(&mut Self) -> Result<T, FileError>,
    ) -> Result<Vec<T>, FileError> {
        let count: u64 = self.take()?;
        let most = most.min(self.rest.len());
        if count > most as u64 {
            return Err(FileError::corrupt(format!(
                "it counts {count} items where {most} at most can be"
            )));
        }
        // The count is not trusted, so nothing is reserved for it.
        (0..count).map(|_| read(self)).collect()
    }

    /// Reads a position among `count` things.
    pub fn position(&mut self, count: usize, noun: &str) -> Result<usize, FileError> {
        match self.take::<u64>()? {
            position if position < count as u64 => Ok(position as usize),
            position => Err(FileError::corrupt(format!(
                "there is no {noun} number {position}"
            ))),
        }
    }

    pub fn is_finished(&self) -> bool {
        self.rest.is_empty()
    }

    pub fn finish(self) -> Result<(), FileError> {
        match self.rest.len() {
            0 => Ok(()),
            left => Err(FileError::corrupt(format!(
                "{left} bytes are left over at its end"
            ))),
        }
    }
}
