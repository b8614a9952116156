//! Machines: their states, their members, and what other code may ask of them.

mod hearing;
mod members;
mod paths;
mod reach;
mod review;
mod states;
mod targets;

use std::collections::{HashMap, HashSet};
use std::rc::Rc;

use gamelang_builtins::input::Context;

use super::declarations::Parameters;
use super::lazy::Lazy;
use super::{Checker, one_of};
use crate::diagnostic::{Code, Diagnostic};
use crate::program::{Arena, EnumId, MachineId, MachineKind, RecordId, StateId, Type};
use crate::source::Span;
use crate::syntax::tree;
pub(super) use paths::{Presence, any_exists, joined};

/// What the checker knows of machines, beyond what the program holds.
#[derive(Default)]
pub(super) struct Machines<'a> {
    written: Arena<StateId, WrittenState<'a>>,
    by_record: HashMap<RecordId, StateId>,
    /// Those of each machine component, once they are checked.
    parameters: HashMap<MachineId, Rc<Parameters>>,
    /// The machine types that some state runs.
    running: HashSet<MachineId>,
    /// Each transition from a state to its sibling: the two states, and the target's place.
    crossings: Vec<(StateId, StateId, Span)>,
    /// Each state that is named as a target, after the state whose transition does so. A `goto`, a
    /// component list and a constructor have none.
    entrances: Vec<(Option<StateId>, StateId)>,
    /// What the `in` clauses of each game-wide machine and machine component ask for.
    gates: HashMap<MachineId, Context>,
    /// The enums of the children that a timed transition can leave all inactive, with its place.
    between: HashMap<EnumId, Span>,
    /// The `match`es that count on one of these children being active.
    assumed_settled: Vec<(EnumId, Span)>,
    /// What `-> back` leaves in the member that is being checked.
    back: Back,
}

/// A state's own text together with that of its extensions.
#[derive(Default)]
struct WrittenState<'a> {
    fields: Vec<&'a tree::Field>,
    /// Without the fields and the states.
    members: Vec<&'a tree::Member>,
    children: Vec<(&'a tree::State, StateId)>,
    /// Each child's position, by name.
    positions: HashMap<&'a str, usize>,
    /// Its position among its siblings.
    position: usize,
    /// The parameters of a machine component, in its root.
    parameters: &'a [tree::ComponentParameter],
    /// The names in members that could not be read. Any such member may have been a state.
    unreadable: Vec<Option<&'a tree::Name>>,
    /// Whether each field has a default or a zero value.
    defaults: Vec<Lazy<Option<&'a tree::Expression>, bool>>,
}

#[derive(Clone, Copy, Default)]
enum Back {
    #[default]
    Nearest,
    Chosen(StateId),
    /// The choice was wrong, which has been reported.
    Invalid,
}

impl Checker<'_> {
    /// The state, or the machine's root, whose record this is.
    pub(super) fn state_of(&self, ty: &Type) -> Option<StateId> {
        match ty {
            Type::Record(record) => self.machines.by_record.get(record).copied(),
            _ => None,
        }
    }

    /// Whether this is a state or a machine that only transitions may replace.
    pub(super) fn is_machine_part(&self, ty: &Type) -> bool {
        self.state_of(ty).is_some_and(|state| {
            self.program.states[state].parent.is_some() || self.kind_of(state) != MachineKind::Value
        })
    }

    pub(super) fn child_state(&self, state: StateId, name: &str) -> Option<StateId> {
        let position = self.machines.written[state].positions.get(name)?;
        Some(self.program.states[state].children[*position])
    }

    /// The first state of this name in any machine, to suggest its path.
    pub(super) fn state_named(&self, name: &str) -> Option<StateId> {
        let mut states = self
            .program
            .states
            .ids()
            .filter(|_| self.can_afford_suggestions());
        states.find(|id| {
            let state = &self.program.states[*id];
            state.parent.is_some() && state.header.name == name
        })
    }

    pub(super) fn report_unknown_child(&mut self, state: StateId, name: &tree::Name) {
        if self.is_unreadable(state, name) {
            return;
        }
        let message = format!("`{}` has no state `{}`", self.path_name(state), name.text);
        let error = Diagnostic::new(Code::UNKNOWN_STATE, name.span, message)
            .related(self.program.states[state].header.span, "declared here")
            .help(format!(
                "add `state {}` to it, or end the path before this",
                name.text
            ));
        let children = self.machines.written[state].children.iter();
        let children = Vec::from_iter(children.map(|(child, _)| &child.name.text));
        self.report(one_of(error, &name.text, &children));
    }

    /// Whether the name may be that of a member with a syntax error.
    fn is_unreadable(&self, state: StateId, name: &tree::Name) -> bool {
        let mut unreadable = self.machines.written[state].unreadable.iter().flatten();
        unreadable.any(|other| other.text == name.text)
    }

    fn kind_of(&self, state: StateId) -> MachineKind {
        self.program.machines[self.program.states[state].machine].kind
    }

    /// The state's whole path, such as `Menu.Options`.
    pub(super) fn path_name(&self, state: StateId) -> &str {
        &self.program.records[self.program.states[state].record]
            .header
            .name
    }

    fn state_type(&self, state: StateId) -> Type {
        Type::Record(self.program.states[state].record)
    }
}
