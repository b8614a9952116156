//! Finds a program's libraries on disk.

use std::collections::{BTreeMap, HashMap};
use std::path::{Path, PathBuf};

use gamelang::load::Loader;
use gamelang::source::{FileId, LibraryId, Origin, Request, Sources, library_name};

use super::listing::{self, Cause};

/// The version of the language that this is.
pub(crate) const VERSION: &str = env!("CARGO_PKG_VERSION");

/// A program as it lies on disk.
#[derive(Debug, Default)]
pub struct Program {
    pub sources: Sources,
    /// What the files' names are relative to.
    pub folder: String,
    /// Where each file lies.
    pub paths: Vec<PathBuf>,
    /// Each library's file or folder.
    pub libraries: Vec<PathBuf>,
}

/// A library that a crate ships.
#[derive(Clone, Debug)]
pub struct Shipped {
    /// The crate's name, with `_` for `-`.
    pub name: String,
    /// That of the `gamelang-build` that the crate depends on.
    pub version: String,
    /// Its `.gl` file or folder.
    pub root: PathBuf,
    /// How [`Crates`] knows the crate.
    pub id: String,
}

/// What cargo knows of libraries.
pub trait Crates {
    /// The library of this name among the dependencies of `user`, or else of the program's package.
    fn find(&mut self, name: &str, user: Option<&Shipped>) -> Result<Option<Shipped>, String>;
}

/// The loader that reads files.
#[expect(missing_debug_implementations, reason = "it holds callbacks")]
pub struct Disk<'a> {
    crates: &'a mut dyn Crates,
    text: &'a dyn Fn(&Path) -> Result<String, listing::Error>,
    places: BTreeMap<LibraryId, Place>,
    /// Where each file lies.
    pub paths: BTreeMap<FileId, PathBuf>,
    /// The library that has each file, by its real path.
    owners: HashMap<PathBuf, LibraryId>,
    /// Each library's file or folder, as it was reached.
    pub roots: Vec<PathBuf>,
    /// Messages show paths from here.
    base: Option<PathBuf>,
}

/// Where a library or the program lies.
struct Place {
    /// With every link followed, so that there is one spelling.
    root: PathBuf,
    /// The crate that it is a part of.
    shipped: Option<Shipped>,
}

/// Reads a program, and has `load` add its libraries.
pub fn read_with(
    path: &Path,
    crates: &mut dyn Crates,
    load: impl FnOnce(&mut Sources, &mut Disk),
) -> Result<Program, listing::Error> {
    let listing::Listing { folder, files } = listing::list(path)?;
    let mut sources = Sources::new();
    let mut disk = Disk::new(path, crates, &listing::text);
    for (name, path) in files {
        disk.note(
            sources.add(name, listing::text(&path)?),
            LibraryId::PROGRAM,
            path,
        );
    }
    load(&mut sources, &mut disk);
    Ok(Program {
        sources,
        folder,
        paths: disk.paths.into_values().collect(),
        libraries: disk.roots,
    })
}

impl<'a> Disk<'a> {
    /// `program` is a file or a folder, and `text` reads a file.
    pub fn new(
        program: &Path,
        crates: &'a mut dyn Crates,
        text: &'a dyn Fn(&Path) -> Result<String, listing::Error>,
    ) -> Self {
        let (root, shipped) = (real(program), None);
        Self {
            crates,
            text,
            places: [(LibraryId::PROGRAM, Place { root, shipped })].into(),
            paths: BTreeMap::new(),
            owners: HashMap::new(),
            roots: Vec::new(),
            base: program.is_relative().then(|| real(Path::new("."))),
        }
    }

    /// Notes where a file lies.
    pub fn note(&mut self, file: FileId, library: LibraryId, path: PathBuf) {
        self.owners.insert(real(&path), library);
        self.paths.insert(file, path);
    }

    fn by_path(
        &mut self,
        sources: &mut Sources,
        from: FileId,
        written: &str,
    ) -> Result<LibraryId, String> {
        if written.contains('\\') {
            let help = "write `/` between its parts, which works on every system";
            return Err(format!("this path has a `\\`\n{help}"));
        }
        if written.is_empty() || written.starts_with('/') || written.contains(':') {
            let help = "write the way from this file's folder, as in `use \"../health\"`";
            return Err(format!("{written:?} is not a relative path\n{help}"));
        }
        let folder = real(&self.paths[&from]).with_file_name("");
        let as_file = format!("{written}.gl");
        let is_file = !folder.join(written).exists() && folder.join(&as_file).is_file();
        let written = if is_file { &as_file } else { written };
        let root = folder.join(written);

        let user = sources.library(from);
        if real(&root).starts_with(&self.places[&user].root) && root.exists() {
            let owner = describe(sources, user);
            return Err(format!(
                "{written:?} is a part of {owner}, whose files already see each other\n\
                 remove this line, or move the library out of the folder"
            ));
        }
        let mut parts = Vec::from_iter(sources.name(from).split('/'));
        parts.pop();
        for part in written.split('/').filter(|it| !matches!(*it, "" | ".")) {
            match part {
                ".." if parts.last().is_some_and(|it| *it != "..") => drop(parts.pop()),
                part => parts.push(part),
            }
        }
        let name = match written.trim_end_matches('/').rsplit('/').next() {
            Some("." | "..") | None => listing::file_name(&real(&root)),
            Some(last) => last.to_owned(),
        };
        if root.is_file() {
            parts.pop();
        }
        let prefix = String::from_iter(parts.iter().flat_map(|part| [part, "/"]));
        let shipped = self.places[&user].shipped.clone();
        self.add(sources, &library_name(&name), root, &prefix, shipped)
    }

