//! Small programs, each with its diagnostics written beside the lines that draw them:
//! `//~ E0152 twice` expects that code there, with that word in its message or its help.

mod constants;
mod declarations;
mod input;
mod libraries;
mod limits;
mod machines;
mod scripts;
mod units;
mod warnings;

use crate::diagnostic::Diagnostic;
use crate::program::checked::Program;

#[test]
fn every_conformance_program_checks() {
    for (name, text) in crate::tests::files("spec/cases/run") {
        check_file(&name, &text);
    }
}

/// Checks the text, which must draw exactly the diagnostics that it marks.
#[track_caller]
pub(super) fn check(text: &str) -> Program {
    check_file("test.gl", text)
}

#[track_caller]
fn check_file(name: &str, text: &str) -> Program {
    let sources = crate::tests::sources_of(text);
    let (tree, mut diagnostics) = crate::syntax::parse(&sources);
    let (program, more) = super::check(&sources, &tree);
    for diagnostic in &more {
        match sources.files().len() {
            1 => crate::tests::assert_helpful(text, diagnostic),
            _ => assert!(diagnostic.help.is_some(), "no help: {diagnostic:?}"),
        }
    }
    diagnostics.extend(more);
    let show = |it: &Diagnostic| {
        let earlier = sources.files().take_while(|file| *file < it.span.file);
        let earlier: usize = earlier
            .map(|file| sources.text(file).lines().count() + 1)
            .sum();
        let line = earlier + sources.line(it.span) as usize;
        let help = it.help.as_deref().unwrap_or("");
        format!("{line} {} {}; {help}", it.code, it.message)
    };
    let mut found: Vec<_> = diagnostics.iter().map(show).collect();
    let mut missing = Vec::new();
    for (line, text) in (1..).zip(text.lines()) {
        for mark in text.split("//~ ").skip(1).map(str::trim) {
            let (code, words) = mark.split_once(' ').unwrap_or((mark, ""));
            let start = format!("{line} {code}");
            match found
                .iter()
                .position(|it| it.starts_with(&start) && it.contains(words))
            {
                Some(index) => drop(found.remove(index)),
                None => missing.push(format!("{line} {mark}")),
            }
        }
    }
    assert!(
        found.is_empty() && missing.is_empty(),
        "{name}\nunexpected: {found:#?}\nmissing: {missing:#?}"
    );
    program
}
