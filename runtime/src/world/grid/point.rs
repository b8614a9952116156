//! Vectors as points in one space.

use gamelang_builtins::ivec;
use glam::{IVec2, IVec3, Vec2, Vec3};

use crate::values::vector;

/// A vector that `near` can search by.
pub trait Point: Copy {
    const HAS_DEPTH: bool;

    fn in_space(self) -> Vec3;
    fn from_space(point: Vec3) -> Self;
    fn is_within(self, radius: f32, of: Self) -> bool;

    /// Where space is too coarse to settle a search from here, a radius that finds at least its points.
    #[inline]
    fn rough_radius(self, _radius: f32) -> Option<f32> {
        None
    }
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

macro_rules! whole {
    ($($type:ty as $twin:ty),*) => {$(
        impl Point for $type {
            const HAS_DEPTH: bool = <$twin>::HAS_DEPTH;

            #[inline]
            fn in_space(self) -> Vec3 {
                <$twin>::from(ivec::float(self)).in_space()
            }

            #[inline]
            fn from_space(point: Vec3) -> Self {
                ivec::int(<$twin>::from_space(point)).into()
            }

            #[inline]
            fn is_within(self, radius: f32, of: Self) -> bool {
                ivec::is_within(self, of, radius)
            }

            #[inline]
            fn rough_radius(self, radius: f32) -> Option<f32> {
                // Below these, a `Float` holds each coordinate in reach, and tells any two roots apart.
                let furthest = self.in_space().abs().max_element() + radius;
                (radius > 1024.0 || radius >= 0.0 && furthest > 8e6).then_some(radius + furthest * 1e-6)
            }
        }
    )*};
}

whole!(IVec2 as Vec2, IVec3 as Vec3);
