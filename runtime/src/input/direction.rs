//! The value of a `direction` action.

use std::f32::consts::FRAC_1_SQRT_2;
use std::fmt;

use glam::Vec2;

use crate::values::Show;

/// One of eight directions, or none.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Direction {
    /// Nothing is held, or opposite sides are.
    #[default]
    None,
    /// Plus y.
    Up,
    /// Plus x and plus y.
    UpRight,
    /// Plus x.
    Right,
    /// Plus x and minus y.
    DownRight,
    /// Minus y.
    Down,
    /// Minus x and minus y.
    DownLeft,
    /// Minus x.
    Left,
    /// Minus x and plus y.
    UpLeft,
}

impl Direction {
    /// A vector of length 1, or zero for `None`.
    pub const fn vector(self) -> Vec2 {
        const SLANT: f32 = FRAC_1_SQRT_2;
        match self {
            Self::None => Vec2::ZERO,
            Self::Up => Vec2::new(0.0, 1.0),
            Self::UpRight => Vec2::new(SLANT, SLANT),
            Self::Right => Vec2::new(1.0, 0.0),
            Self::DownRight => Vec2::new(SLANT, -SLANT),
            Self::Down => Vec2::new(0.0, -1.0),
            Self::DownLeft => Vec2::new(-SLANT, -SLANT),
            Self::Left => Vec2::new(-1.0, 0.0),
            Self::UpLeft => Vec2::new(-SLANT, SLANT),
        }
    }

    /// Opposite sides cancel.
    pub(super) fn from_sides([left, right, down, up]: [bool; 4]) -> Self {
        match (
            i8::from(right) - i8::from(left),
            i8::from(up) - i8::from(down),
        ) {
            (0, 1) => Self::Up,
            (1, 1) => Self::UpRight,
            (1, 0) => Self::Right,
            (1, -1) => Self::DownRight,
            (0, -1) => Self::Down,
            (-1, -1) => Self::DownLeft,
            (-1, 0) => Self::Left,
            (-1, 1) => Self::UpLeft,
            _ => Self::None,
        }
    }
}

impl Show for Direction {
    fn show(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(out, "{self:?}")
    }
}

crate::__key!(Direction);
