//! Built-ins without their slow paths and faults, so that a loop over them has no branch.
//!
//! Each gives a value, and whether that is the one which its namesake in [`maths`] gives.

use std::cell::Cell;

use crate::maths;
pub use crate::maths::sine::{guess_cos as cos, guess_sin as sin};

/// A value, and whether it is right.
pub type Guess<T> = (T, bool);

/// Remembers whether code that runs on guesses has gone wrong.
#[derive(Default)]
pub struct Check(Cell<bool>);

impl Check {
    #[inline(always)]
    pub fn has_failed(&self) -> bool {
        self.0.get()
    }

    #[inline(always)]
    pub fn fail_if(&self, condition: bool) {
        self.0.set(self.0.get() | condition);
    }

    /// The value, right or wrong.
    #[inline(always)]
    pub fn check<T>(&self, guess: Guess<T>) -> T {
        self.check_if(true, guess)
    }

    /// The same for one that matters only if `guard` holds.
    #[inline(always)]
    pub fn check_if<T>(&self, guard: bool, (value, is_right): Guess<T>) -> T {
        self.fail_if(guard & !is_right);
        value
    }
}

#[inline(always)]
pub const fn add(a: i32, b: i32) -> Guess<i32> {
    let sum = a.wrapping_add(b);
    (sum, (a ^ sum) & (b ^ sum) >= 0)
}

#[inline(always)]
pub const fn subtract(a: i32, b: i32) -> Guess<i32> {
    let difference = a.wrapping_sub(b);
    (difference, (a ^ b) & (a ^ difference) >= 0)
}

/// It gives up on products near the limit, since no vector instruction tells of an overflow.
#[inline(always)]
pub const fn multiply(a: i32, b: i32) -> Guess<i32> {
    (a.wrapping_mul(b), (a as f32 * b as f32).abs() < 2.147e9)
}

#[inline(always)]
pub const fn negate(x: i32) -> Guess<i32> {
    (x.wrapping_neg(), x != i32::MIN)
}

#[inline(always)]
pub const fn abs_int(x: i32) -> Guess<i32> {
    (x.wrapping_abs(), x != i32::MIN)
}

#[inline(always)]
pub const fn divide(a: i32, b: i32) -> Guess<i32> {
    (a / maths::max_int(b, 1), b > 0)
}

#[inline(always)]
pub const fn remainder(a: i32, b: i32) -> Guess<i32> {
    (a % maths::max_int(b, 1), b > 0)
}

#[inline(always)]
pub const fn wrap_int(x: i32, size: i32) -> Guess<i32> {
    let (rest, is_right) = remainder(x, size);
    (rest.wrapping_add(size & (rest >> 31)), is_right)
}

/// Right for what is less than one size out of range.
#[inline(always)]
pub const fn wrap(x: f32, size: f32) -> Guess<f32> {
    let rest = if x >= size { x - size } else { x };
    let wrapped = rest + if rest < 0.0 { size } else { 0.0 };
    (
        if wrapped == size { 0.0 } else { wrapped },
        (size > 0.0) & (x > -size) & (x < 2.0 * size),
    )
}

#[inline(always)]
pub const fn lerp(a: f32, b: f32, t: f32) -> Guess<f32> {
    let span = b - a;
    let value = if t == 1.0 { b + 0.0 } else { a + span * t };
    (value, span.abs() <= f32::MAX)
}

/// It has no slow path, but its namesake for vectors has.
#[inline(always)]
pub const fn move_toward(a: f32, b: f32, step: f32) -> Guess<f32> {
    (maths::move_toward(a, b, step), true)
}

/// The same for [`crate::vector`].
pub mod vector {
    use super::Guess;
    use crate::maths;
    use crate::vector::{Vector, length_squared, map, zip};

    #[inline(always)]
    pub fn length<const N: usize, V: Vector<N>>(v: V) -> Guess<f32> {
        let square = length_squared(v);
        let is_zero = (v.into().iter()).fold(true, |all, part| all & (*part == 0.0));
        let is_normal = (square >= f32::MIN_POSITIVE) & (square != f32::INFINITY);
        (maths::sqrt(square), is_normal | is_zero)
    }

    #[inline(always)]
    pub fn distance<const N: usize, V: Vector<N>>(a: V, b: V) -> Guess<f32> {
        length(zip(b, a, |b, a| b - a))
    }

    #[inline(always)]
    pub fn normalized<const N: usize, V: Vector<N>>(v: V) -> Guess<V> {
        let (length, is_right) = length(v);
        let direction = map(v, |part| part / length);
        (choose(length == 0.0, [0.0; N].into(), direction), is_right)
    }

    #[inline(always)]
    pub fn limited<const N: usize, V: Vector<N>>(v: V, limit: f32) -> Guess<V> {
        let (direction, is_right) = normalized(v);
        let shortened = map(direction, |part| part * maths::max(limit, 0.0));
        (choose(length(v).0 > limit, shortened, v), is_right)
    }

