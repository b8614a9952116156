//! State machines.

use super::*;

#[derive(Clone, Debug)]
pub struct Machine {
    pub kind: MachineKind,
    pub name: Name,
    pub clauses: Vec<Clause>,
    pub members: Vec<Member>,
}

#[derive(Clone, Debug)]
pub enum MachineKind {
    /// `machine Menu`
    Global,
    /// `machine type Round`
    Type,
    /// `machine component Brain(mut Position)`
    Component(Vec<ComponentParameter>),
}

/// `extend Menu.Main { members }`
#[derive(Clone, Debug)]
pub struct Extension {
    pub path: Path,
    pub members: Vec<Member>,
}

pub type Member = Spanned<MemberKind>;

#[derive(Clone, Debug)]
pub enum MemberKind {
    Field(Field),
    State(State),
    Enter(Block),
    Exit(Block),
    Suspend(Block),
    Resume(Block),
    Update(Block),
    Script(Block),
    When {
        condition: Expression,
        reaction: Reaction,
    },
    After {
        duration: Duration,
        reaction: Reaction,
    },
    Every {
        duration: Duration,
        reaction: Reaction,
    },
    /// `event back (Menu) if guard -> back`
    Event {
        event: Name,
        /// The machine or state in parentheses, whose child `-> back` leaves.
        scope: Option<Path>,
        guard: Option<Expression>,
        reaction: Reaction,
    },
    /// `run field`
    Run(Name),
    /// A member that could not be read. It may have been the default state.
    Invalid {
        /// The state or field that it seems to declare.
        name: Option<Name>,
    },
}

#[derive(Clone, Debug)]
pub struct State {
    pub header: Header,
    /// The word `default`.
    pub default: Option<Span>,
    /// The word `stack`.
    pub stack: Option<Span>,
    pub name: Name,
    /// The fields in parentheses. Those in the body are members.
    pub fields: Vec<Field>,
    pub members: Vec<Member>,
}

/// What a member does when it fires.
#[derive(Clone, Debug)]
pub enum Reaction {
    Transition(Transition),
    Block(Block),
}

/// `-> Target over 2 seconds`
#[derive(Clone, Debug)]
pub struct Transition {
    pub target: Target,
    pub over: Option<Duration>,
    pub span: Span,
}

#[derive(Clone, Debug)]
pub enum Target {
    Back(Span),
    State(StatePath),
}

/// `Options(x).Controls`
#[derive(Clone, Debug)]
pub struct StatePath {
    /// Never empty.
    pub segments: Vec<Segment>,
    pub span: Span,
}

/// A name with the values that it is given.
#[derive(Clone, Debug)]
pub struct Segment {
    pub name: Name,
    /// Present exactly when there are brackets.
    pub arguments: Option<Vec<Argument>>,
    pub span: Span,
}

impl Segment {
    /// Those in its brackets, if it has any.
    pub fn given(&self) -> &[Argument] {
        self.arguments.as_deref().unwrap_or_default()
    }
}