    fn by_name(
        &mut self,
        sources: &mut Sources,
        from: FileId,
        name: &str,
    ) -> Result<Option<LibraryId>, String> {
        let user = self.places[&sources.library(from)].shipped.as_ref();
        let Some(shipped) = self.crates.find(name, user)? else {
            return Ok(None);
        };
        if series(&shipped.version) != series(VERSION) {
            let version = &shipped.version;
            return Err(format!(
                "the library `{name}` is written for GameLang {version}, and this is {VERSION}\n\
                 depend on a release of its crate that is built with `gamelang-build` {}",
                series(VERSION).join(".")
            ));
        }
        let (root, prefix) = (shipped.root.clone(), format!("{name}/"));
        self.add(sources, name, root, &prefix, Some(shipped))
            .map(Some)
    }

    /// Reads a library, unless it is there. `prefix` goes before its files' names.
    fn add(
        &mut self,
        sources: &mut Sources,
        name: &str,
        root: PathBuf,
        prefix: &str,
        shipped: Option<Shipped>,
    ) -> Result<LibraryId, String> {
        let real_root = real(&root);
        if let Some((known, _)) = self.places.iter().find(|it| it.1.root == real_root) {
            return Ok(*known);
        }
        let overlap = |other| {
            let other = describe(sources, other);
            format!(
                "the library `{name}` shares files with {other}\n\
                 give each library a folder or a file of its own, outside the others"
            )
        };
        // Before the listing, which for `use "../.."` may take long.
        if let Some((inner, _)) = (self.places.iter()).find(|it| it.1.root.starts_with(&real_root))
        {
            return Err(overlap(*inner));
        }
        let unreadable = |mut error: listing::Error| {
            error.path = self.shown(&error.path);
            match error.cause {
                Cause::Missing => format!("{error}\nthe path leads from this file's folder"),
                _ => error.to_string(),
            }
        };
        let mut texts = Vec::new();
        for (file, path) in listing::list(&root).map_err(unreadable)?.files {
            if let Some(other) = self.owners.get(&real(&path)) {
                return Err(overlap(*other));
            }
            texts.push((file, (self.text)(&path).map_err(unreadable)?, path));
        }
        let origin = shipped
            .as_ref()
            .map_or(Origin::Local, |it| Origin::Crate(it.name.clone()));
        let library = sources.add_library(name, origin);
        for (file, text, path) in texts {
            let file = sources.add_to(library, format!("{prefix}{file}"), text);
            sources.show_as(file, self.shown(&path).to_string_lossy());
            self.note(file, library, real(&path));
        }
        self.roots.push(root);
        let root = real_root;
        self.places.insert(library, Place { root, shipped });
        Ok(library)
    }

    fn shown(&self, path: &Path) -> PathBuf {
        let path = real(path);
        let short = self.base.as_ref().and_then(|it| path.strip_prefix(it).ok());
        short.unwrap_or(&path).to_owned()
    }
}

impl Loader for Disk<'_> {
    fn library(
        &mut self,
        sources: &mut Sources,
        from: FileId,
        request: &Request,
    ) -> Option<Result<LibraryId, String>> {
        match request {
            Request::Path(path) => Some(self.by_path(sources, from, path)),
            Request::Name(name) => self.by_name(sources, from, name).transpose(),
        }
    }
}

/// Where a path leads, as far as it exists.
fn real(path: &Path) -> PathBuf {
    match (path.canonicalize(), path.parent(), path.file_name()) {
        // Windows takes no `..` or `/` in the `\\?\C:` form, and editors do not know it.
        (Ok(real), ..) => match real.to_str().and_then(|it| it.strip_prefix(r"\\?\")) {
            Some(share) if share.starts_with(r"UNC\") => share.replacen("UNC", r"\", 1).into(),
            Some(plain) => plain.into(),
            None => real,
        },
        (_, Some(folder), Some(name)) => real(folder).join(name),
        _ => path.to_owned(),
    }
}

fn describe(sources: &Sources, library: LibraryId) -> String {
    match library {
        LibraryId::PROGRAM => "the program".to_owned(),
        _ => format!("the library `{}`", sources.library_name(library)),
    }
}

/// What the versions have in common that cargo takes to be compatible with this one.
fn series(version: &str) -> Vec<&str> {
    let zeros = version.split('.').take_while(|it| *it == "0").count();
    version.split('.').take(zeros + 1).collect()
}
