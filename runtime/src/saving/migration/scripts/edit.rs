//! Two versions of a script, side by side.

use std::collections::HashMap;

use gamelang_builtins::schema::{Line, StopKind};

use super::chart::{Block, Chart, Site, Spot};
use super::diff::Diff;

pub(in super::super) struct Edit<'a> {
    pub(super) old: Chart<'a>,
    pub(super) new: Chart<'a>,
    pub(super) diff: Diff,
    callees: Callees<'a>,
    /// The old lines that have a pair, in order.
    pub(super) paired: Vec<usize>,
    /// Those of each old block that are unchanged, but for the statements in them.
    unchanged: HashMap<Block, Vec<usize>>,
    /// The lines of the old variables that are no longer declared there, by name and block.
    pub(super) strays: HashMap<(&'a str, Block), Vec<usize>>,
    /// Whether each stop and each of its fields still means the same.
    pub(super) is_unchanged: bool,
}

/// For an old and a new script, whether the second continues the first, and if so under another name.
pub(super) type Callees<'a> = Box<dyn Fn(usize, usize) -> Option<bool> + 'a>;

impl<'a> Edit<'a> {
    pub(super) fn new(old: Chart<'a>, new: Chart<'a>, callees: Callees<'a>) -> Self {
        let is_renamed = |o: usize, n: usize| match (&old.waits[o][..], &new.waits[n][..]) {
            ([o], [n]) => (old.callee(*o).zip(new.callee(*n)))
                .is_some_and(|(o, n)| callees(o, n) == Some(true)),
            _ => false,
        };
        let diff = Diff::new(&old, &new, is_renamed);
        let mut edit = Self {
            paired: Vec::from_iter((0..old.lines.len()).filter(|it| diff.targets[*it].is_some())),
            old,
            new,
            diff,
            callees,
            unchanged: HashMap::new(),
            strays: HashMap::new(),
            is_unchanged: false,
        };
        for &line in &edit.paired {
            if edit.kept(line).is_some() {
                let block = edit.old.lines[line].parent;
                edit.unchanged.entry(block).or_default().push(line);
            }
        }
        for &(name, line) in &edit.old.declared {
            if let Some(line) = line.filter(|it| edit.is_stray(name, *it)) {
                let block = edit.old.lines[line].parent;
                edit.strays.entry((name, block)).or_default().push(line);
            }
        }
        edit.strays.values_mut().for_each(|it| it.sort_unstable());
        edit.is_unchanged = edit.changes_nothing();
        edit
    }

    fn changes_nothing(&self) -> bool {
        let (old, new) = (&self.old, &self.new);
        let meaning = |it: &Line| (it.parent, it.wording);
        let [olds, news] = [old, new].map(|it| it.script.strands.iter().map(|it| &it.stops));
        old.lines
            .iter()
            .map(meaning)
            .eq(new.lines.iter().map(meaning))
            && olds.eq(news)
            && (old.waits.iter().flatten()).all(|it| self.is_same_wait(*it, *it))
    }

    /// The new line that says the same as an old one.
    pub(super) fn kept(&self, line: usize) -> Option<usize> {
        let head = self.old.lines[line].wording.head;
        self.diff.targets[line].filter(|it| self.new.lines[*it].wording.head == head)
    }

    pub(super) fn is_stray(&self, name: &str, line: usize) -> bool {
        let declares = |line| self.new.declared.contains(&(name, Some(line)));
        self.kept(line).is_none() && !self.diff.targets[line].is_some_and(declares)
    }

    fn is_same_wait(&self, old: Site, new: Site) -> bool {
        let callees = self.old.callee(old).zip(self.new.callee(new));
        self.old.stop(old).kind == self.new.stop(new).kind
            && callees.is_none_or(|(old, new)| (self.callees)(old, new).is_some())
    }

    /// What a spot has become, or else what has happened to its statement.
    pub(super) fn successor(&self, spot: Spot, line: usize) -> Result<Spot, &'static str> {
        let Some(target) = self.diff.targets[line] else {
            let mut left = self.new.lines.iter().zip(&self.diff.sources);
            let head = self.old.lines[line].wording.head;
            return Err(
                match left.any(|(it, source)| source.is_none() && it.wording.head == head) {
                    true => "cannot be told from another like it",
                    false => "is gone, or has changed along with a wait beside it",
                },
            );
        };
        let site = match spot {
            Spot::Wait(site) => site,
            Spot::NextRound(_) => return Ok(Spot::NextRound(target)),
            _ => return Ok(Spot::Ahead(target)),
        };
        let (olds, news) = (&self.old.waits[line], &self.new.waits[target]);
        let pairs = olds.iter().zip(news).filter(|_| olds.len() == news.len());
        let mut alike = pairs.take_while(|(old, new)| self.is_same_wait(**old, **new));
        if let Some((_, new)) = alike.find(|(old, _)| **old == site) {
            return Ok(Spot::Wait(*new));
        }
        let is_bare = || (self.old.variables(site).iter()).all(|(_, it)| it.line != Some(line));
        match (&olds[..], &news[..], self.old.stop(site).kind) {
            (_, [], _) => Err("is gone"),
            ([_], [_], StopKind::Call) => Err("no longer calls the script that it was in"),
            // Nothing of such a wait is under way, so another can take its place.
            ([_], [new], kind) if kind != StopKind::Round && is_bare() => {
                Ok(match self.new.stop(*new).kind {
                    StopKind::Step | StopKind::Until | StopKind::Event => Spot::Wait(*new),
                    _ => Spot::Ahead(target),
                })
            }
            _ => Err("now waits for other things"),
        }
    }

    /// The unchanged places that a strand would have come to after this line of this block, in order.
    pub(super) fn later(
        &self,
        strand: usize,
        (block, line): (Block, usize),
    ) -> impl Iterator<Item = Spot> {
        let top = self.old.block(strand).flatten();
        let outer = move |block: Block| Some(block.filter(|_| block != top)?.0);
        let way = std::iter::successors(Some((block, line)), move |(block, _)| {
            outer(*block).map(|line| (self.old.lines[line].parent, line))
        });
        way.flat_map(move |(block, line)| {
            let lines = self.unchanged.get(&block).map_or(&[][..], Vec::as_slice);
            let rest = &lines[lines.partition_point(|it| *it <= line)..];
            let round = outer(block).and_then(|it| self.diff.targets[it]);
            (rest.iter().filter_map(|it| self.kept(*it)).map(Spot::Ahead))
                .chain(round.map(Spot::NextRound))
        })
    }
}
