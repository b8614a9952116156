//! What stands to the right of an action's `=`.

mod gesture;

use std::ops::Add;

pub use self::gesture::{Lead, Sequence, Time};
use super::Input;

/// One of an action's comma-separated alternatives.
///
/// It converts from an input, a source or a chord, and from a tuple of two or four of them. It can
/// also be collected from its parts.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Binding {
    /// As many as [`Kind::parts`](super::Kind::parts) says: one; minus and plus; or x minus,
    /// x plus, y minus and y plus.
    pub parts: Vec<Chord>,
}

/// Sources that must all be down, written `a + b`. Most have a single member, and are not chords
/// in the language's sense. It can be collected from its members, and
/// [`held`](Self::held()) and [`then`](Self::then) make a gesture of it.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Chord {
    /// In the order written.
    pub members: Vec<Source>,
    /// How long they must all have been down.
    pub held: Option<Time>,
    /// What must come first, if this is the last step of a sequence.
    pub lead: Option<Lead>,
}

/// Something that has a level, and the level above which it is down. It converts from an input or
/// an [`Origin`].
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Source {
    /// Whose level it is.
    pub origin: Origin,
    /// The number after `>`. Without one, the source is down above 0.5.
    pub threshold: Option<f32>,
}

/// Where a level comes from. An action goes by its position among those declared.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Origin {
    /// A key, a button or half of an axis.
    Input(Input),
    /// A button, an axis, or an event as a tap.
    Action(usize),
    /// `button.pressed`, as a tap.
    Pressed(usize),
    /// `button.released`, as a tap.
    Released(usize),
}

impl Binding {
    /// The members of all its parts, and of all their steps.
    pub fn sources(&self) -> impl Iterator<Item = &Source> {
        let steps = self.parts.iter().flat_map(Chord::steps);
        steps.flat_map(|step| &step.members)
    }
}

impl Chord {
    /// `null`: a direction that is left unbound.
    pub const NULL: Self = Self {
        members: Vec::new(),
        held: None,
        lead: None,
    };
}

impl Source {
    /// Another action, by its position among those declared.
    pub const fn action(action: usize) -> Self {
        Self::new(Origin::Action(action))
    }

    /// `action.pressed`.
    pub const fn pressed(action: usize) -> Self {
        Self::new(Origin::Pressed(action))
    }

    /// `action.released`.
    pub const fn released(action: usize) -> Self {
        Self::new(Origin::Released(action))
    }

    /// `source > threshold`.
    pub const fn above(self, threshold: f32) -> Self {
        Self {
            origin: self.origin,
            threshold: Some(threshold),
        }
    }

    /// Whether the source is down at this level.
    #[doc(hidden)]
    pub fn is_down(&self, level: f32) -> bool {
        level > self.threshold.unwrap_or(0.5)
    }

    const fn new(origin: Origin) -> Self {
        Self {
            origin,
            threshold: None,
        }
    }
}

impl Origin {
    /// The action that it reads, if it is not an input.
    pub const fn action(self) -> Option<usize> {
        match self {
            Self::Input(_) => None,
            Self::Action(action) | Self::Pressed(action) | Self::Released(action) => Some(action),
        }
    }
}

impl Input {
    /// `input > threshold`.
    pub const fn above(self, threshold: f32) -> Source {
        Source::new(Origin::Input(self)).above(threshold)
    }
}

impl From<Origin> for Source {
    fn from(origin: Origin) -> Self {
        Self::new(origin)
    }
}

impl From<Input> for Source {
    fn from(input: Input) -> Self {
        Self::new(Origin::Input(input))
    }
}

impl<S: Into<Source>> From<S> for Chord {
    fn from(source: S) -> Self {
        Self::from_iter([source.into()])
    }
}

impl<C: Into<Chord>> From<C> for Binding {
    fn from(chord: C) -> Self {
        Self {
            parts: vec![chord.into()],
        }
    }
}

impl<A: Into<Chord>, B: Into<Chord>> From<(A, B)> for Binding {
    fn from((minus, plus): (A, B)) -> Self {
        Self {
            parts: vec![minus.into(), plus.into()],
        }
    }
}

impl<A: Into<Chord>, B: Into<Chord>, C: Into<Chord>, D: Into<Chord>> From<(A, B, C, D)>
    for Binding
{
    fn from((left, right, down, up): (A, B, C, D)) -> Self {
        Self {
            parts: vec![left.into(), right.into(), down.into(), up.into()],
        }
    }
}

impl FromIterator<Source> for Chord {
    fn from_iter<I: IntoIterator<Item = Source>>(members: I) -> Self {
        let members = members.into_iter().collect();
        Self {
            members,
            ..Self::NULL
        }
    }
}

impl FromIterator<Chord> for Binding {
    fn from_iter<I: IntoIterator<Item = Chord>>(parts: I) -> Self {
        let parts = parts.into_iter().collect();
        Self { parts }
    }
}

impl<S: Into<Source>> Add<S> for Chord {
    type Output = Chord;

    fn add(mut self, member: S) -> Chord {
        self.members.push(member.into());
        self
    }
}

impl<S: Into<Source>> Add<S> for Source {
    type Output = Chord;

    fn add(self, member: S) -> Chord {
        Chord::from(self) + member
    }
}

impl<S: Into<Source>> Add<S> for Input {
    type Output = Chord;

    fn add(self, member: S) -> Chord {
        Chord::from(self) + member
    }
}
