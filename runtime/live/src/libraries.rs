//! The libraries of a live game: the author's own come from the disk, and crates' stay as built.

use std::path::Path;

use gamelang::load::{Loader, load};
use gamelang::source::{FileId, LibraryId, Origin, Request, Sources};
use gamelang_build::files::{self, Crates, Disk, Program, Shipped};

/// A file's library, counted from 1 with 0 for the program, its name and its text.
pub type File = (usize, &'static str, &'static str);

/// The position of a `use`'s file, whether it has a path, what it asks for, and the library.
pub type Use = (usize, bool, &'static str, usize);

/// The sources that the game was built from.
pub(crate) fn built(files: &[File], names: &[(&str, &str)], uses: &[Use]) -> Sources {
    let mut sources = Sources::new();
    let mut libraries = vec![LibraryId::PROGRAM];
    for &(name, package) in names {
        let origin = match package {
            "" => Origin::Local,
            name => Origin::Crate(name.to_owned()),
        };
        libraries.push(sources.add_library(name, origin));
    }
    for &(library, name, text) in files {
        sources.add_to(libraries[library], name, text);
    }
    let files = Vec::from_iter(sources.files());
    for &(file, is_path, written, library) in uses {
        let request = if is_path {
            Request::Path
        } else {
            Request::Name
        };
        sources.link(
            files[file],
            request(written.to_owned()),
            Ok(libraries[library]),
        );
    }
    sources
}

/// Reads the program as it is now.
pub(crate) fn read(path: &Path, built: &Sources) -> Result<Program, files::Error> {
    files::read_with(path, &mut NeedsBuild, |sources, disk| {
        load(sources, &mut Reload { disk, built });
    })
}

struct NeedsBuild;

impl Crates for NeedsBuild {
    fn find(&mut self, name: &str, _: Option<&Shipped>) -> Result<Option<Shipped>, String> {
        Err(format!(
            "the game was built without a library named `{name}`\nif a crate ships it, build the game again"
        ))
    }
}

struct Reload<'a, 'd> {
    disk: &'a mut Disk<'d>,
    built: &'a Sources,
}

impl Loader for Reload<'_, '_> {
    fn library(
        &mut self,
        sources: &mut Sources,
        from: FileId,
        request: &Request,
    ) -> Option<Result<LibraryId, String>> {
        let built = self.built;
        let is_local =
            |sources: &Sources, file| *sources.origin(sources.library(file)) == Origin::Local;
        let is_own = is_local(sources, from);
        // Any of the author's files may use a crate that one of them has used.
        let is_same_user = |file| match is_own {
            true => is_local(built, file) && matches!(request, Request::Name(_)),
            false => built.name(file) == sources.name(from),
        };
        match built
            .links()
            .find(|it| it.1 == request && is_same_user(it.0))
        {
            Some((.., library)) => Some(library.clone().map(|it| copy(built, it, sources))),
            None if is_own => self.disk.library(sources, from, request),
            None => None,
        }
    }
}

/// Adds a library of the build, unless it is there.
fn copy(built: &Sources, library: LibraryId, sources: &mut Sources) -> LibraryId {
    let files = Vec::from_iter(built.files().filter(|it| built.library(*it) == library));
    let is_copy = |it: &FileId| {
        let is_alike = sources.library_name(sources.library(*it)) == built.library_name(library);
        is_alike
            && files
                .iter()
                .any(|file| built.name(*file) == sources.name(*it))
    };
    if let Some(file) = sources.files().find(is_copy) {
        return sources.library(file);
    }
    let package = match built.origin(library) {
        Origin::Crate(name) => name,
        _ => built.library_name(library),
    };
    let copy = sources.add_library(
        built.library_name(library),
        Origin::Crate(package.to_owned()),
    );
    for file in files {
        sources.add_to(copy, built.name(file), built.text(file));
    }
    copy
}

#[test]
fn crates_keep_the_source_that_they_were_built_with() {
    let files = [
        (0, "main.gl", "use outer"),
        (
            1,
            "outer/a.gl",
            "use inner\nuse \"../part\"\npub const A = B + C",
        ),
        (2, "inner/b.gl", "pub const B = 1"),
        (3, "part.gl", "pub const C = 1"),
    ];
    let names = [("outer", "outer"), ("inner", "inner"), ("part", "outer")];
    let uses = [
        (0, false, "outer", 1),
        (1, false, "inner", 2),
        (1, true, "../part", 3),
    ];
    let built = built(&files, &names, &uses);
    let (mut crates, mut sources) = (NeedsBuild, Sources::new());
    let disk = &mut Disk::new(Path::new("game"), &mut crates, &files::text);
    sources.add("moved.gl", "use outer\nconst D = A");
    sources.add("other.gl", "use outer as again");
    load(
        &mut sources,
        &mut Reload {
            disk,
            built: &built,
        },
    );
    assert_eq!(sources.files().len(), 5);
    assert_eq!(gamelang::compile(&sources).diagnostics, []);
}
