//! The call graph. Nothing here recurses, since a chain of calls may be as long as the program.

use super::sites::Body;
use crate::program::{Arena, FunctionId};

/// The strongly connected components, callees before their callers, by Tarjan's algorithm.
pub(super) fn groups(bodies: &Arena<FunctionId, Body>) -> Vec<Vec<FunctionId>> {
    #[derive(Clone, Copy)]
    enum Mark {
        Unseen,
        /// At this position of `open`.
        Open(usize),
        Grouped,
    }

    let mut marks: Arena<FunctionId, Mark> = bodies.ids().map(|_| Mark::Unseen).collect();
    let mut groups = Vec::new();
    let mut open = Vec::new();
    // For each function on the path: its position in `open`, the lowest position that it is known
    // to reach, and the callees still to be looked at.
    let mut path = Vec::new();
    for root in bodies.ids() {
        let mut next = Some(root);
        loop {
            let reached = match next.map(|function| (function, marks[function])) {
                Some((function, Mark::Unseen)) => {
                    marks[function] = Mark::Open(open.len());
                    path.push((open.len(), open.len(), bodies[function].callees()));
                    open.push(function);
                    None
                }
                Some((_, Mark::Open(position))) => Some(position),
                Some((_, Mark::Grouped)) => None,
                None => path.pop().map(|(position, lowest, _)| {
                    if lowest == position {
                        let mut group = open.split_off(position);
                        group.sort();
                        group
                            .iter()
                            .for_each(|member| marks[*member] = Mark::Grouped);
                        groups.push(group);
                    }
                    lowest
                }),
            };
            let Some((_, lowest, callees)) = path.last_mut() else {
                break;
            };
            *lowest = reached.map_or(*lowest, |reached| reached.min(*lowest));
            next = callees.next();
        }
    }
    groups
}
