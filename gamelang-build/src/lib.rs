//! Compiles a GameLang program from a build script.
//!
//! In `build.rs`, name a `.gl` file or a folder of them:
//!
//! ```no_run
//! gamelang_build::compile("game");
//! ```
//!
//! The crate then gets the program as a module with `gamelang_runtime::include_program!(pub mod game);`.
//! For options, or for two programs whose folders have the same name, use a [`Builder`].
//!
//! # When it runs again
//!
//! Editing, adding or deleting a `.gl` file rebuilds the crate, and nothing outside the folders of
//! the program and its libraries does. Cargo can only notice a new file by watching all that is in a folder, so keep art
//! and notes elsewhere. A program that adds or removes more than eight components is also compiled
//! again when the package's Rust changes, to see which of those the host names.

#![warn(missing_debug_implementations, missing_docs)]

#[doc(hidden)]
pub mod files;
mod mentions;
mod output;

use std::cell::LazyCell;
use std::path::{Path, PathBuf};

use gamelang::Compiled;
use gamelang::diagnostic::{Renderer, Style};
use gamelang::source::Sources;

use files::shipping;

/// Compiles the program at `path` with the default options. See [`Builder::compile`].
pub fn compile(path: impl AsRef<Path>) {
    Builder::new(path).compile();
}

/// Ships the `.gl` file or folder at `path` as a library, which the games that depend on this crate
/// get with `use crate_name`. The package needs a `links` key, through which cargo passes it on.
///
/// ```no_run
/// gamelang_build::library("library");
/// ```
///
/// If the library has errors, this shows them and ends the build script with a failure.
pub fn library(path: impl AsRef<Path>) {
    let builder = Builder::new(path).trace(false);
    let metadata =
        (builder.check()).and_then(|_| shipping::announce(&builder.whole_path()).map_err(error));
    tell_cargo("metadata", &metadata.unwrap_or_else(|report| fail(&report)));
}

/// Compiles one program, with options.
///
/// ```no_run
/// gamelang_build::Builder::new("game").name("logic").deny_warnings(true).compile();
/// ```
#[derive(Clone, Debug)]
#[must_use = "nothing happens until `compile` is called"]
pub struct Builder {
    path: PathBuf,
    name: Option<String>,
    deny_warnings: bool,
    is_live: bool,
    /// Unless it is set, the environment decides.
    is_traced: Option<bool>,
}

impl Builder {
    /// `path` is a `.gl` file or a folder, relative to the package's `Cargo.toml`.
    pub fn new(path: impl AsRef<Path>) -> Self {
        Self {
            path: path.as_ref().to_owned(),
            name: None,
            deny_warnings: false,
            // Cargo sets it for each package that depends on gamelang-live.
            is_live: std::env::var_os("DEP_GAMELANG_LIVE_LINKED").is_some(),
            is_traced: None,
        }
    }

    /// Sets the name by which `include_program!` finds the program.
    ///
    /// The default is the path's last part without `.gl`, with `_` for each character that is no
    /// letter or digit.
    pub fn name(mut self, name: impl Into<String>) -> Self {
        self.name = Some(name.into());
        self
    }

    /// Sets whether a warning fails the build. By default it does not.
    pub fn deny_warnings(mut self, deny: bool) -> Self {
        self.deny_warnings = deny;
        self
    }

    /// Sets whether a game runs this program on the VM, and reloads it on each save. By default it
    /// does if the package depends on `gamelang-live`, which a live program needs in any case.
    pub fn live(mut self, is_live: bool) -> Self {
        self.is_live = is_live;
        self
    }

    /// Sets whether the program keeps a trace for `Game::take_trace`, which slows it down. By
    /// default it does if `GAMELANG_TRACE=1` is in the build's environment.
    pub fn trace(mut self, is_traced: bool) -> Self {
        self.is_traced = Some(is_traced);
        self
    }

    /// Writes the program as Rust to `$OUT_DIR/gamelang/<name>.rs`, and has cargo show its warnings.
    ///
    /// If the program has errors, this shows them and ends the build script with a failure.
    pub fn compile(self) {
        self.try_compile().unwrap_or_else(|report| fail(&report));
    }

    fn try_compile(&self) -> Result<(), String> {
        let name = (self.name.clone()).unwrap_or_else(|| default_name(&self.whole_path()));
        let output = output::claim(&name).map_err(error)?;
        let (mut compiled, sources) = self.check()?;
        let words = LazyCell::new(mentions::words);
        compiled.keep_in_tables(&sources, |name| words.contains(name));
        let rust = if self.is_live {
            compiled.live_rust(&sources, &self.path.to_string_lossy())
        } else {
            compiled.rust(&sources)
        };
        output.write(&rust).map_err(error)
    }

    /// Cargo may have been started in any folder, so only a whole path is sure to open in an editor.
    fn whole_path(&self) -> PathBuf {
        std::path::absolute(&self.path).unwrap_or_else(|_| self.path.clone())
    }

    /// Tells cargo of the files and the warnings.
    fn check(&self) -> Result<(Compiled, Sources), String> {
        let path = self.whole_path();
        tell_cargo("rerun-if-changed", &self.path.to_string_lossy());
        let program = files::read(&path).map_err(error)?;
        for library in &program.libraries {
            tell_cargo("rerun-if-changed", &library.to_string_lossy());
        }
        let compilation = if self.is_traced.unwrap_or_else(is_trace_asked_for) {
            gamelang::compile_traced(&program.sources)
        } else {
            gamelang::compile(&program.sources)
        };

        let renderer = Renderer::new(&program.sources).folder(&program.folder);
        let diagnostics = compilation.diagnostics.iter();
        let report: String = diagnostics
            .map(|each| renderer.render(each, Style::Plain) + "\n\n")
            .collect();
        let Some(compiled) = compilation.program else {
            return Err(report + &error(format!("could not compile {}", path.display())));
        };
        if self.deny_warnings && !report.is_empty() {
            return Err(report
                + &error(format!(
                    "{} has warnings, and `deny_warnings` is set",
                    path.display()
                )));
        }
        report
            .trim_end()
            .lines()
            .for_each(|line| tell_cargo("warning", line));
        Ok((compiled, program.sources))
    }
}

fn fail(report: &str) -> ! {
    eprintln!("{report}");
    std::process::exit(1)
}

fn is_trace_asked_for() -> bool {
    tell_cargo("rerun-if-env-changed", "GAMELANG_TRACE");
    std::env::var_os("GAMELANG_TRACE").is_some_and(|value| value == "1")
}

fn default_name(path: &Path) -> String {
    let last = if files::is_source(path) {
        path.file_stem()
    } else {
        path.file_name()
    };
    last.unwrap_or_default()
        .to_string_lossy()
        .replace(|character: char| !character.is_alphanumeric(), "_")
}

/// A line end in the value would start another instruction.
fn tell_cargo(key: &str, value: &str) {
    println!("cargo::{key}={}", value.replace(['\n', '\r'], " "));
}

fn error(cause: impl std::fmt::Display) -> String {
    format!("error: {cause}")
}

#[cfg(test)]
mod tests {
    use std::path::Path;

    #[test]
    fn the_default_name_is_the_last_part() {
        let names = ["a/game", "a/game/", "rules.GL", "my game-2", "größe.gl"]
            .map(|path| super::default_name(Path::new(path)));
        assert_eq!(names, ["game", "game", "rules", "my_game_2", "größe"]);
    }
}
