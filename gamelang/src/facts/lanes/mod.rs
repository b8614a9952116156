//! Plans column loops whose turns run many at a time, each in a lane of the processor's vectors.
//!
//! Rows are put in groups that take the same way through the code: by state, and by any cheap test
//! that much work depends on. For each group the turn is flattened to terms, and those are
//! divided into the stages of a [`Kernel`]. A kernel only computes and stores. A row that meets
//! anything else, such as a transition or a fault, is left untouched and takes the plain turn.

mod bounds;
mod flatten;
mod graph;
mod search;
mod sieve;
mod stages;

use std::collections::BTreeMap;

use self::flatten::{Assumptions, Flat, Flattener};
pub use self::flatten::{Loop, Rounds};
pub use self::graph::{Graph, Op, TermId, is_leaf, words};
pub use self::search::Search;
pub use self::sieve::Sieve;
pub use self::stages::{Kernel, Stage};
use super::plan::Reason;
use super::{Facts, Plan};
use crate::program::*;
use crate::source::Span;

/// As many as the runtime has lists for.
const MOST_GROUPS: usize = 32;
/// A test that this many instructions depend on is worth a group.
const WORTH_A_GROUP: u32 = 24;
/// All lanes may go through so many rounds, whether they need them or not.
const SHORT_LOOP: i32 = 8;

/// The instructions that listing a row takes.
const PRICE_OF_A_GROUP: f32 = 8.0;

const TOO_LIGHT: &str = "it has too little arithmetic to gain";

/// How the rows of a column loop are grouped, and which groups run in lanes.
pub struct Lanes {
    pub graph: Graph,
    pub groups: Groups,
    pub search: Option<Search>,
}

/// An enum's term, and one of its variants.
pub type State = (TermId, usize);

impl Lanes {
    /// Whether it differs from a plain loop.
    pub fn has_groups(&self) -> bool {
        self.groups.has_kernel() || self.groups.numbers(&self.graph).iter().any(|it| *it > 1)
    }

    /// Whether a kernel has the function's loop over a query, whose variable is declared here.
    pub fn walks(&self, program: &Program, function: FunctionId, variable: Span) -> bool {
        let stages = self
            .groups
            .leaves(&self.graph)
            .into_iter()
            .flat_map(|it| match it.0 {
                Groups::Kernel(kernel) => &kernel.stages[..],
                _ => &[],
            });
        stages
            .filter_map(|it| it.repeats.as_ref())
            .any(|(found, _)| {
                matches!(found.rounds, Rounds::Query(_, id, local)
                if id == function && program.functions[id].locals[local].span == variable)
            })
    }

    pub fn state_name<'p>(&self, program: &'p Program, (term, variant): State) -> &'p str {
        match self.graph[term].ty {
            Type::Enum(id) => &program.enums[id].variants[variant].header.name,
            _ => unreachable!("only an enum has variants"),
        }
    }
}

/// A tree of decisions, with a group of rows at each leaf.
pub enum Groups {
    Kernel(Kernel),
    /// They take their plain turns.
    Plain(Reason),
    /// By a `Boolean`, `false` first, or by the variant of an enum.
    Split(TermId, Vec<Groups>),
}

impl Groups {
    /// Each with the last state that leads to it.
    pub fn leaves(&self, graph: &Graph) -> Vec<(&Self, Option<State>)> {
        let Self::Split(term, groups) = self else {
            return vec![(self, None)];
        };
        let leaves = groups.iter().enumerate().flat_map(|(variant, group)| {
            let own = (graph[*term].ty != Type::Boolean).then_some((*term, variant));
            (group.leaves(graph).into_iter()).map(move |(leaf, state)| (leaf, state.or(own)))
        });
        leaves.collect()
    }

    /// The group of each leaf. The variants of an enum get numbers in a row, and plain turns that no
    /// state tells apart share group 0.
    pub fn numbers(&self, graph: &Graph) -> Vec<usize> {
        let mut numbers = Vec::new();
        let whole = matches!(self, Self::Kernel(_)).then_some(0);
        self.number(graph, &mut { whole }, &mut 1, &mut numbers);
        numbers
    }

