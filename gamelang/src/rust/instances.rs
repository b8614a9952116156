//! Which Rust functions there are, and their signatures.
//!
//! A function is printed once for turns that look components and resources up, and once for
//! those that hand them in as references, if both reach it.

use std::collections::{BTreeMap, BTreeSet};

use proc_macro2::Ident;

use super::Generator;
use super::body::{Access, Needs};
use super::finder::Found;
use super::loans::{Key, Loan, callee_key, pass_key, resources, row};
use super::names::{Case, Names, flat};
use crate::facts::Facts;
use crate::program::*;

pub(super) type Instances = BTreeMap<Key, Instance>;

pub(super) struct Instance {
    pub(super) name: Ident,
    /// The columns that it takes after its parameters, and whether it writes each.
    pub(super) row: Vec<(Column, bool)>,
    /// The same for the resources that it takes after those.
    pub(super) resources: Vec<(ResourceId, bool)>,
    /// Whether a column loop runs it, and it is small enough to be copied into each caller. So is a
    /// short function of a built-in library.
    pub(super) is_inlined: bool,
    /// Last it takes `entity` and `game`, if it needs them.
    pub(super) needs: Needs,
}

/// Names each function that was found, and gives it the signature that is known before its body.
pub(super) fn declare(
    program: &Program,
    facts: &Facts,
    found: &Found,
    names: &mut Names,
) -> Instances {
    let keys = BTreeSet::from_iter(found.functions.iter().map(|it| it.0));
    let frozen = BTreeSet::from_iter(found.functions.iter().filter(|it| it.1).map(|it| it.0.0));
    let mut ordered = Vec::from_iter(keys.iter().copied());
    ordered.sort_by_key(|(function, _)| program.functions[*function].header.synthetic);
    let all = ordered.into_iter().map(|key @ (id, loan)| {
        let (function, is_recursive) = (&program.functions[id], facts.is_recursive(id));
        let is_twin = loan.is_some() && keys.contains(&(id, None));
        let name = flat(&function.header) + if is_twin { " borrowing" } else { "" };
        // The signature of a recursive function is needed before its body is known.
        let mut needs = Needs::default();
        if is_recursive {
            (needs.game, needs.faults, needs.entity) = (Access::Exclusive, true, function.has_self);
        }
        let instance = Instance {
            name: names.module.claim(&name, Case::Snake),
            row: row(program, facts, key),
            resources: resources(program, facts, key),
            is_inlined: !is_recursive
                && (frozen.contains(&id) && is_small(program, id) || is_library_helper(function)),
            needs,
        };
        (key, instance)
    });
    all.collect()
}

impl Generator<'_> {
    /// The instance that a call reaches from code that was given `loan`.
    pub(super) fn callee(&self, call: &Call, loan: Option<Loan>) -> &Instance {
        &self.instances[&callee_key(self.program, self.facts, call, loan)]
    }

    pub(super) fn turn_of(&self, pass: PassId) -> &Instance {
        &self.instances[&pass_key(self.program, self.facts, pass)]
    }
}

/// A short function of a built-in library, whose calls are known not to multiply. LLVM counts the code for
/// its faults too, and would leave even a grid's lookup as a call.
fn is_library_helper(function: &Function) -> bool {
    const LARGEST: usize = 48;

    function.header.span.file.is_built_in()
        && function.script.is_none()
        && function.body.expressions().count() < LARGEST
}

/// Whether it has few expressions and calls nothing of the program's, so copies cannot multiply.
fn is_small(program: &Program, function: FunctionId) -> bool {
    const LARGEST: usize = 64;

    let body = &program.functions[function].body;
    body.calls().next().is_none() && body.expressions().count() < LARGEST
}
