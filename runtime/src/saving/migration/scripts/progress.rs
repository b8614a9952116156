//! Which of a script's statements are behind it, and which ahead.

use std::cmp::Ordering;
use std::collections::{HashMap, HashSet};

use super::chart::{Block, Chart, Spot};

/// In the present round of any loop around it.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Status {
    Done,
    Waiting,
    /// The script is somewhere inside it.
    Around,
    Pending,
    /// A `defer` that will run when its block is left, or a statement in one.
    Armed,
    /// In another arm, or in a loop that is between two rounds.
    Apart,
}

pub(super) struct Progress<'a> {
    chart: &'a Chart<'a>,
    /// The statement at which the script is, in each block that it is in.
    pub cursors: HashMap<Block, usize>,
    /// The innermost of those, with its own status and that of the statements in it.
    innermost: HashMap<usize, [Status; 2]>,
    /// The strands that the script is in.
    strands: HashSet<usize>,
}

impl<'a> Progress<'a> {
    pub fn new(chart: &'a Chart<'a>, spots: impl IntoIterator<Item = Spot>) -> Self {
        let (mut cursors, mut innermost) = (HashMap::new(), HashMap::new());
        let mut strands = HashSet::new();
        for spot in spots {
            let mut site = chart.site(spot);
            while let Some(strand) = site.map(|it| it.strand).filter(|it| strands.insert(*it)) {
                site = chart.outer[strand];
            }
            let Some(line) = chart.line(spot) else {
                continue;
            };
            let (mut block, mut cursor) = (chart.lines[line].parent, line);
            match spot {
                Spot::Wait(_) => _ = innermost.insert(line, [Status::Waiting, Status::Pending]),
                Spot::Ahead(_) => _ = innermost.insert(line, [Status::Pending; 2]),
                Spot::NextRound(_) => {}
                Spot::End(_) => cursor = usize::MAX,
            }
            while cursors.insert(block, cursor).is_none()
                && let Some((parent, _)) = block
            {
                (block, cursor) = (chart.lines[parent].parent, parent);
            }
        }
        Self {
            chart,
            cursors,
            innermost,
            strands,
        }
    }

    pub fn status(&self, line: usize) -> Status {
        let mut outer = line;
        let cursor = loop {
            let block = self.chart.lines[outer].parent;
            match (self.cursors.get(&block), block) {
                (Some(cursor), _) => break cursor,
                (None, Some((parent, _))) => outer = parent,
                (None, None) => return Status::Apart,
            }
        };
        let rest = self.chart.defers.get(&outer);
        match outer.cmp(cursor) {
            Ordering::Less if rest.is_some_and(|it| self.strands.contains(it)) => Status::Armed,
            Ordering::Less => Status::Done,
            Ordering::Greater => Status::Pending,
            Ordering::Equal => {
                let both = self.innermost.get(&outer);
                both.unwrap_or(&[Status::Around, Status::Apart])[usize::from(outer != line)]
            }
        }
    }
}
