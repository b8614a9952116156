//! The vector built-ins for glam's types.
//!
//! glam's methods of the same names use other formulas, which may change with its version and
//! features. These give the language's bits; [`gamelang_builtins::vector`] states each formula.

use gamelang_builtins::vector as formulas;
use glam::{Vec2, Vec3};

/// `Vec2` or `Vec3`, by its number of components.
pub trait Vector<const N: usize>: From<[f32; N]> + Into<[f32; N]> {}

impl Vector<2> for Vec2 {}
impl Vector<3> for Vec3 {}

/// `v.length()`.
#[inline]
pub fn length<const N: usize, V: Vector<N>>(v: V) -> f32 {
    formulas::length(v.into())
}

/// `v.lengthSquared()`.
#[inline]
pub fn length_squared<const N: usize, V: Vector<N>>(v: V) -> f32 {
    formulas::length_squared(v.into())
}

/// `v.normalized()`.
#[inline]
pub fn normalized<const N: usize, V: Vector<N>>(v: V) -> V {
    formulas::normalized(v.into()).into()
}

/// `v.limited(limit)`.
#[inline]
pub fn limited<const N: usize, V: Vector<N>>(v: V, limit: f32) -> V {
    formulas::limited(v.into(), limit).into()
}

/// `a.distance(b)`.
#[inline]
pub fn distance<const N: usize, V: Vector<N>>(a: V, b: V) -> f32 {
    formulas::distance(a.into(), b.into())
}

/// `a.dot(b)`.
#[inline]
pub fn dot<const N: usize, V: Vector<N>>(a: V, b: V) -> f32 {
    formulas::dot(a.into(), b.into())
}

/// `lerp(a, b, t)`.
#[inline]
pub fn lerp<const N: usize, V: Vector<N>>(a: V, b: V, t: f32) -> V {
    formulas::lerp(a.into(), b.into(), t).into()
}

/// `moveToward(a, b, step)`.
#[inline]
pub fn move_toward<const N: usize, V: Vector<N>>(a: V, b: V, step: f32) -> V {
    formulas::move_toward(a.into(), b.into(), step).into()
}

/// `v.angle()`.
#[inline]
pub fn angle(v: Vec2) -> f32 {
    formulas::angle(v.into())
}

/// `v.rotated(angle)`.
#[inline]
pub fn rotated(v: Vec2, angle: f32) -> Vec2 {
    formulas::rotated(v.into(), angle).into()
}

/// `v.perp()`.
#[inline]
pub fn perp(v: Vec2) -> Vec2 {
    formulas::perp(v.into()).into()
}

/// `a.cross(b)`.
#[inline]
pub fn cross(a: Vec3, b: Vec3) -> Vec3 {
    formulas::cross(a.into(), b.into()).into()
}

/// A [`distance`] that takes its square root only if a comparison could go either way.
#[doc(hidden)]
#[derive(Clone, Copy)]
pub struct Gap<const N: usize>([f32; N]);

#[doc(hidden)]
#[inline]
pub fn gap<const N: usize, V: Vector<N>>(a: V, b: V) -> Gap<N> {
    let (a, b): ([f32; N], [f32; N]) = (a.into(), b.into());
    Gap(std::array::from_fn(|it| b[it] - a[it]))
}

impl<const N: usize> Gap<N> {
    /// The margins are far more than the squares can round or underflow by.
    #[inline(always)]
    fn may_be_within(self, limit: f32) -> bool {
        formulas::length_squared(self.0) <= limit * limit * 1.001 + f32::MIN_POSITIVE
    }
}

impl<const N: usize> PartialEq<f32> for Gap<N> {
    fn eq(&self, other: &f32) -> bool {
        formulas::length(self.0) == *other
    }
}

impl<const N: usize> PartialOrd<f32> for Gap<N> {
    fn partial_cmp(&self, other: &f32) -> Option<std::cmp::Ordering> {
        formulas::length(self.0).partial_cmp(other)
    }

    #[inline(always)]
    fn lt(&self, limit: &f32) -> bool {
        self.may_be_within(*limit) && formulas::length(self.0) < *limit
    }

    #[inline(always)]
    fn le(&self, limit: &f32) -> bool {
        self.may_be_within(*limit) && formulas::length(self.0) <= *limit
    }
}

#[test]
fn a_gap_compares_as_its_distance_does() {
    let sizes = [
        0.0,
        1e-45,
        3e-23,
        4e-23,
        1e-21,
        1e-19,
        0.1,
        3.0,
        16.0,
        2e19,
        f32::MAX,
        f32::INFINITY,
        f32::NAN,
    ];
    for (x, y) in sizes.iter().flat_map(|x| sizes.map(|y| (*x, y))) {
        let (a, b) = (Vec2::new(x, 0.0), Vec2::new(0.0, y));
        let exact = distance(a, b);
        for limit in [exact, exact.next_up(), exact.next_down(), -exact, x, y] {
            assert_eq!(
                (gap(a, b) < limit, gap(a, b) <= limit),
                (exact < limit, exact <= limit)
            );
        }
    }
}
