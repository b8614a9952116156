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

impl<S: Stage> Program<S> {
    /// The states from the root down to this one.
    pub fn state_path(&self, state: StateId) -> Vec<StateId> {
        let mut path: Vec<_> =
            std::iter::successors(Some(state), |state| self.states[*state].parent).collect();
        path.reverse();
        path
    }
}
