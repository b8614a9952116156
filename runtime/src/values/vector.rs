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
