//! Passes that run in order only because they count: `Score.shots += 1`.
//!
//! The order decides which turn overflows, and nothing else. So while no counter is near its limit,
//! such a pass may run over columns.

use std::collections::BTreeSet;

use super::{Effect, Effects};
use crate::program::*;

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Counters {
    /// Each is an `Int` field of a resource.
    pub fields: BTreeSet<(ResourceId, usize)>,
    /// The most by which one turn moves any of them.
    pub step: u32,
}

/// Those of a turn, if it does nothing else with the resources that it writes.
pub(super) fn of(
    program: &Program,
    functions: &Arena<FunctionId, Effects>,
    turn: FunctionId,
) -> Option<Counters> {
    let (body, effects) = (&program.functions[turn].body, &functions[turn]);
    let repeats = |node: Node| {
        node.is_loop() || matches!(node, Node::Expr(it) if matches!(it.kind, ExprKind::Rule(_)))
    };
    let once = body.nodes_outside(repeats);
    let counts = Vec::from_iter(once.filter_map(|it| count(program, it)));
    let is_written = |id| effects.has(&Effect::WriteResource(id));
    let uses =
        (body.places()).filter(|it| matches!(it.0.root, Root::Resource(id) if is_written(id)));
    let callees = body.calls().map(|it| &functions[it.function]);
    let mut in_callees = callees.flat_map(Effects::resources);
    let only_counts = uses.count() == counts.len() && !in_callees.any(is_written);
    (only_counts && !counts.is_empty() && !effects.has(&Effect::Spend)).then(|| Counters {
        fields: counts.iter().map(|it| it.0).collect(),
        step: counts.iter().map(|it| it.1).fold(0, u32::saturating_add),
    })
}

/// The field that the node moves by a constant, and how far.
fn count(program: &Program, node: Node) -> Option<((ResourceId, usize), u32)> {
    if let Some((place, Some(Binary::Add | Binary::Subtract), value)) = node.assignment()
        && let (&Root::Resource(resource), &[Step::Field(field)]) = (&place.root, &place.steps[..])
        && let ExprKind::Int(step) = value.kind
        && !program.records[program.resources[resource].record].is_wrapper
        && place.ty == Type::Int
    {
        return Some(((resource, field), step.unsigned_abs()));
    }
    None
}
