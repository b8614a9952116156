//! The files of one program or library.

use std::collections::HashSet;
use std::path::{Path, PathBuf};
use std::{fmt, fs, io};

use gamelang::source::{DecodeError, MAX_FILE_SIZE, decode};

/// UTF-16 with CRLF shrinks most: a line end takes four bytes. The parser has the exact limit.
pub const MAX_STORED_SIZE: u64 = 4 * MAX_FILE_SIZE as u64;

/// A program's files, unread.
#[derive(Debug)]
pub struct Listing {
    /// What the files' names are relative to.
    pub folder: String,
    /// Each one's name and path, in program order.
    pub files: Vec<(String, PathBuf)>,
}

#[derive(Debug)]
pub struct Error {
    pub path: PathBuf,
    pub cause: Cause,
}

#[derive(Debug)]
pub enum Cause {
    Missing,
    NotAProgram,
    EmptyFolder,
    TooLarge,
    Encoding(DecodeError),
    Io(io::Error),
}

/// Finds one `.gl` file, or all those under a folder.
pub fn list(path: &Path) -> Result<Listing, Error> {
    let metadata = fs::metadata(path).map_err(|cause| match cause.kind() {
        io::ErrorKind::NotFound => Cause::Missing.at(path),
        _ => Cause::Io(cause).at(path),
    })?;
    let (folder, files) = if metadata.is_dir() {
        let files = walk(path, is_source)?;
        if files.is_empty() {
            return Err(Cause::EmptyFolder.at(path));
        }
        (path, files)
    } else if metadata.is_file() && is_source(path) {
        let name = file_name(path);
        (path.parent().unwrap_or(path), vec![(name, path.to_owned())])
    } else {
        return Err(Cause::NotAProgram.at(path));
    };
    let folder = folder.to_string_lossy().into_owned();
    Ok(Listing { folder, files })
}

/// Reads one file of a program.
pub fn text(path: &Path) -> Result<String, Error> {
    decode(&bytes(path)?).map_err(|cause| Cause::Encoding(cause).at(path))
}

/// The same as it is stored.
pub fn bytes(path: &Path) -> Result<Vec<u8>, Error> {
    let metadata = fs::metadata(path).map_err(|cause| Cause::Io(cause).at(path))?;
    // Reading a pipe or a device might never end.
    if !metadata.is_file() {
        return Err(Cause::NotAProgram.at(path));
    }
    if metadata.len() > MAX_STORED_SIZE {
        return Err(Cause::TooLarge.at(path));
    }
    fs::read(path).map_err(|cause| Cause::Io(cause).at(path))
}

/// Whether the path ends in `.gl`, in either case.
pub fn is_source(path: &Path) -> bool {
    path.extension()
        .is_some_and(|extension| extension.eq_ignore_ascii_case("gl"))
}

/// Whether a folder's search skips this name: hidden files, and editors' locks and backups.
pub fn is_hidden(name: &str) -> bool {
    name.starts_with(['.', '~', '#']) || name.ends_with('~')
}

impl fmt::Display for Error {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        let path = self.path.display();
        match &self.cause {
            Cause::Missing => write!(formatter, "`{path}` does not exist"),
            Cause::NotAProgram => {
                write!(formatter, "`{path}` is neither a `.gl` file nor a folder")
            }
            Cause::EmptyFolder => {
                write!(formatter, "there is no `.gl` file in the folder `{path}`")
            }
            Cause::TooLarge => write!(
                formatter,
                "`{path}` is larger than {} MiB; split it into several files",
                MAX_FILE_SIZE >> 20
            ),
            Cause::Encoding(cause) => write!(formatter, "cannot read `{path}`: {cause}"),
            Cause::Io(cause) => write!(formatter, "cannot read `{path}`: {cause}"),
        }
    }
}

impl std::error::Error for Error {}

impl Cause {
    pub fn at(self, path: &Path) -> Error {
        Error {
            path: path.to_owned(),
            cause: self,
        }
    }
}

pub(crate) fn file_name(path: &Path) -> String {
    let name = path.file_name().unwrap_or_default();
    name.to_string_lossy().into_owned()
}

/// Each file's name within the program and its path, sorted by name. Links are followed, and a
/// file that can be reached in several ways counts once.
pub(crate) fn walk(
    root: &Path,
    is_wanted: fn(&Path) -> bool,
) -> Result<Vec<(String, PathBuf)>, Error> {
    let real = |path: &Path| fs::canonicalize(path).map_err(|cause| Cause::Io(cause).at(path));
    // A link to a folder above the program is a loop too, and must not bring in its neighbours.
    let mut seen: HashSet<PathBuf> = real(root)?.ancestors().map(Path::to_owned).collect();
    let mut folders = vec![(String::new(), root.to_owned())];
    let mut files = Vec::new();
    while let Some((prefix, folder)) = folders.pop() {
        for path in entries(&folder).map_err(|cause| Cause::Io(cause).at(&folder))? {
            let name = file_name(&path);
            if is_hidden(&name) {
                continue;
            }
            if path.is_dir() {
                if seen.insert(real(&path)?) {
                    folders.push((format!("{prefix}{name}/"), path));
                }
            } else if is_wanted(&path) && seen.insert(real(&path)?) {
                files.push((format!("{prefix}{name}"), path));
            }
        }
    }
    files.sort();
    Ok(files)
}

/// In an order that does not depend on the file system, with links last.
fn entries(folder: &Path) -> io::Result<Vec<PathBuf>> {
    let paths = fs::read_dir(folder)?.map(|entry| Ok(entry?.path()));
    let mut paths = paths.collect::<io::Result<Vec<_>>>()?;
    paths.sort_by_cached_key(|path| (path.is_symlink(), path.clone()));
    Ok(paths)
}
