//! Which points a frame stores, and the variables that live across each.

use std::collections::{BTreeSet, HashMap, HashSet};
use std::mem;

use super::graph::{Graph, Group, Kind, Point, PointId, Source, StrandPoints, target, targets};
use super::{Context, Scripts, cut, frames};
use crate::program::checked::*;

/// The most nodes of code that is written again for each jump to it.
const MOST_COPIED: usize = 40;

pub struct Plan {
    pub points: Vec<Point>,
    pub strands: Vec<StrandPoints>,
    pub context: Context,
    /// By point.
    pub routes: Vec<Route>,
    /// By strand, the points that are the variants of its frame.
    pub stops: Vec<Vec<PointId>>,
    /// By point, the variables that are the fields of its variant.
    pub fields: Vec<Vec<LocalId>>,
    /// The variables that live across each point, in whichever strand they are stored.
    pub live: Vec<BTreeSet<LocalId>>,
    variants: HashMap<PointId, usize>,
}

/// What a jump to a point does.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Route {
    /// Stores the point's own variant.
    Stop,
    /// Runs a copy of its code.
    Inline,
    /// Goes on from the plain `wait` that stands just before it, as the head of a loop often does.
    After(PointId),
    /// Goes on from the strand's `Edited`, with this number.
    Cold(PointId, usize),
}

impl Plan {
    /// Also declares the types of the frames.
    pub fn of(scripts: &mut Scripts, locals: &mut Locals, mut source: Source) -> Self {
        let context = scripts.context(locals, scripts.owner.header.span);
        let Graph { points, strands } = cut::cut(scripts, locals, &mut source, context);
        let mut plan = Self {
            routes: vec![Route::Stop; points.len()],
            stops: vec![Vec::new(); strands.len()],
            fields: Vec::new(),
            live: Vec::new(),
            variants: HashMap::new(),
            points,
            strands,
            context,
        };
        plan.find_live_variables();
        plan.route_joins();
        plan.route_cold_points(locals, source.lines.as_ref().map_or(0, Vec::len));
        plan.fields.resize(plan.points.len(), Vec::new());
        let told = [context.now, context.cue, context.hurrying, context.passed];
        plan.choose_stops(0, &source.around.iter().copied().chain(told).collect());
        plan.fields[plan.strands[0].start].clone_from(&source.parameters);
        frames::declare(scripts, locals, &plan, source.lines);
        plan
    }

    pub fn frame_type(&self) -> Type {
        Type::Enum(self.strands[0].frame)
    }

    pub fn variant(&self, stop: PointId) -> usize {
        self.variants[&stop]
    }

    /// The stops at which a strand has been left.
    pub fn exits(&self, strand: usize) -> impl Iterator<Item = PointId> {
        let stops = self.stops[strand].iter().copied();
        stops.filter(|it| matches!(self.points[*it].kind, Kind::Exit))
    }

    fn add_point(&mut self, kind: Kind, strand: usize, live: BTreeSet<LocalId>) -> PointId {
        let span = self.points[self.strands[strand].start].span;
        self.points.push(Point {
            kind,
            strand,
            span,
            code: Vec::new(),
        });
        self.routes.push(Route::Stop);
        self.live.push(live);
        self.fields.push(Vec::new());
        self.points.len() - 1
    }

    fn find_live_variables(&mut self) {
        let mut flows = Vec::new();
        for Point { kind, code, .. } in &self.points {
            let mut declared = HashSet::<_>::from_iter(code.nodes().flat_map(Node::declared));
            let (mut used, mut next) =
                (Vec::from_iter(code.locals()), Vec::from_iter(targets(code)));
            let mut read = |expr: &Expr| {
                declared.extend(expr.nodes().flat_map(Node::declared));
                used.extend(expr.locals());
            };
            match kind {
                Kind::Until(condition) | Kind::Group(Group::Hurry(condition), _) => read(condition),
                Kind::Hear { guard, .. } => guard.iter().for_each(read),
                _ => {}
            }
            match kind {
                Kind::Ticks(due) => used.push(*due),
                Kind::Round { step, steps } => used.extend([step, steps]),
                Kind::Hear {
                    binding, result, ..
                } => declared.extend(result.iter().chain([binding])),
                Kind::Call { frame, result, .. } => {
                    used.push(*frame);
                    declared.extend(result);
                }
                Kind::Group(group, strands) => {
                    if let Group::Cleanup(call) = group {
                        used.extend(call.locals());
                    }
                    used.extend(strands.iter().map(|it| it.1));
                    next.extend(strands.iter().map(|it| self.strands[it.0].start));
                }
                _ => {}
            }
            (self.live).push(
                used.into_iter()
                    .filter(|it| !declared.contains(it))
                    .collect(),
            );
            flows.push((declared, next));
        }
        // Only the way back to the head of a loop takes another round.
        let mut has_grown = true;
        while mem::take(&mut has_grown) {
            for (point, (declared, next)) in flows.iter().enumerate() {
                let needed = next.iter().flat_map(|it| &self.live[*it]);
                for local in Vec::from_iter(needed.copied().filter(|it| !declared.contains(it))) {
                    has_grown |= self.live[point].insert(local);
                }
            }
        }
    }

