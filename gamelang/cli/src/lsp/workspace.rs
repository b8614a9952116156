//! The open files, and the programs that they belong to.

use std::cell::{RefCell, RefMut};
use std::collections::{BTreeMap, HashMap};
use std::path::{Path, PathBuf};

use gamelang::ide::Analysis;
use gamelang::load::{load, requests};
use gamelang::source::{FileId, LibraryId, Sources};
use gamelang_build::files::{self, Disk};
use lsp_types::{
    DidChangeTextDocumentParams, DidCloseTextDocumentParams, DidOpenTextDocumentParams, Uri,
};

use super::membership::{Members, Membership, Stamp, real, stamp};
use super::positions::Encoding;
use super::{Refusal, uri};
use crate::crates::{Dependencies, package_of};

#[derive(Default)]
pub struct Workspace {
    buffers: BTreeMap<PathBuf, Buffer>,
    /// Those with an open file.
    programs: Vec<Program>,
    /// The position of each file's own program. Through a link, it may be part of others.
    homes: BTreeMap<PathBuf, usize>,
    membership: Membership,
    /// By the folders of their packages.
    crates: RefCell<HashMap<PathBuf, Dependencies>>,
    /// Counts the openings and the edits of all buffers.
    revision: u64,
    has_news: bool,
}

/// A file as the editor has it.
pub struct Buffer {
    uri: Uri,
    pub version: i32,
    /// With the editor's own line ends, and its byte order mark if it counts one in its columns.
    pub text: String,
    revision: u64,
}

pub struct Program {
    pub analysis: Analysis,
    /// In the order of the analysis's files.
    pub files: Vec<File>,
    /// Its own file or folder.
    pub root: PathBuf,
    has_uses: bool,
}

pub struct File {
    pub path: PathBuf,
    pub uri: Uri,
    /// Why it could not be read. It then counts as empty.
    pub problem: Option<String>,
    state: State,
}

/// Where a file's text is from, and which it is.
#[derive(Clone, Copy, PartialEq)]
enum State {
    Open(u64),
    Stored(Stamp),
}

impl Workspace {
    pub fn open(&mut self, opened: DidOpenTextDocumentParams) {
        let document = opened.text_document;
        self.revision += 1;
        let buffer = Buffer {
            uri: document.uri,
            version: document.version,
            text: document.text,
            revision: self.revision,
        };
        self.buffers.insert(uri::to_path(&buffer.uri), buffer);
    }

    pub fn change(
        &mut self,
        changed: DidChangeTextDocumentParams,
        encoding: Encoding,
    ) -> Result<(), Refusal> {
        let document = changed.text_document;
        let buffer = self.buffers.get_mut(&uri::to_path(&document.uri));
        let buffer = buffer.ok_or_else(|| not_open(&document.uri))?;
        self.revision += 1;
        (buffer.version, buffer.revision) = (document.version, self.revision);
        for change in changed.content_changes {
            let text = &mut buffer.text;
            let offset = |position| encoding.offset(text, position).unwrap_or(text.len());
            let (start, end) =
                (change.range).map_or((0, text.len()), |it| (offset(it.start), offset(it.end)));
            text.replace_range(start..end.max(start), &change.text);
        }
        Ok(())
    }

    pub fn close(&mut self, closed: &DidCloseTextDocumentParams) {
        self.buffers
            .remove(&uri::to_path(&closed.text_document.uri));
    }

    /// Brings the programs up to date with the buffers and the disk. Those that are unchanged keep
    /// their analysis.
    pub fn refresh(&mut self) {
        let mut old = std::mem::take(&mut self.programs);
        let open = Vec::from_iter(self.buffers.keys().map(PathBuf::as_path));
        let unsaved = Vec::from_iter(open.iter().copied().filter(|path| !path.exists()));
        let targets = HashMap::<_, _>::from_iter(open.iter().map(|path| (real(path), *path)));
        let mut homes = BTreeMap::new();
        for &path in &open {
            if homes.contains_key(path) {
                continue;
            }
            // A link may lead to a file that is open under another path.
            let target = real(path);
            let as_opened = |member: &Path| match real(member) {
                other if other == target => path.to_owned(),
                _ if self.buffers.contains_key(member) => member.to_owned(),
                other => targets.get(&other).map_or(member, |it| it).to_owned(),
            };
            let text = |path: &Path| read(&self.buffers, &as_opened(path)).unwrap_or_default();
            let (root, mut members) = self.membership.program_of(path, &unsaved, text);
            let position = self.programs.len();
            homes.insert(path.to_owned(), position);
            for (_, member) in &mut members {
                let opened = as_opened(member);
                let listed = std::mem::replace(member, opened);
                if listed == *member {
                    homes.entry(listed).or_insert(position);
                }
            }
            // A library's files are known only by reading, so a program that has any is read again.
            let is_unchanged = |program: &Program| {
                let files = program.files.iter().map(|file| (&file.path, file.state));
                !program.has_uses
                    && files.eq(members.iter().map(|(_, path)| (path, self.state(path))))
            };
            let program = if let Some(kept) = old.iter().position(is_unchanged) {
                old.swap_remove(kept)
            } else {
                let mut program = self.load(root, members, &self.buffers[path].uri, as_opened);
                match old.iter().position(|it| it.is_same(&program)) {
                    Some(same) => program.analysis = old.swap_remove(same).analysis,
                    None => self.has_news = true,
                }
                program
            };
            self.programs.push(program);
        }
        self.has_news |= !old.is_empty();
        self.homes = homes;
    }

