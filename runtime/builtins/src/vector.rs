//! The vector built-ins, over arrays of components.
//!
//! The operators work component by component and need no function here.

use std::array::from_fn;
use std::hint::cold_path;

use crate::maths;

/// `a.x * b.x + a.y * b.y + a.z * b.z`, added from the left.
#[inline]
pub fn dot<const N: usize>(a: [f32; N], b: [f32; N]) -> f32 {
    // Adding to -0.0 changes no number, not even a zero's sign.
    (0..N).fold(-0.0, |sum, axis| sum + a[axis] * b[axis])
}

/// `v.dot(v)`.
#[inline]
pub fn length_squared<const N: usize>(v: [f32; N]) -> f32 {
    dot(v, v)
}

/// `sqrt(v.dot(v))`, in double precision if that product is not a normal number.
#[inline]
pub fn length<const N: usize>(v: [f32; N]) -> f32 {
    match length_squared(v) {
        square if square.is_normal() => maths::sqrt(square),
        _ => {
            cold_path();
            wide_length(v.map(f64::from)) as f32
        }
    }
}

/// `(b - a).length()`.
#[inline]
pub fn distance<const N: usize>(a: [f32; N], b: [f32; N]) -> f32 {
    length(difference(b, a))
}

/// `v / v.length()`, with the precision of [`length`], or the zero vector if that length is zero.
#[inline]
pub fn normalized<const N: usize>(v: [f32; N]) -> [f32; N] {
    let square = length_squared(v);
    if !square.is_normal() {
        return wide_normalized(v);
    }
    let length = maths::sqrt(square);
    v.map(|part| part / length)
}

/// `if v.length() > limit { v.normalized() * max(limit, 0) } else { v }`.
#[inline]
pub fn limited<const N: usize>(v: [f32; N], limit: f32) -> [f32; N] {
    if length(v) > limit {
        normalized(v).map(|part| part * maths::max(limit, 0.0))
    } else {
        v
    }
}

/// [`maths::lerp`] of each component.
#[inline]
pub fn lerp<const N: usize>(a: [f32; N], b: [f32; N], t: f32) -> [f32; N] {
    from_fn(|axis| maths::lerp(a[axis], b[axis], t))
}

/// `if a.distance(b) <= step { b } else { a + (b - a).normalized() * step }`.
#[inline]
pub fn move_toward<const N: usize>(a: [f32; N], b: [f32; N], step: f32) -> [f32; N] {
    if distance(a, b) <= step {
        return b;
    }
    let heading = normalized(difference(b, a));
    from_fn(|axis| a[axis] + heading[axis] * step)
}

/// `atan2(v.y, v.x)`.
#[inline]
pub fn angle([x, y]: [f32; 2]) -> f32 {
    maths::atan2(y, x)
}

/// `vec2(v.x * cos(angle) - v.y * sin(angle), v.x * sin(angle) + v.y * cos(angle))`.
#[inline]
pub fn rotated([x, y]: [f32; 2], angle: f32) -> [f32; 2] {
    let (sin, cos) = (maths::sin(angle), maths::cos(angle));
    [x * cos - y * sin, x * sin + y * cos]
}

/// `vec2(-v.y, v.x)`, a quarter turn from x toward y.
#[inline]
pub fn perp([x, y]: [f32; 2]) -> [f32; 2] {
    [-y, x]
}

/// `vec3(a.y * b.z - a.z * b.y, a.z * b.x - a.x * b.z, a.x * b.y - a.y * b.x)`.
#[inline]
pub fn cross(a: [f32; 3], b: [f32; 3]) -> [f32; 3] {
    [
        a[1] * b[2] - a[2] * b[1],
        a[2] * b[0] - a[0] * b[2],
        a[0] * b[1] - a[1] * b[0],
    ]
}

#[inline]
fn difference<const N: usize>(a: [f32; N], b: [f32; N]) -> [f32; N] {
    from_fn(|axis| a[axis] - b[axis])
}

/// No square of an `f32` overflows or underflows here.
#[inline]
fn wide_length<const N: usize>(v: [f64; N]) -> f64 {
    v.iter().fold(0.0, |sum, part| sum + part * part).sqrt()
}

/// The direction of a vector whose square is not a normal number.
#[cold]
fn wide_normalized<const N: usize>(v: [f32; N]) -> [f32; N] {
    // An infinity outweighs every finite component.
    let v = v.map(|part| f64::from(part).clamp(-1e150, 1e150));
    match wide_length(v) {
        0.0 => [0.0; N],
        length => v.map(|part| (part / length) as f32),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn lengths_and_limits() {
        assert_eq!(
            (
                length([3.0, 4.0]),
                distance([1.0, 1.0, 1.0], [3.0, 4.0, 7.0])
            ),
            (5.0, 7.0)
        );
        assert_eq!(
            (normalized([0.0, 0.0]), normalized([0.0, -49.0])),
            ([0.0, 0.0], [0.0, -1.0])
        );
        assert_eq!(
            [2.5, 9.0, -1.0].map(|n| limited([3.0, 4.0], n)),
            [[1.5, 2.0], [3.0, 4.0], [0.0, 0.0]]
        );
    }

    #[test]
    fn lengths_and_directions_hold_at_every_scale() {
        for exponent in -149..=125 {
            let unit = libm::ldexpf(1.0, exponent);
            let v = [3.0 * unit, 0.0, -4.0 * unit];
            assert_eq!((length(v), normalized(v)), (5.0 * unit, [0.6, 0.0, -0.8]));
        }
        assert_eq!(normalized([f32::NEG_INFINITY, f32::MAX]), [-1.0, 0.0]);
        assert!(normalized([f32::NAN, 0.0]).iter().all(|it| it.is_nan()));
    }

    #[test]
    fn moving_never_overshoots() {
        assert_eq!(move_toward([0.0, 0.0], [6.0, 8.0], 5.0), [3.0, 4.0]);
        assert_eq!(move_toward([0.0, 0.0], [6.0, 8.0], 11.0), [6.0, 8.0]);
        assert_eq!(move_toward([1.0, 1.0], [1.0, 1.0], -1.0), [1.0, 1.0]);
    }

    #[test]
    fn turns_go_from_x_toward_y() {
        assert!(distance(rotated([2.0, 1.0], maths::PI / 2.0), perp([2.0, 1.0])) < 1e-6);
        assert_eq!(angle([0.0, 1.0]), maths::PI / 2.0);
        assert_eq!(cross([1.0, 0.0, 0.0], [0.0, 1.0, 0.0]), [0.0, 0.0, 1.0]);
    }
}
