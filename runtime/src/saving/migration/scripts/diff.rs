//! Which statement of an edited script continues which of the old one. It never guesses between two.

use std::collections::{HashMap, HashSet};
use std::hash::Hash;
use std::ops::Range;

use super::chart::Chart;

/// The most pairs of lines that are weighed against each other in one gap.
const MAX_CELLS: usize = 1 << 18;
/// What a pair of like lines is worth. All the reasons that break ties come to less.
const ALIKE: u32 = 1 << 16;

pub(super) struct Diff {
    /// For each new line, the old one that it continues.
    pub sources: Vec<Option<usize>>,
    /// The other way round.
    pub targets: Vec<Option<usize>>,
}

/// Old lines without a pair, and the new ones that stand in their place.
type Gap = [Range<usize>; 2];

#[derive(Clone, Copy)]
enum Side {
    Above,
    Below,
}

struct Search<'a> {
    old: &'a Chart<'a>,
    new: &'a Chart<'a>,
    diff: Diff,
}

impl Diff {
    /// `is_renamed` tells whether an old and a new line call a script by its old and its new name.
    pub fn new(old: &Chart, new: &Chart, is_renamed: impl Fn(usize, usize) -> bool) -> Self {
        let diff = Self {
            sources: vec![None; new.lines.len()],
            targets: vec![None; old.lines.len()],
        };
        let mut search = Search { old, new, diff };
        search.join_whole_statements();
        for (o, n) in search.unique(|chart, line| chart.lines[line].wording.head) {
            search.join(o, n);
        }
        search.join_parents(true);
        for side in [Side::Above, Side::Below] {
            for gap in search.gaps(side) {
                search.join_repeated(gap);
            }
        }
        let below = HashSet::<Gap>::from_iter(search.gaps(Side::Below));
        for gap in search.gaps(Side::Above) {
            if below.contains(&gap) {
                search.join_changed(gap, &is_renamed);
            }
        }
        search.join_parents(false);
        search.diff
    }
}

