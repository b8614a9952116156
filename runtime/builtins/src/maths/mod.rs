//! The scalar built-ins, and the `Int` operators that Rust's own do not match.
//!
//! The `Float` operators are Rust's own. No result depends on the sign or payload of a NaN, which
//! differ between processors.

mod formulas;
pub(crate) mod sine;
#[cfg(test)]
mod tests;
pub mod wide;

use std::hint::cold_path;

pub use formulas::*;
pub use sine::{cos, sin};

use crate::{Cause, random};

type Int = i32;
type Float = f32;
/// It holds any product of two `Int`s.
type Exact = i64;

/// Half a turn, in radians.
pub const PI: f32 = std::f32::consts::PI;

/// A whole turn, in radians.
pub const TAU: f32 = std::f32::consts::TAU;

#[inline(always)]
fn overflow(exact: i64) -> Cause {
    cold_path();
    Cause::Overflow(exact)
}

/// The same number as an `Int`; a fault if it is none.
#[inline]
pub fn narrow(n: i64) -> Result<i32, Cause> {
    i32::try_from(n).map_err(|_| overflow(n))
}

/// The same number as a `Double`.
#[inline]
pub const fn double(x: f32) -> f64 {
    x as f64
}

/// The nearest `Int`, halves away from zero; saturating, and 0 for NaN.
#[inline]
pub const fn round(x: f32) -> i32 {
    // In single precision, 0.49999997 + 0.5 would round up to 1.
    let x = x as f64;
    (x + 0.5_f64.copysign(x)) as i32
}

/// A number in [0, 1) that depends on the arguments alone: `unit(absorb(absorb(absorb(0, a), b), c))`
/// on their 32-bit patterns, with the functions of [`random`]. An argument that is left out is 0.
#[inline]
pub const fn hash(a: i32, b: i32, c: i32) -> f32 {
    let bits = random::absorb(0, a as u32 as u64);
    let bits = random::absorb(bits, b as u32 as u64);
    random::unit(random::absorb(bits, c as u32 as u64))
}

/// A duration in ticks: `max(1, round(seconds * tickRate))`.
#[inline]
pub const fn seconds_to_ticks(seconds: f32, tick_rate: i32) -> i32 {
    max_int(1, round(seconds * float(tick_rate)))
}

/// `dt`, the length of a tick in seconds: `1.0 / tickRate`.
#[inline]
pub const fn tick_length(tick_rate: i32) -> f32 {
    1.0 / float(tick_rate)
}
