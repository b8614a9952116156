//! What a pass lends to its turns, and so which copy of a function a call reaches.

use crate::facts::{Effect, Facts, Owner, Plan};
use crate::program::*;

/// A function, and what a pass lends to it.
pub(super) type Key = (FunctionId, Option<Loan>);

/// What a pass looks up once, and hands to its turns as references: the plain resources that they
/// use, and perhaps components.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(super) struct Loan {
    /// The entity's components that are in this filter.
    row: Option<FilterId>,
}

pub(super) fn pass_key(program: &Program, facts: &Facts, id: PassId) -> Key {
    let (pass, is_in_order) = (&program.passes[id], facts.plans[id] != Plan::Columns);
    // An entity that bevy has despawned has no row left.
    let hears_death =
        program.schedule.cleanup.contains(&id) || program.schedule.despawn.contains(&id);
    let row = match pass.audience {
        Audience::Entities(filter) if !hears_death => Some(filter),
        _ => None,
    };
    let loan = (!is_in_order || facts.borrows(program, id)).then_some(Loan { row });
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

pub(super) fn resources(
    program: &Program,
    facts: &Facts,
    (function, loan): Key,
) -> Vec<(ResourceId, bool)> {
    let effects = &facts.functions[function];
    (effects.resources().into_iter())
        .filter(|id| loan.is_some() && program.resources[*id].kind == ResourceKind::Plain)
        .map(|id| (id, effects.has(&Effect::WriteResource(id))))
        .collect()
}

pub(super) fn row(program: &Program, facts: &Facts, (function, loan): Key) -> Vec<(Column, bool)> {
    let Some(filter) = loan.and_then(|loan| loan.row) else {
        return Vec::new();
    };
    let effects = &facts.functions[function];
    (effects.own_columns().into_iter())
        .filter(|(component, _)| program.filters[filter].all.contains(component))
        .map(|column| (column, effects.writes(Owner::Own, column)))
        .collect()
}
