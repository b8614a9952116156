//! The statements of a script as written, by which a save finds its place in a later program.

use std::cmp::Reverse;

use gamelang_builtins::schema::Wording;

use crate::check::prelude::*;
use crate::syntax;

/// The places of a script's blocks and statements, in the order in which they were checked.
#[derive(Default)]
pub(in crate::check) struct Outline(Vec<(Span, Part)>);

/// An arm without braces is a block with the very span of its statement, and comes first.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Part {
    Block,
    Statement,
}

impl Outline {
    pub fn note(&mut self, block: &tree::Block) {
        self.0.push((block.span, Part::Block));
        (self.0).extend(block.statements.iter().map(|it| (it.span, Part::Statement)));
    }

    pub fn lines(&self, sources: &Sources) -> Vec<ScriptLine> {
        let mut parts = self.0.clone();
        parts.sort_by_key(|(span, part)| (span.start, Reverse(span.end), *part));
        parts.dedup();
        // Each statement with its parent, and those directly in it.
        let mut found: Vec<(Span, _, Vec<Span>)> = Vec::new();
        // The statements around the next part, each with how many blocks it has had.
        let mut open: Vec<(usize, usize)> = Vec::new();
        for &(span, part) in &parts {
            while open.pop_if(|it| found[it.0].0.end <= span.start).is_some() {}
            if part == Part::Block {
                open.last_mut().into_iter().for_each(|it| it.1 += 1);
                continue;
            }
            let parent = open.last().map(|&(line, blocks)| (line, blocks - 1));
            parent.into_iter().for_each(|it| found[it.0].2.push(span));
            open.push((found.len(), 0));
            found.push((span, parent, Vec::new()));
        }
        let hashes = (parts.first()).map_or(Vec::new(), |it| syntax::token_hashes(sources, it.0));
        let between = |start, end| {
            let [from, to] = [start, end].map(|at| hashes.partition_point(|it| it.0 < at));
            &hashes[from..to]
        };
        let line = |(span, parent, inner): (Span, _, Vec<Span>)| {
            let starts = [span.start]
                .into_iter()
                .chain(inner.iter().map(|it| it.end));
            let ends = inner.iter().map(|it| it.start).chain([span.end]);
            let head = syntax::combine(
                starts
                    .zip(ends)
                    .flat_map(|(start, end)| between(start, end)),
            );
            let body = syntax::combine(inner.iter().flat_map(|it| between(it.start, it.end)));
            let wording = Wording { head, body };
            ScriptLine {
                span,
                parent,
                wording,
            }
        };
        found.into_iter().map(line).collect()
    }
}
