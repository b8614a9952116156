//! Deletes, doubles or swaps single tokens of real programs, and counts the errors.
//!
//! For a larger sample, and each slip that draws more than it should:
//! `cargo test -p gamelang --lib slips -- --ignored --nocapture`

#![allow(clippy::disallowed_macros, reason = "the survey is read by a person")]

use std::path::{Path, PathBuf};

use super::super::report::Report;
use super::super::scan::{self, TokenKind};
use crate::diagnostic::Diagnostic;
use crate::source::{Sources, Span};

#[test]
fn a_slip_draws_one_error_in_its_place() {
    let tally = survey(3);
    assert!(
        tally.all >= 70 && tally.right * 100 >= tally.all * 88,
        "{tally:?}"
    );
}

#[test]
#[ignore = "takes minutes"]
fn many_slips() {
    println!("{:?}", survey(30));
}

/// Of the slips that make a syntax error, those that draw just one diagnostic, on their own line.
#[derive(Debug, Default)]
struct Tally {
    all: usize,
    right: usize,
    right_without_mending: usize,
}

/// Gives numbers below a limit, the same in each run.
pub(super) fn random_numbers() -> impl FnMut(usize) -> usize {
    let mut state = 6_u64;
    move |limit: usize| {
        state = state
            .wrapping_mul(6364136223846793005)
            .wrapping_add(1442695040888963407);
        (state >> 33) as usize % limit
    }
}

fn survey(slips_per_program: usize) -> Tally {
    let mut below = random_numbers();
    let mut tally = Tally::default();
    for program in programs() {
        let files = Vec::from_iter(program.files());
        let usual = crate::compile(&program).diagnostics.len();
        for _ in 0..slips_per_program {
            let file = files[below(files.len())];
            let text = program.text(file);
            let mut tokens = scan::scan(text, &mut Report::new(file)).tokens;
            tokens.retain(|token| token.kind != TokenKind::Text);
            let index = 1 + below(tokens.len() - 2);
            let [before, this, next] = [index - 1, index, index + 1].map(|it| tokens[it].span);
            let (first, second) = (program.slice(this), program.slice(next));
            let between = &text[this.range().end..next.range().start];
            let slipped = match below(3) {
                0 => format!("{between}{second}"),
                1 => format!("{first} {first}{between}{second}"),
                _ if tokens[index + 1].starts_line => continue,
                _ => format!("{second} {first}"),
            };
            let mut sources = Sources::new();
            for &other in &files {
                let mut text = program.text(other).to_owned();
                if other == file {
                    text.replace_range(this.to(next).range(), &slipped);
                }
                sources.add(program.name(other), text);
            }
            let (tree, mut plain) = crate::syntax::parse(&sources);
            if plain.is_empty() {
                continue;
            }
            plain.extend(crate::check::check(&sources, &tree).1);
            // A closer that stood alone on its line is missed after the token before it.
            let line = program.line(this);
            let earliest = match tokens[index].kind {
                TokenKind::Close(_) => program.line(before),
                _ => line,
            };
            let is_there =
                |span: Span| span.file == file && (earliest..=line).contains(&sources.line(span));
            let is_right = |found: &[Diagnostic]| {
                let errors = Vec::from_iter(found.iter().filter(|it| it.is_error()));
                let [only] = errors[..] else { return false };
                found.len() <= usual + 1
                    && (is_there(only.span) || only.related.iter().any(|it| is_there(it.span)))
            };
            let found = crate::compile(&sources).diagnostics;
            tally.all += 1;
            tally.right += usize::from(is_right(&found));
            tally.right_without_mending += usize::from(is_right(&plain));
            if !is_right(&found) {
                let shown = sources
                    .text(file)
                    .lines()
                    .nth(line as usize - 1)
                    .unwrap_or_default();
                println!(
                    "{}:{line}: `{first}` in: {}",
                    sources.name(file),
                    shown.trim()
                );
                for it in found.iter().take(4) {
                    println!("    {}: {}", sources.line(it.span), it.message);
                }
            }
        }
    }
    tally
}

/// Each example's game, and each conformance case of one file.
fn programs() -> Vec<Sources> {
    let root = Path::new(env!("CARGO_MANIFEST_DIR")).join("..");
    let games = ["duel", "galaga", "platformer"]
        .map(|name| files_in(&root.join("examples").join(name).join("game")));
    let cases = files_in(&root.join("spec/cases/run"))
        .into_iter()
        .map(|path| vec![path]);
    games
        .into_iter()
        .chain(cases)
        .map(|paths| read(&paths))
        .collect()
}

#[allow(clippy::disallowed_methods, reason = "the programs are files")]
fn files_in(folder: &Path) -> Vec<PathBuf> {
    let mut paths = Vec::from_iter(
        std::fs::read_dir(folder)
            .unwrap()
            .map(|entry| entry.unwrap().path()),
    );
    paths.retain(|path| path.extension().is_some_and(|extension| extension == "gl"));
    paths.sort();
    paths
}

#[allow(clippy::disallowed_methods, reason = "the programs are files")]
fn read(paths: &[PathBuf]) -> Sources {
    let mut sources = Sources::new();
    for path in paths {
        let name = path.file_name().unwrap().to_string_lossy();
        sources.add(name, std::fs::read_to_string(path).unwrap());
    }
    sources
}
