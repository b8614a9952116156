//! Cycles in a graph. Nothing here recurses, since a chain may be as long as the program.

/// The strongly connected components of the nodes below `count`, by Tarjan's algorithm. Each is
/// sorted, and comes after those that it leads to.
pub fn strongly_connected<Next: Iterator<Item = usize>>(
    count: usize,
    successors: impl Fn(usize) -> Next,
) -> Vec<Vec<usize>> {
    #[derive(Clone, Copy)]
    enum Mark {
        Unseen,
        /// At this position of `open`.
        Open(usize),
        Grouped,
    }

    let mut marks = vec![Mark::Unseen; count];
    let mut groups = Vec::new();
    let mut open = Vec::new();
    // For each node on the path: its position in `open`, the lowest position that it is known
    // to reach, and the successors still to be looked at.
    let mut path = Vec::new();
    for root in 0..count {
        let mut next = Some(root);
        loop {
            let reached = match next.map(|node| (node, marks[node])) {
                Some((node, Mark::Unseen)) => {
                    marks[node] = Mark::Open(open.len());
                    path.push((open.len(), open.len(), successors(node)));
                    open.push(node);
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
            let Some((_, lowest, rest)) = path.last_mut() else {
                break;
            };
            *lowest = reached.map_or(*lowest, |reached| reached.min(*lowest));
            next = rest.next();
        }
    }
    groups
}
