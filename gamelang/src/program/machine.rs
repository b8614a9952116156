//! Machines as declared. Lowering turns their members into plain functions.

use gamelang_builtins::schema::Wording;

use super::{
    Arena, Block, ComponentId, EnumId, EventId, Expr, Fragment, Header, Local, LocalId, MachineId,
    Program, RecordId, ResourceId, StateId, UnitId,
};
use crate::source::Span;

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

#[derive(Clone, Debug)]
pub struct State {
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
    pub defaults: Vec<Option<Fragment>>,
    /// As written, followed by those of each `extend`.
    pub members: Vec<Member>,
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

#[derive(Clone, Debug)]
pub struct Member {
    /// The locals of the trigger and the action.
    pub locals: Arena<LocalId, Local>,
    pub trigger: Trigger,
    /// There for an `after` or an `every`.
    pub timer: Option<Timer>,
    /// An action `-> Target` is a block with that one statement. It is empty for `run`.
    pub action: Block,
    pub span: Span,
}

#[derive(Clone, Copy, Debug)]
pub struct Timer {
    pub wording: Wording,
    /// Its ticks or its period, if that is known while compiling.
    pub constant: Option<i32>,
}

#[derive(Clone, Debug)]
pub enum Trigger {
    Enter,
    Exit,
    Suspend,
    Resume,
    Update,
    When(Expr),
    /// Like every duration, an `Int` of ticks, which lowering raises to at least 1. It may read
    /// `self` and the written fields of this state and the enclosing ones.
    After(Fragment),
    /// The same, but seconds give a `Period`, which keeps their fraction of a tick.
    Every(Fragment),
    Event {
        event: EventId,
        binding: LocalId,
        guard: Option<Expr>,
    },
    /// Runs the value of this `machine type` in this field of the state's record.
    Run {
        field: usize,
        machine: MachineId,
    },
}

#[derive(Clone, Debug)]
pub enum Transition {
    To {
        target: Target,
        /// The ticks of an `over`.
        over: Option<Box<Expr>>,
    },
    /// `-> back`, with the stack state that it exits.
    Back(StateId),
}

/// A state to go to, and the values that its path gives.
#[derive(Clone, Debug)]
pub struct Target {
    /// The root, for a new machine in its default states.
    pub state: StateId,
    /// The states on the path that are written with values, and so are entered afresh.
    pub fresh: Vec<StateId>,
    /// Only those written, in that order: a state, one of its fields, and the value.
    pub values: Vec<(StateId, usize, Expr)>,
    pub span: Span,
}

impl Program {
    /// The states from the root down to this one.
    pub fn state_path(&self, state: StateId) -> Vec<StateId> {
        let mut path: Vec<_> =
            std::iter::successors(Some(state), |state| self.states[*state].parent).collect();
        path.reverse();
        path
    }

    /// The states that may be the outermost one that a transition enters, outermost first. The
    /// first of them that is not active is, or else the last. `source` is the state whose member
    /// makes the transition, and the root for a `goto`.
    pub fn outermost_entered(&self, source: StateId, target: &Target) -> Vec<StateId> {
        let active = self.state_path(source);
        let mut candidates = Vec::new();
        for state in self.state_path(target.state).into_iter().skip(1) {
            let is_fresh = state == target.state || target.fresh.contains(&state);
            if active.contains(&state) && !is_fresh {
                continue;
            }
            candidates.push(state);
            // Beside an active sibling, a state is known not to be active.
            let parent = self.states[state].parent;
            if is_fresh
                || active
                    .iter()
                    .any(|other| self.states[*other].parent == parent)
            {
                break;
            }
        }
        candidates
    }
}
