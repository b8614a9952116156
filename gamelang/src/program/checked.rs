//! The checked program: the core's nodes, and also sugar and the declarations as they were written.
//! Code that works on it imports everything from here.

use gamelang_builtins::schema::Wording;

pub use super::*;
use crate::source::Span;

macro_rules! checked {
    ($($name:ident)*) => {$(pub type $name = super::$name<Checked>;)*};
}

checked! {
    Archetype Argument Arm Block Borrow Call Constant Enum Expr ExprKind Field Function KitValue Near
    Pass Pattern Piece Place Program Root Rule Spend State Statement StatementKind Step Unit
    Variant Walk
}

/// A value for each parameter of an archetype, by index.
pub type Arguments = Vec<(usize, Expr)>;

#[derive(Clone, Debug)]
pub enum SugarStatement {
    /// `text` is the condition's source.
    Assert {
        condition: Expr,
        text: String,
        message: Option<Expr>,
    },
    /// `add`.
    Attach {
        attachment: Attachment,
        entity: Expr,
    },
    /// `remove`, of anything but a state.
    Detach {
        part: Part,
        entity: Expr,
    },
    /// `-> Target`.
    Transition(Transition),
    /// The entity is there exactly for a machine component.
    Goto {
        target: Target,
        entity: Option<Expr>,
    },
    Wait(Wait),
    /// `defer`.
    Cleanup(Block),
    /// Only while a script is lowered: goes to one of its points.
    Jump(usize),
}

#[derive(Clone, Debug)]
pub enum Sugar {
    /// `query` and `near`.
    Select(Selection, Option<Box<Near>>),
    /// `has`.
    Has(Box<Expr>, Part),
    /// The handle, or a fault if it lacks one of the parts.
    Narrow(Box<Expr>, Vec<Part>),
    /// `spawn`.
    SpawnWith {
        archetype: Option<(ArchetypeId, Arguments)>,
        extras: Vec<Attachment>,
    },
    /// A value of a `machine type`, in the states that the target chooses.
    NewMachine(Target),
    Script(Box<ScriptSugar>),
    /// Only in a program with errors does this leave the checker.
    Generic(Box<Generic>),
    /// Its error has been reported.
    Invalid,
}

/// The root record of the machine that this code is a member of.
#[derive(Clone, Copy, Debug)]
pub struct OwnMachine;

/// Becomes a guard.
#[derive(Clone, Debug)]
pub struct StringPattern(pub String);

/// One item of an archetype, a `spawn` or an `add`.
#[derive(Clone, Debug)]
pub enum Attachment {
    /// The value has the component's own type: a wrapper is wrapped, a variant is in its switch.
    Value(ComponentId, Expr),
    /// A machine component, in the states that the target chooses.
    Machine(ComponentId, Target),
}

/// Code with locals of its own, which lowering copies into the functions that need it.
#[derive(Clone, Debug)]
pub struct Fragment {
    pub locals: Locals,
    pub value: Expr,
}

#[derive(Clone, Debug)]
pub struct Member {
    /// The locals of the trigger and the action.
    pub locals: Locals,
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
    /// Its code is the action.
    Script(Vec<ScriptLine>),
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

impl Attachment {
    pub fn component(&self) -> ComponentId {
        match self {
            Self::Value(component, _) | Self::Machine(component, _) => *component,
        }
    }

    pub fn values(&mut self) -> Vec<&mut Expr> {
        match self {
            Self::Value(_, value) => vec![value],
            Self::Machine(_, target) => target.values.iter_mut().map(|it| &mut it.2).collect(),
        }
    }
}

impl Trigger {
    /// The word that a member begins with.
    pub fn keyword(&self) -> &'static str {
        match self {
            Self::Enter => "enter",
            Self::Exit => "exit",
            Self::Suspend => "suspend",
            Self::Resume => "resume",
            Self::Update => "update",
            Self::Script(_) => "script",
            Self::When(_) => "when",
            Self::After(_) => "after",
            Self::Every(_) => "every",
            Self::Event { .. } => "event",
            Self::Run { .. } => "run",
        }
    }

    pub fn duration(&self) -> Option<&Fragment> {
        match self {
            Self::After(duration) | Self::Every(duration) => Some(duration),
            _ => None,
        }
    }
}

impl Target {
    /// A state with its defaults.
    pub fn plain(state: StateId, span: Span) -> Self {
        Self {
            state,
            fresh: Vec::new(),
            values: Vec::new(),
            span,
        }
    }

    pub fn gives(&self, state: StateId, field: usize) -> bool {
        (self.values.iter()).any(|it| (it.0, it.1) == (state, field))
    }
}

impl Program {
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
            let is_sibling = |other: &StateId| self.states[*other].parent == parent;
            if is_fresh || active.iter().any(is_sibling) {
                break;
            }
        }
        candidates
    }
}
