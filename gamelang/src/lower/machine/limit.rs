//! Bounds the copies of machine types, each of which is written out for every place that runs it.

use std::collections::HashMap;

use super::subtree;
use crate::diagnostic::{Code, Diagnostic};
use crate::lower::MOST_COPIES;
use crate::program::checked::{MachineId, Program, Trigger};

/// Reports the first machine that runs too many values. Then nothing runs any, so that lowering ends.
pub fn limit_runs(program: &mut Program) -> Option<Diagnostic> {
    let mut known = HashMap::new();
    let mut machines = program.machines.iter();
    let (_, machine) = machines.find(|(id, _)| runs(program, *id, &mut known) > MOST_COPIES)?;
    let name = &machine.header.name;
    let message = format!("`{name}` runs machine types in more than {MOST_COPIES} places");
    let diagnostic = Diagnostic::new(Code::TOO_MANY_COPIES, machine.header.span, message)
        .note("a `run` inside a machine type counts once for each place that runs the type")
        .help("keep the value in a state that encloses those that need it, and run it there");
    for state in program.states.values_mut() {
        state
            .members
            .retain(|member| !matches!(member.trigger, Trigger::Run { .. }));
    }
    Some(diagnostic)
}

fn runs(program: &Program, machine: MachineId, known: &mut HashMap<MachineId, usize>) -> usize {
    if let Some(count) = known.get(&machine) {
        return *count;
    }
    let mut count = 0_usize;
    for state in subtree(program, program.machines[machine].root) {
        for member in &program.states[state].members {
            if let Trigger::Run { machine, .. } = member.trigger {
                count = count
                    .saturating_add(runs(program, machine, known))
                    .saturating_add(1);
            }
        }
    }
    known.insert(machine, count);
    count
}
