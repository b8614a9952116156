//! The libraries that a program's sources hold, and those that are part of the compiler.

use std::sync::LazyLock;

use super::{File, FileId, Sources};

/// Each built-in library's name and text. The first is the prelude, which needs no `use`.
pub(crate) const BUILT_IN: [(&str, &str); 6] = [
    ("prelude", include_str!("../libraries/prelude.gl")),
    ("collections", include_str!("../libraries/collections.gl")),
    ("dialog", include_str!("../libraries/dialog.gl")),
    ("grid", include_str!("../libraries/grid.gl")),
    ("motion", include_str!("../libraries/motion.gl")),
    ("shapes", include_str!("../libraries/shapes.gl")),
];

/// The built-in libraries and their files have the highest numbers, in every program.
const FIRST_BUILT_IN: u32 = u32::MAX - BUILT_IN.len() as u32;

/// A library of a [`Sources`], or the program itself.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct LibraryId(u32);

/// Where a library's source comes from.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Origin {
    /// The author's own files: the program, and what it reaches through paths alone.
    Local,
    /// The crate with this name.
    Crate(String),
    /// The compiler.
    BuiltIn,
}

/// What a `use` asks for.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Request {
    /// `use grid`
    Name(String),
    /// `use "../health"`
    Path(String),
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub(super) struct Library {
    name: String,
    origin: Origin,
}

impl LibraryId {
    /// The program itself.
    pub const PROGRAM: Self = Self(0);
    pub(crate) const PRELUDE: Self = Self(FIRST_BUILT_IN);

    /// The position of a library that has been added, from 1. The program has 0.
    pub(crate) fn index(self) -> usize {
        self.0 as usize
    }

    /// The libraries inside the compiler, with their names.
    pub fn built_in() -> impl Iterator<Item = (&'static str, Self)> {
        (BUILT_IN.iter().map(|it| it.0)).zip((FIRST_BUILT_IN..u32::MAX).map(Self))
    }

    /// The names that a `use` finds among those.
    pub(crate) fn standard_names() -> impl Iterator<Item = &'static str> {
        BUILT_IN[1..].iter().map(|it| it.0)
    }

    /// The built-in library that a `use` of this name gives.
    pub fn standard(name: &str) -> Option<Self> {
        let mut usable = Self::built_in().skip(1);
        usable.find(|it| it.0 == name).map(|it| it.1)
    }

    /// The one file of a built-in library.
    pub fn built_in_file(self) -> Option<FileId> {
        (self.0 >= FIRST_BUILT_IN).then_some(FileId(self.0))
    }
}

impl FileId {
    /// Whether this is a built-in library's file, which every [`Sources`] has and none lists.
    pub fn is_built_in(self) -> bool {
        self.0 >= FIRST_BUILT_IN
    }

    /// Its position in [`BUILT_IN`].
    pub(crate) fn built_in_index(self) -> Option<usize> {
        self.0.checked_sub(FIRST_BUILT_IN).map(|it| it as usize)
    }
}

impl Sources {
    /// Begins a library, whose files come by [`Sources::add_to`]. `name` is its folder's, file's or crate's.
    pub fn add_library(&mut self, name: impl Into<String>, origin: Origin) -> LibraryId {
        let name = name.into();
        self.libraries.push(Library { name, origin });
        LibraryId(self.libraries.len() as u32)
    }

    /// The libraries that have been added, in that order.
    pub(crate) fn libraries(&self) -> impl ExactSizeIterator<Item = LibraryId> + use<> {
        (1..self.libraries.len() as u32 + 1).map(LibraryId)
    }

    /// Says what a `use` in this file stands for, or why it stands for nothing.
    pub fn link(&mut self, from: FileId, request: Request, library: Result<LibraryId, String>) {
        self.links.insert((from, request), library);
    }

    /// All that [`Sources::link`] has been told.
    pub fn links(&self) -> impl Iterator<Item = (FileId, &Request, &Result<LibraryId, String>)> {
        (self.links.iter()).map(|((from, request), library)| (*from, request, library))
    }

    pub(crate) fn linked(
        &self,
        from: FileId,
        request: &Request,
    ) -> Option<Result<LibraryId, &str>> {
        if let Request::Name(name) = request
            && let Some(standard) = LibraryId::standard(name)
        {
            return Some(Ok(standard));
        }
        let found = self.links.get(&(from, request.clone()))?;
        Some(found.as_ref().copied().map_err(String::as_str))
    }

    /// The library that the file is a part of.
    pub fn library(&self, file: FileId) -> LibraryId {
        match file.is_built_in() {
            true => LibraryId(file.0),
            false => self.files[file.index()].library,
        }
    }

    /// The library's own name, which is empty for the program.
    pub fn library_name(&self, library: LibraryId) -> &str {
        match library.0.checked_sub(FIRST_BUILT_IN) {
            Some(index) => BUILT_IN[index as usize].0,
            None => self.added(library).map_or("", |it| &it.name),
        }
    }

    /// Where the library comes from.
    pub fn origin(&self, library: LibraryId) -> &Origin {
        match library.built_in_file() {
            Some(_) => &Origin::BuiltIn,
            None => self.added(library).map_or(&Origin::Local, |it| &it.origin),
        }
    }

    /// Whether the file is the author's own, and no crate's or the compiler's.
    pub fn is_local(&self, file: FileId) -> bool {
        *self.origin(self.library(file)) == Origin::Local
    }

    fn added(&self, library: LibraryId) -> Option<&Library> {
        self.libraries.get((library.0 as usize).checked_sub(1)?)
    }
}

pub(super) fn built_in_file(index: usize) -> &'static File {
    static FILES: LazyLock<Vec<File>> = LazyLock::new(|| {
        let texts = BUILT_IN.iter().map(|it| it.1.replace("\r\n", "\n"));
        let file = |((name, library), text)| File::new(format!("<{name}>"), text, library);
        LibraryId::built_in().zip(texts).map(file).collect()
    });
    &FILES[index]
}

/// A folder's, file's or crate's name as a library's: `hit-points` gives `hit_points`.
pub fn library_name(name: &str) -> String {
    use unicode_normalization::UnicodeNormalization;
    let stem = (name.rsplit_once('.')).filter(|it| it.1.eq_ignore_ascii_case("gl"));
    let letters = stem.map_or(name, |it| it.0).nfc();
    let kept = |it| unicode_ident::is_xid_continue(it).then_some(it);
    letters.map(|it| kept(it).unwrap_or('_')).collect()
}
