//! What each function and unit of the core does, and what follows from that: how each pass may
//! run, and the errors that show only through calls.

mod chains;
mod counters;
mod edits;
mod effects;
mod fusion;
pub mod lanes;
mod limit;
mod packing;
mod plan;
mod ranges;
mod sharing;
mod sites;
mod sleep;
#[cfg(test)]
mod tests;
mod verify;

use std::collections::BTreeSet;

pub use edits::edits_argument;
pub use effects::{Effect, Effects, Owner};
pub use fusion::Run;
pub use plan::{Plan, Reason};
pub use ranges::Ranges;
pub use verify::verify;

use crate::graph;
use crate::program::*;
use limit::Limit;
use sites::{Action, Body, Fate};

/// What is inferred about a lowered program.
#[derive(Clone, Debug)]
pub struct Facts {
    /// Through calls, but not through deferred calls and machines' starts, which are other turns.
    pub functions: Arena<FunctionId, Effects>,
    /// Of its gates and all its turns, deferred calls and starts included.
    pub units: Arena<UnitId, Effects>,
    pub plans: Arena<PassId, Plan>,
    /// The components that are stored outside bevy's tables.
    pub packed: BTreeSet<ComponentId>,
    /// Every function. Those of one cycle stand together.
    pub callees_first: Vec<FunctionId>,
    /// For a recursive function, a number that it shares with the others of its cycle.
    cycles: Arena<FunctionId, Option<usize>>,
    bodies: Arena<FunctionId, Body>,
    entries: Arena<UnitId, Entries>,
    limit: Limit,
}

/// Infers the effects of a lowered program, and plans its passes.
///
/// The work is one walk over the code, and for each edge of the call graph one over the callee's
/// distinct effects.
pub fn infer(program: &Program) -> Facts {
    let mut facts = infer_effects(program);
    facts.packed = packing::packed(program, &facts.units);
    facts.plans = plan::plans(program, &facts);
    facts
}

/// As [`verify`], for a program with errors that has been sketched in place of being lowered.
pub(crate) fn verify_sketch(program: &Program) -> Vec<crate::diagnostic::Diagnostic> {
    verify(program, &infer_effects(program))
}

/// All but the plans.
fn infer_effects(program: &Program) -> Facts {
    let body = |function: &Function| Body::of(program, &function.body);
    let mut bodies = Arena::from_iter(program.functions.values().map(body));
    mark_uses_of_spawned(&mut bodies);

    let callees = |caller| bodies[FunctionId::new(caller)].callees().map(Id::index);
    let groups: Vec<Vec<_>> = (graph::strongly_connected(bodies.len(), callees).into_iter())
        .map(|group| group.into_iter().map(FunctionId::new).collect())
        .collect();
    let mut limit = Limit::default();
    let mut functions: Arena<FunctionId, Effects> = bodies.beside();
    let mut cycles: Arena<FunctionId, Option<usize>> = bodies.beside();
    for (number, group) in groups.iter().enumerate() {
        let first = group[0];
        if group.len() == 1 && bodies[first].callees().all(|callee| callee != first) {
            let span = program.functions[first].header.span;
            functions[first] = limit.count(span, || through_calls([&bodies[first]], &functions));
        } else {
            group.iter().for_each(|it| cycles[*it] = Some(number));
            infer_cycle(program, group, &bodies, &mut functions, &mut limit);
        }
    }

    let entries = entries(program, &bodies);
    let units = entries.iter().map(|(unit, entries)| {
        limit.count(program.units[unit].header.span, || {
            let mut effects = through_calls([&entries.gates], &functions);
            for turn in &entries.turns {
                effects.absorb(&functions[*turn], Owner::Own);
            }
            effects
        })
    });
    Facts {
        units: units.collect(),
        limit,
        plans: Arena::default(),
        packed: BTreeSet::new(),
        callees_first: groups.concat(),
        functions,
        cycles,
        bodies,
        entries,
    }
}

impl Facts {
    /// Whether the function can come to call itself.
    pub fn is_recursive(&self, function: FunctionId) -> bool {
        self.cycles[function].is_some()
    }

    /// Whether the two lie in one cycle, so that the call burns fuel and counts toward the depth.
    pub fn is_recursive_call(&self, caller: FunctionId, callee: FunctionId) -> bool {
        self.is_recursive(caller) && self.cycles[caller] == self.cycles[callee]
    }

