//! Which Rust functions there are, and their signatures.
//!
//! A function is printed once for turns that look components and resources up, and once for
//! those that hand them in as references, if both reach it.

use std::collections::{BTreeMap, BTreeSet, HashSet};

use proc_macro2::Ident;

use super::Generator;
use super::body::{Access, Needs};
use super::finder::Finder;
use super::names::{Case, Names};
use crate::facts::{Effect, Facts, Owner, Plan};
use crate::program::{
    Audience, Call, Column, ComponentId, FilterId, FunctionId, PassId, Program, ResourceId,
    ResourceKind, Tree, Type,
};
use crate::schema::Stored;

/// A function, and what a pass lends to it.
pub(super) type Key = (FunctionId, Option<Loan>);

/// What a pass looks up once, and hands to its turns as references: the plain resources that they
/// use, and perhaps components.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(super) struct Loan {
    /// The entity's components that are in this filter.
    row: Option<FilterId>,
}

pub(super) struct Instances {
    pub(super) all: BTreeMap<Key, Instance>,
    /// The functions that put off a call.
    pub(super) deferring: BTreeSet<FunctionId>,
    /// The types that the program sorts by or uses as keys, and those inside them.
    pub(super) keys: HashSet<Type>,
    /// Each filter that `near` narrows, with the component that it goes by.
    pub(super) searches: BTreeSet<(FilterId, ComponentId)>,
}

pub(super) struct Instance {
    pub(super) name: Ident,
    /// The columns that it takes after its parameters, and whether it writes each.
    pub(super) row: Vec<(Column, bool)>,
    /// The same for the resources that it takes after those.
    pub(super) resources: Vec<(ResourceId, bool)>,
    /// Whether a column loop runs it, and it is small enough to be copied into each caller.
    pub(super) is_inlined: bool,
    /// Last it takes `entity` and `game`, if it needs them.
    pub(super) needs: Needs,
}

impl Instances {
    pub(super) fn find(
        program: &Program,
        facts: &Facts,
        stored: &Stored,
        names: &mut Names,
    ) -> Self {
        let finder = Finder::search(program, facts, stored);
        let keys: BTreeSet<_> = finder.seen.iter().map(|(key, _)| *key).collect();
        let frozen: BTreeSet<_> = finder
            .seen
            .iter()
            .filter(|(_, is_frozen)| *is_frozen)
            .map(|(key, _)| key.0)
            .collect();
        let mut ordered: Vec<_> = keys.iter().copied().collect();
        ordered.sort_by_key(|(function, _)| program.functions[*function].header.synthetic);
        let all = ordered.into_iter().map(|key @ (function, loan)| {
            let mut name = program.functions[function].header.name.clone();
            if loan.is_some() && keys.contains(&(function, None)) {
                name.push_str(" borrowing");
            }
            let needs = if facts.is_recursive(function) {
                let entity = program.functions[function].has_self;
                Needs {
                    game: Access::Exclusive,
                    faults: true,
                    entity,
                    ..Needs::default()
                }
            } else {
                Needs::default()
            };
            let name = names.module.claim(&name, Case::Snake);
            (
                key,
                Instance {
                    name,
                    row: row(program, facts, key),
                    resources: resources(program, facts, key),
                    is_inlined: frozen.contains(&function)
                        && !facts.is_recursive(function)
                        && is_small(program, function),
                    needs,
                },
            )
        });
        Self {
            all: all.collect(),
            deferring: finder.deferring,
            keys: finder.keys,
            searches: finder.searches,
        }
    }
}

impl Generator<'_> {
    /// The instance that a call reaches from code that was given `loan`.
    pub(super) fn callee(&self, call: &Call, loan: Option<Loan>) -> &Instance {
        &self.instances.all[&callee_key(self.program, self.facts, call, loan)]
    }

    pub(super) fn turn_of(&self, pass: PassId) -> &Instance {
        &self.instances.all[&pass_key(self.program, self.facts, pass)]
    }
}

pub(super) fn pass_key(program: &Program, facts: &Facts, id: PassId) -> Key {
    let (pass, is_in_order) = (&program.passes[id], facts.plans[id] != Plan::Columns);
    // An entity that bevy has despawned has no row left.
    let hears_death =
        program.schedule.cleanup.contains(&id) || program.schedule.despawn.contains(&id);
    let loan = Loan {
        row: match pass.audience {
            Audience::Entities(filter) => Some(filter).filter(|_| !hears_death),
            Audience::Once | Audience::GameWide => None,
        },
    };
    let loan = (!is_in_order || facts.borrows(program, id)).then_some(loan);
    simplest(program, facts, (pass.function, loan))
}

pub(super) fn callee_key(program: &Program, facts: &Facts, call: &Call, loan: Option<Loan>) -> Key {
    let keeps_self = call.entity.as_ref().is_some_and(|entity| entity.is_self());
    let loan = loan.map(|loan| Loan {
        row: loan.row.filter(|_| keeps_self),
    });
    simplest(program, facts, (call.function, loan))
}

/// Leaves out what makes no difference to the function, so that it is printed less often.
fn simplest(program: &Program, facts: &Facts, key @ (function, loan): Key) -> Key {
    let loan = loan.map(|loan| Loan {
        row: loan.row.filter(|_| !row(program, facts, key).is_empty()),
    });
    let borrows = |loan: &Loan| loan.row.is_some() || !resources(program, facts, key).is_empty();
    (function, loan.filter(borrows))
}

fn resources(program: &Program, facts: &Facts, (function, loan): Key) -> Vec<(ResourceId, bool)> {
    let effects = &facts.functions[function];
    (effects.resources().into_iter())
        .filter(|id| loan.is_some() && program.resources[*id].kind == ResourceKind::Plain)
        .map(|id| (id, effects.has(&Effect::WriteResource(id))))
        .collect()
}

/// Whether it has few expressions and calls nothing of the program's, so copies cannot multiply.
fn is_small(program: &Program, function: FunctionId) -> bool {
    const LARGEST: usize = 64;

    let body = &program.functions[function].body;
    body.calls().next().is_none() && body.expressions().count() < LARGEST
}

fn row(program: &Program, facts: &Facts, (function, loan): Key) -> Vec<(Column, bool)> {
    let Some(filter) = loan.and_then(|loan| loan.row) else {
        return Vec::new();
    };
    let effects = &facts.functions[function];
    (effects.own_columns().into_iter())
        .filter(|(component, _)| program.filters[filter].all.contains(component))
        .map(|column| (column, effects.writes(Owner::Own, column)))
        .collect()
}
