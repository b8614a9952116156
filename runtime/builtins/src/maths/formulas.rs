//! The formulas that are the same in 32 bits and in 64. The module above says which `Int` and
//! `Float` are.

use std::hint::cold_path;

use libm::Libm;

use super::{Exact, Float, Int, PI, overflow};
use crate::Cause;

/// `a + b`; a fault if that is no `Int`.
#[inline(always)]
pub fn add(a: Int, b: Int) -> Result<Int, Cause> {
    (a.checked_add(b)).ok_or_else(|| overflow(Exact::from(a) + Exact::from(b)))
}

/// `a - b`; a fault if that is no `Int`.
#[inline(always)]
pub fn subtract(a: Int, b: Int) -> Result<Int, Cause> {
    (a.checked_sub(b)).ok_or_else(|| overflow(Exact::from(a) - Exact::from(b)))
}

/// `a * b`; a fault if that is no `Int`.
#[inline(always)]
pub fn multiply(a: Int, b: Int) -> Result<Int, Cause> {
    (a.checked_mul(b)).ok_or_else(|| overflow(Exact::from(a) * Exact::from(b)))
}

/// `-x`; a fault for the lowest `Int`.
#[inline(always)]
pub fn negate(x: Int) -> Result<Int, Cause> {
    subtract(0, x)
}

/// `a / b`, truncated; a fault if `b` is zero, or the quotient is no `Int`.
#[inline]
pub fn divide(a: Int, b: Int) -> Result<Int, Cause> {
    if b == 0 {
        cold_path();
        return Err(Cause::DivisionByZero);
    }
    a.checked_div(b).ok_or_else(|| overflow(-Exact::from(a)))
}

/// `a / b`, rounded down; a fault where that one is.
#[inline]
pub fn floor_div(a: Int, b: Int) -> Result<Int, Cause> {
    Ok(divide(a, b)? - Int::from(a % b != 0 && (a < 0) != (b < 0)))
}

/// `a % b`, with the sign of `a`; a fault if `b` is zero.
#[inline]
pub fn remainder(a: Int, b: Int) -> Result<Int, Cause> {
    if b == 0 {
        cold_path();
        return Err(Cause::DivisionByZero);
    }
    Ok(a.wrapping_rem(b))
}

/// `a << b`, with the count taken modulo the width.
#[inline]
pub const fn shift_left(a: Int, b: Int) -> Int {
    a.wrapping_shl(b as u32)
}

/// `a >> b`, with the count taken modulo the width, keeping the sign.
#[inline]
pub const fn shift_right(a: Int, b: Int) -> Int {
    a.wrapping_shr(b as u32)
}

/// `x` without its sign.
#[inline]
pub const fn abs(x: Float) -> Float {
    x.abs()
}

/// `if x < 0 { -x } else { x }`; a fault for the lowest `Int`.
#[inline]
pub fn abs_int(x: Int) -> Result<Int, Cause> {
    x.checked_abs().ok_or_else(|| overflow(-Exact::from(x)))
}

/// `if b < a { b } else { a }`.
#[inline]
pub const fn min(a: Float, b: Float) -> Float {
    if b < a { b } else { a }
}

/// `if b < a { b } else { a }`.
#[inline]
pub const fn min_int(a: Int, b: Int) -> Int {
    if b < a { b } else { a }
}

/// `if b > a { b } else { a }`.
#[inline]
pub const fn max(a: Float, b: Float) -> Float {
    if b > a { b } else { a }
}

/// `if b > a { b } else { a }`.
#[inline]
pub const fn max_int(a: Int, b: Int) -> Int {
    if b > a { b } else { a }
}

/// `min(max(x, low), high)`, so `high` wins when the ends are reversed.
#[inline]
pub const fn clamp(x: Float, low: Float, high: Float) -> Float {
    min(max(x, low), high)
}

/// `min(max(x, low), high)`, so `high` wins when the ends are reversed.
#[inline]
pub const fn clamp_int(x: Int, low: Int, high: Int) -> Int {
    min_int(max_int(x, low), high)
}

/// `if x > 0 { 1.0 } else if x < 0 { -1.0 } else { 0.0 }`.
#[inline]
pub const fn sign(x: Float) -> Float {
    ((x > 0.0) as i32 - (x < 0.0) as i32) as Float
}

