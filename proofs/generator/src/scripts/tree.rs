//! The tree. Every value is an `Int`, a `Boolean` or a handle, and names are resolved as it runs.

#[derive(Clone, Debug)]
pub struct Game {
    pub declarations: Vec<Declaration>,
    pub test: Block,
}

#[derive(Clone, Debug)]
pub enum Declaration {
    Routine(Routine),
    Machine(Machine),
    System(Block),
    Handler(Event, Block),
    /// `on despawn for (Mood)`
    Mourner(Block),
}

/// A script or a function. It takes `Int`s and gives one.
#[derive(Clone, Debug)]
pub struct Routine {
    pub name: String,
    pub is_script: bool,
    pub parameters: Vec<String>,
    pub body: Block,
}

/// A game has at most one of each kind, which is named for it.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Kind {
    /// Game-wide.
    Stage,
    /// A component, whose entity also has a `Mood`.
    Brain,
    /// A type.
    Round,
}

/// It has the field `total`.
#[derive(Clone, Debug)]
pub struct Machine {
    pub kind: Kind,
    pub members: Vec<Member>,
    /// The members of each [`State`], which has the field `level`.
    pub states: [Vec<Member>; 3],
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum State {
    First,
    Second,
    /// A stack state.
    Paused,
}

#[derive(Clone, Debug)]
pub enum Member {
    Script(Block),
    Update(Block),
    Event(Event, Option<Code>, Block),
    Exit(Block),
    /// A field that holds a [`Kind::Round`], and its `run`.
    Run,
}

/// Each has the field `value`.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Event {
    Ping,
    Pong,
}

/// Its value, where one is wanted, is that of its last statement.
pub type Block = Vec<Code>;

#[derive(Clone, Debug)]
pub enum Code {
    Number(i32),
    /// Anything that is read or written by a fixed text: `a`, `tick`, `Board.gold`, `ping.value`.
    Name(String),
    /// An element of `Board.cells`.
    Cell(Box<Code>),
    /// The one effect. It prints the tick, its own number and the value, which it then gives.
    Note(u32, Box<Code>),
    Binary(Box<Code>, &'static str, Box<Code>),
    /// `odd(a) ?? b`
    OddOr(Box<Code>, Box<Code>),
    /// A condition that holds for an odd value, and binds it.
    Odd(Binding, String, Box<Code>),
    /// A condition that holds if the named optional has a handle, and binds that as `someone`.
    Someone(String),
    Alive(String),
    Call(String, Vec<Code>),

    Var(String, Box<Code>),
    /// `let name = odd(value) else { … }`
    LetElse(String, Box<Code>, Block),
    Assign(Box<Code>, &'static str, Box<Code>),
    Assert(Box<Code>),
    If(Box<Code>, Block, Block),
    /// The arms are for an odd value that passes the guard, for an even one, and for the rest.
    Match {
        value: Box<Code>,
        name: String,
        guard: Box<Code>,
        arms: [Block; 3],
    },
    Loop(Option<String>, Head, Block),
    Break(Option<String>),
    Continue(Option<String>),
    Return(Option<Box<Code>>),
    Transition(State, Box<Code>),
    Back,
    Defer(Block),

    Wait(Option<Duration>),
    Until(Box<Code>),
    Hear(Event, Option<Box<Code>>),
    /// The `value` of the event that a [`Code::Hear`] gives.
    Heard(Box<Code>),
    Together(Block),
    Race(Block),
    Do(Block),
    Hurry(Box<Code>, Block),
    Hurrying,

    /// A script, its arguments and its owner.
    Start(String, Vec<Code>, Option<String>),
    Raise(Event, Box<Code>, Option<String>),
    /// An entity with a `Mood` and a `Brain`.
    Spawn,
    Despawn(String),
    AddBrain(String),
    RemoveBrain(String),
    /// Of the entity's `Brain`, or else of the `Stage`.
    Goto(State, Option<String>),
    /// A test's `step()`, after which it prints the number of faults.
    Step,
}

#[derive(Clone, Copy, Debug)]
pub enum Binding {
    Is,
    Let,
}

#[derive(Clone, Debug)]
pub enum Head {
    While(Box<Code>),
    /// From 0.
    Range(String, Box<Code>),
    List(String, Vec<Code>),
    /// The body reads `t` as [`SIXTIETHS`].
    Over(Duration),
}

#[derive(Clone, Debug)]
pub struct Duration {
    pub ticks: Box<Code>,
    pub is_in_seconds: bool,
}

/// The `t` of a [`Head::Over`], as a number that is whole for up to six rounds.
pub const SIXTIETHS: &str = "round(t * 60)";

/// What stands directly in a piece of the tree.
pub enum Part<'a> {
    Code(&'a mut Code),
    /// Statements, or branches.
    Block(&'a mut Block),
}

impl State {
    pub const ALL: [Self; 3] = [Self::First, Self::Second, Self::Paused];
}

impl Event {
    /// How code that has heard it reads its field.
    pub fn value(self) -> &'static str {
        match self {
            Self::Ping => "ping.value",
            Self::Pong => "pong.value",
        }
    }
}

impl Game {
    pub fn parts_mut(&mut self) -> Vec<Part<'_>> {
        let mut parts = vec![Part::Block(&mut self.test)];
        for declaration in &mut self.declarations {
            match declaration {
                Declaration::Routine(Routine { body, .. })
                | Declaration::System(body)
                | Declaration::Handler(_, body)
                | Declaration::Mourner(body) => parts.push(Part::Block(body)),
                Declaration::Machine(machine) => {
                    let members = machine.states.iter_mut().flatten();
                    parts.extend(
                        members
                            .chain(&mut machine.members)
                            .flat_map(Member::parts_mut),
                    );
                }
            }
        }
        parts
    }
}

impl Member {
    fn parts_mut(&mut self) -> Vec<Part<'_>> {
        match self {
            Self::Script(body) | Self::Update(body) | Self::Exit(body) => vec![Part::Block(body)],
            Self::Event(_, guard, body) => {
                Vec::from_iter(guard.iter_mut().map(Part::Code).chain([Part::Block(body)]))
            }
            Self::Run => Vec::new(),
        }
    }
}

