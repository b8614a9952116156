//! From a path to a compiled program.

use std::path::Path;
use std::sync::Arc;

use gamelang::diagnostic::Diagnostic;
use gamelang::source::{LibraryId, Sources};
use gamelang::{Compilation, Compiled};
use gamelang_build::files::{self, Cause};
use gamelang_vm::Script;

use crate::Failure;
use crate::crates::Dependencies;
use crate::report::{self, Format};

pub struct Program {
    pub files: files::Program,
    pub compiled: Compiled,
    pub warnings: Vec<Diagnostic>,
}

impl Program {
    /// Shows the program's errors and warnings on the way.
    pub fn compile(path: &Path, format: Format) -> Result<Self, Failure> {
        Self::compile_with(gamelang::compile, path, format)
    }

    pub fn compile_with(
        compile: fn(&Sources) -> Compilation,
        path: &Path,
        format: Format,
    ) -> Result<Self, Failure> {
        let files = read(path, &mut Dependencies::of(path))?;
        let compilation = compile(&files.sources);
        report::diagnostics(&compilation.diagnostics, &files, format);
        let Some(compiled) = compilation.program else {
            let errors = compilation
                .diagnostics
                .iter()
                .filter(|each| each.is_error())
                .count();
            let plural = if errors == 1 { "" } else { "s" };
            report::summary(
                &format!("`{}` has {errors} error{plural}", path.display()),
                format,
            );
            report::point_to_pages(&compilation.diagnostics, format);
            return Err(Failure::Reported);
        };
        Ok(Self {
            files,
            compiled,
            warnings: compilation.diagnostics,
        })
    }

    /// The program as it runs with no Rust game around it.
    pub fn without_host(self) -> Result<Self, Failure> {
        let compiled = self.compiled.without_host().map_err(|error| {
            let errors = [*error];
            report::diagnostics(&errors, &self.files, Format::Human);
            report::point_to_pages(&errors, Format::Human);
            Failure::Reported
        })?;
        Ok(Self { compiled, ..self })
    }

    pub fn script(&self) -> Arc<Script> {
        Script::new(self.compiled.bytecode(&self.files.sources))
    }
}

/// Where there is no such file or folder, a built-in library's name stands for its source.
pub fn read(path: &Path, crates: &mut Dependencies) -> Result<files::Program, files::Error> {
    let built_in = LibraryId::built_in().find(|it| path == it.0 && !path.exists());
    let Some((name, Some(file))) = built_in.map(|(name, it)| (name, it.built_in_file())) else {
        return files::read_among(path, crates);
    };
    let mut program = files::Program::default();
    let text = program.sources.text(file).to_owned();
    program.sources.add(format!("{name}.gl"), text);
    Ok(program)
}

impl From<files::Error> for Failure {
    fn from(error: files::Error) -> Self {
        match error.cause {
            Cause::Missing | Cause::NotAProgram | Cause::EmptyFolder => {
                Self::WrongCall(error.to_string())
            }
            Cause::TooLarge | Cause::Encoding(_) | Cause::Io(_) => Self::Error(error.to_string()),
        }
    }
}
