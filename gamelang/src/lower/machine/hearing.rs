//! Which states an event concerns, so that offering it costs nothing for the others.

use std::collections::{BTreeSet, HashMap, HashSet};

use super::subtree;
use crate::program::checked::{EventId, Program, StateId, Trigger};

#[derive(Default)]
pub struct Hearing {
    /// The positions of a state's members for an event.
    members: HashMap<(StateId, EventId), Vec<usize>>,
    /// The children in which an event is heard. Those under `None` run a value, which any event starts.
    children: HashMap<(StateId, Option<EventId>), BTreeSet<StateId>>,
    holders: HashSet<StateId>,
    by_root: HashMap<StateId, BTreeSet<EventId>>,
}

impl Hearing {
    pub fn of(program: &Program) -> Self {
        let mut hearing = Self::default();
        for (id, state) in program.states.iter() {
            for (position, member) in state.members.iter().enumerate() {
                let event = match member.trigger {
                    Trigger::Event { event, .. } => {
                        let members = hearing.members.entry((id, event));
                        members.or_default().push(position);
                        Some(event)
                    }
                    Trigger::Run { .. } => {
                        hearing.holders.insert(id);
                        None
                    }
                    _ => continue,
                };
                for pair in program.state_path(id).windows(2) {
                    let children = hearing.children.entry((pair[0], event));
                    children.or_default().insert(pair[1]);
                }
            }
        }
        hearing
    }

    pub fn members(&self, state: StateId, event: EventId) -> Vec<usize> {
        let members = self.members.get(&(state, event));
        members.cloned().unwrap_or_default()
    }

    /// In the order declared.
    pub fn children(&self, parent: StateId, event: EventId) -> BTreeSet<StateId> {
        let sets = [Some(event), None].map(|event| self.children.get(&(parent, event)));
        sets.into_iter().flatten().flatten().copied().collect()
    }

    pub fn runs_values(&self, state: StateId) -> bool {
        self.holders.contains(&state)
    }

    /// The events for which a machine, or a value that it runs, has a member.
    pub fn events(&mut self, program: &Program, root: StateId) -> &BTreeSet<EventId> {
        if !self.by_root.contains_key(&root) {
            let mut events = BTreeSet::new();
            for state in subtree(program, root) {
                for member in &program.states[state].members {
                    match member.trigger {
                        Trigger::Event { event, .. } => events.extend([event]),
                        Trigger::Run { machine, .. } => {
                            events.extend(self.events(program, program.machines[machine].root));
                        }
                        _ => {}
                    }
                }
            }
            self.by_root.insert(root, events);
        }
        &self.by_root[&root]
    }
}
