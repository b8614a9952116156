//! The programs of `cases/errors`, each of which must get exactly the diagnostics that it marks.
//!
//! `//~ error word` or `//~ warning word` marks the line that a diagnostic points at, and a word
//! that it contains. No other error may appear, nor another warning in a file without errors.

use std::fs;

use gamelang::diagnostic::Diagnostic;
use gamelang::source::Sources;

#[test]
fn each_case_gets_exactly_its_diagnostics() {
    let mut problems = Vec::new();
    for entry in fs::read_dir("cases/errors").unwrap() {
        let path = entry.unwrap().path();
        let found = mismatches(&fs::read_to_string(&path).unwrap());
        problems.extend(
            found
                .iter()
                .map(|problem| format!("{}:{problem}", path.display())),
        );
    }
    assert!(problems.is_empty(), "\n{}", problems.join("\n"));
}

/// How the program's diagnostics differ from its marks.
pub fn mismatches(text: &str) -> Vec<String> {
    let mut sources = Sources::new();
    sources.add("case.gl", text);
    let mut diagnostics = gamelang::compile(&sources).diagnostics;
    let has_errors = diagnostics.iter().any(Diagnostic::is_error);
    let mut problems = Vec::new();
    for (line, text) in (1..).zip(text.lines()) {
        for mark in text.split("//~").skip(1).map(str::trim) {
            let (severity, word) = mark.split_once(' ').unwrap_or((mark, ""));
            let position = diagnostics.iter().position(|diagnostic| {
                sources.line(diagnostic.span) == line
                    && diagnostic.is_error() == (severity == "error")
                    && words(diagnostic).contains(word)
            });
            match position {
                Some(position) => drop(diagnostics.remove(position)),
                None => problems.push(format!("{line}: missing {mark}")),
            }
        }
    }
    for extra in diagnostics
        .iter()
        .filter(|extra| extra.is_error() || !has_errors)
    {
        problems.push(format!(
            "{}: unexpected {}",
            sources.line(extra.span),
            words(extra)
        ));
    }
    problems
}

/// What the `short` format shows.
fn words(diagnostic: &Diagnostic) -> String {
    format!(
        "{}: {} {}",
        diagnostic.code,
        diagnostic.message,
        diagnostic.help.as_deref().unwrap_or("")
    )
}