/// `if x > 0 { 1 } else if x < 0 { -1 } else { 0 }`.
#[inline]
pub const fn sign_int(x: Int) -> Int {
    x.signum()
}

/// `x % size`, plus `size` if that is negative, and 0 if the sum rounds to `size`; a fault unless
/// `size > 0`.
#[inline]
pub fn wrap(x: Float, size: Float) -> Result<Float, Cause> {
    if x > 0.0 && x < size {
        return Ok(x);
    }
    if size <= 0.0 || size.is_nan() {
        cold_path();
        return Err(Cause::BadWrap(size as f64));
    }
    let rest = Libm::<Float>::fmod(x, size);
    // Adding zero turns -0.0 into 0.0.
    let wrapped = rest + if rest < 0.0 { size } else { 0.0 };
    Ok(if wrapped == size { 0.0 } else { wrapped })
}

/// `x % size`, plus `size` if that is negative; a fault unless `size > 0`.
#[inline]
pub fn wrap_int(x: Int, size: Int) -> Result<Int, Cause> {
    if size <= 0 {
        cold_path();
        return Err(Cause::BadWrap(size as f64));
    }
    Ok(x.rem_euclid(size))
}

/// The nearest `Int` toward zero; saturating, and 0 for NaN.
#[inline]
pub const fn int(x: Float) -> Int {
    x as Int
}

/// The nearest `Float`, ties to even.
#[inline]
pub const fn float(n: Int) -> Float {
    n as Float
}

/// The greatest `Int` that is not above `x`; saturating, and 0 for NaN.
#[inline]
pub const fn floor(x: Float) -> Int {
    let whole = int(x);
    whole.saturating_sub((float(whole) > x) as Int)
}

/// The least `Int` that is not below `x`; saturating, and 0 for NaN.
#[inline]
pub const fn ceil(x: Float) -> Int {
    let whole = int(x);
    whole.saturating_add((float(whole) < x) as Int)
}

/// The square root, correctly rounded.
#[inline]
pub fn sqrt(x: Float) -> Float {
    x.sqrt()
}

/// `x` to the power `y`, as libm's `pow`.
#[inline]
pub fn pow(x: Float, y: Float) -> Float {
    Libm::<Float>::pow(x, y)
}

/// e to the power `x`, as libm's `exp`.
#[inline]
pub fn exp(x: Float) -> Float {
    Libm::<Float>::exp(x)
}

/// The natural logarithm, as libm's `log`.
#[inline]
pub fn log(x: Float) -> Float {
    Libm::<Float>::log(x)
}

/// The tangent of `x` radians, as libm's `tan`.
#[inline]
pub fn tan(x: Float) -> Float {
    Libm::<Float>::tan(x)
}

/// The angle whose sine is `x`, as libm's `asin` of the nearest number in [-1, 1].
#[inline]
pub fn asin(x: Float) -> Float {
    Libm::<Float>::asin(clamp(x, -1.0, 1.0))
}

/// The angle whose cosine is `x`, as libm's `acos` of the nearest number in [-1, 1].
#[inline]
pub fn acos(x: Float) -> Float {
    Libm::<Float>::acos(clamp(x, -1.0, 1.0))
}

/// The angle whose tangent is `x`, as libm's `atan`.
#[inline]
pub fn atan(x: Float) -> Float {
    Libm::<Float>::atan(x)
}

/// The angle of the point (`x`, `y`), from -π to π, as libm's `atan2`. The sign of a zero makes no
/// difference.
#[inline]
pub fn atan2(y: Float, x: Float) -> Float {
    // Adding zero turns -0.0 into 0.0.
    Libm::<Float>::atan2(if x < 0.0 { y + 0.0 } else { y }, x + 0.0)
}

/// `degrees * (PI / 180)`.
#[inline]
pub const fn radians(degrees: Float) -> Float {
    degrees * (PI / 180.0)
}

/// `radians / (PI / 180)`.
#[inline]
pub const fn degrees(radians: Float) -> Float {
    radians / (PI / 180.0)
}

/// `a + (b - a) * t`, but exactly `b` where `t` is 1, and right where `b - a` is not finite.
#[inline]
pub const fn lerp(a: Float, b: Float, t: Float) -> Float {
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
pub const fn move_toward(a: Float, b: Float, step: Float) -> Float {
    if abs(b - a) <= step {
        b
    } else {
        a + sign(b - a) * step
    }
}
