//! The scalar built-ins, and the `Int` operators that Rust's own do not match.
//!
//! The `Float` operators are Rust's own. No result depends on the sign or payload of a NaN, which
//! differ between processors.

pub(crate) mod sine;
#[cfg(test)]
mod tests;

use std::hint::cold_path;

pub use sine::{cos, sin};

use crate::{Cause, random};

/// Half a turn, in radians.
pub const PI: f32 = std::f32::consts::PI;

/// A whole turn, in radians.
pub const TAU: f32 = std::f32::consts::TAU;

/// `a + b`; a fault if that is no `Int`.
#[inline(always)]
pub fn add(a: i32, b: i32) -> Result<i32, Cause> {
    (a.checked_add(b)).ok_or_else(|| overflow(i64::from(a) + i64::from(b)))
}

/// `a - b`; a fault if that is no `Int`.
#[inline(always)]
pub fn subtract(a: i32, b: i32) -> Result<i32, Cause> {
    (a.checked_sub(b)).ok_or_else(|| overflow(i64::from(a) - i64::from(b)))
}

/// `a * b`; a fault if that is no `Int`.
#[inline(always)]
pub fn multiply(a: i32, b: i32) -> Result<i32, Cause> {
    (a.checked_mul(b)).ok_or_else(|| overflow(i64::from(a) * i64::from(b)))
}

/// `-x`; a fault for the lowest `Int`.
#[inline(always)]
pub fn negate(x: i32) -> Result<i32, Cause> {
    subtract(0, x)
}

#[inline(always)]
fn overflow(exact: i64) -> Cause {
    cold_path();
    Cause::Overflow(exact)
}

/// `a / b`, truncated; a fault if `b` is zero, or the quotient is no `Int`.
#[inline]
pub fn divide(a: i32, b: i32) -> Result<i32, Cause> {
    if b == 0 {
        cold_path();
        return Err(Cause::DivisionByZero);
    }
    a.checked_div(b).ok_or_else(|| overflow(-i64::from(a)))
}

/// `a / b`, rounded down; a fault where that one is.
#[inline]
pub fn floor_div(a: i32, b: i32) -> Result<i32, Cause> {
    Ok(divide(a, b)? - i32::from(a % b != 0 && (a < 0) != (b < 0)))
}

/// `a % b`, with the sign of `a`; a fault if `b` is zero.
#[inline]
pub fn remainder(a: i32, b: i32) -> Result<i32, Cause> {
    if b == 0 {
        cold_path();
        return Err(Cause::DivisionByZero);
    }
    Ok(a.wrapping_rem(b))
}

/// `a << (b & 31)`.
#[inline]
pub const fn shift_left(a: i32, b: i32) -> i32 {
    a.wrapping_shl(b as u32)
}

/// `a >> (b & 31)`, keeping the sign.
#[inline]
pub const fn shift_right(a: i32, b: i32) -> i32 {
    a.wrapping_shr(b as u32)
}

/// `x` without its sign.
#[inline]
pub const fn abs(x: f32) -> f32 {
    x.abs()
}

/// `if x < 0 { -x } else { x }`; a fault for the lowest `Int`.
#[inline]
pub fn abs_int(x: i32) -> Result<i32, Cause> {
    x.checked_abs().ok_or_else(|| overflow(-i64::from(x)))
}

/// `if b < a { b } else { a }`.
#[inline]
pub const fn min(a: f32, b: f32) -> f32 {
    if b < a { b } else { a }
}

/// `if b < a { b } else { a }`.
#[inline]
pub const fn min_int(a: i32, b: i32) -> i32 {
    if b < a { b } else { a }
}

/// `if b > a { b } else { a }`.
#[inline]
pub const fn max(a: f32, b: f32) -> f32 {
    if b > a { b } else { a }
}

/// `if b > a { b } else { a }`.
#[inline]
pub const fn max_int(a: i32, b: i32) -> i32 {
    if b > a { b } else { a }
}

/// `min(max(x, low), high)`, so `high` wins when the ends are reversed.
#[inline]
pub const fn clamp(x: f32, low: f32, high: f32) -> f32 {
    min(max(x, low), high)
}

/// `min(max(x, low), high)`, so `high` wins when the ends are reversed.
#[inline]
pub const fn clamp_int(x: i32, low: i32, high: i32) -> i32 {
    min_int(max_int(x, low), high)
}

/// `if x > 0 { 1.0 } else if x < 0 { -1.0 } else { 0.0 }`.
#[inline]
pub const fn sign(x: f32) -> f32 {
    ((x > 0.0) as i32 - (x < 0.0) as i32) as f32
}

/// `if x > 0 { 1 } else if x < 0 { -1 } else { 0 }`.
#[inline]
pub const fn sign_int(x: i32) -> i32 {
    x.signum()
}