    #[inline(always)]
    pub fn lerp<const N: usize, V: Vector<N>>(a: V, b: V, t: f32) -> Guess<V> {
        let (from, to): ([f32; N], [f32; N]) = (a.into(), b.into());
        let is_right = (0..N).fold(true, |all, it| all & super::lerp(from[it], to[it], t).1);
        (zip(a, b, |a, b| super::lerp(a, b, t).0), is_right)
    }

    #[inline(always)]
    pub fn move_toward<const N: usize, V: Vector<N>>(a: V, b: V, step: f32) -> Guess<V> {
        let (heading, is_right) = normalized(zip(b, a, |b, a| b - a));
        let moved = zip(a, heading, |a, heading| a + heading * step);
        (choose(distance(a, b).0 <= step, b, moved), is_right)
    }

    #[inline(always)]
    pub fn rotated<V: Vector<2>>(v: V, angle: f32) -> Guess<V> {
        let ([x, y], (sin, is_right), (cos, _)) = (v.into(), super::sin(angle), super::cos(angle));
        ([x * cos - y * sin, x * sin + y * cos].into(), is_right)
    }

    #[inline(always)]
    fn choose<const N: usize, V: Vector<N>>(condition: bool, yes: V, no: V) -> V {
        zip(yes, no, |yes, no| {
            std::hint::select_unpredictable(condition, yes, no)
        })
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::vector as plain;

    const SIZES: [f32; 14] = [
        0.0,
        1e-45,
        1e-21,
        1e-8,
        0.5,
        1.0,
        3.0,
        5.999_999_5,
        6.0,
        1_048_576.0,
        2e19,
        f32::MAX,
        f32::INFINITY,
        f32::NAN,
    ];

    fn floats() -> impl Iterator<Item = f32> + Clone {
        SIZES.into_iter().flat_map(|size| [size, -size])
    }

    /// Counts the guesses that claim to be right, and holds each to that.
    #[track_caller]
    fn right<T: std::fmt::Debug>(guess: Guess<T>, plain: Option<T>) -> usize {
        // As text, zeros differ in their signs and all NaNs are alike.
        assert!(
            !guess.1 || format!("{:?}", Some(&guess.0)) == format!("{plain:?}"),
            "{guess:?} {plain:?}"
        );
        guess.1.into()
    }

    #[test]
    fn a_guess_of_an_int_is_right_where_it_says_so() {
        let ints = [0, 1, 2, 7, 46_340, 46_341, 65_536, 1 << 30, i32::MAX];
        let ints = || ints.into_iter().flat_map(|it| [it, -it, -it - 1]);
        let mut count = 0;
        for (a, b) in ints().flat_map(|a| ints().map(move |b| (a, b))) {
            assert_eq!(add(a, b).1, maths::add(a, b).is_ok());
            assert_eq!(subtract(a, b).1, maths::subtract(a, b).is_ok());
            count += right(add(a, b), maths::add(a, b).ok())
                + right(subtract(a, b), maths::subtract(a, b).ok())
                + right(multiply(a, b), maths::multiply(a, b).ok())
                + right(divide(a, b), maths::divide(a, b).ok())
                + right(remainder(a, b), maths::remainder(a, b).ok())
                + right(wrap_int(a, b), maths::wrap_int(a, b).ok())
                + right(negate(a), maths::negate(a).ok())
                + right(abs_int(a), maths::abs_int(a).ok());
        }
        assert!(count > 3_000, "{count}");
    }

    #[test]
    fn a_guess_of_a_float_or_a_vector_is_right_where_it_says_so() {
        let mut count = 0;
        for (a, b) in floats().flat_map(|a| floats().map(move |b| (a, b))) {
            count += right(sin(a), Some(maths::sin(a)))
                + right(cos(a), Some(maths::cos(a)))
                + right(wrap(a, b), maths::wrap(a, b).ok())
                + right(vector::length([a, b]), Some(plain::length([a, b])))
                + right(
                    vector::normalized([a, b, a]),
                    Some(plain::normalized([a, b, a])),
                );
            for c in floats() {
                let (v, w) = ([a, b], [b, 1.0]);
                count += right(lerp(a, b, c), Some(maths::lerp(a, b, c)))
                    + right(vector::lerp(v, w, c), Some(plain::lerp(v, w, c)))
                    + right(
                        vector::distance(v, [c, b]),
                        Some(plain::distance(v, [c, b])),
                    )
                    + right(vector::limited(v, c), Some(plain::limited(v, c)))
                    + right(
                        vector::move_toward(v, w, c),
                        Some(plain::move_toward(v, w, c)),
                    )
                    + right(vector::rotated(v, c), Some(plain::rotated(v, c)));
            }
        }
        assert!(count > 50_000, "{count}");
        assert!(vector::normalized([0.0, -0.0]).1 && wrap(-1.0, 6.0).1 && wrap(7.0, 6.0).1);
    }
}
