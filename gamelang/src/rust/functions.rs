//! Prints each function, in an order in which its callees' signatures are known.

use std::collections::{BTreeMap, BTreeSet};

use proc_macro2::TokenStream;
use quote::quote;

use super::Generator;
use super::body::Body;
use crate::source::Span;

impl Generator<'_> {
    /// Prints callees first, since what a function needs includes what they need.
    pub(super) fn functions(&mut self) -> Vec<(Span, TokenStream)> {
        let tests: BTreeSet<_> = self.program.tests().map(|test| test.function).collect();
        let mut printed = BTreeMap::new();
        for &function in (self.facts.callees_first.iter()).filter(|it| !tests.contains(it)) {
            let from_here = self.instances.range((function, None)..).map(|it| *it.0);
            for key in Vec::from_iter(from_here.take_while(|key| key.0 == function)) {
                let (item, needs) = Body::function(self, key);
                (self.instances.entry(key)).and_modify(|instance| instance.needs = needs);
                printed.insert(key, item);
            }
        }
        // A call that is put off may be to a function whose signature was not yet known.
        for (key, item) in &mut printed {
            if self.found.deferring.contains(&key.0) {
                *item = Body::function(self, *key).0;
            }
        }
        for key in tests.iter().map(|test| (*test, None)) {
            printed.insert(key, Body::test(self, key));
        }
        Vec::from_iter(printed.into_iter().map(|((id, _), item)| {
            let function = &self.program.functions[id];
            let gate = (function.is_test || tests.contains(&id)).then(|| quote!(#[cfg(test)]));
            (function.header.span, quote!(#gate #item))
        }))
    }
}
