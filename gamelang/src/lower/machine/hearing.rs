//! Which states an event concerns, so that offering it costs nothing for the others.

use std::collections::{BTreeMap, BTreeSet, HashMap, HashSet};

use super::{path_below_root, subtree};
use crate::program::checked::*;
use crate::source::Span;

/// Of the states that hear an event, only so many are named.
const MOST_NAMED: usize = 4;

#[derive(Default)]
pub struct Hearing {
    /// The positions of a state's members for an event.
    members: HashMap<(StateId, EventId), Vec<usize>>,
    /// The children in which an event is heard. In those under `None` a value is run.
    children: HashMap<(StateId, Option<EventId>), BTreeSet<StateId>>,
    holders: HashSet<StateId>,
    /// By root: what the machine hears, by itself or in the values that it runs.
    machines: HashMap<StateId, BTreeMap<EventId, Hearers>>,
}

/// The states of a machine that have a member for an event, in running values too.
#[derive(Clone, Default)]
pub struct Hearers {
    /// The first few, each with its path below the root and its first such member.
    pub named: Vec<(String, Span)>,
    pub count: usize,
}

impl Hearing {
    pub fn of(program: &Program) -> Self {
        let mut hearing = Self::default();
        (program.machines.values()).for_each(|machine| hearing.survey(program, machine.root));
        hearing
    }

    pub fn members(&self, state: StateId, event: EventId) -> Vec<usize> {
        let members = self.members.get(&(state, event));
        members.cloned().unwrap_or_default()
    }

    /// The children that hear the event, in the order declared, and whether another runs a value.
    pub fn children(&self, parent: StateId, event: EventId) -> (Vec<StateId>, bool) {
        let none = BTreeSet::new();
        let [hearing, running] =
            [Some(event), None].map(|it| self.children.get(&(parent, it)).unwrap_or(&none));
        let hearers = hearing.iter().copied().collect();
        (hearers, !running.is_subset(hearing))
    }

    pub fn is_holder(&self, state: StateId) -> bool {
        self.holders.contains(&state)
    }

    pub fn events(&self, root: StateId) -> Vec<EventId> {
        self.machines[&root].keys().copied().collect()
    }

    pub fn hears(&self, root: StateId, event: EventId) -> bool {
        self.hearers(root, event).is_some()
    }

    pub fn hearers(&self, root: StateId, event: EventId) -> Option<&Hearers> {
        self.machines[&root].get(&event)
    }

    fn survey(&mut self, program: &Program, root: StateId) {
        if self.machines.contains_key(&root) {
            return;
        }
        let mut heard = BTreeMap::<_, Hearers>::new();
        for id in subtree(program, root) {
            let state = &program.states[id];
            let below = path_below_root(program, id);
            let mut events = BTreeSet::new();
            for (position, member) in state.members.iter().enumerate() {
                if let Trigger::Event { event, .. } = member.trigger {
                    self.members.entry((id, event)).or_default().push(position);
                    if events.insert(Some(event)) {
                        let own = [(below.to_owned(), member.span)];
                        heard.entry(event).or_default().add(own, 1);
                    }
                }
            }
            for member in &state.members {
                let Trigger::Run { field, machine } = member.trigger else {
                    continue;
                };
                let value = program.machines[machine].root;
                self.survey(program, value);
                self.holders.insert(id);
                events.insert(None);
                let field = &program.records[state.record].fields[field].header.name;
                for (event, inner) in &self.machines[&value] {
                    let named = inner.named.iter();
                    let named = named.map(|(path, span)| (format!("{below}.{field}{path}"), *span));
                    heard.entry(*event).or_default().add(named, inner.count);
                    events.insert(Some(*event));
                }
            }
            for pair in program.state_path(id).windows(2) {
                for event in &events {
                    let children = self.children.entry((pair[0], *event));
                    children.or_default().insert(pair[1]);
                }
            }
        }
        self.machines.insert(root, heard);
    }
}

impl Hearers {
    fn add(&mut self, named: impl IntoIterator<Item = (String, Span)>, count: usize) {
        let room = MOST_NAMED - self.named.len();
        self.named.extend(named.into_iter().take(room));
        self.count = self.count.saturating_add(count);
    }
}