    /// What a pass's gate and its turns do.
    pub fn pass_effects(&self, program: &Program, pass: PassId) -> Effects {
        let pass = &program.passes[pass];
        let gate = Body::of(program, &pass.gate);
        let mut effects = through_calls([&gate], &self.functions);
        effects.absorb(&self.functions[pass.function], Owner::Own);
        effects
    }

    /// What a part of a function does.
    pub fn block_effects(&self, program: &Program, block: &Block) -> Effects {
        through_calls([&Body::of(program, block)], &self.functions)
    }

    /// Whether any turn of the unit draws a random number.
    pub fn unit_draws(&self, unit: UnitId) -> bool {
        self.units[unit].has(&Effect::Draw)
    }
}

/// The code at which a unit begins to run.
#[derive(Clone, Debug, Default)]
struct Entries {
    gates: Body,
    turns: BTreeSet<FunctionId>,
}

fn entries(program: &Program, bodies: &Arena<FunctionId, Body>) -> Arena<UnitId, Entries> {
    let mut entries: Arena<UnitId, Entries> = program.units.beside();
    for pass in program.passes.values() {
        let Entries { gates, turns } = &mut entries[pass.unit];
        gates.sites.extend(Body::of(program, &pass.gate).sites);
        turns.insert(pass.function);
    }
    for (id, unit) in program.units.iter() {
        entries[id].turns.extend(match unit.kind {
            UnitKind::System(_, it) | UnitKind::Handler(_, it) | UnitKind::Test(it) => Some(it),
            UnitKind::Machine(machine) => (program.machines[machine].kind.component())
                .and_then(|it| program.components[it].start),
            UnitKind::Script(it) => Some(it),
        });
    }
    for (unit, function) in bodies.values().flat_map(|body| &body.deferred) {
        entries[*unit].turns.insert(*function);
    }
    entries
}

/// Follows the handles of spawns out through the functions that give them, to the calls that use them.
fn mark_uses_of_spawned(bodies: &mut Arena<FunctionId, Body>) {
    let mut takers: Arena<FunctionId, Vec<_>> = bodies.beside();
    for (caller, body) in bodies.iter() {
        for site in &body.sites {
            if let Action::Calls { callee, result, .. } = site.action {
                takers[callee].push((caller, result, site.span));
            }
        }
    }
    let mut givers = Vec::from_iter(bodies.ids().filter(|id| bodies[*id].gives_spawned));
    while let Some(giver) = givers.pop() {
        for &(caller, result, span) in &takers[giver] {
            let body = &mut bodies[caller];
            if result == Fate::Used {
                body.does(Effect::UseSpawned, span);
            } else if result == Fate::Returned && !body.gives_spawned {
                body.gives_spawned = true;
                givers.push(caller);
            }
        }
    }
}

/// What the bodies do, with what is known so far of their callees.
fn through_calls<'a>(
    bodies: impl IntoIterator<Item = &'a Body>,
    functions: &Arena<FunctionId, Effects>,
) -> Effects {
    let mut effects = Effects::default();
    let mut absorbed = BTreeSet::new();
    for site in bodies.into_iter().flat_map(|body| &body.sites) {
        match site.action {
            Action::Does(ref effect) => effects.record(effect.clone(), site.span),
            Action::Calls { callee, owner, .. } => {
                if absorbed.insert((callee, owner)) {
                    effects.absorb(&functions[callee], owner);
                }
            }
        }
    }
    effects
}

/// Each function of a cycle reaches all the others, so each may do what any does.
fn infer_cycle(
    program: &Program,
    cycle: &[FunctionId],
    bodies: &Arena<FunctionId, Body>,
    functions: &mut Arena<FunctionId, Effects>,
    limit: &mut Limit,
) {
    let shared = through_calls(cycle.iter().map(|member| &bodies[*member]), functions);
    let changes_self = cycle.iter().flat_map(|it| &bodies[*it].sites).any(|site| {
        matches!(site.action, Action::Calls { callee, owner: Owner::Other, .. }
            if cycle.binary_search(&callee).is_ok())
    });
    for &member in cycle {
        functions[member] = limit.count(program.functions[member].header.span, || {
            let mut effects = Effects::default();
            // A member's own lines come first, as they do outside a cycle.
            for site in &bodies[member].sites {
                if let Action::Does(effect) = &site.action {
                    effects.record(effect.clone(), site.span);
                }
            }
            if program.functions[member].has_self {
                effects.absorb(&shared, Owner::Own);
            }
            if changes_self {
                effects.absorb(&shared, Owner::Other);
            }
            effects
        });
    }
}
