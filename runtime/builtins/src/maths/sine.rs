//! Sine and cosine, written out because a call into libm costs more than most systems' other work.

use std::f64::consts::{FRAC_1_PI, FRAC_PI_2, PI};

/// The sine of `x` radians, within 4e-8 and never outside [-1, 1].
///
/// Up to 2^20 it is computed in double precision: with `k` the integer nearest to `x * (1 / π)` and
/// `r = x - k * π`, it is `(-1)^k * r * P(r²)` for a fixed quartic `P`. Beyond that it is libm's `sinf`.
#[inline]
pub fn sin(x: f32) -> f32 {
    match guess_sin(x) {
        (sine, true) => sine,
        _ => large_sine(x),
    }
}

/// The cosine of `x` radians, within 4e-8 and never outside [-1, 1].
///
/// Up to 2^20 it is the formula of [`sin`] at `abs(x) + π / 2`, added in double precision. Beyond
/// that it is libm's `cosf`.
#[inline]
pub fn cos(x: f32) -> f32 {
    match guess_cos(x) {
        (cosine, true) => cosine,
        _ => large_cosine(x),
    }
}

/// [`sin`], and whether `x` is small enough for that to be right.
#[inline(always)]
pub fn guess_sin(x: f32) -> (f32, bool) {
    (small_sine(x.into()), x.abs() <= SMALL)
}

/// The same for [`cos`].
#[inline(always)]
pub fn guess_cos(x: f32) -> (f32, bool) {
    (small_sine(f64::from(x.abs()) + FRAC_PI_2), x.abs() <= SMALL)
}

const SMALL: f32 = 1_048_576.0;

/// 1.5 * 2^52. Adding it rounds to an integer, and leaves that integer in the sum's lowest bits.
const ROUNDER: f64 = 6_755_399_441_055_744.0;

/// The minimax polynomial for `sin(r) / r` in `r²` up to π / 2, lowest power first.
const P: [f64; 5] = [
    0.999_999_994_686_007_3,
    -0.166_666_566_840_071_5,
    8.333_025_138_969_368e-3,
    -1.980_741_872_742_697e-4,
    2.601_903_067_651_46e-6,
];

#[inline(always)]
fn small_sine(x: f64) -> f32 {
    let shifted = x * FRAC_1_PI + ROUNDER;
    let r = x - (shifted - ROUNDER) * PI;
    let square = r * r;
    let fourth = square * square;
    // Grouped so that the processor can work on the halves side by side.
    let factor = (P[0] + P[1] * square) + fourth * ((P[2] + P[3] * square) + fourth * P[4]);
    let signed = f64::from_bits(r.to_bits() ^ (shifted.to_bits() << 63));
    (signed * factor) as f32
}

#[cold]
fn large_sine(x: f32) -> f32 {
    libm::sinf(x)
}

#[cold]
fn large_cosine(x: f32) -> f32 {
    libm::cosf(x)
}