    fn route_joins(&mut self) {
        let mut jumps = vec![0; self.points.len()];
        (self.points.iter().flat_map(|it| targets(&it.code))).for_each(|it| jumps[it] += 1);
        for wait in 0..self.points.len() {
            if let (Kind::Step, [only]) = (&self.points[wait].kind, &self.points[wait].code[..])
                && let Some(join) = target(only).filter(|it| jumps[*it] > 1 && self.is_open(*it))
            {
                self.points[wait].code = mem::take(&mut self.points[join].code);
                self.routes[join] = Route::After(wait);
            }
        }
        let mut sizes = HashMap::new();
        (0..self.points.len()).for_each(|point| _ = self.inline(point, &jumps, &mut sizes));
    }

    fn is_open(&self, point: PointId) -> bool {
        matches!(self.points[point].kind, Kind::Join)
            && !matches!(self.routes[point], Route::After(_))
    }

    /// Decides on a join, and gives the size of what a jump to it copies. That is `None` in `sizes`
    /// while it is being decided, and 0 for one that turns out to lead back to itself.
    fn inline(
        &mut self,
        join: PointId,
        jumps: &[usize],
        sizes: &mut HashMap<PointId, Option<usize>>,
    ) -> usize {
        if !self.is_open(join) {
            return 0;
        }
        if let Some(size) = sizes.get_mut(&join) {
            return *size.get_or_insert(0);
        }
        sizes.insert(join, None);
        let mut size = self.points[join].code.nodes().count();
        let next = Vec::from_iter(targets(&self.points[join].code));
        next.iter()
            .for_each(|it| _ = self.inline(*it, jumps, sizes));
        if sizes[&join].is_some() || jumps[join] > 1 && size > MOST_COPIED {
            sizes.insert(join, Some(0));
            return 0;
        }
        for point in next {
            let more = self.inline(point, jumps, sizes);
            if more > 0 && jumps[join] > 1 && size + more > MOST_COPIED {
                self.routes[point] = Route::Stop;
                sizes.insert(point, Some(0));
            } else {
                size += more;
            }
        }
        self.routes[join] = Route::Inline;
        sizes.insert(join, Some(size));
        size
    }

    /// Gives each strand that has entries its `Edited`.
    fn route_cold_points(&mut self, locals: &mut Locals, lines: usize) {
        let mut cold = vec![Vec::new(); self.strands.len()];
        for (id, point) in self.points.iter().enumerate().rev() {
            if matches!(point.kind, Kind::Cold) {
                cold[point.strand].push(id);
            }
        }
        for (strand, cold) in cold.into_iter().enumerate() {
            let span = self.points[self.strands[strand].start].span;
            let entries = &mut self.strands[strand].entries;
            // An `else` may have been written twice.
            entries.sort_unstable();
            entries.dedup_by_key(|it| it.0);
            if entries.is_empty() {
                continue;
            }
            let mut numbers =
                HashMap::<_, _>::from_iter(entries.iter().rev().map(|it| (it.1, it.0)));
            for point in cold.iter().copied() {
                numbers.entry(point).or_insert_with(|| {
                    entries.push((2 * lines + entries.len(), point));
                    entries[entries.len() - 1].0
                });
            }
            let (line, _) = build::variable::<Checked>(locals, "next line", Type::Int, span);
            let live = entries.iter().flat_map(|it| &self.live[it.1]).copied();
            let live = live.chain([line]).collect();
            let edited = self.add_point(Kind::Edited(line), strand, live);
            (cold.into_iter()).for_each(|it| self.routes[it] = Route::Cold(edited, numbers[&it]));
        }
    }

    /// `held` are the variables that are stored around the strand.
    fn choose_stops(&mut self, strand: usize, held: &HashSet<LocalId>) {
        let StrandPoints { start, end, .. } = self.strands[strand];
        let is_stop = |id: &PointId| {
            let point = &self.points[*id];
            point.strand == strand
                && self.routes[*id] == Route::Stop
                && !matches!(point.kind, Kind::Cold)
        };
        let mut stops = Vec::from_iter((0..self.points.len()).rev().filter(is_stop));
        for &stop in &stops {
            let own = self.live[stop].iter().filter(|it| !held.contains(it));
            self.fields[stop] = own.copied().collect();
        }
        // A strand that is cancelled has no value.
        let ended = match self.fields[end].is_empty() {
            true => end,
            false => self.add_point(Kind::Exit, strand, BTreeSet::new()),
        };
        stops.retain(|it| ![start, ended].contains(it));
        stops.sort_by_key(|it| matches!(self.points[*it].kind, Kind::Edited(_)));
        stops.splice(..0, [start, ended]);
        self.variants.extend(stops.iter().copied().zip(0..));
        for &stop in &stops {
            if let Kind::Group(_, strands) = &self.points[stop].kind {
                let held = held.iter().chain(&self.fields[stop]).copied().collect();
                for (inner, _) in strands.clone() {
                    self.choose_stops(inner, &held);
                }
            }
        }
        self.stops[strand] = stops;
    }
}
