//! A program's input declarations.

use std::collections::BTreeSet;

use super::{Binding, Context};

/// Everything that a program says about input. Actions and contexts are known by their positions.
#[derive(Clone, Debug, PartialEq)]
pub struct Table {
    pub players: usize,
    pub contexts: Vec<Context>,
    /// In the order declared.
    pub actions: Vec<Action>,
    /// What the program reads without an action, which netplay has to send.
    pub direct: BTreeSet<Direct>,
}

/// A value that a program reads directly.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Direct {
    /// `Mouse.position`.
    Pointer,
    /// `Mouse.delta`.
    Motion,
    /// `Keyboard.text`.
    Text,
}

/// One input declaration.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Action {
    /// As the program declares it.
    pub name: String,
    /// What it gives the program.
    pub kind: Kind,
    /// Its alternatives, in the order written.
    pub bindings: Vec<Binding>,
    /// The contexts that list it. It is active in any of them. With none, it follows the actions
    /// that it is made from, or else is always active.
    #[doc(hidden)]
    pub contexts: Vec<usize>,
    /// The period of a `repeat`, if that is not a whole number of ticks.
    #[doc(hidden)]
    pub period: Option<crate::schema::Period>,
    /// Whether the program reads its `sincePress`, which is only then part of the game's state.
    #[doc(hidden)]
    pub is_timed: bool,
}

/// The word that declares an action.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Kind {
    /// `event`: raised once for each press.
    Event,
    /// `button`: down or up.
    Button,
    /// `axis`: a level from 0 to 1.
    Axis,
    /// `fullaxis`: a level from -1 to 1.
    FullAxis,
    /// `direction`: one of eight directions, or none.
    Direction,
    /// `vector`: two full axes.
    Vector,
    /// `repeat`: an event that is raised again while it is held.
    Repeat {
        /// The ticks from the press to the first repeat, at least 1.
        after: u32,
        /// The ticks between later ones, at least 1. A fraction is rounded here, but not in the game.
        every: u32,
    },
}

impl Table {
    pub fn new(
        players: usize,
        contexts: impl IntoIterator<Item = Context>,
        actions: impl IntoIterator<Item = Action>,
    ) -> Self {
        Self {
            players,
            contexts: contexts.into_iter().collect(),
            actions: actions.into_iter().collect(),
            direct: BTreeSet::new(),
        }
    }

    /// Adds values that the program reads directly.
    pub fn reading(mut self, values: impl IntoIterator<Item = Direct>) -> Self {
        self.direct.extend(values);
        self
    }

    /// The position of the action with this name.
    pub fn find(&self, name: &str) -> Option<usize> {
        self.actions.iter().position(|action| action.name == name)
    }
}

/// One player and no actions.
impl Default for Table {
    fn default() -> Self {
        Self::new(1, [], [])
    }
}

#[doc(hidden)]
impl Action {
    /// An action with no bindings, in no context.
    pub fn new(name: impl Into<String>, kind: Kind) -> Self {
        Self {
            name: name.into(),
            kind,
            bindings: Vec::new(),
            contexts: Vec::new(),
            period: None,
            is_timed: false,
        }
    }

    /// Adds a binding.
    pub fn bind(mut self, binding: impl Into<Binding>) -> Self {
        self.bindings.push(binding.into());
        self
    }

    /// Gives a `repeat` the period that this number stands for.
    pub fn with_period(self, period: i32) -> Self {
        let period = Some(crate::schema::Period(period));
        Self { period, ..self }
    }

    /// Has the time since its last press kept.
    pub fn timed(mut self) -> Self {
        self.is_timed = true;
        self
    }

    /// Adds contexts.
    pub fn within(mut self, contexts: impl IntoIterator<Item = usize>) -> Self {
        self.contexts.extend(contexts);
        self
    }

    /// The actions that its bindings name.
    pub fn made_from(&self) -> impl Iterator<Item = usize> {
        self.bindings
            .iter()
            .flat_map(Binding::sources)
            .filter_map(|source| source.origin.action())
    }
}

impl Kind {
    /// The word in the language.
    pub const fn keyword(self) -> &'static str {
        match self {
            Self::Event => "event",
            Self::Button => "button",
            Self::Axis => "axis",
            Self::FullAxis => "fullaxis",
            Self::Direction => "direction",
            Self::Vector => "vector",
            Self::Repeat { .. } => "repeat",
        }
    }

    /// How many parts each of its bindings has. The kinds with one can stand where an input does.
    pub const fn parts(self) -> usize {
        match self {
            Self::Event | Self::Button | Self::Axis | Self::Repeat { .. } => 1,
            Self::FullAxis => 2,
            Self::Direction | Self::Vector => 4,
        }
    }

    /// Whether it is raised, not read.
    pub const fn is_event(self) -> bool {
        matches!(self, Self::Event | Self::Repeat { .. })
    }
}
