//! Runs code on terms in place of values, which leaves it without branches or calls.
//!
//! Both sides of a branch run, each under a *guard* that says when the plain code gets there, and
//! what they give is merged by selection. A path that meets something that lanes cannot do is
//! given up: it becomes an [`Exception`], and nothing of it is merged.

mod control;
mod expression;
mod loops;
mod near;
mod place;
mod value;

use std::collections::{BTreeMap, HashMap, HashSet};

pub use self::loops::{Loop, Rounds};
use self::value::Value;
use super::bounds::bound;
use super::graph::{Graph, Op, TermId};
use crate::facts::Facts;
use crate::program::*;
use crate::source::Span;

/// Longer code gains less than it costs to compile, and deeper code would need a larger stack.
const MOST_STEPS: usize = 1500;
const DEEPEST: usize = 48;

/// What it pays for comes next, and may make a better reason.
const PAYS_FOR_MEMORY: &str = "it builds or copies values many times over";
const NO_LANE: &str = "it works on a `Long`, a `Double`, an integer vector or a `Quat`";
const ASKS: &str = "it asks about input, time, chance or another entity";

/// The lanes that must be left to the plain code.
#[derive(Clone)]
pub struct Exception {
    pub condition: TermId,
    pub span: Span,
    /// Such as "it prints".
    pub clause: &'static str,
}

/// What code comes to.
#[derive(Clone, Default)]
pub struct Flat {
    pub exceptions: Vec<Exception>,
    /// The terms that must be computed even if nothing uses them, since they may fault.
    pub checks: Vec<TermId>,
    /// What it may pay from the budget: the range of rounds, and the steps for each.
    pub spends: Vec<[TermId; 3]>,
    /// What a round of each of its loops over `near` may pay, all together.
    pub round_steps: u32,
    pub loops: Vec<Loop>,
    /// The terms that have read the places that it changes, each with the new value.
    pub stores: Vec<(TermId, TermId)>,
    /// Each operation, with the conditions that it is under.
    pub work: Vec<(TermId, Outermost)>,
}

/// Of the conditions in a guard, the first that differs between lanes and the first that does not.
#[derive(Clone, Copy, Default)]
pub struct Outermost {
    pub varying: Option<TermId>,
    pub shared: Option<TermId>,
}

/// The value of each `Boolean`, or the variant of each enum, that all lanes share.
pub(super) type Assumptions = HashMap<TermId, usize>;

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Slot {
    /// In the frame at this depth.
    Local(usize, LocalId),
    Own(Column),
    Draws,
}

/// One way through the code so far.
#[derive(Clone)]
struct Path {
    guard: TermId,
    outermost: Outermost,
    slots: BTreeMap<Slot, Value>,
}

/// The path at hand goes no further.
struct Ended;

type Flow<T = Value> = Result<T, Ended>;

struct Frame<'a> {
    id: FunctionId,
    function: &'a Function,
    is_in_loop: bool,
}

/// The rounds of a loop over a query, when those are the lanes.
struct Rounded<'a> {
    /// The components that lanes have, and all that each entity surely has.
    gathered: &'a [Column],
    filter: &'a Filter,
    outer: Vec<Place>,
}

pub(super) struct Flattener<'a> {
    program: &'a Program,
    facts: &'a Facts,
    graph: &'a mut Graph,
    assumptions: &'a Assumptions,
    rounds: Option<Rounded<'a>>,
    /// The element, within a loop over `near`.
    neighbour: Option<TermId>,
    flat: Flat,
    path: Path,
    frames: Vec<Frame<'a>>,
    /// The paths that have met a `return` or a `continue`, with what they give.
    exits: Vec<(Path, Value)>,
    /// The first state that nothing is assumed of.
    open_state: Option<TermId>,
    steps: usize,
    depth: usize,
    /// Of the code at hand, and of each operation.
    span: Span,
    spans: HashMap<TermId, Span>,
}

impl<'a> Flattener<'a> {
    pub(super) fn new(
        (program, facts): (&'a Program, &'a Facts),
        function: FunctionId,
        graph: &'a mut Graph,
        assumptions: &'a Assumptions,
    ) -> Self {
        Self {
            program,
            facts,
            assumptions,
            rounds: None,
            neighbour: None,
            flat: Flat::default(),
            path: Path {
                guard: graph.boolean(true),
                outermost: Outermost::default(),
                slots: BTreeMap::new(),
            },
            graph,
            frames: vec![Frame {
                id: function,
                function: &program.functions[function],
                is_in_loop: false,
            }],
            exits: Vec::new(),
            open_state: None,
            steps: 0,
            depth: 0,
            span: program.functions[function].header.span,
            spans: HashMap::new(),
        }
    }

