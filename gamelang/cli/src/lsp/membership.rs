//! Which files make one program. `docs/editors.md` gives the rule.

use std::collections::{BTreeSet, HashMap, HashSet};
use std::fs;
use std::path::{Path, PathBuf};
use std::time::SystemTime;

use gamelang::source::{Request, Sources};
use gamelang_build::files;

use crate::build_script;
use crate::crates::package_of;

/// A program's files in program order, each with its name within the program.
pub type Members = Vec<(String, PathBuf)>;

/// Differs once a file has been written, made or removed.
pub type Stamp = Option<(Option<SystemTime>, u64)>;

#[derive(Default)]
pub struct Membership {
    /// Whether each folder of loose files is one program, as judged when they had these stamps.
    verdicts: HashMap<PathBuf, (Vec<(PathBuf, Stamp)>, bool)>,
}

impl Membership {
    /// The file or folder of the program that holds `file`, and its members. The `unsaved` files are open, but not on disk.
    pub fn program_of(
        &mut self,
        file: &Path,
        unsaved: &[&Path],
        read: impl Fn(&Path) -> String,
    ) -> (PathBuf, Members) {
        let target = real(file);
        let holds_file = |members: &Members| members.iter().any(|(_, path)| real(path) == target);
        let name = file.file_name().unwrap_or_default().to_string_lossy();
        let alone = (file.to_owned(), vec![(name.into_owned(), file.to_owned())]);
        if !file.is_absolute() {
            return alone;
        }
        let built = package_of(file)
            .map(build_script::programs)
            .unwrap_or_default();
        if let Some(root) = built.iter().find(|root| file.starts_with(root)) {
            let listed = match files::list(root) {
                Ok(listing) => Vec::from_iter(listing.files.into_iter().map(|(_, path)| path)),
                // One broken link must not part the other files.
                Err(_) => all_files(root),
            };
            let new = unsaved
                .iter()
                .filter(|path| path.starts_with(root) && is_visible_source(path));
            let paths = listed.into_iter().chain(new.map(PathBuf::from));
            let members = Some(named(root, paths)).filter(|it| root != file && holds_file(it));
            return members.map_or(alone, |it| (root.clone(), it));
        }
        for folder in enclosing_folders(file).into_iter().rev() {
            let mut paths = loose_files(folder, unsaved);
            paths.retain(|path| !built.iter().any(|root| path.starts_with(root)));
            let members = named(folder, paths);
            if holds_file(&members) && self.is_one_program(folder, &members, &read) {
                return (folder.to_owned(), members);
            }
        }
        alone
    }

    /// The verdict stands until a file is saved, so that typing cannot split a program.
    fn is_one_program(
        &mut self,
        folder: &Path,
        members: &Members,
        read: impl Fn(&Path) -> String,
    ) -> bool {
        let stamps = Vec::from_iter(members.iter().map(|(_, path)| (path.clone(), stamp(path))));
        let (judged, verdict) = self.verdicts.entry(folder.to_owned()).or_default();
        if *judged != stamps {
            *judged = stamps;
            let mut sources = Sources::new();
            *verdict = members.len() == 1 || {
                for (name, path) in members {
                    sources.add(name, read(path));
                }
                let mut files = sources.files().zip(members);
                !files.any(|(file, (_, path))| uses_part_of(folder, path, sources.text(file)))
                    && gamelang::ide::belong_together(&sources)
            };
        }
        *verdict
    }
}

/// Whether the file takes something in the folder for a library, which no program has inside it.
fn uses_part_of(folder: &Path, file: &Path, text: &str) -> bool {
    gamelang::load::requests(text).iter().any(|request| {
        let Request::Path(path) = request else {
            return false;
        };
        let spellings = [path.clone(), format!("{path}.gl")];
        let mut found = spellings
            .iter()
            .filter_map(|it| file.with_file_name(it).canonicalize().ok());
        found.next().is_some_and(|it| it.starts_with(real(folder)))
    })
}

pub fn stamp(path: &Path) -> Stamp {
    let metadata = fs::metadata(path).ok()?;
    Some((metadata.modified().ok(), metadata.len()))
}

/// Where a path leads. One that leads to no file stands for itself.
pub fn real(path: &Path) -> PathBuf {
    let resolved = path.is_absolute().then(|| fs::canonicalize(path).ok());
    resolved.flatten().unwrap_or_else(|| path.to_owned())
}

/// As in a build, a file counts once, and under a link's name only if it has no other.
fn named(root: &Path, paths: impl IntoIterator<Item = PathBuf>) -> Members {
    let mut paths = Vec::from_iter(paths);
    paths.sort_by_cached_key(|path| (path.is_symlink(), path.clone()));
    let mut seen = HashSet::new();
    paths.retain(|path| seen.insert(real(path)));
    let member = |path: PathBuf| {
        let name = path.strip_prefix(root).unwrap_or(&path).to_string_lossy();
        (name.replace(std::path::MAIN_SEPARATOR, "/"), path)
    };
    Vec::from_iter(BTreeSet::from_iter(paths.into_iter().map(member)))
}

/// The file's folder, and those above it for as long as each holds a `.gl` file.
fn enclosing_folders(file: &Path) -> Vec<&Path> {
    let has_source = |folder: &&Path| entries(folder).any(|path| is_visible_source(&path));
    std::iter::successors(file.parent(), |folder| {
        (folder.parent())
            .filter(|_| !is_project(folder))
            .filter(has_source)
    })
    .collect()
}

/// The folder's `.gl` files and, if it has any, those of its folders. So the search stays short
/// even in a home folder.
fn loose_files(folder: &Path, unsaved: &[&Path]) -> Vec<PathBuf> {
    let new = unsaved.iter().filter(|path| path.parent() == Some(folder));
    let (folders, mut paths): (Vec<_>, Vec<_>) = entries(folder)
        .chain(new.map(PathBuf::from))
        .partition(|path| path.is_dir());
    paths.retain(|path| is_visible_source(path));
    if !paths.is_empty() {
        let inner = (folders.iter()).filter(|it| is_plain_folder(it) && !is_project(it));
        paths.extend(inner.flat_map(|folder| loose_files(folder, unsaved)));
    }
    paths
}

fn all_files(folder: &Path) -> Vec<PathBuf> {
    let within = |path: PathBuf| match is_plain_folder(&path) {
        true => all_files(&path),
        false => Vec::from_iter(is_visible_source(&path).then_some(path)),
    };
    entries(folder).flat_map(within).collect()
}

fn is_plain_folder(path: &Path) -> bool {
    path.is_dir() && !path.is_symlink() && is_visible(path)
}

fn entries(folder: &Path) -> impl Iterator<Item = PathBuf> {
    let entries = fs::read_dir(folder).into_iter().flatten().flatten();
    entries.map(|entry| entry.path())
}

fn is_project(folder: &Path) -> bool {
    ["Cargo.toml", ".git"]
        .iter()
        .any(|mark| folder.join(mark).exists())
}

fn is_visible_source(path: &Path) -> bool {
    files::is_source(path) && is_visible(path)
}

fn is_visible(path: &Path) -> bool {
    !files::is_hidden(&path.file_name().unwrap_or_default().to_string_lossy())
}
