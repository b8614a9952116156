//! From a program's files to its bytecode.

use std::collections::HashSet;
use std::path::{Path, PathBuf};
use std::time::{Duration, Instant};

use gamelang::Compilation;
use gamelang::diagnostic::{Diagnostic, Renderer, Style};
use gamelang::source::Sources;
use gamelang_build::files;
use gamelang_bytecode::Module;

/// How long the files must stand still before a version that lacks a declaration counts. Until
/// then it may be a save that is half done, and a tick without its systems cannot be undone.
pub(crate) const PATIENCE: Duration = Duration::from_millis(500);

/// Such as [`gamelang::compile`].
pub type Compiler = fn(&Sources) -> Compilation;

/// Reads a program with its libraries.
pub type Read = Box<dyn FnMut(&Path) -> Result<files::Program, files::Error> + Send>;

/// One version of a program.
pub struct Edit {
    /// Or the errors, as text.
    pub module: Result<Module, Vec<String>>,
    pub warnings: Vec<String>,
}

/// Reads one program again and again.
pub(crate) struct Reader {
    path: PathBuf,
    /// Where each file of the last whole reading lies, which may be through a link.
    files: Vec<PathBuf>,
    read: Read,
    compiler: Compiler,
    /// What the last reading found.
    last: Found,
    /// What the last version that it gave declares.
    declared: HashSet<String>,
    suspect: Option<Suspect>,
}

type Found = Result<Sources, String>;

/// A version that waits out [`PATIENCE`].
struct Suspect {
    edit: Edit,
    since: Instant,
    /// The reading behind the last edit that was given.
    given: Found,
}

impl Edit {
    fn refused(error: String) -> Self {
        Self {
            module: Err(vec![error]),
            warnings: Vec::new(),
        }
    }

    /// `folder` goes before the files' names in a diagnostic.
    pub(crate) fn compile(sources: &Sources, folder: &str, compiler: Compiler) -> Self {
        let compilation = compiler(sources);
        let renderer = Renderer::new(sources).folder(folder);
        let rendered = |keep: fn(&&Diagnostic) -> bool| {
            let kept = compilation.diagnostics.iter().filter(keep);
            Vec::from_iter(kept.map(|it| renderer.render(it, Style::Plain)))
        };
        Self {
            module: match &compilation.program {
                Some(program) => Ok(program.bytecode(sources)),
                None => Err(rendered(|it| it.is_error())),
            },
            warnings: rendered(|it| !it.is_error()),
        }
    }
}

impl Reader {
    /// `known` is the version that the game has, if any.
    pub(crate) fn new(
        path: &Path,
        (known, module): (Sources, &Module),
        read: Read,
        compiler: Compiler,
    ) -> Self {
        // The host may change its working folder.
        let path = std::path::absolute(path).unwrap_or_else(|_| path.to_owned());
        Self {
            files: vec![path.clone()],
            path,
            read,
            compiler,
            last: Ok(known),
            declared: declared(module),
            suspect: None,
        }
    }

    /// Gives nothing if the files are as they were, or lack a declaration and have not stood still
    /// for `patience`.
    pub(crate) fn read(&mut self, patience: Duration) -> Option<Edit> {
        let (found, folder) = match (self.read)(&self.path) {
            Ok(program) => {
                self.files = program.paths;
                (Ok(program.sources), program.folder)
            }
            Err(error) => (Err(format!("error: {error}")), String::new()),
        };
        if !is_same(&found, &self.last) {
            let last = std::mem::replace(&mut self.last, found);
            let given = self.suspect.take().map_or(last, |suspect| suspect.given);
            if is_same(&given, &self.last) {
                return None;
            }
            let edit = match &self.last {
                Ok(sources) => Edit::compile(sources, &shortened(&folder), self.compiler),
                Err(error) => Edit::refused(error.clone()),
            };
            let lacks_some = |module| !declared(module).is_superset(&self.declared);
            if !edit.module.as_ref().is_ok_and(lacks_some) {
                return Some(self.give(edit));
            }
            let since = Instant::now();
            self.suspect = Some(Suspect { edit, since, given });
        }
        let suspect = self.suspect.take_if(|it| it.since.elapsed() >= patience)?;
        Some(self.give(suspect.edit))
    }

    /// Whether a version waits for the files to stand still.
    pub(crate) fn is_waiting(&self) -> bool {
        self.suspect.is_some()
    }

    fn give(&mut self, edit: Edit) -> Edit {
        match edit.module.as_ref().map(declared) {
            Ok(names) if names.is_empty() && !self.declared.is_empty() => {
                return Edit::refused("error: the program is empty".to_owned());
            }
            Ok(names) => self.declared = names,
            Err(_) => {}
        }
        edit
    }

    pub(crate) fn path(&self) -> &Path {
        &self.path
    }

    pub(crate) fn files(&self) -> Vec<PathBuf> {
        self.files.clone()
    }
}

/// The names of all that runs or is stored.
fn declared(module: &Module) -> HashSet<String> {
    let units = module.units.iter().map(|it| &it.name);
    let components = module.components.iter().map(|it| &it.name);
    let resources = module.resources.iter().map(|it| &it.name);
    units.chain(components).chain(resources).cloned().collect()
}

fn is_same(one: &Found, other: &Found) -> bool {
    match (one, other) {
        (Ok(one), Ok(other)) => contents(one).eq(contents(other)) && one.links().eq(other.links()),
        _ => one.as_ref().err() == other.as_ref().err(),
    }
}

fn contents(sources: &Sources) -> impl Iterator<Item = (&str, &str)> {
    (sources.files()).map(|file| (sources.name(file), sources.text(file)))
}

/// Relative to the working folder if it lies in there, so that it fits on a game's screen.
fn shortened(folder: &str) -> String {
    let here = std::env::current_dir().unwrap_or_default();
    let folder = Path::new(folder);
    let short = folder.strip_prefix(here).unwrap_or(folder);
    short.to_string_lossy().into_owned()
}