impl Search<'_> {
    fn join(&mut self, o: usize, n: usize) {
        let Diff { sources, targets } = &mut self.diff;
        if sources[n].is_none() && targets[o].is_none() {
            (sources[n], targets[o]) = (Some(o), Some(n));
        }
    }

    fn is_alike(&self, o: usize, n: usize) -> bool {
        self.old.lines[o].wording.head == self.new.lines[n].wording.head
    }

    /// Joins them if they are alike, line for line.
    fn join_all(&mut self, olds: &[usize], news: &[usize]) -> bool {
        let pairs = || olds.iter().copied().zip(news.iter().copied());
        let are_alike = olds.len() == news.len() && pairs().all(|(o, n)| self.is_alike(o, n));
        if are_alike {
            pairs().for_each(|(o, n)| self.join(o, n));
        }
        are_alike
    }

    /// The lines without a pair whose key each side has just once, in the new order.
    fn unique<K: Hash + Eq>(&self, key: impl Fn(&Chart, usize) -> K) -> Vec<(usize, usize)> {
        let sides = [
            (self.old, &self.diff.targets),
            (self.new, &self.diff.sources),
        ];
        let [olds, news] = sides.map(|(chart, pairs)| {
            let mut found = HashMap::new();
            for line in (0..pairs.len()).filter(|it| pairs[*it].is_none()) {
                let entry = found.entry(key(chart, line));
                entry.and_modify(|it| *it = None).or_insert(Some(line));
            }
            found
        });
        let pair = |(key, n): (&K, &Option<usize>)| (*olds.get(key)?).zip(*n);
        let mut pairs = Vec::from_iter(news.iter().filter_map(pair));
        pairs.sort_by_key(|(_, n)| *n);
        pairs
    }

    /// What is unchanged with all that is in it, wherever it has moved.
    fn join_whole_statements(&mut self) {
        let whole = |chart: &Chart, line: usize| {
            let wording = chart.lines[line].wording;
            (wording.head, wording.body, chart.ends[line] - line)
        };
        for (o, n) in self.unique(whole) {
            if self.diff.sources[n].is_none() {
                let [olds, news] = [o..self.old.ends[o], n..self.new.ends[n]].map(Vec::from_iter);
                self.join_all(&olds, &news);
            }
        }
    }

    /// A statement continues the one that stood around the same statements.
    fn join_parents(&mut self, must_be_alike: bool) {
        let mut claims = vec![Vec::new(); self.new.lines.len()];
        for n in (0..claims.len()).rev() {
            claims[n].dedup();
            if let [o] = claims[n][..]
                && (!must_be_alike || self.is_alike(o, n))
            {
                self.join(o, n);
            }
            if let Some(o) = self.diff.sources[n]
                && let Some(((old, _), (new, _))) =
                    self.old.lines[o].parent.zip(self.new.lines[n].parent)
            {
                claims[new].push(old);
            }
        }
    }

    /// The runs of lines without a pair that have the same neighbour on this side.
    fn gaps(&self, side: Side) -> Vec<Gap> {
        let Diff { sources, targets } = &self.diff;
        let runs = |pairs: &[Option<usize>]| {
            let (count, mut runs, mut start) = (pairs.len(), Vec::new(), 0);
            for chunk in pairs.split(Option::is_some) {
                let end = start + chunk.len();
                let neighbour = match side {
                    Side::Above => start.checked_sub(1),
                    Side::Below => (end < count).then_some(end),
                };
                runs.extend((start < end).then_some((neighbour, start..end)));
                start = end + 1;
            }
            runs
        };
        let olds = HashMap::<_, _>::from_iter(runs(targets));
        let gap = |(neighbour, news): (Option<usize>, Range<usize>)| {
            Some([
                olds.get(&neighbour.and_then(|it| sources[it]))?.clone(),
                news,
            ])
        };
        runs(sources).into_iter().filter_map(gap).collect()
    }

    /// Among lines that repeat, joins the pairs that each of the best alignments has.
    fn join_repeated(&mut self, gap: Gap) {
        let [mut olds, mut news] = gap.map(Vec::from_iter);
        if olds.len().saturating_mul(news.len()) > MAX_CELLS {
            let [old, new] =
                [self.old, self.new].map(|it| move |line: &usize| it.lines[*line].wording.head);
            let (were, are): (HashSet<_>, HashSet<_>) = (
                olds.iter().map(old).collect(),
                news.iter().map(new).collect(),
            );
            olds.retain(|it| are.contains(&old(it)));
            news.retain(|it| were.contains(&new(it)));
            if self.join_all(&olds, &news) || olds.len().saturating_mul(news.len()) > MAX_CELLS {
                return;
            }
        }
        let (rows, columns) = (olds.len(), news.len());
        let worth = |i: usize, j: usize| self.worth(olds[i], news[j]);
        let above = best_worths(rows, columns, worth);
        let below = best_worths(rows, columns, |i, j| worth(rows - 1 - i, columns - 1 - j));
        let below = |i: usize, j: usize| below[rows - i][columns - j];
        let best = above[rows][columns];
        let certain = (0..rows).filter_map(|i| {
            let may_go = (0..=columns).any(|j| above[i][j] + below(i + 1, j) == best);
            let is_best = |j: &usize| above[i][*j] + worth(i, *j) + below(i + 1, j + 1) == best;
            match Vec::from_iter((0..columns).filter(is_best))[..] {
                [j] if !may_go && self.is_alike(olds[i], news[j]) => Some((olds[i], news[j])),
                _ => None,
            }
        });
        for (o, n) in Vec::from_iter(certain) {
            self.join(o, n);
        }
    }

    /// Of two alignments with as many like lines, the better keeps them in like surroundings, or
    /// leaves a wait facing a wait.
    fn worth(&self, o: usize, n: usize) -> u32 {
        if !self.is_alike(o, n) {
            return (!self.old.waits[o].is_empty() && !self.new.waits[n].is_empty()).into();
        }
        let (old, new) = (self.old.lines[o], self.new.lines[n]);
        let is_at_home = match (old.parent, new.parent) {
            (Some(old), Some(new)) => self.is_alike(old.0, new.0) && self.is_same_arm(o, n),
            (old, new) => old == new,
        };
        ALIKE + 2 * u32::from(is_at_home) + 2 * u32::from(old.wording == new.wording)
    }

    /// The order of branches says nothing.
    fn is_same_arm(&self, o: usize, n: usize) -> bool {
        let arm = |chart: &Chart, line: usize| chart.lines[line].parent.map(|(_, arm)| arm);
        arm(self.old, o) == arm(self.new, n) || self.new.branches.contains(&n)
    }

    /// The only wait between the same neighbours has changed, and so has the only line.
    fn join_changed(&mut self, [olds, news]: Gap, is_renamed: impl Fn(usize, usize) -> bool) {
        let waits = |chart: &Chart, lines: Range<usize>| match lines.len() {
            1 if olds.len() == news.len() => Vec::from_iter(lines),
            _ => Vec::from_iter(lines.filter(|it| !chart.waits[*it].is_empty())),
        };
        let (olds, news) = (waits(self.old, olds.clone()), waits(self.new, news.clone()));
        let pairs = || olds.iter().copied().zip(news.iter().copied());
        let explained = pairs().filter(|(o, n)| is_renamed(*o, *n)).count();
        if olds.len() != news.len() || olds.len() > explained + 1 {
            return;
        }
        for (o, n) in pairs() {
            let parents = self.old.lines[o].parent.zip(self.new.lines[n].parent);
            let is_sibling =
                parents.is_some_and(|(old, new)| self.diff.sources[new.0] == Some(old.0));
            if !is_sibling || self.is_same_arm(o, n) {
                self.join(o, n);
            }
        }
    }
}

/// For each number of first rows and first columns, the most that pairs in order among them are worth.
fn best_worths(rows: usize, columns: usize, worth: impl Fn(usize, usize) -> u32) -> Vec<Vec<u32>> {
    let mut best = vec![vec![0; columns + 1]; rows + 1];
    for i in 0..rows {
        for j in 0..columns {
            let without = best[i][j + 1].max(best[i + 1][j]);
            best[i + 1][j + 1] = without.max(best[i][j] + worth(i, j));
        }
    }
    best
}
