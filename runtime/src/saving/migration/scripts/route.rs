//! Where the strands of an edited script go on, given where the old ones stood.
//!
//! No statement that has run is ever put ahead of them, but as a `defer`. Each that is passed over is a loss.

use std::collections::BTreeMap;
use std::ops::Range;

use gamelang_builtins::schema::StopKind;

use super::chart::{Block, Site, Spot};
use super::edit::Edit;
use super::progress::{Progress, Status};

pub(super) struct Route {
    /// By new strand: its stop, and the old one whose wait it continues.
    pub sites: BTreeMap<usize, (Site, Option<Site>)>,
    pub losses: Vec<String>,
}

/// A new spot, and the old stop that has led to it.
type Target = (Spot, Site);

struct Search<'a> {
    edit: &'a Edit<'a>,
    /// By old strand.
    sites: BTreeMap<usize, Site>,
    /// The new lines that have run or are waiting, in order.
    done: Vec<usize>,
    /// Whether a branch that has ended is nowhere to be found.
    has_orphan: bool,
    route: Route,
}

impl Route {
    /// `sites` begins with the script's body. If there are none, the script is to end.
    pub fn new(edit: &Edit, sites: &[Site], before: &Progress) -> Self {
        let status = |line: &usize| edit.diff.sources[*line].map(|it| before.status(it));
        let lines = 0..edit.new.lines.len();
        let is_done = |line: &usize| matches!(status(line), Some(Status::Done | Status::Waiting));
        let mut search = Search {
            edit,
            sites: sites.iter().map(|it| (it.strand, *it)).collect(),
            done: lines.clone().filter(is_done).collect(),
            has_orphan: false,
            route: Self {
                sites: BTreeMap::new(),
                losses: Vec::new(),
            },
        };
        let targets = match sites {
            [] => Vec::new(),
            [site] if [Site::start(0), Site::ended(0)].contains(site) => {
                search.route.sites.insert(0, (*site, None));
                return search.route;
            }
            _ => search.follow(0),
        };
        // Of two that exclude each other, the later repeats less.
        for target in targets.into_iter().rev() {
            search.place(target);
        }
        if search.route.sites.is_empty() {
            search.place((Spot::End(0), Site::ended(0)));
        }
        search.place_idle_branches();

        let mut route = search.route;
        let spots = route.sites.values().filter_map(|it| edit.new.spot(it.0));
        let after = Progress::new(&edit.new, spots);
        let misplaced = |line: usize| {
            let what = match (status(&line)?, after.status(line)) {
                (Status::Pending, Status::Done) if !edit.new.constants.contains(&line) => {
                    "has not run, and is now behind it"
                }
                (Status::Armed, Status::Done | Status::Apart) => "was deferred, and would not run",
                (Status::Done, Status::Armed) => "has run, and is now deferred",
                _ => return None,
            };
            let number = edit.new.lines[line].number;
            Some(format!("the statement at line {number} {what}"))
        };
        if route.losses.is_empty() {
            route.losses.extend(lines.into_iter().find_map(misplaced));
        }
        route
    }
}

