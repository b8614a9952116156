//! Which of a machine component's first values could tell whether its entity exists yet.

use std::collections::HashSet;

use super::subtree;
use crate::program::checked::*;

/// A state and the index of one of its defaults, or no index for its durations.
pub type Slot = (StateId, Option<usize>);

/// The defaults and durations that use `self`, query, spawn or `add`, through calls too.
pub fn on_entity(program: &Program) -> HashSet<Slot> {
    let machines = program.machines.values();
    let components = machines.filter(|it| matches!(it.kind, MachineKind::Component(..)));
    let slots = components.flat_map(|machine| first_values(program, machine.root));
    let dependent = slots.filter(|(_, value)| depends(program, value));
    dependent.map(|(slot, _)| slot).collect()
}

/// The defaults and durations of all a machine's states.
pub fn first_values(program: &Program, root: StateId) -> impl Iterator<Item = (Slot, &Expr)> {
    subtree(program, root).into_iter().flat_map(|id| {
        let state = &program.states[id];
        let defaults = ((0..).map(Some)).zip(state.defaults.iter().map(Option::as_ref));
        let durations = state.members.iter().map(|it| (None, it.trigger.duration()));
        (defaults.chain(durations)).filter_map(move |(field, it)| Some(((id, field), &it?.value)))
    })
}

fn depends(program: &Program, value: &Expr) -> bool {
    let mut pending = Vec::from_iter(value.nodes());
    let (mut functions, mut types) = (HashSet::new(), HashSet::new());
    while let Some(node) = pending.pop() {
        match node {
            Node::Call(call) if functions.insert(call.function) => {
                pending.extend(program.functions[call.function].body.nodes());
            }
            Node::Statement(statement) => {
                if let StatementKind::Sugar(SugarStatement::Attach { .. }) = statement.kind {
                    return true;
                }
            }
            Node::Expr(expr) => match &expr.kind {
                ExprKind::SelfEntity
                | ExprKind::Sugar(Sugar::Select(..) | Sugar::SpawnWith { .. }) => return true,
                ExprKind::Sugar(Sugar::NewMachine(target)) if types.insert(target.state) => {
                    let values = first_values(program, program.state_path(target.state)[0]);
                    pending.extend(values.flat_map(|(_, value)| value.nodes()));
                }
                _ => {}
            },
            _ => {}
        }
    }
    false
}
