//! The order in which systems run.

use std::collections::{BTreeSet, HashMap, VecDeque};

use crate::diagnostic::{Code, Diagnostic};
use crate::graph;
use crate::program::checked::*;
use crate::source::Span;

/// The systems and machines of each phase, in running order.
pub struct Order {
    pub startup: Vec<UnitId>,
    pub tick: Vec<UnitId>,
    pub render: Vec<UnitId>,
}

pub fn of_systems(program: &Program, diagnostics: &mut Vec<Diagnostic>) -> Order {
    let mut sort = |phase| Graph::new(program, phase).sort(diagnostics);
    Order {
        startup: sort(Phase::Startup),
        tick: sort(Phase::Tick),
        render: sort(Phase::Render),
    }
}

/// The systems of one phase, each known by its position among them.
struct Graph<'a> {
    program: &'a Program,
    units: Vec<UnitId>,
    /// For each system, those that wait for it, with the clause that says so.
    successors: Vec<Vec<(usize, Span)>>,
    /// For each system, those that are written to be `before` it.
    pulled: Vec<Vec<usize>>,
}

impl<'a> Graph<'a> {
    fn new(program: &'a Program, phase: Phase) -> Self {
        let runs = |unit: &UnitId| match program.units[*unit].kind {
            UnitKind::System(own, _) => own == phase,
            UnitKind::Machine(_) | UnitKind::Script(_) => phase == Phase::Tick,
            UnitKind::Handler(..) | UnitKind::Test(_) => false,
        };
        let units: Vec<_> = program.units.ids().filter(runs).collect();
        let positions: HashMap<_, _> = units.iter().copied().zip(0..).collect();
        let locate = |(unit, span): &(UnitId, Span)| Some((*positions.get(unit)?, *span));

        let mut successors = vec![Vec::new(); units.len()];
        let mut pulled = vec![Vec::new(); units.len()];
        for (system, unit) in units.iter().enumerate() {
            for (later, span) in program.units[*unit].before.iter().filter_map(locate) {
                successors[system].push((later, span));
                pulled[later].push(system);
            }
            for (earlier, span) in program.units[*unit].after.iter().filter_map(locate) {
                successors[earlier].push((system, span));
            }
        }
        Self {
            program,
            units,
            successors,
            pulled,
        }
    }

    fn sort(&self, diagnostics: &mut Vec<Diagnostic>) -> Vec<UnitId> {
        let ranks = self.ranks();
        let systems = 0..self.units.len();
        let mut waiting = vec![0; self.units.len()];
        for (later, _) in self.successors.iter().flatten() {
            waiting[*later] += 1;
        }

        let free = systems.clone().filter(|system| waiting[*system] == 0);
        let mut ready: BTreeSet<_> = free.map(|system| (ranks[system], system)).collect();
        let mut order = Vec::new();
        while let Some((_, system)) = ready.pop_first() {
            order.push(self.units[system]);
            for &(later, _) in &self.successors[system] {
                waiting[later] -= 1;
                if waiting[later] == 0 {
                    ready.insert((ranks[later], later));
                }
            }
        }

        let stuck = systems.filter(|system| waiting[*system] > 0);
        order.extend(stuck.map(|system| self.units[system]));
        let later = |system: usize| self.successors[system].iter().map(|(later, _)| *later);
        for group in graph::strongly_connected(self.units.len(), later) {
            let mut unreported = BTreeSet::from_iter(group);
            while let Some(&system) = unreported.first() {
                if let Some(cycle) = self.cycle_through(system, &unreported) {
                    (cycle.iter()).for_each(|(member, _)| _ = unreported.remove(member));
                    diagnostics.push(self.report(&cycle));
                }
                unreported.remove(&system);
            }
        }
        order
    }

    /// A system's position, or the lowest rank of those that it is `before`.
    fn ranks(&self) -> Vec<usize> {
        let mut ranks = vec![usize::MAX; self.units.len()];
        for rank in 0..ranks.len() {
            let mut pending = vec![rank];
            while let Some(system) = pending.pop() {
                if ranks[system] > rank {
                    ranks[system] = rank;
                    pending.extend(&self.pulled[system]);
                }
            }
        }
        ranks
    }

    /// A shortest cycle from `first` through the `allowed`: each system, with the clause that
    /// puts it before the next.
    fn cycle_through(&self, first: usize, allowed: &BTreeSet<usize>) -> Option<Vec<(usize, Span)>> {
        let mut came_from = HashMap::new();
        let mut pending = VecDeque::from([first]);
        while !came_from.contains_key(&first) {
            let system = pending.pop_front()?;
            for &(later, span) in &self.successors[system] {
                if allowed.contains(&later) && !came_from.contains_key(&later) {
                    came_from.insert(later, (system, span));
                    pending.push_back(later);
                }
            }
        }
        let earlier = |link: &(usize, Span)| (link.0 != first).then(|| came_from[&link.0]);
        let mut cycle: Vec<_> = std::iter::successors(Some(came_from[&first]), earlier).collect();
        cycle.reverse();
        Some(cycle)
    }

    fn report(&self, cycle: &[(usize, Span)]) -> Diagnostic {
        let header = |system: usize| &self.program.units[self.units[system]].header;
        let round = cycle.iter().chain(&cycle[..1]);
        let names = Vec::from_iter(round.map(|(system, _)| format!("`{}`", header(*system).name)));
        let chain = names.join(" before ");
        let message = format!("the order of systems has a cycle: {chain}");
        let mut diagnostic = Diagnostic::new(Code::ORDER_CYCLE, header(cycle[0].0).span, message)
            .help("remove one of these `before` and `after` clauses");
        for ((_, span), pair) in cycle.iter().zip(names.windows(2)) {
            diagnostic = diagnostic.related(*span, format!("puts {} before {}", pair[0], pair[1]));
        }
        diagnostic
    }
}
