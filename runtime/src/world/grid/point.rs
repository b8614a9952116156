//! `Vec2` and `Vec3` as points in one space.

use glam::{Vec2, Vec3};

use crate::values::vector;

/// A vector that `near` can search by.
pub trait Point: Copy {
    const HAS_DEPTH: bool;

    fn in_space(self) -> Vec3;
    fn from_space(point: Vec3) -> Self;
    fn is_within(self, radius: f32, of: Self) -> bool;
}

impl Point for Vec2 {
    const HAS_DEPTH: bool = false;

    #[inline]
    fn in_space(self) -> Vec3 {
        self.extend(0.0)
    }

    #[inline]
    fn from_space(point: Vec3) -> Self {
        point.truncate()
    }

    #[inline]
    fn is_within(self, radius: f32, of: Self) -> bool {
        vector::gap(self, of) <= radius
    }
}

impl Point for Vec3 {
    const HAS_DEPTH: bool = true;

    #[inline]
    fn in_space(self) -> Vec3 {
        self
    }

    #[inline]
    fn from_space(point: Vec3) -> Self {
        point
    }

    #[inline]
    fn is_within(self, radius: f32, of: Self) -> bool {
        vector::gap(self, of) <= radius
    }
}
