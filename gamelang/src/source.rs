//! A program's text, and places in it.

mod library;

use std::collections::BTreeMap;

pub use gamelang_builtins::encoding::{DecodeError, decode};
pub(crate) use library::BUILT_IN;
pub use library::{LibraryId, Origin, Request, library_name};

/// The most bytes of text in one file. A longer one is an error.
pub const MAX_FILE_SIZE: usize = 4 << 20;

/// The files of one program, in program order, and those of its libraries.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Sources {
    files: Vec<File>,
    libraries: Vec<library::Library>,
    links: BTreeMap<(FileId, Request), Result<LibraryId, String>>,
}

/// One file of a [`Sources`]. Files compare in the order in which they were added.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct FileId(u32);

/// A range of bytes in one file's text.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Span {
    /// The file that the offsets count into.
    pub file: FileId,
    /// The offset of the first byte.
    pub start: u32,
    /// The offset just past the last byte.
    pub end: u32,
}

impl Sources {
    /// A program without files.
    pub fn new() -> Self {
        Self::default()
    }

    /// Appends a file. `name` is its path relative to the program's folder, with `/` between the parts.
    pub fn add(&mut self, name: impl Into<String>, text: impl Into<String>) -> FileId {
        self.add_to(LibraryId::PROGRAM, name, text)
    }

    /// Appends a file of a library.
    pub fn add_to(
        &mut self,
        library: LibraryId,
        name: impl Into<String>,
        text: impl Into<String>,
    ) -> FileId {
        (self.files).push(File::new(name.into(), text.into(), library));
        FileId(self.files.len() as u32 - 1)
    }

    /// Gives a file another text.
    pub(crate) fn rewrite(&mut self, file: FileId, text: String) {
        let file = &mut self.files[file.index()];
        *file = File {
            shown: file.shown.take(),
            ..File::new(std::mem::take(&mut file.name), text, file.library)
        };
    }

    /// Gives diagnostics a path that opens the file. Generated code has only its name.
    pub fn show_as(&mut self, file: FileId, path: impl Into<String>) {
        self.files[file.index()].shown = Some(path.into());
    }

    /// How diagnostics show a library's file.
    pub(crate) fn shown(&self, file: FileId) -> Option<&str> {
        let file = self.file(file);
        (file.library != LibraryId::PROGRAM)
            .then(|| file.shown.as_ref().unwrap_or(&file.name).as_str())
    }

    fn file(&self, file: FileId) -> &File {
        match file.built_in_index() {
            Some(index) => library::built_in_file(index),
            None => &self.files[file.index()],
        }
    }

    /// The files that have been added, in that order.
    pub fn files(&self) -> impl ExactSizeIterator<Item = FileId> + use<> {
        (0..self.files.len() as u32).map(FileId)
    }

    /// The file's path, relative to the program's folder.
    pub fn name(&self, file: FileId) -> &str {
        &self.file(file).name
    }

    /// The file's whole text.
    pub fn text(&self, file: FileId) -> &str {
        &self.file(file).text
    }

    /// The text that the span covers.
    pub fn slice(&self, span: Span) -> &str {
        &self.text(span.file)[span.range()]
    }

    /// The line on which the span starts, counted from 1.
    pub fn line(&self, span: Span) -> u32 {
        let starts = &self.file(span.file).line_starts;
        starts.partition_point(|&start| start <= span.start as usize) as u32
    }

    /// The column at which the span starts, counted in characters from 1.
    pub fn column(&self, span: Span) -> u32 {
        let start = self.line_start(span.file, self.line(span));
        let file = self.file(span.file);
        (file.characters_before(span.start as usize) - file.characters_before(start)) as u32 + 1
    }

    /// The offset at which a line starts, or the text's length for a line past the last.
    pub(crate) fn line_start(&self, file: FileId, line: u32) -> usize {
        let file = self.file(file);
        let start = file.line_starts.get(line as usize - 1);
        start.copied().unwrap_or(file.text.len())
    }
}

impl FileId {
    /// The file's position in its program, from 0.
    pub fn index(self) -> usize {
        self.0 as usize
    }
}

impl Span {
    pub(crate) fn new(file: FileId, range: std::ops::Range<usize>) -> Self {
        let (start, end) = (range.start as u32, range.end as u32);
        Self { file, start, end }
    }

    /// Another stretch of the same file.
    pub(crate) fn with(self, start: u32, end: u32) -> Self {
        Self { start, end, ..self }
    }

    /// Its first `length` bytes.
    pub(crate) fn prefix(self, length: u32) -> Self {
        self.with(self.start, self.start + length)
    }

    /// What lies between this and a later span.
    pub(crate) fn gap_to(self, later: Self) -> Self {
        self.with(self.end, later.start)
    }

    /// The smallest span that covers this one and `other`, which lies in the same file.
    #[must_use]
    pub fn to(self, other: Span) -> Span {
        self.with(self.start.min(other.start), self.end.max(other.end))
    }

    /// The span as indices into its file's text.
    pub fn range(self) -> std::ops::Range<usize> {
        self.start as usize..self.end as usize
    }
}

#[derive(Clone, Debug, PartialEq, Eq)]
struct File {
    name: String,
    shown: Option<String>,
    text: String,
    library: LibraryId,
    line_starts: Vec<usize>,
    /// The characters before each [`BLOCK`] of bytes, so that a column is quick to find on a long line.
    block_starts: Vec<usize>,
}

const BLOCK: usize = 256;

impl File {
    fn new(name: String, text: String, library: LibraryId) -> Self {
        let after_line_ends = text.match_indices('\n').map(|(offset, _)| offset + 1);
        let line_starts = std::iter::once(0).chain(after_line_ends).collect();
        let block_starts = text.as_bytes().chunks(BLOCK).scan(0, |count, block| {
            *count += characters(block);
            Some(*count)
        });
        let block_starts = std::iter::once(0).chain(block_starts).collect();
        Self {
            name,
            shown: None,
            text,
            library,
            line_starts,
            block_starts,
        }
    }

    fn characters_before(&self, offset: usize) -> usize {
        let rest = &self.text.as_bytes()[offset - offset % BLOCK..offset];
        self.block_starts[offset / BLOCK] + characters(rest)
    }
}

/// How many characters start among these bytes of UTF-8.
fn characters(bytes: &[u8]) -> usize {
    bytes.iter().filter(|&&byte| byte & 0xC0 != 0x80).count()
}
