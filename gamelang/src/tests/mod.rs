//! Tests of all the passes together, on the programs of the specification and the examples.

#![allow(clippy::disallowed_methods, reason = "the programs are files")]
#![allow(clippy::disallowed_macros, reason = "the survey lists what it finds")]

mod cases;
mod lanes;
mod slips;

use std::path::{Path, PathBuf};

use crate::diagnostic::Diagnostic;
use crate::source::{Origin, Request, Sources};

/// Asserts that a diagnostic of this text has a help, and that its fix, if any, removes it and
/// leads to no other error on its line. Further off it may uncover some.
#[track_caller]
pub(crate) fn assert_helpful(text: &str, diagnostic: &Diagnostic) {
    assert!(diagnostic.help.is_some(), "no help: {diagnostic:?}");
    let Some(fix) = &diagnostic.fix else { return };
    let mut fixed = text.to_owned();
    fixed.replace_range(fix.span.range(), &fix.replacement);
    let line = |text: &str, it: &Diagnostic| text[..it.span.start as usize].matches('\n').count();
    let mut others = diagnose(text);
    let own_line = line(text, diagnostic);
    others.retain(|it| it != diagnostic && line(text, it) == own_line);
    let syntax_errors = |text| parse_errors(text).len();
    assert!(syntax_errors(&fixed) <= syntax_errors(text), "{fixed}");
    for found in diagnose(&fixed) {
        if line(&fixed, &found) != own_line {
            continue;
        }
        let is_left = found.message == diagnostic.message;
        let old = others.iter().position(|it| it.code == found.code);
        let is_new = old.map(|old| others.remove(old)).is_none() && found.is_error();
        assert!(
            !is_left && !is_new,
            "the fix of {diagnostic:?}\nleads to {found:?}"
        );
    }
}

/// A line `---` starts another of the program's files, which are named `0.gl`, `1.gl` and so on.
/// A line `--- name` starts the library that `use "name"` gives.
pub(crate) fn sources_of(text: &str) -> Sources {
    let mut sources = Sources::new();
    let mut libraries = Vec::new();
    for (number, part) in format!("\n{text}").split("\n---").enumerate() {
        let (name, text) = part.split_once('\n').unwrap_or((part, ""));
        if let Some(name) = name.strip_prefix(' ') {
            let own = name.rsplit('/').next().unwrap_or(name);
            let library = sources.add_library(own, Origin::Local);
            sources.add_to(library, format!("{name}.gl"), text);
            libraries.push((name.to_owned(), library));
        } else {
            sources.add(format!("{number}.gl"), text);
        }
    }
    for file in sources.files() {
        for (name, library) in &libraries {
            sources.link(file, Request::Path(name.clone()), Ok(*library));
        }
    }
    sources
}

/// Gives numbers below a limit, the same in each run.
pub(crate) fn random_numbers() -> impl FnMut(usize) -> usize {
    let mut state = 6_u64;
    move |limit: usize| {
        state = state
            .wrapping_mul(6364136223846793005)
            .wrapping_add(1442695040888963407);
        (state >> 33) as usize % limit
    }
}

fn parse_errors(text: &str) -> Vec<Diagnostic> {
    let mut sources = Sources::new();
    sources.add("test.gl", text);
    crate::syntax::parse(&sources).1
}

fn diagnose(text: &str) -> Vec<Diagnostic> {
    let mut sources = Sources::new();
    sources.add("test.gl", text);
    crate::compile(&sources).diagnostics
}

/// A published package has no repository around it, and so no programs to read.
pub(crate) fn is_packaged() -> bool {
    Path::new(concat!(env!("CARGO_MANIFEST_DIR"), "/Cargo.toml.orig")).exists()
}

fn in_repository(path: &str) -> Option<PathBuf> {
    (!is_packaged()).then(|| Path::new(env!("CARGO_MANIFEST_DIR")).join("..").join(path))
}

/// The text of a file of the repository.
pub(crate) fn file(path: &str) -> Option<String> {
    in_repository(path).map(|path| std::fs::read_to_string(path).unwrap())
}

/// The name and the text of each `.gl` file in a folder of the repository.
pub(crate) fn files(folder: &str) -> Vec<(String, String)> {
    let Some(folder) = in_repository(folder) else {
        return Vec::new();
    };
    let entries = std::fs::read_dir(folder).unwrap();
    let mut paths: Vec<PathBuf> = entries.map(|entry| entry.unwrap().path()).collect();
    paths.retain(|path| path.extension().is_some_and(|extension| extension == "gl"));
    paths.sort();
    assert!(!paths.is_empty());
    let read = |path: &PathBuf| {
        let name = path.file_name().unwrap().to_string_lossy().into_owned();
        (name, std::fs::read_to_string(path).unwrap())
    };
    paths.iter().map(read).collect()
}

/// The programs without errors. An example's files are joined into one.
pub(crate) fn sound_programs() -> Vec<(String, String)> {
    if is_packaged() {
        return Vec::new();
    }
    let mut programs = files("spec/cases/run");
    for example in ["duel", "galaga", "platformer"] {
        let parts = files(&format!("examples/{example}/game"));
        let text = parts.into_iter().map(|(_, text)| text).collect();
        programs.push((example.to_owned(), text));
    }
    programs
}
