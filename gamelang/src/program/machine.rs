//! Machines as declared. Lowering turns their members into plain functions.

use gamelang_builtins::schema::Wording;

use super::checked::{Fragment, Member};
use super::*;

#[derive(Clone, Debug)]
pub struct Machine {
    pub header: Header,
    pub kind: MachineKind,
    /// The machine's own fields and members are those of a state without a parent.
    pub root: StateId,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum MachineKind {
    GameWide(ResourceId, UnitId),
    Component(ComponentId, UnitId),
    /// A `machine type`. Its code has no `self`, and runs as part of its holder's unit.
    Value,
}

impl MachineKind {
    pub fn unit(self) -> Option<UnitId> {
        match self {
            Self::GameWide(_, unit) | Self::Component(_, unit) => Some(unit),
            Self::Value => None,
        }
    }

    pub fn component(self) -> Option<ComponentId> {
        match self {
            Self::Component(component, _) => Some(component),
            Self::GameWide(..) | Self::Value => None,
        }
    }
}

#[derive(Clone, Debug)]
pub struct State<S: Stage = Core> {
    /// With the state's own name. Its record has the whole path as a name, `Menu.Options`.
    pub header: Header,
    pub machine: MachineId,
    pub parent: Option<StateId>,
    pub is_stack: bool,
    /// The written fields, then those of `layout`. Lowering adds its own after these.
    pub record: RecordId,
    pub layout: Layout,
    /// A child's position here is its variant in the enum of `layout.children`. The ids ascend.
    pub children: Vec<StateId>,
    pub default_child: Option<StateId>,
    /// For each written field, its default or else its zero value, if it has either. A default may
    /// read `self`, the fields of enclosing states, and the earlier fields of this one.
    pub defaults: S::Written<Vec<Option<Fragment>>>,
    /// As written, followed by those of each `extend`.
    pub members: S::Written<Vec<Member>>,
    /// Set by lowering: the fields of the record that hold timers, with what each says.
    pub timers: Vec<(usize, Wording)>,
}

/// Where a state's record keeps what the machine needs. Each of these fields is synthetic.
#[derive(Clone, Copy, Debug)]
pub struct Layout {
    /// `age: Int`, straight after the written fields.
    pub age: usize,
    /// `state`, the active child, with its wrapping enum `Menu.Options.State`.
    pub children: Option<(usize, EnumId)>,
    /// `covered`, a list of that enum: the suspended children, lowest first. It is there only
    /// when a child is a stack state.
    pub covered: Option<usize>,
    /// `progress: Float?`, in a root.
    pub progress: Option<usize>,
}

/// Which states a way down a machine may pass through.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Presence {
    Active,
    /// Active or suspended.
    Kept,
}

impl<S: Stage> Program<S> {
    /// The state, or the machine's root, whose record this is.
    pub fn state_of(&self, ty: &Type) -> Option<StateId> {
        let Type::Record(record) = ty else {
            return None;
        };
        // Each state is made together with its record, so their ids ascend alike.
        let states = self.states.values().as_slice();
        let found = states.binary_search_by_key(record, |state| state.record);
        found.ok().map(StateId::new)
    }

    pub fn state_type(&self, state: StateId) -> Type {
        Type::Record(self.states[state].record)
    }

    pub fn state_field(&self, state: StateId, field: usize) -> &Field<S> {
        &self.records[self.states[state].record].fields[field]
    }

    pub fn machine_kind(&self, state: StateId) -> MachineKind {
        self.machines[self.states[state].machine].kind
    }

    /// The state's whole path, such as `Menu.Options`.
    pub fn path_name(&self, state: StateId) -> &str {
        &self.records[self.states[state].record].header.name
    }

    /// A state's position among its siblings, which is its variant in their enum.
    pub fn variant_of(&self, child: StateId) -> usize {
        let parent = self.states[child].parent;
        parent.map_or(0, |it| {
            self.states[it].children.partition_point(|it| *it < child)
        })
    }

    /// From a machine's root to one of its states.
    pub fn state_place(&self, root: Place<S>, state: StateId, presence: Presence) -> Place<S> {
        let path = self.state_path(state).into_iter().skip(1);
        path.fold(root, |place, it| self.child_place(place, it, presence))
    }

    /// From a state to its child.
    pub fn child_place(&self, place: Place<S>, child: StateId, presence: Presence) -> Place<S> {
        let layout = self.states[child].parent.map(|it| self.states[it].layout);
        let (variant, ty) = (self.variant_of(child), self.state_type(child));
        match layout.and_then(|it| Some((it.children?, it.covered))) {
            Some((_, Some(_))) if presence == Presence::Kept => place.then(Step::Kept(variant), ty),
            Some(((field, children), _)) => place
                .then(Step::Field(field), Type::Enum(children))
                .then(Step::Variant(variant), ty),
            None => place,
        }
    }

    /// The states from the root down to `state`, and on through default children.
    pub fn path_through(&self, state: StateId) -> Vec<StateId> {
        let default = |state: &StateId| self.states[*state].default_child;
        let mut path = self.state_path(state);
        path.extend(std::iter::successors(default(&state), default));
        path
    }

    /// The states from the root down to this one.
    pub fn state_path(&self, state: StateId) -> Vec<StateId> {
        let mut path: Vec<_> =
            std::iter::successors(Some(state), |state| self.states[*state].parent).collect();
        path.reverse();
        path
    }
}
