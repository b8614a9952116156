//! Chords that are held, or that follow others.

use std::fmt;

use super::{Chord, Input, Source};
use crate::maths::seconds_to_ticks;

/// The time after `held` or `within`. It keeps its unit, so seconds suit any tick rate.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Time {
    /// `0.5 seconds`, which are rounded to ticks.
    Seconds(f32),
    /// `30 ticks`.
    Ticks(i32),
}

/// What must come before the last step of `a then b then c within time`.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Lead {
    /// In order. None has a lead of its own.
    pub steps: Vec<Chord>,
    /// The longest time from the press of one step to that of the next.
    pub within: Time,
}

/// Steps that still need their [`within`](Self::within).
#[derive(Clone, Debug)]
#[must_use]
pub struct Sequence {
    earlier: Vec<Chord>,
    last: Chord,
}

impl Time {
    /// At least 1, as for an `after`.
    #[doc(hidden)]
    pub fn ticks(self, tick_rate: u32) -> u32 {
        match self {
            Self::Seconds(seconds) => seconds_to_ticks(seconds, tick_rate as i32) as u32,
            Self::Ticks(ticks) => ticks.max(1) as u32,
        }
    }

    /// Whether it is finite, and not negative.
    #[doc(hidden)]
    pub fn is_valid(self) -> bool {
        match self {
            Self::Seconds(seconds) => (0.0..f32::INFINITY).contains(&seconds),
            Self::Ticks(ticks) => ticks >= 0,
        }
    }
}

impl fmt::Display for Time {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Seconds(seconds) => write!(out, "{seconds} seconds"),
            Self::Ticks(ticks) => write!(out, "{ticks} ticks"),
        }
    }
}

impl Sequence {
    /// Adds a step. One that is a sequence itself adds its steps, without its time.
    pub fn then(mut self, next: impl Into<Chord>) -> Self {
        let next = Self::of(next.into());
        self.earlier.push(self.last);
        self.earlier.extend(next.earlier);
        self.last = next.last;
        self
    }

    /// Gives the longest time from the press of one step to that of the next.
    pub fn within(self, within: Time) -> Chord {
        let steps = self.earlier;
        Chord {
            lead: Some(Lead { steps, within }),
            ..self.last
        }
    }

    fn of(mut last: Chord) -> Self {
        let earlier = last.lead.take().map_or_else(Vec::new, |lead| lead.steps);
        Self { earlier, last }
    }
}

macro_rules! gestures {
    ($($start:ty),*) => {$(
        impl $start {
            /// `self held time`.
            pub fn held(self, time: Time) -> Chord {
                Chord { held: Some(time), ..self.into() }
            }

            /// `self then next`.
            pub fn then(self, next: impl Into<Chord>) -> Sequence {
                Sequence::of(self.into()).then(next)
            }
        }
    )*};
}

gestures!(Input, Source, Chord);

impl Chord {
    /// The most steps of a sequence.
    pub const MAX_STEPS: usize = 64;

    /// Whether it is held, or ends a sequence.
    pub fn is_gesture(&self) -> bool {
        self.held.is_some() || self.lead.is_some()
    }

    /// The steps of its lead, and then itself.
    pub fn steps(&self) -> impl DoubleEndedIterator<Item = &Self> {
        let earlier = self.lead.iter().flat_map(|lead| &lead.steps);
        earlier.chain([self])
    }
}
