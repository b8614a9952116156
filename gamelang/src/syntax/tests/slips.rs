//! Deletes, doubles or swaps single tokens of real programs, and counts the errors.
//!
//! For a larger sample, and each slip that draws more than it should:
//! `cargo test -p gamelang --lib slips -- --ignored --nocapture`

#![allow(clippy::disallowed_macros, reason = "the survey is read by a person")]

use super::super::report::Report;
use super::super::scan::{self, TokenKind};
use crate::diagnostic::Diagnostic;
use crate::source::{Sources, Span};
use crate::tests::{random_numbers, sound_programs};

#[test]
fn a_slip_draws_one_error_in_its_place() {
    let tally = survey(3);
    assert!(
        (tally.all >= 70 || crate::tests::is_packaged()) && tally.right * 100 >= tally.all * 88,
        "{tally:?}"
    );
}

#[test]
#[ignore = "takes minutes"]
fn many_slips() {
    let tally = survey(30);
    println!("{tally:?}");
    assert!(tally.right * 100 >= tally.all * 88, "{tally:?}");
}

/// Of the slips that make a syntax error, those that draw just one diagnostic, on their own line.
#[derive(Debug, Default)]
struct Tally {
    all: usize,
    right: usize,
    right_without_mending: usize,
}

fn survey(slips_per_program: usize) -> Tally {
    let mut below = random_numbers();
    let mut tally = Tally::default();
    for (name, text) in sound_programs() {
        let mut program = Sources::new();
        let file = program.add(&name, text);
        let usual = crate::compile(&program).diagnostics.len();
        for _ in 0..slips_per_program {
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
            let mut text = text.to_owned();
            text.replace_range(this.to(next).range(), &slipped);
            sources.add(&name, text);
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
            let is_there = |span: Span| (earliest..=line).contains(&sources.line(span));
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
