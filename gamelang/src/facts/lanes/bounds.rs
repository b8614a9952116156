//! What a sieve can tell of a condition, though lanes do not have all that it depends on.

use std::collections::BTreeSet;

use super::graph::{Graph, Op, TermId};
use crate::program::*;

/// Whether it takes only arithmetic on the fields of what the loop takes along.
pub(super) fn is_computable(graph: &Graph, term: TermId) -> bool {
    let (mut pending, mut seen) = (vec![term], BTreeSet::new());
    while let Some(term) = pending.pop() {
        let (op, traits) = (graph[term].op, graph.traits(term));
        if traits.varies && seen.insert(term) {
            if !traits.is_vector
                && !matches!(op, Op::Own(_) | Op::Field(_) | Op::Is(_) | Op::Ordinal)
            {
                return false;
            }
            pending.extend(graph.inputs(term, true));
        }
    }
    true
}

/// A computable condition that has the value `wanted` at least wherever this one has.
pub(super) fn bound(graph: &mut Graph, term: TermId, wanted: bool) -> TermId {
    bound_within(graph, term, wanted, 8)
}

fn bound_within(graph: &mut Graph, term: TermId, wanted: bool, depth: u32) -> TermId {
    let inner = |graph: &mut Graph, term, wanted| bound_within(graph, term, wanted, depth - 1);
    match (graph[term].op, &graph[term].operands.clone()[..]) {
        (Op::Apply(Builtin::Not), &[a]) if depth > 0 => {
            let a = inner(graph, a, !wanted);
            graph.not(a)
        }
        (Op::Apply(operator @ (Builtin::BitAnd | Builtin::BitOr)), &[a, b]) if depth > 0 => {
            let [a, b] = [a, b].map(|it| inner(graph, it, wanted));
            match operator {
                Builtin::BitAnd => graph.and(a, b),
                _ => graph.or(a, b),
            }
        }
        _ if !is_computable(graph, term) => graph.boolean(wanted),
        // That saves the square root.
        (Op::Compare(Binary::Less | Binary::LessOrEqual), &[length, limit]) if wanted => {
            let vector = match (graph[length].op, &graph[length].operands.clone()[..]) {
                (Op::Apply(Builtin::Length), &[vector]) => vector,
                (Op::Apply(Builtin::Distance), &[from, to]) => {
                    let ty = graph[to].ty.clone();
                    graph.add(Op::Apply(Builtin::Subtract), &[to, from], &ty)
                }
                _ => return term,
            };
            graph.add(Op::MayBeWithin, &[vector, limit], &Type::Boolean)
        }
        _ => term,
    }
}
