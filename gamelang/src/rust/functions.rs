//! Prints each function, in an order in which its callees' signatures are known.

use std::collections::{BTreeMap, BTreeSet};

use proc_macro2::TokenStream;

use super::Generator;
use super::body::Body;
use super::print::Printer;
use crate::program::FunctionId;
use crate::source::Span;

/// The printed functions.
pub(super) struct Functions {
    game: Vec<(Span, TokenStream)>,
    pub(super) tests: BTreeMap<FunctionId, TokenStream>,
}

impl Functions {
    pub(super) fn print_game(&self, out: &mut Printer) {
        for (span, function) in &self.game {
            out.marked(*span, function.clone());
        }
    }
}

impl Generator<'_> {
    /// Prints callees first, since what a function needs includes what they need.
    pub(super) fn functions(&mut self) -> Functions {
        let tests: BTreeSet<_> = self.program.tests().map(|test| test.function).collect();
        let mut printed = BTreeMap::new();
        for &function in &self.facts.callees_first {
            let from_here = self
                .instances
                .all
                .range((function, None)..)
                .map(|(key, _)| *key);
            for key in from_here
                .take_while(|key| key.0 == function)
                .collect::<Vec<_>>()
            {
                if !tests.contains(&function) {
                    let (item, needs) = Body::function(self, key);
                    self.instances
                        .all
                        .entry(key)
                        .and_modify(|instance| instance.needs = needs);
                    printed.insert(key, item);
                }
            }
        }
        // A call that is put off may be to a function whose signature was not yet known.
        let game = printed.into_iter().map(|(key, item)| {
            let item = if self.instances.deferring.contains(&key.0) {
                Body::function(self, key).0
            } else {
                item
            };
            (self.program.functions[key.0].header.span, item)
        });
        let tests = tests
            .into_iter()
            .map(|test| (test, Body::test(self, (test, None))));
        let mut functions = Functions {
            game: game.collect(),
            tests: tests.collect(),
        };
        functions.game.sort_by_key(|(span, _)| *span);
        functions
    }
}