    /// Flattens the function as a turn that borrows these columns. It gives too the enum of a
    /// state, if the code cannot be followed without its variant.
    pub(super) fn turn(mut self, row: &[Column]) -> (Flat, Option<TermId>) {
        let own = Vec::from_iter(row.iter().map(|it| (Slot::Own(*it), self.own(*it))));
        let slots = own.iter().map(|(slot, term)| (*slot, Value::Term(*term)));
        self.path.slots.extend(slots);
        let none = Value::Term(self.graph.int(0));
        self.path.slots.insert(Slot::Draws, none);
        let body = &self.frames[0].function.body;
        if self.rejoining(|this| this.block(body)).is_ok() {
            for (slot, before) in own {
                self.store(before, &self.path.slots[&slot].clone());
            }
        }
        let mut seen = HashSet::new();
        self.flat.work.retain(|it| seen.insert(it.0));
        (self.flat, self.open_state)
    }

    /// Flattens one round of a loop over entities in the function. Any write is an exception. It
    /// gives too the places of each [`Op::Outer`].
    pub(super) fn round(
        mut self,
        (index, element, body): (Option<LocalId>, LocalId, &'a [Statement]),
        (filter, gathered): (&'a Filter, &'a [Column]),
    ) -> (Flat, Vec<Place>) {
        self.rounds = Some(Rounded {
            gathered,
            filter,
            outer: Vec::new(),
        });
        self.frames[0].is_in_loop = true;
        let entity = self.graph.add(Op::Unknown(0), &[], &Type::ENTITY);
        self.bind(element, Value::Term(entity));
        let position = self.graph.add(Op::Unknown(usize::MAX), &[], &Type::Int);
        index.inspect(|index| self.bind(*index, Value::Term(position)));
        _ = self.rejoining(|this| this.statements(body).map(|()| Value::Nothing));
        (self.flat, self.rounds.map_or(Vec::new(), |it| it.outer))
    }

    fn own(&mut self, column: Column) -> TermId {
        let component = &self.program.components[column.0];
        let term = self.graph.add(Op::Own(column), &[], &component.ty);
        self.graph.name(term, &component.header.name);
        term
    }

    fn frame(&self) -> &Frame<'a> {
        self.frames.last().expect("the outermost frame stays")
    }

    fn slot(&self, local: LocalId) -> Slot {
        Slot::Local(self.frames.len(), local)
    }

    fn bind(&mut self, local: LocalId, value: Value) {
        if let Value::Term(term) = value {
            let function = self.frame().function;
            self.graph.name(term, &function.locals[local].name);
        }
        self.path.slots.insert(self.slot(local), value);
    }

    /// Leaves the lanes that get here to the plain code.
    fn give_up<T>(&mut self, span: Span, clause: &'static str) -> Flow<T> {
        self.except(self.path.guard, span, clause);
        Err(Ended)
    }

    fn except(&mut self, condition: TermId, span: Span, clause: &'static str) {
        if self.graph.truth(condition) != Some(false) {
            (self.flat.exceptions)
                .pop_if(|it| (it.condition, it.clause) == (condition, PAYS_FOR_MEMORY));
            self.flat.exceptions.push(Exception {
                condition,
                span,
                clause,
            });
        }
    }

    /// Goes one level deeper, within the limits.
    fn descend<T>(&mut self, span: Span, inside: impl FnOnce(&mut Self) -> Flow<T>) -> Flow<T> {
        self.steps += 1;
        if self.steps > MOST_STEPS || self.depth == DEEPEST {
            return self.give_up(span, "it is too long or too deeply nested");
        }
        let outer = std::mem::replace(&mut self.span, span);
        self.depth += 1;
        let result = inside(self);
        self.depth -= 1;
        self.span = outer;
        result
    }

    /// An operation that the plain code does here.
    fn operate(&mut self, op: Op, operands: &[TermId], ty: &Type) -> TermId {
        let guard = match self.rounds {
            Some(_) => bound(self.graph, self.path.guard, true),
            None => self.path.guard,
        };
        let term = self.graph.add_guarded(op, operands, ty, Some(guard));
        let is_lookup = matches!(op, Op::Component(_) | Op::State(_) | Op::Index);
        if is_lookup || self.graph.faults(&self.graph[term]) {
            self.flat.checks.push(term);
        }
        self.flat.work.push((term, self.path.outermost));
        self.spans.insert(term, self.span);
        term
    }
}