    /// A kernel takes the number that is `offered`, and else the `next`.
    fn number(
        &self,
        graph: &Graph,
        offered: &mut Option<usize>,
        next: &mut usize,
        all: &mut Vec<usize>,
    ) {
        match self {
            Self::Plain(_) => all.push(0),
            Self::Kernel(_) => all.push(offered.take().unwrap_or_else(|| {
                *next += 1;
                *next - 1
            })),
            Self::Split(term, inner) if graph[*term].ty == Type::Boolean => {
                inner
                    .iter()
                    .for_each(|it| it.number(graph, offered, next, all));
            }
            Self::Split(_, inner) => {
                let first = std::mem::replace(next, *next + inner.len());
                for (own, groups) in (first..).zip(inner) {
                    match groups {
                        Self::Split(..) => groups.number(graph, &mut Some(own), next, all),
                        _ => all.push(own),
                    }
                }
            }
        }
    }

    fn drop_kernels(&mut self, reason: &Reason) {
        match self {
            Self::Kernel(_) => *self = Self::Plain(reason.clone()),
            Self::Plain(_) => {}
            Self::Split(_, groups) => groups.iter_mut().for_each(|it| it.drop_kernels(reason)),
        }
    }

    /// Whether any of its kernels uses vectors.
    pub fn has_kernel(&self) -> bool {
        match self {
            Self::Kernel(kernel) => kernel.stages.len() > 1,
            Self::Plain(_) => false,
            Self::Split(_, groups) => groups.iter().any(Self::has_kernel),
        }
    }
}

impl Facts {
    /// Nothing unless the pass is planned as columns.
    pub fn lanes(&self, program: &Program, id: PassId) -> Option<Lanes> {
        let pass = &program.passes[id];
        let (Plan::Columns, Audience::Entities(filter)) = (&self.plans[id], pass.audience) else {
            return None;
        };
        let (effects, span) = (
            &self.functions[pass.function],
            program.units[pass.unit].header.span,
        );
        let mut row = Vec::from_iter(effects.own_columns());
        row.retain(|column| program.filters[filter].all.contains(&column.0));
        let mut planner = Planner {
            program,
            facts: self,
            function: pass.function,
            row,
            span,
            graph: Graph::default(),
            assumptions: Assumptions::new(),
            spare_groups: MOST_GROUPS - 1,
            spare_tries: 2 * MOST_GROUPS,
        };
        let (mut groups, mut graph) = (planner.plan(), planner.graph);
        if !groups.has_kernel() {
            groups.drop_kernels(&Reason::new(span, TOO_LIGHT));
        }
        let search = Search::of(&groups, &mut graph);
        Some(Lanes {
            graph,
            groups,
            search,
        })
    }
}

struct Planner<'a> {
    program: &'a Program,
    facts: &'a Facts,
    function: FunctionId,
    row: Vec<Column>,
    span: Span,
    graph: Graph,
    assumptions: Assumptions,
    spare_groups: usize,
    /// How often the turn may still be flattened.
    spare_tries: usize,
}

