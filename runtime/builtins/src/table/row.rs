//! What a row says of a built-in.

use super::Signature;

#[derive(Debug)]
pub struct Row {
    /// For what has no name, the words that a message uses.
    pub name: &'static str,
    pub kind: Kind,
    pub docs: &'static str,
    pub signatures: &'static [Signature],
    pub effect: Option<Effect>,
    /// What a call pays from the budget.
    pub steps: u32,
    pub work: Option<Work>,
    /// It rounds to whole numbers, and gives those back as they are.
    pub rounds: bool,
    /// It makes a vector of its arguments.
    pub is_constructor: bool,
    /// Set if vector instructions can compute its overloads on numbers and vectors.
    pub lanes: Option<InLanes>,
}

/// An overload that faults, or has a slow path, has a namesake in [`guess`](crate::guess).
#[derive(Clone, Copy, Debug)]
pub struct InLanes {
    /// About how many instructions it takes for each number of its result.
    pub cost: u32,
    pub has_slow_path: bool,
}

/// How a program names a built-in.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Kind {
    Value,
    Function,
    /// The receiver is the first parameter.
    Method,
    /// A field of `Mouse` or of `Keyboard`.
    Device(&'static str),
    Operator,
    Unnamed,
}

/// What the passes must know that a built-in does, apart from giving its result.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Effect {
    /// Draws a random number.
    Draw,
    Print,
    /// Asks whether an entity lives, which another turn could change.
    AskAlive,
    /// Reads what only a render system may.
    Alpha,
}

/// How a built-in's time grows with a string, a list or a map. The numbers are steps an element.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Work {
    /// Looks through its receiver, unless that is ordered.
    Search,
    /// Its result is a copy of a part of its receiver.
    Copy,
    /// Makes each element of its result.
    Build(u32),
    /// Works through its receiver's elements, and copies them to its result.
    Transform(u32),
    /// Moves all of its receiver's elements.
    Rearrange(u32),
    /// Moves those from the position in its first argument on.
    Shift,
}

impl Work {
    /// The steps for each element of a list that is sorted.
    pub const SORT_STEPS: u32 = 32;
    pub(super) const SORT: Self = Self::Rearrange(Self::SORT_STEPS);
}

impl Effect {
    /// Whether it changes the game, so that it must happen once and in its turn.
    pub fn acts(self) -> bool {
        matches!(self, Self::Draw | Self::Print)
    }
}

impl Row {
    /// What a message calls it.
    pub fn description(&self) -> String {
        match self.kind {
            Kind::Value | Kind::Function => format!("`{}`", self.name),
            Kind::Method => format!("the method `{}`", self.name),
            Kind::Device(_) => "input".to_owned(),
            Kind::Operator | Kind::Unnamed => self.name.to_owned(),
        }
    }

    const fn new(kind: Kind, name: &'static str) -> Self {
        Self {
            name,
            kind,
            docs: "",
            signatures: &[],
            effect: None,
            steps: 4,
            work: None,
            rounds: false,
            is_constructor: false,
            lanes: None,
        }
    }

    pub(super) const fn steps(self, steps: u32) -> Self {
        Self { steps, ..self }
    }

    pub(super) const fn effect(mut self, effect: Effect) -> Self {
        self.effect = Some(effect);
        self
    }

    pub(super) const fn work(mut self, work: Work) -> Self {
        self.work = Some(work);
        self
    }

    pub(super) const fn lanes(mut self, cost: u32) -> Self {
        self.lanes = Some(InLanes {
            cost,
            has_slow_path: false,
        });
        self
    }

    /// The same, where all overloads have a slow path.
    pub(super) const fn guessed(mut self, cost: u32) -> Self {
        self.lanes = Some(InLanes {
            cost,
            has_slow_path: true,
        });
        self
    }

    pub(super) const fn rounds(mut self) -> Self {
        self.rounds = true;
        self
    }
}

pub(super) const fn value(name: &'static str) -> Row {
    Row::new(Kind::Value, name)
}

pub(super) const fn function(name: &'static str) -> Row {
    Row::new(Kind::Function, name)
}

pub(super) const fn constructor(name: &'static str) -> Row {
    Row {
        is_constructor: true,
        ..function(name)
    }
}

pub(super) const fn method(name: &'static str) -> Row {
    Row::new(Kind::Method, name)
}

pub(super) const fn device(device: &'static str, field: &'static str) -> Row {
    Row::new(Kind::Device(device), field)
}

pub(super) const fn operator() -> Row {
    Row::new(Kind::Operator, "an operator")
}

pub(super) const fn unnamed(description: &'static str) -> Row {
    Row::new(Kind::Unnamed, description)
}
