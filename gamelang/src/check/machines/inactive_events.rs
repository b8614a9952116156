//! The input events that a state waits for in vain.

use gamelang_builtins::input::{Context, StatePath, Step};

use crate::check::input::Actions;
use crate::check::prelude::*;

/// Holders can multiply at each level. A machine type that runs in more places is not judged.
const MOST_SITES: usize = 64;

/// One place in which a machine runs.
struct Site<'c> {
    /// The `in` clauses of the outermost machine.
    gate: &'c Context,
    path: StatePath,
}

/// For each machine type, the states that run it, and the field in which they do.
type Holders = HashMap<MachineId, Vec<(StateId, usize)>>;

impl super::Transitions {
    pub fn warn_of_inactive_events(
        &self,
        program: &Program,
        actions: &Actions,
        raised: &HashSet<EventId>,
        sink: &mut Diagnostics,
    ) {
        let mut holders = Holders::new();
        let mut waits = Vec::new();
        for state in program.states.ids() {
            for member in &program.states[state].members {
                if let Trigger::Run { field, machine } = member.trigger {
                    holders.entry(machine).or_default().push((state, field));
                }
                for (event, span) in member
                    .heard()
                    .into_iter()
                    .filter(|it| !raised.contains(&it.0))
                {
                    let action = actions.of(Symbol::Event(event));
                    waits.extend(action.map(|action| (state, action, span)));
                }
            }
        }
        let input = &program.input;
        let active_in = input.table.effective_contexts();
        for (state, action, span) in waits {
            let Some(contexts) = &active_in[action] else {
                continue;
            };
            let is_inactive = |site: &Site| {
                let here = site.gate.clone().and_any_of([site.path.clone()]);
                (contexts.iter()).all(|context| input.table.contexts[*context].excludes(&here))
            };
            let sites = self.sites(state, &holders, program).unwrap_or_default();
            if sites.is_empty() || !sites.iter().all(is_inactive) {
                continue;
            }
            let header = &input.actions[action].header;
            let (name, path) = (&header.name, program.path_name(state));
            let message = format!("`{path}` waits for `{name}`, which is never active there");
            let label = if input.table.actions[action].contexts.is_empty() {
                "it follows the contexts of the actions that it is made from"
            } else {
                "its contexts name only other states"
            };
            sink.emit(Code::INACTIVE_EVENT, span, message)
                .related(header.span, label)
                .note("no `raise` names it either, so only the host could send it")
                .help(format!(
                    "list `{name}` in a `context` that holds in this state"
                ));
        }
    }

    /// Everywhere that a state can be active, unless that is too many places.
    fn sites(&self, state: StateId, holders: &Holders, program: &Program) -> Option<Vec<Site<'_>>> {
        let mut sites = Vec::new();
        // Each is a state, and the steps from it down to the one in question.
        let mut waiting = vec![(state, Vec::new())];
        while let Some((state, below)) = waiting.pop() {
            let machine = program.states[state].machine;
            let names = program.state_path(state).into_iter().skip(1);
            let mut path = names.fold(
                StatePath::new(&program.machines[machine].header.identity.key),
                |path, it| path.state(&program.states[it].header.name),
            );
            path.steps.extend(below);
            if let Some(gate) = self.gates.get(&machine) {
                sites.push(Site { gate, path });
                continue;
            }
            for &(holder, field) in holders.get(&machine)? {
                let field = program.state_field(holder, field);
                let steps = [Step::Field(field.header.name.clone())];
                waiting.push((holder, [&steps[..], &path.steps].concat()));
                if sites.len() + waiting.len() > MOST_SITES {
                    return None;
                }
            }
        }
        Some(sites)
    }
}
