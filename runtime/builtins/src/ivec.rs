//! The built-ins of integer vectors, for arrays and for glam's types.
//!
//! Those that go axis by axis are their namesakes in [`maths`], and fault where one of those does.

use std::array::from_fn;

use crate::vector::Vector;
use crate::{Cause, maths};

/// The same number on each axis.
#[inline]
pub fn splat<const N: usize, V: Vector<N, i32>>(number: i32) -> V {
    [number; N].into()
}

macro_rules! by_axis {
    (plain: $($name:ident = $formula:ident($($operand:ident),*);)*) => {$(
        #[inline]
        pub fn $name<const N: usize, V: Vector<N, i32>>($($operand: V),*) -> V {
            $(let $operand: [i32; N] = $operand.into();)*
            from_fn(|axis| maths::$formula($($operand[axis]),*)).into()
        }
    )*};
    (faulting: $($name:ident = $formula:ident($($operand:ident),*);)*) => {$(
        #[inline(always)]
        pub fn $name<const N: usize, V: Vector<N, i32>>($($operand: V),*) -> Result<V, Cause> {
            $(let $operand: [i32; N] = $operand.into();)*
            let mut result = [0; N];
            for (axis, number) in result.iter_mut().enumerate() {
                *number = maths::$formula($($operand[axis]),*)?;
            }
            Ok(result.into())
        }
    )*};
    (rounding: $($name:ident)*) => {$(
        #[inline]
        pub fn $name<const N: usize>(v: impl Vector<N>) -> [i32; N] {
            v.into().map(maths::$name)
        }
    )*};
}

by_axis! { plain:
    sign = sign_int(v);
    min = min_int(a, b);
    max = max_int(a, b);
    clamp = clamp_int(v, low, high);
}

by_axis! { faulting:
    add = add(a, b);
    subtract = subtract(a, b);
    multiply = multiply(a, b);
    divide = divide(a, b);
    floor_div = floor_div(a, b);
    remainder = remainder(a, b);
    negate = negate(v);
    abs = abs_int(v);
    wrap = wrap_int(v, size);
}

by_axis!(rounding: floor ceil round int);

/// The nearest `Float` on each axis.
#[inline]
pub fn float<const N: usize>(v: impl Vector<N, i32>) -> [f32; N] {
    v.into().map(maths::float)
}

/// `a.x * b.x + a.y * b.y + a.z * b.z`, added from the left.
#[inline]
pub fn dot<const N: usize, V: Vector<N, i32>>(a: V, b: V) -> Result<i32, Cause> {
    let products: [i32; N] = multiply(a, b)?.into();
    products.into_iter().try_fold(0, maths::add)
}

/// `v.dot(v)`.
#[inline]
pub fn length_squared<const N: usize, V: Vector<N, i32>>(v: V) -> Result<i32, Cause> {
    dot(v, v)
}

/// The [`distance`] from the origin.
#[inline]
pub fn length<const N: usize, V: Vector<N, i32>>(v: V) -> f32 {
    distance(v, splat(0))
}

/// The root of the exact square, in double precision and then rounded to a `Float`.
#[inline]
pub fn distance<const N: usize, V: Vector<N, i32>>(a: V, b: V) -> f32 {
    (squared_distance(a, b) as f64).sqrt() as f32
}

/// Whether `near` finds the one from the other. No rounding brings a point within a whole radius.
#[inline]
pub fn is_within<const N: usize, V: Vector<N, i32>>(a: V, b: V, radius: f32) -> bool {
    match radius.fract() == 0.0 && radius >= 0.0 {
        true => squared_distance(a, b) <= u128::from(radius as u64).pow(2),
        false => distance(a, b) <= radius,
    }
}

/// `ivec2(-v.y, v.x)`, a quarter turn from x toward y.
#[inline]
pub fn perp<V: Vector<2, i32>>(v: V) -> Result<V, Cause> {
    let [x, y] = v.into();
    Ok([maths::negate(y)?, x].into())
}

/// As [`vector::cross`](crate::vector::cross).
#[inline]
pub fn cross<V: Vector<3, i32>>(a: V, b: V) -> Result<V, Cause> {
    let ([ax, ay, az], [bx, by, bz]) = (a.into(), b.into());
    let ahead = multiply([ay, az, ax], [bz, bx, by])?;
    Ok(subtract(ahead, multiply([az, ax, ay], [by, bz, bx])?)?.into())
}

#[inline]
fn squared_distance<const N: usize, V: Vector<N, i32>>(a: V, b: V) -> u128 {
    let (a, b) = (a.into(), b.into());
    let squares = (0..N).map(|axis| u64::from(a[axis].abs_diff(b[axis])).pow(2));
    squares.map(u128::from).sum()
}
