//! From a program's files to its bytecode.

use std::path::{Path, PathBuf};

use gamelang::Compilation;
use gamelang::bytecode::Module;
use gamelang::diagnostic::{Diagnostic, Renderer, Style};
use gamelang::source::Sources;
use gamelang_build::files;

/// Such as [`gamelang::compile`].
pub type Compiler = fn(&Sources) -> Compilation;

/// One version of a program.
pub struct Edit {
    /// Or the errors, as text.
    pub module: Result<Module, Vec<String>>,
    pub warnings: Vec<String>,
}

/// Reads one program again and again.
pub(crate) struct Reader {
    path: PathBuf,
    compiler: Compiler,
    /// What the last reading found.
    last: Result<Sources, String>,
}

impl Edit {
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
    pub(crate) fn new(path: &Path, known: Sources, compiler: Compiler) -> Self {
        Self {
            // The host may change its working folder.
            path: std::path::absolute(path).unwrap_or_else(|_| path.to_owned()),
            compiler,
            last: Ok(known),
        }
    }

    /// Gives nothing if the files are as they were.
    pub(crate) fn read(&mut self) -> Option<Edit> {
        let (found, folder) = match files::read(&self.path) {
            Ok(program) => (Ok(program.sources), program.folder),
            Err(error) => (Err(format!("error: {error}")), String::new()),
        };
        let is_same = match (&found, &self.last) {
            (Ok(found), Ok(last)) => contents(found).eq(contents(last)),
            (found, last) => found.as_ref().err() == last.as_ref().err(),
        };
        self.last = found;
        (!is_same).then(|| match &self.last {
            Ok(sources) => Edit::compile(sources, &shortened(&folder), self.compiler),
            Err(error) => Edit {
                module: Err(vec![error.clone()]),
                warnings: Vec::new(),
            },
        })
    }

    pub(crate) fn path(&self) -> &Path {
        &self.path
    }

    /// Where each file of the last reading lies, which may be through a link.
    pub(crate) fn files(&self) -> Vec<PathBuf> {
        match &self.last {
            Ok(sources) if self.path.is_dir() => contents(sources)
                .map(|(name, _)| self.path.join(name))
                .collect(),
            _ => vec![self.path.clone()],
        }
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