    /// Whether any program has changed since the last call.
    pub fn take_news(&mut self) -> bool {
        self.refresh();
        std::mem::take(&mut self.has_news)
    }

    pub fn programs(&self) -> &[Program] {
        &self.programs
    }

    pub fn buffer(&self, path: &Path) -> Option<&Buffer> {
        self.buffers.get(path)
    }

    pub fn document(&self, uri: &Uri) -> Result<(&Program, FileId), Refusal> {
        self.find(&uri::to_path(uri)).ok_or_else(|| not_open(uri))
    }

    /// Whether this program answers for the file, which others may hold too.
    pub fn is_home(&self, program: &Program, file: &File) -> bool {
        (self.home(&file.path)).is_some_and(|home| std::ptr::eq(home, program))
    }

    fn home(&self, path: &Path) -> Option<&Program> {
        self.programs.get(*self.homes.get(path)?)
    }

    fn find(&self, path: &Path) -> Option<(&Program, FileId)> {
        let program = self.home(path)?;
        Some((program, program.file(path)?))
    }

    fn state(&self, path: &Path) -> State {
        match self.buffers.get(path) {
            Some(buffer) => State::Open(buffer.revision),
            None => State::Stored(stamp(path)),
        }
    }

    /// `opened` is one of the members, and `as_opened` gives the path under which a file is open.
    fn load(
        &self,
        root: PathBuf,
        members: Members,
        opened: &Uri,
        as_opened: impl Fn(&Path) -> PathBuf,
    ) -> Program {
        let file = |path: PathBuf, problem| File {
            uri: (self.buffers.get(&path))
                .map_or_else(|| uri::from_path(&path, opened), |it| it.uri.clone()),
            state: self.state(&path),
            path,
            problem,
        };
        let mut sources = Sources::new();
        let mut files = Vec::new();
        for (name, path) in members {
            let text = read(&self.buffers, &path);
            files.push(file(path, text.as_ref().err().map(ToString::to_string)));
            sources.add(name, text.unwrap_or_default());
        }
        let has_uses = root.is_absolute()
            && sources
                .files()
                .any(|it| !requests(sources.text(it)).is_empty());
        if has_uses {
            let (mut crates, text) = (self.crates(&root), |path: &Path| {
                read(&self.buffers, &as_opened(path))
            });
            let mut disk = Disk::new(&root, &mut *crates, &text);
            for (id, file) in sources.files().zip(&files) {
                disk.note(id, LibraryId::PROGRAM, file.path.clone());
            }
            load(&mut sources, &mut disk);
            let of_libraries = disk.paths.values().skip(files.len());
            files.extend(of_libraries.map(|path| file(as_opened(path), None)));
        }
        Program {
            analysis: Analysis::new(sources),
            files,
            root,
            has_uses,
        }
    }

    /// The dependencies of the package around a program.
    pub fn crates(&self, root: &Path) -> RefMut<'_, Dependencies> {
        let package = package_of(root).unwrap_or(root);
        RefMut::map(self.crates.borrow_mut(), |all| {
            (all.entry(package.to_owned())).or_insert_with(|| Dependencies::of(root))
        })
    }
}

impl Program {
    /// The file at this path, which may be a library's.
    pub fn file(&self, path: &Path) -> Option<FileId> {
        let mut files = self.analysis.sources().files().zip(&self.files);
        files.find(|(_, file)| file.path == path).map(|it| it.0)
    }

    fn is_same(&self, other: &Self) -> bool {
        let [own, others] = [self, other].map(|it| it.files.iter().map(|it| (&it.path, it.state)));
        own.eq(others) && self.analysis.sources() == other.analysis.sources()
    }
}

/// With `\n` for every line end, which moves nothing to another line or column.
fn read(buffers: &BTreeMap<PathBuf, Buffer>, path: &Path) -> Result<String, files::Error> {
    match buffers.get(path) {
        Some(buffer) => Ok(buffer.text.replace("\r\n", "\n").replace('\r', "\n")),
        None => files::text(path),
    }
}

fn not_open(uri: &Uri) -> Refusal {
    Refusal::invalid(format!("`{}` is not open", uri.as_str()))
}
