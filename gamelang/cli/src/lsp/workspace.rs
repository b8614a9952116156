//! The open files, and the programs that they belong to.

use std::collections::{BTreeMap, HashMap};
use std::path::{Path, PathBuf};

use gamelang::ide::Analysis;
use gamelang::source::{FileId, Sources, decode};
use gamelang_build::files::{self, Cause};
use lsp_types::{
    DidChangeTextDocumentParams, DidCloseTextDocumentParams, DidOpenTextDocumentParams, Uri,
};

use super::membership::{Members, Membership, Stamp, real, stamp};
use super::positions::Encoding;
use super::{Refusal, uri};

#[derive(Default)]
pub struct Workspace {
    buffers: BTreeMap<PathBuf, Buffer>,
    /// Those with an open file.
    programs: Vec<Program>,
    /// The position of each file's own program. Through a link, it may be part of others.
    homes: BTreeMap<PathBuf, usize>,
    membership: Membership,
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
            let mut members = self.membership.program_of(path, &unsaved, text);
            let position = self.programs.len();
            homes.insert(path.to_owned(), position);
            for (_, member) in &mut members {
                let opened = as_opened(member);
                let listed = std::mem::replace(member, opened);
                if listed == *member {
                    homes.entry(listed).or_insert(position);
                }
            }
            let states = Vec::from_iter(members.iter().map(|(_, path)| self.state(path)));
            let is_same = |program: &Program| {
                let files = program.files.iter().map(|file| (&file.path, &file.state));
                files.eq(members.iter().map(|(_, path)| path).zip(&states))
            };
            let kept = old.iter().position(is_same).map(|it| old.swap_remove(it));
            self.has_news |= kept.is_none();
            let program =
                kept.unwrap_or_else(|| self.load(members, states, &self.buffers[path].uri));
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
        let mut files = program.analysis.sources().files().zip(&program.files);
        Some((program, files.find(|(_, file)| file.path == path)?.0))
    }

    fn state(&self, path: &Path) -> State {
        match self.buffers.get(path) {
            Some(buffer) => State::Open(buffer.revision),
            None => State::Stored(stamp(path)),
        }
    }

    /// `opened` is one of the members.
    fn load(&self, members: Members, states: Vec<State>, opened: &Uri) -> Program {
        let mut sources = Sources::new();
        let mut files = Vec::new();
        for ((name, path), state) in members.into_iter().zip(states) {
            let text = read(&self.buffers, &path);
            let problem = text.as_ref().err().map(ToString::to_string);
            sources.add(name, text.unwrap_or_default());
            let uri = (self.buffers.get(&path))
                .map_or_else(|| uri::from_path(&path, opened), |it| it.uri.clone());
            files.push(File {
                path,
                uri,
                problem,
                state,
            });
        }
        Program {
            analysis: Analysis::new(sources),
            files,
        }
    }
}

/// With `\n` for every line end, which moves nothing to another line or column.
fn read(buffers: &BTreeMap<PathBuf, Buffer>, path: &Path) -> Result<String, files::Error> {
    match buffers.get(path) {
        Some(buffer) => Ok(buffer.text.replace("\r\n", "\n").replace('\r', "\n")),
        None => decode(&files::bytes(path)?).map_err(|cause| Cause::Encoding(cause).at(path)),
    }
}

fn not_open(uri: &Uri) -> Refusal {
    Refusal::invalid(format!("`{}` is not open", uri.as_str()))
}
