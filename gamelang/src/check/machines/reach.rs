//! The states that the program never enters.

use crate::check::prelude::*;

impl super::Transitions {
    /// Conditions are taken to hold, and all code outside transitions is taken to run.
    pub fn warn_of_unreachable_states(&self, program: &Program, sink: &mut Diagnostics) {
        let mut transitions = HashMap::<_, Vec<_>>::new();
        let mut starts = Vec::from_iter(program.machines.values().map(|machine| machine.root));
        // A library's users may enter any state of a public machine.
        let is_public = |it: &StateId| {
            program.machines[program.states[*it].machine]
                .header
                .is_public
        };
        starts.extend(program.states.ids().filter(is_public));
        let mut targeted = HashSet::new();
        for &(source, target) in &self.entrances {
            let Some(source) = source else {
                starts.push(target);
                continue;
            };
            transitions.entry(source).or_default().push(target);
            let inside = program.state_path(source);
            let entered = program.state_path(target).into_iter();
            targeted.extend(entered.filter(|state| !inside.contains(state)));
        }
        let spread = |mut waiting: Vec<StateId>, reached: &mut HashSet<StateId>| {
            while let Some(id) = waiting.pop() {
                if reached.insert(id) {
                    let state = &program.states[id];
                    waiting.extend(state.parent.into_iter().chain(state.default_child));
                    waiting.extend(transitions.get(&id).into_iter().flatten());
                }
            }
        };
        let mut reached = HashSet::new();
        spread(starts, &mut reached);

        // What only an unreachable state leads to is no second mistake, so those without a way in
        // go first.
        let has_way_in = |state: &StateId| {
            let parent = program.states[*state].parent;
            targeted.contains(state)
                || parent.is_some_and(|it| program.states[it].default_child == Some(*state))
        };
        let mut states = Vec::from_iter(program.states.ids());
        states.sort_by_key(has_way_in);
        for state in states {
            if reached.contains(&state) {
                continue;
            }
            let (name, path) = (&program.states[state].header, program.path_name(state));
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
            sink.report(warning);
            spread(vec![state], &mut reached);
        }
    }
}
