//! The states that the program never enters.

use std::collections::{HashMap, HashSet};

use crate::check::Checker;
use crate::diagnostic::{Code, Diagnostic};
use crate::program::checked::{Program, StateId};

impl Checker<'_> {
    /// Conditions are taken to hold, and all code outside transitions is taken to run.
    pub(in crate::check) fn warn_of_unreachable_states(&mut self) {
        let (program, entrances) = (&self.program, &self.machines.entrances);
        let mut reach = Reach {
            program,
            transitions: HashMap::new(),
            reached: HashSet::new(),
        };
        let mut starts = Vec::from_iter(program.machines.values().map(|machine| machine.root));
        let mut targeted = HashSet::new();
        for &(source, target) in entrances {
            let Some(source) = source else {
                starts.push(target);
                continue;
            };
            reach.transitions.entry(source).or_default().push(target);
            let inside = program.state_path(source);
            let entered = program.state_path(target).into_iter();
            targeted.extend(entered.filter(|state| !inside.contains(state)));
        }
        reach.spread(starts);

        // What only a lost state leads to is no second mistake, so those without a way in go first.
        let has_way_in = |state: &StateId| {
            let parent = program.states[*state].parent;
            targeted.contains(state)
                || parent.is_some_and(|it| program.states[it].default_child == Some(*state))
        };
        let mut states = Vec::from_iter(program.states.ids());
        states.sort_by_key(has_way_in);
        for state in states {
            if reach.reached.contains(&state) {
                continue;
            }
            let (name, path) = (&program.states[state].header, self.path_name(state));
            let label = if has_way_in(&state) {
                "only states that are never entered lead here"
            } else {
                "it is no default, and nothing outside it names it as a target"
            };
            let message = format!("the program never enters the state `{path}`");
            let warning = Diagnostic::new(Code::UNREACHABLE_STATE, name.span, message)
                .label(label)
                .note("the host can still put a machine there, and so can an older save")
                .help("add a transition or a `goto` that leads to it, or remove it");
            self.diagnostics.push(warning);
            reach.spread(vec![state]);
        }
    }
}

struct Reach<'p> {
    program: &'p Program,
    /// The targets of each state's own members.
    transitions: HashMap<StateId, Vec<StateId>>,
    reached: HashSet<StateId>,
}

impl Reach<'_> {
    fn spread(&mut self, mut waiting: Vec<StateId>) {
        while let Some(id) = waiting.pop() {
            if self.reached.insert(id) {
                let state = &self.program.states[id];
                waiting.extend(state.parent.into_iter().chain(state.default_child));
                waiting.extend(self.transitions.get(&id).into_iter().flatten());
            }
        }
    }
}
