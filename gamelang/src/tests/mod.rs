//! Tests of all the passes together, on the programs of the specification and the examples.

#![allow(clippy::disallowed_methods, reason = "the programs are files")]

mod cases;
mod slips;

use std::path::{Path, PathBuf};

use crate::diagnostic::Diagnostic;
use crate::source::Sources;

fn diagnose(text: &str) -> Vec<Diagnostic> {
    let mut sources = Sources::new();
    sources.add("test.gl", text);
    crate::compile(&sources).diagnostics
}

/// The name and the text of each `.gl` file in a folder of the repository.
fn files(folder: &str) -> Vec<(String, String)> {
    let folder = Path::new(env!("CARGO_MANIFEST_DIR"))
        .join("..")
        .join(folder);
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
fn sound_programs() -> Vec<(String, String)> {
    let mut programs = files("spec/cases/run");
    for example in ["duel", "galaga", "platformer"] {
        let parts = files(&format!("examples/{example}/game"));
        let text = parts.into_iter().map(|(_, text)| text).collect();
        programs.push((example.to_owned(), text));
    }
    programs
}
