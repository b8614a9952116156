//! The rules that need to know all of a machine's transitions.

use gamelang_builtins::input;

use super::StateTree;
use crate::check::prelude::*;

/// How the machines move, as their code is checked.
#[derive(Default)]
pub(in crate::check) struct Transitions {
    /// The machine types that some state runs.
    pub(super) running: HashSet<MachineId>,
    /// Each state that is named as a target, after the state whose transition does so. A `goto`, a
    /// component list and a constructor have none.
    pub(super) entrances: Vec<(Option<StateId>, StateId)>,
    /// What the `in` clauses of each game-wide machine and machine component ask for.
    pub(super) gates: HashMap<MachineId, input::Context>,
    /// Each transition from a state to its sibling: the two states, and the target's place.
    crossings: Vec<(StateId, StateId, Span)>,
    /// The enums of the children that a timed transition can leave all inactive, with its place.
    between: HashMap<EnumId, Span>,
    /// The `match`es that count on one of these children being active.
    assumed_settled: Vec<(EnumId, Span)>,
}

impl Transitions {
    /// Notes a `match` that is complete only while the enum holds one of its written variants.
    pub fn assume_settled(&mut self, children: EnumId, at: Span) {
        self.assumed_settled.push((children, at));
    }

    /// Notes where a transition leads, and gives the error in its `over` if it has one.
    pub(super) fn add(
        &mut self,
        source: StateId,
        target: &Target,
        over: Option<Span>,
        program: &Program,
    ) -> Option<Diagnostic> {
        self.entrances.push((Some(source), target.state));
        let (from, to) = (program.state_path(source), program.state_path(target.state));
        if let Some((&left, &entered)) = from.iter().zip(&to).find(|(from, to)| from != to) {
            self.crossings.push((left, entered, target.span));
        }
        let over = over?;
        for state in program.outermost_entered(source, target) {
            let parent = program.states[state].parent;
            if let Some((_, children)) = parent.and_then(|it| program.states[it].layout.children) {
                self.between.entry(children).or_insert(over);
            }
        }
        let is_kept = |(left, entered): &(&StateId, &StateId)| {
            left == entered && **entered != target.state && !target.fresh.contains(entered)
        };
        let kept = from.iter().zip(&to).take_while(is_kept).count();
        let mut changed = from[kept..].iter().chain(&to[kept..]);
        let stack = changed.find(|state| program.states[**state].is_stack)?;
        Some(over_with_stack(&program.states[*stack], over))
    }

    pub fn review(&self, program: &Program, states: &StateTree, sink: &mut Diagnostics) {
        for (children, span) in &self.assumed_settled {
            if let Some(&over) = self.between.get(children) {
                let message = "this `match` needs a `_` arm, for the time between two states";
                sink.emit(Code::BETWEEN_STATES, *span, message)
                    .help("add an arm `_ => …`")
                    .related(over, "none of the states is active during this transition");
            }
        }
        self.warn_of_stack_loops(program, sink);
        // The `run` that is missing may be one with an error.
        if states.written.values().all(|it| it.unreadable.is_empty()) && !sink.has_errors() {
            self.warn_of_idle_machines(program, sink);
        }
    }

    fn warn_of_stack_loops(&self, program: &Program, sink: &mut Diagnostics) {
        let by_ends: HashMap<_, _> =
            (self.crossings.iter().map(|it| ((it.0, it.1), it.2))).collect();
        for &(left, entered, span) in &self.crossings {
            let (stack, sibling) = (&program.states[left], &program.states[entered]);
            if let Some(&there) = by_ends.get(&(entered, left)).filter(|_| stack.is_stack) {
                let (stack, sibling) = (&stack.header.name, &sibling.header.name);
                let message =
                    format!("this starts `{sibling}` afresh, even when `{stack}` covers it");
                sink.emit(Code::STACK_WITHOUT_BACK, span, message)
                    .related(there, format!("`{sibling}` enters `{stack}` here"))
                    .help("to resume it where it was, write `-> back`");
            }
        }
    }

    fn warn_of_idle_machines(&self, program: &Program, sink: &mut Diagnostics) {
        for (id, Machine { header, kind, .. }) in program.machines.iter() {
            if *kind == MachineKind::Value && !header.is_public && !self.running.contains(&id) {
                let message = format!("nothing runs the machine type `{}`", header.name);
                sink.emit(Code::MACHINE_NEVER_RUNS, header.span, message)
                    .help("in the state that holds one, write `run` and the field's name");
            }
        }
    }
}

pub(super) fn over_with_stack(stack: &State, span: Span) -> Diagnostic {
    let name = &stack.header.name;
    let message = format!("`over` cannot enter or leave the stack state `{name}`");
    Diagnostic::new(Code::OVER_WITH_STACK, span, message)
        .related(stack.header.span, "declared here")
        .help("drop the `over`, or wait in a child state with `after`")
}