impl Code {
    pub fn parts_mut(&mut self) -> Vec<Part<'_>> {
        use Part::{Block, Code};
        match self {
            Self::Cell(one)
            | Self::Note(_, one)
            | Self::Odd(_, _, one)
            | Self::Var(_, one)
            | Self::Assert(one)
            | Self::Return(Some(one))
            | Self::Transition(_, one)
            | Self::Wait(Some(Duration { ticks: one, .. }))
            | Self::Until(one)
            | Self::Hear(_, Some(one))
            | Self::Heard(one)
            | Self::Raise(_, one, _) => vec![Code(one)],
            Self::Binary(one, _, other) | Self::OddOr(one, other) | Self::Assign(one, _, other) => {
                vec![Code(one), Code(other)]
            }
            Self::Call(_, all) | Self::Start(_, all, _) => all.iter_mut().map(Code).collect(),
            Self::Defer(body) | Self::Together(body) | Self::Race(body) | Self::Do(body) => {
                vec![Block(body)]
            }
            Self::LetElse(_, head, body)
            | Self::Hurry(head, body)
            | Self::Loop(_, Head::While(head) | Head::Range(_, head), body)
            | Self::Loop(_, Head::Over(Duration { ticks: head, .. }), body) => {
                vec![Code(head), Block(body)]
            }
            Self::Loop(_, Head::List(_, all), body) => {
                all.iter_mut().map(Code).chain([Block(body)]).collect()
            }
            Self::If(head, then, otherwise) => vec![Code(head), Block(then), Block(otherwise)],
            Self::Match {
                value, guard, arms, ..
            } => {
                let arms = arms.iter_mut().map(Block);
                [Code(value), Code(guard)].into_iter().chain(arms).collect()
            }
            _ => Vec::new(),
        }
    }
}
