//! The rules that need to know all of a machine's transitions.

use std::collections::HashMap;

use crate::check::Checker;
use crate::diagnostic::{Code, Diagnostic};
use crate::program::checked::{EnumId, MachineKind, StateId, Target};
use crate::source::Span;

impl Checker<'_> {
    /// Notes a `match` that is complete only while the enum holds one of its written variants.
    pub(in crate::check) fn assume_settled(&mut self, children: EnumId, at: Span) {
        self.machines.assumed_settled.push((children, at));
    }

    /// Notes where a transition leads, and checks its `over` if it has one.
    pub(super) fn note_transition(&mut self, source: StateId, target: &Target, over: Option<Span>) {
        self.machines.entrances.push((Some(source), target.state));
        let (from, to) = (
            self.program.state_path(source),
            self.program.state_path(target.state),
        );
        if let Some((&left, &entered)) =
            from.iter().zip(&to).find(|(left, entered)| left != entered)
        {
            self.machines.crossings.push((left, entered, target.span));
        }
        let Some(over) = over else { return };
        let is_kept = |(left, entered): &(&StateId, &StateId)| {
            left == entered && **entered != target.state && !target.fresh.contains(entered)
        };
        let kept = from.iter().zip(&to).take_while(is_kept).count();
        let mut changed = from[kept..].iter().chain(&to[kept..]);
        if let Some(&stack) = changed.find(|state| self.program.states[**state].is_stack) {
            self.report_over_with_stack(stack, over);
        }
        for state in self.program.outermost_entered(source, target) {
            let parent = self.program.states[state].parent;
            if let Some((_, children)) =
                parent.and_then(|it| self.program.states[it].layout.children)
            {
                self.machines.between.entry(children).or_insert(over);
            }
        }
    }

    pub(super) fn report_over_with_stack(&mut self, stack: StateId, span: Span) {
        let header = &self.program.states[stack].header;
        let message = format!(
            "`over` cannot enter or leave the stack state `{}`",
            header.name
        );
        self.report(
            Diagnostic::new(Code::OVER_WITH_STACK, span, message)
                .related(header.span, "declared here")
                .help("drop the `over`, or wait in a child state with `after`"),
        );
    }

    pub(in crate::check) fn review_machines(&mut self) {
        for (children, span) in std::mem::take(&mut self.machines.assumed_settled) {
            if let Some(&over) = self.machines.between.get(&children) {
                let message = "this `match` needs a `_` arm, for the time between two states";
                self.report(
                    Diagnostic::new(Code::BETWEEN_STATES, span, message)
                        .help("add an arm `_ => …`")
                        .related(over, "none of the states is active during this transition"),
                );
            }
        }
        self.warn_of_stack_loops();
        // The `run` that is missing may be one with an error.
        let is_whole = self
            .machines
            .written
            .values()
            .all(|state| state.unreadable.is_empty());
        if is_whole && !self.has_errors() {
            self.warn_of_idle_machines();
        }
    }

    fn warn_of_stack_loops(&mut self) {
        let crossings = std::mem::take(&mut self.machines.crossings);
        let by_ends: HashMap<_, _> = crossings.iter().map(|it| ((it.0, it.1), it.2)).collect();
        for (left, entered, span) in crossings {
            let (stack, sibling) = (&self.program.states[left], &self.program.states[entered]);
            if let Some(&there) = by_ends.get(&(entered, left)).filter(|_| stack.is_stack) {
                let (stack, sibling) = (&stack.header.name, &sibling.header.name);
                let message =
                    format!("this starts `{sibling}` afresh, even when `{stack}` covers it");
                self.report(
                    Diagnostic::new(Code::STACK_WITHOUT_BACK, span, message)
                        .related(there, format!("`{sibling}` enters `{stack}` here"))
                        .help("to resume it where it was, write `-> back`"),
                );
            }
        }
    }

    fn warn_of_idle_machines(&mut self) {
        for id in self.program.machines.ids() {
            let machine = &self.program.machines[id];
            if machine.kind == MachineKind::Value && !self.machines.running.contains(&id) {
                let message = format!("nothing runs the machine type `{}`", machine.header.name);
                self.report(
                    Diagnostic::new(Code::MACHINE_NEVER_RUNS, machine.header.span, message)
                        .help("in the state that holds one, write `run` and the field's name"),
                );
            }
        }
    }
}
