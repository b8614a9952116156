//! What the runtime must know of a pass's loops over `near` before its kernels run.

use std::collections::BTreeSet;

use super::graph::{Graph, Op, TermId};
use super::{Groups, Rounds};
use crate::program::*;

pub struct Search {
    pub filter: FilterId,
    pub component: ComponentId,
    pub centre: TermId,
    pub radii: BTreeSet<TermId>,
    /// True at least for the rows that get to one of the loops.
    pub condition: TermId,
    /// What the loops read of their neighbours.
    pub columns: BTreeSet<Column>,
}

impl Search {
    pub(super) fn of(groups: &Groups, graph: &mut Graph) -> Option<Self> {
        let (filter, component, centre) = graph.search?;
        let mut search = Self {
            filter,
            component,
            centre,
            radii: BTreeSet::new(),
            condition: centre,
            columns: BTreeSet::new(),
        };
        search.condition = search.add(groups, graph);
        (!search.radii.is_empty()).then_some(search)
    }

    /// Takes in the loops of these groups, and gives the condition for their rows.
    fn add(&mut self, groups: &Groups, graph: &mut Graph) -> TermId {
        let mut any = graph.boolean(false);
        match groups {
            Groups::Plain(_) => {}
            Groups::Kernel(kernel) => {
                for (found, shared) in kernel.stages.iter().filter_map(|it| it.repeats.as_ref()) {
                    let Rounds::Near { radius, guard } = found.rounds else {
                        continue;
                    };
                    self.radii.insert(radius);
                    self.columns
                        .extend(shared.iter().filter_map(|it| match graph[*it].op {
                            Op::Component(column)
                                if graph[*it].operands.first() == found.element.as_ref() =>
                            {
                                Some(column)
                            }
                            _ => None,
                        }));
                    let guard = or_true(graph, guard);
                    any = graph.or(any, guard);
                }
            }
            Groups::Split(term, inner) => {
                for (value, groups) in inner.iter().enumerate() {
                    let test = match (&graph[*term].ty, value) {
                        (Type::Boolean, 0) => graph.not(*term),
                        (Type::Boolean, _) => *term,
                        _ => graph.add(Op::Is(value), &[*term], &Type::Boolean),
                    };
                    let (test, rest) = (or_true(graph, test), self.add(groups, graph));
                    let both = graph.and(test, rest);
                    any = graph.or(any, both);
                }
            }
        }
        any
    }
}

/// The test, if every row can be asked it ahead of its kernel.
fn or_true(graph: &mut Graph, test: TermId) -> TermId {
    let is_in_state = |term: &TermId| matches!(graph[*term].op, Op::State(_));
    match graph.is_known_ahead(test) && !graph.cone(&[test]).iter().any(is_in_state) {
        true => test,
        false => graph.boolean(true),
    }
}
