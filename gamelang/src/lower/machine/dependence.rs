//! Which of a machine component's first values could tell whether its entity exists yet.

use std::collections::HashSet;

use super::{Slot, subtree};
use crate::program::checked::{
    Call, Checked, Expr, ExprKind, Fragment, FunctionId, MachineKind, Program, State, StateId,
    Statement, StatementKind, Sugar, SugarStatement, Trigger,
};
use crate::program::visit::{Visit, read};

/// The defaults and durations that use `self`, query, spawn or `add`, through calls too.
pub fn on_entity(program: &Program) -> HashSet<(StateId, Slot)> {
    let mut dependent = HashSet::new();
    for (id, state) in program.states.iter() {
        if matches!(
            program.machines[state.machine].kind,
            MachineKind::Component(..)
        ) {
            let slots = fragments(state).filter(|(_, fragment)| depends(program, fragment));
            dependent.extend(slots.map(|(slot, _)| (id, slot)));
        }
    }
    dependent
}

fn fragments(state: &State) -> impl Iterator<Item = (Slot, &Fragment)> {
    let defaults = state.defaults.iter().enumerate();
    let defaults =
        defaults.filter_map(|(field, default)| Some((Slot::Default(field), default.as_ref()?)));
    defaults.chain(
        state
            .members
            .iter()
            .filter_map(|member| match &member.trigger {
                Trigger::After(duration) | Trigger::Every(duration) => {
                    Some((Slot::Durations, duration))
                }
                _ => None,
            }),
    )
}

pub fn depends(program: &Program, fragment: &Fragment) -> bool {
    let mut search = Search::default();
    search.expr(&fragment.value);
    let mut seen = HashSet::new();
    while let Some(code) = search.pending.pop() {
        match code {
            _ if !seen.insert(code) => {}
            Code::Function(function) => search.block(&program.functions[function].body),
            Code::Constructor(state) => {
                let machine = program.states[state].machine;
                for state in subtree(program, program.machines[machine].root) {
                    fragments(&program.states[state])
                        .for_each(|(_, fragment)| search.expr(&fragment.value));
                }
            }
        }
    }
    search.found
}

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
enum Code {
    Function(FunctionId),
    /// The defaults and durations of this state's `machine type`.
    Constructor(StateId),
}

#[derive(Default)]
struct Search {
    found: bool,
    pending: Vec<Code>,
}

impl Visit<Checked> for Search {
    fn statement(&mut self, statement: &Statement) {
        self.found |= matches!(
            statement.kind,
            StatementKind::Sugar(SugarStatement::Attach { .. })
        );
        read::walk_statement(self, statement);
    }

    fn expr(&mut self, expr: &Expr) {
        match &expr.kind {
            ExprKind::SelfEntity
            | ExprKind::Sugar(Sugar::Select(..))
            | ExprKind::Sugar(Sugar::SpawnWith { .. }) => self.found = true,
            ExprKind::Sugar(Sugar::NewMachine(target)) => {
                self.pending.push(Code::Constructor(target.state))
            }
            _ => {}
        }
        read::walk_expr(self, expr);
    }

    fn call(&mut self, call: &Call) {
        self.pending.push(Code::Function(call.function));
        read::walk_call(self, call);
    }
}
