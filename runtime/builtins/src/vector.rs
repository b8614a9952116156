//! The vector built-ins, for arrays and for glam's types.
//!
//! glam's methods of the same names use other formulas, which may change with its version and
//! features. These give the language's bits.

use std::array::from_fn;
use std::hint::cold_path;

use crate::maths;

/// Anything that holds `N` components.
pub trait Vector<const N: usize, T = f32>: Copy + From<[T; N]> + Into<[T; N]> {}

impl<const N: usize, T, V: Copy + From<[T; N]> + Into<[T; N]>> Vector<N, T> for V {}

/// Applies the function to each component.
#[inline]
pub fn map<const N: usize, V: Vector<N>>(v: V, function: impl Fn(f32) -> f32) -> V {
    v.into().map(function).into()
}

/// Applies the function to each pair of components.
#[inline]
pub fn zip<const N: usize, V: Vector<N>>(a: V, b: V, function: impl Fn(f32, f32) -> f32) -> V {
    let (a, b) = (a.into(), b.into());
    from_fn(|axis| function(a[axis], b[axis])).into()
}

/// `a.x * b.x + a.y * b.y + a.z * b.z`, added from the left.
#[inline]
pub fn dot<const N: usize, V: Vector<N>>(a: V, b: V) -> f32 {
    let (a, b) = (a.into(), b.into());
    // Adding to -0.0 changes no number, not even a zero's sign.
    (0..N).fold(-0.0, |sum, axis| sum + a[axis] * b[axis])
}

/// `v.dot(v)`.
#[inline]
pub fn length_squared<const N: usize, V: Vector<N>>(v: V) -> f32 {
    dot(v, v)
}

/// `sqrt(v.dot(v))`, in double precision if that product is not a normal number.
#[inline]
pub fn length<const N: usize, V: Vector<N>>(v: V) -> f32 {
    match length_squared(v) {
        square if square.is_normal() => maths::sqrt(square),
        _ => {
            cold_path();
            wide_length(v.into().map(f64::from)) as f32
        }
    }
}

/// `(b - a).length()`.
#[inline]
pub fn distance<const N: usize, V: Vector<N>>(a: V, b: V) -> f32 {
    length(difference(b, a))
}

/// `v / v.length()`, with the precision of [`length`], or the zero vector if that length is zero.
#[inline]
pub fn normalized<const N: usize, V: Vector<N>>(v: V) -> V {
    let square = length_squared(v);
    if !square.is_normal() {
        return wide_normalized(v.into()).into();
    }
    let length = maths::sqrt(square);
    map(v, |part| part / length)
}

/// `if v.length() > limit { v.normalized() * max(limit, 0) } else { v }`.
#[inline]
pub fn limited<const N: usize, V: Vector<N>>(v: V, limit: f32) -> V {
    if length(v) > limit {
        map(normalized(v), |part| part * maths::max(limit, 0.0))
    } else {
        v
    }
}

/// [`maths::lerp`] of each component.
#[inline]
pub fn lerp<const N: usize, V: Vector<N>>(a: V, b: V, t: f32) -> V {
    zip(a, b, |a, b| maths::lerp(a, b, t))
}

/// `if a.distance(b) <= step { b } else { a + (b - a).normalized() * step }`.
#[inline]
pub fn move_toward<const N: usize, V: Vector<N>>(a: V, b: V, step: f32) -> V {
    if distance(a, b) <= step {
        return b;
    }
    zip(a, normalized(difference(b, a)), |a, heading| {
        a + heading * step
    })
}

/// `atan2(v.y, v.x)`.
#[inline]
pub fn angle(v: impl Vector<2>) -> f32 {
    let [x, y] = v.into();
    maths::atan2(y, x)
}

/// `vec2(v.x * cos(angle) - v.y * sin(angle), v.x * sin(angle) + v.y * cos(angle))`.
#[inline]
pub fn rotated<V: Vector<2>>(v: V, angle: f32) -> V {
    let ([x, y], sin, cos) = (v.into(), maths::sin(angle), maths::cos(angle));
    [x * cos - y * sin, x * sin + y * cos].into()
}

/// `vec2(-v.y, v.x)`, a quarter turn from x toward y.
#[inline]
pub fn perp<V: Vector<2>>(v: V) -> V {
    let [x, y] = v.into();
    [-y, x].into()
}

/// `vec3(a.y * b.z - a.z * b.y, a.z * b.x - a.x * b.z, a.x * b.y - a.y * b.x)`.
#[inline]
pub fn cross<V: Vector<3>>(a: V, b: V) -> V {
    let (a, b) = (a.into(), b.into());
    V::from([
        a[1] * b[2] - a[2] * b[1],
        a[2] * b[0] - a[0] * b[2],
        a[0] * b[1] - a[1] * b[0],
    ])
}

/// A [`distance`] that takes its square root only if a comparison could go either way.
#[derive(Clone, Copy)]
pub struct Gap<const N: usize>([f32; N]);

#[inline]
pub fn gap<const N: usize, V: Vector<N>>(a: V, b: V) -> Gap<N> {
    Gap(difference(b, a).into())
}

/// True at least where `length(v) <= limit`. The margins are far more than the squares can round or
/// underflow by.
#[inline(always)]
pub fn may_be_within<const N: usize, V: Vector<N>>(v: V, limit: f32) -> bool {
    length_squared(v) <= limit * limit * 1.001 + f32::MIN_POSITIVE
}

impl<const N: usize> PartialEq<f32> for Gap<N> {
    fn eq(&self, other: &f32) -> bool {
        length(self.0) == *other
    }
}

impl<const N: usize> PartialOrd<f32> for Gap<N> {
    fn partial_cmp(&self, other: &f32) -> Option<std::cmp::Ordering> {
        length(self.0).partial_cmp(other)
    }

    #[inline(always)]
    fn lt(&self, limit: &f32) -> bool {
        may_be_within(self.0, *limit) && length(self.0) < *limit
    }

    #[inline(always)]
    fn le(&self, limit: &f32) -> bool {
        may_be_within(self.0, *limit) && length(self.0) <= *limit
    }
}

#[inline]
fn difference<const N: usize, V: Vector<N>>(a: V, b: V) -> V {
    zip(a, b, |a, b| a - b)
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
            let (a, b) = ([x, 0.0], [0.0, y]);
            let exact = distance(a, b);
            for limit in [exact, exact.next_up(), exact.next_down(), -exact, x, y] {
                assert_eq!(
                    (gap(a, b) < limit, gap(a, b) <= limit),
                    (exact < limit, exact <= limit)
                );
            }
        }
    }
}