impl Search<'_> {
    /// Where an old strand and those in it go on. It gives nothing if the strand comes to its end.
    fn follow(&mut self, strand: usize) -> Vec<Target> {
        let (edit, site) = (self.edit, self.sites[&strand]);
        let (old, new) = (&edit.old, &edit.new);
        let (spot, line) = match old.spot(site) {
            None => return self.follow_inside(site),
            Some(Spot::End(_)) => return Vec::new(),
            Some(spot) => (spot, old.line(spot).expect("only an end may lack a line")),
        };
        let why = match edit.successor(spot, line) {
            Ok(spot) if self.is_safe(spot, edit.diff.targets[line]) => return vec![(spot, site)],
            Ok(spot) if new.site(spot).is_some() => "now comes before a statement that has run",
            Ok(_) => "is gone",
            Err(why) => why,
        };
        let next = self.go_on(site, None, (old.lines[line].parent, line));
        let so = match next.map(|it| it.0) {
            Some(Spot::Ahead(line)) => {
                format!(", so it would go on at line {}", new.lines[line].number)
            }
            Some(_) => ", so it would go on with its loop's next round".to_owned(),
            None => String::new(),
        };
        self.route.losses.push(format!(
            "the statement at which it waited, at line {}, {why}{so}",
            old.lines[line].number
        ));
        Vec::from_iter(next)
    }

    fn follow_inside(&mut self, site: Site) -> Vec<Target> {
        let (edit, stop) = (self.edit, self.edit.old.stop(site));
        let mut targets = Vec::new();
        for inner in edit.old.inside(site) {
            let found = self.follow(inner);
            self.has_orphan |= matches!(stop.kind, StopKind::Together | StopKind::Race)
                && found.is_empty()
                && !has_one_in(&edit.paired, &edit.old.extents[inner]);
            targets.extend(found);
        }
        let Some(line) = stop.line.filter(|_| targets.is_empty()) else {
            return targets;
        };
        let block = edit.old.lines[line].parent;
        Vec::from_iter(if stop.kind == StopKind::Cleanup {
            // The block must come to its end, or its `defer` would never run.
            let rest = edit.diff.targets[line].and_then(|it| edit.new.defers.get(&it));
            self.go_on(site, rest.copied().map(Spot::End), (block, usize::MAX))
        } else {
            self.go_on(site, None, (block, line))
        })
    }

    fn go_on(&self, site: Site, first: Option<Spot>, after: (Block, usize)) -> Option<Target> {
        let mut spots = first.into_iter().chain(self.edit.later(site.strand, after));
        Some((spots.find(|it| self.is_safe(*it, None))?, site))
    }

    /// Whether a strand can be there, and would come to no line that has run, but for its own.
    fn is_safe(&self, spot: Spot, own: Option<usize>) -> bool {
        let new = &self.edit.new;
        let (after, first) = (Progress::new(new, [spot]), new.line(spot));
        let mut below = (self.done.iter().rev()).take_while(|it| Some(**it) >= first);
        new.site(spot).is_some()
            && below.all(|it| Some(*it) == own || after.status(*it) != Status::Pending)
    }

    /// Puts a strand at its stop, and each strand around it at the stop that holds it.
    fn place(&mut self, (spot, from): Target) {
        let (old, new, sites) = (&self.edit.old, &self.edit.new, &mut self.route.sites);
        let site = new.site(spot).expect("a strand can be at a target");
        let around = || std::iter::successors(new.outer[site.strand], |it| new.outer[it.strand]);
        let is_free = |site: Site| sites.get(&site.strand).is_none_or(|it| it.0 == site);
        if !sites.contains_key(&site.strand) && around().all(is_free) {
            sites.insert(site.strand, (site, Some(from)));
            sites.extend(around().map(|it| (it.strand, (it, None))));
        } else {
            let line = old.stop(from).line.map_or(0, |it| old.lines[it].number);
            self.route.losses.push(format!(
                "the branch that waited at line {line} no longer runs beside the others"
            ));
        }
    }

    /// A branch that nothing has led to begins in the next step, unless it has had its turn.
    fn place_idle_branches(&mut self) {
        let (edit, sites) = (self.edit, &self.route.sites);
        let inside = sites.values().flat_map(|it| edit.new.inside(it.0));
        for branch in Vec::from_iter(inside.filter(|it| !sites.contains_key(it))) {
            let lines = &edit.new.extents[branch];
            let is_new = edit.diff.sources[lines.clone()].iter().all(Option::is_none);
            let is_unclear = is_new && self.has_orphan && !lines.is_empty();
            if is_unclear {
                self.route.losses.push(format!(
                    "it is unclear whether the branch at line {} is new or has run, so it would count as ended",
                    edit.new.lines[lines.start].number
                ));
            }
            let has_run = is_unclear || has_one_in(&self.done, lines);
            let ended = edit.new.site(Spot::End(branch)).filter(|_| has_run);
            let site = ended.unwrap_or(Site::start(branch));
            self.route.sites.insert(branch, (site, None));
        }
    }
}

fn has_one_in(sorted: &[usize], range: &Range<usize>) -> bool {
    let first = sorted.get(sorted.partition_point(|it| *it < range.start));
    first.is_some_and(|it| range.contains(it))
}