/// `x % size`, plus `size` if that is negative, and 0 if the sum rounds to `size`; a fault unless
/// `size > 0`.
#[inline]
pub fn wrap(x: f32, size: f32) -> Result<f32, Cause> {
    if x > 0.0 && x < size {
        return Ok(x);
    }
    if size <= 0.0 || size.is_nan() {
        cold_path();
        return Err(Cause::BadWrap(size.into()));
    }
    let rest = libm::fmodf(x, size);
    // Adding zero turns -0.0 into 0.0.
    let wrapped = rest + if rest < 0.0 { size } else { 0.0 };
    Ok(if wrapped == size { 0.0 } else { wrapped })
}

/// `x % size`, plus `size` if that is negative; a fault unless `size > 0`.
#[inline]
pub fn wrap_int(x: i32, size: i32) -> Result<i32, Cause> {
    if size <= 0 {
        cold_path();
        return Err(Cause::BadWrap(size.into()));
    }
    Ok(x.rem_euclid(size))
}

/// The nearest `Int` toward zero; saturating, and 0 for NaN.
#[inline]
pub const fn int(x: f32) -> i32 {
    x as i32
}

/// The nearest `Float`, ties to even.
#[inline]
pub const fn float(n: i32) -> f32 {
    n as f32
}

/// The greatest `Int` that is not above `x`; saturating, and 0 for NaN.
#[inline]
pub const fn floor(x: f32) -> i32 {
    let whole = int(x);
    whole.saturating_sub((float(whole) > x) as i32)
}

/// The least `Int` that is not below `x`; saturating, and 0 for NaN.
#[inline]
pub const fn ceil(x: f32) -> i32 {
    let whole = int(x);
    whole.saturating_add((float(whole) < x) as i32)
}

/// The nearest `Int`, halves away from zero; saturating, and 0 for NaN.
#[inline]
pub const fn round(x: f32) -> i32 {
    // In single precision, 0.49999997 + 0.5 would round up to 1.
    let x = x as f64;
    (x + 0.5_f64.copysign(x)) as i32
}

/// The square root, correctly rounded.
#[inline]
pub fn sqrt(x: f32) -> f32 {
    x.sqrt()
}

/// `x` to the power `y`, as libm's `powf`.
#[inline]
pub fn pow(x: f32, y: f32) -> f32 {
    libm::powf(x, y)
}

/// e to the power `x`, as libm's `expf`.
#[inline]
pub fn exp(x: f32) -> f32 {
    libm::expf(x)
}

/// The natural logarithm, as libm's `logf`.
#[inline]
pub fn log(x: f32) -> f32 {
    libm::logf(x)
}

/// The tangent of `x` radians, as libm's `tanf`.
#[inline]
pub fn tan(x: f32) -> f32 {
    libm::tanf(x)
}

/// The angle whose sine is `x`, as libm's `asinf` of the nearest number in [-1, 1].
#[inline]
pub fn asin(x: f32) -> f32 {
    libm::asinf(clamp(x, -1.0, 1.0))
}

/// The angle whose cosine is `x`, as libm's `acosf` of the nearest number in [-1, 1].
#[inline]
pub fn acos(x: f32) -> f32 {
    libm::acosf(clamp(x, -1.0, 1.0))
}

/// The angle whose tangent is `x`, as libm's `atanf`.
#[inline]
pub fn atan(x: f32) -> f32 {
    libm::atanf(x)
}

/// The angle of the point (`x`, `y`), from -π to π, as libm's `atan2f`. The sign of a zero makes no
/// difference.
#[inline]
pub fn atan2(y: f32, x: f32) -> f32 {
    // Adding zero turns -0.0 into 0.0.
    libm::atan2f(if x < 0.0 { y + 0.0 } else { y }, x + 0.0)
}

/// `degrees * (PI / 180)`.
#[inline]
pub const fn radians(degrees: f32) -> f32 {
    degrees * (PI / 180.0)
}

/// `radians / (PI / 180)`.
#[inline]
pub const fn degrees(radians: f32) -> f32 {
    radians / (PI / 180.0)
}

/// `a + (b - a) * t`, but exactly `b` where `t` is 1, and right where `b - a` is not finite.
#[inline]
pub const fn lerp(a: f32, b: f32, t: f32) -> f32 {
    let span = b - a;
    if t == 1.0 {
        // The sum could round past the goal. Adding zero turns -0.0 into 0.0, as the sum does.
        b + 0.0
    } else if span.is_finite() {
        a + span * t
    } else {
        cold_path();
        if t == 0.0 || a == b {
            a
        } else {
            a * (1.0 - t) + b * t
        }
    }
}

/// `if abs(b - a) <= step { b } else { a + sign(b - a) * step }`.
#[inline]
pub const fn move_toward(a: f32, b: f32, step: f32) -> f32 {
    if abs(b - a) <= step {
        b
    } else {
        a + sign(b - a) * step
    }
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