impl Planner<'_> {
    /// Plans the rows for which the assumptions hold.
    fn plan(&mut self) -> Groups {
        let context = (self.program, self.facts);
        let flattener = Flattener::new(context, self.function, &mut self.graph, &self.assumptions);
        let (flat, open_state) = flattener.turn(&self.row);
        if let Some(split) = open_state.and_then(|it| self.split(it)) {
            return split;
        }
        let mut exceptions = flat.exceptions.iter();
        if let Some(certain) = exceptions.find(|it| self.graph.truth(it.condition) == Some(true)) {
            return Groups::Plain(Reason::new(certain.span, certain.clause));
        }
        let test = self.weightiest_test(&flat);
        let unsplit = self.kernel(flat);
        let spare_groups = self.spare_groups;
        match test.and_then(|it| self.split(it)) {
            Some(split) if split.has_kernel() => split,
            _ => {
                self.spare_groups = spare_groups;
                unsplit
            }
        }
    }

    fn kernel(&mut self, flat: Flat) -> Groups {
        // All lanes would go through it, though the plain turns may seldom do so.
        let mut loops = flat.loops.iter();
        if let Some(found) = loops.find(|it| !self.is_short(it) && !self.all_pass(it.guard, &flat))
        {
            return Groups::Plain(Reason::new(found.span, "only some turns run its loop"));
        }
        let reason = match flat.exceptions.last().filter(|_| flat.stores.is_empty()) {
            Some(last) => {
                let clause = format!("{TOO_LIGHT}, outside the branch in which {}", last.clause);
                Reason::new(last.span, &clause)
            }
            None => Reason::new(self.span, TOO_LIGHT),
        };
        let is_grouped = !self.assumptions.is_empty();
        let has_state = (self.assumptions.keys()).any(|it| self.graph[*it].ty != Type::Boolean);
        // A machine's rows are grouped in any case.
        let price = if is_grouped && !has_state {
            PRICE_OF_A_GROUP
        } else {
            0.0
        };
        match Kernel::new(&self.graph, flat) {
            Some(it) if it.gain > price && (is_grouped || it.needs_lanes(&self.graph)) => {
                Groups::Kernel(it)
            }
            // It has only the rows' stage, which still beats the plain turn's way to this state.
            Some(it) if has_state && it.stages.len() == 1 && !it.stores.is_empty() => {
                Groups::Kernel(it)
            }
            Some(_) => Groups::Plain(reason),
            None => Groups::Plain(Reason::new(self.span, "it uses too many values at once")),
        }
    }

    fn is_short(&self, found: &Loop) -> bool {
        let Rounds::Range { start, end, .. } = found.rounds else {
            // A row that does not search walks no list.
            return matches!(found.rounds, Rounds::Near { .. });
        };
        matches!((self.graph[start].op, self.graph[end].op),
            (Op::Int(start), Op::Int(end)) if end.saturating_sub(start) <= SHORT_LOOP)
    }

    /// Whether the guard holds in each lane that is no exception.
    fn all_pass(&mut self, guard: TermId, flat: &Flat) -> bool {
        let (outer, test) = match (self.graph[guard].op, &self.graph[guard].operands[..]) {
            (Op::Boolean(holds), _) => return holds,
            (Op::Apply(Builtin::BitAnd), &[outer, test]) => (outer, test),
            _ => (self.graph.boolean(true), guard),
        };
        let (opposite, fails) = (self.graph.not(guard), self.graph.not(test));
        let turns_off = self.graph.and(outer, fails);
        let is_exception = |it| flat.exceptions.iter().any(|known| known.condition == it);
        is_exception(opposite) || is_exception(turns_off) && self.all_pass(outer, flat)
    }

    fn split(&mut self, term: TermId) -> Option<Groups> {
        let count = match self.graph[term].ty {
            Type::Enum(id) => self.program.enums[id].variants.len(),
            _ => 2,
        };
        self.spare_groups = self.spare_groups.checked_sub(count)?;
        self.spare_tries = self.spare_tries.checked_sub(count)?;
        let groups = Vec::from_iter((0..count).map(|value| {
            self.assumptions.insert(term, value);
            self.plan()
        }));
        self.assumptions.remove(&term);
        Some(Groups::Split(term, groups))
    }

    /// The cheap test that most work depends on, if that is much. One that all rows share must
    /// decide nearly all, since a kernel gains from its work whenever it holds.
    fn weightiest_test(&self, flat: &Flat) -> Option<TermId> {
        let (graph, mut weights, mut total) = (&self.graph, BTreeMap::<TermId, u32>::new(), 0);
        for &(term, tests) in &flat.work {
            let traits = graph.traits(term);
            let weight = traits.cost * if traits.round.is_some() { 8 } else { 1 };
            total += weight;
            for test in tests.varying.into_iter().chain(tests.shared) {
                *weights.entry(test).or_default() += weight;
            }
        }
        weights.retain(|test, weight| {
            let test = graph.traits(*test);
            test.is_early && *weight >= WORTH_A_GROUP && (test.varies || 4 * *weight > 3 * total)
        });
        weights.into_iter().max_by_key(|it| it.1).map(|it| it.0)
    }
}
