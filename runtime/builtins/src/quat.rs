//! The built-ins of rotations, whose numbers are `[x, y, z, w]`.
//!
//! glam's own formulas differ between processors. As in Bevy, y is up and -z is ahead.

use crate::maths;
use crate::types::Quat;
use crate::vector::{self, Vector, cross, dot, length, map, zip};

/// No rotation.
pub const IDENTITY: Quat = [0.0, 0.0, 0.0, 1.0];

const RIGHT: [f32; 3] = [1.0, 0.0, 0.0];
const UP: [f32; 3] = [0.0, 1.0, 0.0];
const BACK: [f32; 3] = [0.0, 0.0, 1.0];

/// A vector that is shorter than this, and made of unit ones, has a direction only by their rounding.
const NOISE: f32 = 1e-6;

/// `angle` radians about the axis, anticlockwise as seen from its tip. A zero axis turns nothing.
#[inline]
pub fn axis_angle(axis: impl Vector<3>, angle: f32) -> Quat {
    match vector::normalized(axis.into()) {
        [0.0, 0.0, 0.0] => IDENTITY,
        axis => of(
            scaled(axis, maths::sin(angle * 0.5)),
            maths::cos(angle * 0.5),
        ),
    }
}

/// Rolls about z, then pitches about x, and then yaws about y.
#[inline]
pub fn euler(yaw: f32, pitch: f32, roll: f32) -> Quat {
    let aimed = product(axis_angle(UP, yaw), axis_angle(RIGHT, pitch));
    product(aimed, axis_angle(BACK, roll))
}

/// Turns -z to `forward`, with y as high as it can be.
pub fn look(forward: impl Vector<3>) -> Quat {
    look_with(forward, UP)
}

/// Turns -z to `forward`, with y as near to `up` as it can be.
pub fn look_with(forward: impl Vector<3>, up: impl Vector<3>) -> Quat {
    let z = vector::normalized(scaled(forward.into(), -1.0));
    let side = cross(vector::normalized(up.into()), z);
    if length(side) < NOISE {
        return between(BACK, z);
    }
    let y = vector::normalized(cross(z, side));
    let x = cross(y, z);
    // Each is a multiple of the result. That with the largest of its numbers loses least.
    let rows = [
        [
            1.0 + x[0] - y[1] - z[2],
            x[1] + y[0],
            z[0] + x[2],
            y[2] - z[1],
        ],
        [
            x[1] + y[0],
            1.0 - x[0] + y[1] - z[2],
            y[2] + z[1],
            z[0] - x[2],
        ],
        [
            z[0] + x[2],
            y[2] + z[1],
            1.0 - x[0] - y[1] + z[2],
            x[1] - y[0],
        ],
        [
            y[2] - z[1],
            z[0] - x[2],
            x[1] - y[0],
            1.0 + x[0] + y[1] + z[2],
        ],
    ];
    let larger = |best: usize, it: usize| {
        if rows[it][it] > rows[best][best] {
            it
        } else {
            best
        }
    };
    normalized(rows[(0..3).fold(3, larger)])
}

/// The shortest turn from one direction to another. A half turn is about y, as far as it can be.
pub fn between(from: impl Vector<3>, to: impl Vector<3>) -> Quat {
    let [from, to] = [from.into(), to.into()].map(vector::normalized);
    if from == [0.0; 3] || to == [0.0; 3] {
        return IDENTITY;
    }
    let middle = zip(from, to, |a, b| a + b);
    if length(middle) < NOISE {
        let side = cross(UP, from);
        let axis = if length(side) < NOISE {
            RIGHT
        } else {
            cross(from, side)
        };
        return normalized(of(axis, 0.0));
    }
    normalized(of(cross(from, middle), dot(middle, middle) * 0.5))
}

/// `a * b`, which turns by `b` and then by `a`.
#[inline]
pub fn product(a: impl Into<Quat>, b: impl Into<Quat>) -> Quat {
    let ([x, y, z, w], b) = (a.into(), b.into());
    [
        w * b[0] + x * b[3] + y * b[2] - z * b[1],
        w * b[1] - x * b[2] + y * b[3] + z * b[0],
        w * b[2] + x * b[1] - y * b[0] + z * b[3],
        w * b[3] - x * b[0] - y * b[1] - z * b[2],
    ]
}

/// `q * v`: with `u` as `q`'s first three numbers and `t = u.cross(v) * 2`, `v + t * q.w + u.cross(t)`.
#[inline]
pub fn rotate<V: Vector<3>>(q: impl Into<Quat>, v: V) -> V {
    let ([x, y, z, w], v) = (q.into(), v.into());
    let t = scaled(cross([x, y, z], v), 2.0);
    zip(zip(v, t, |v, t| v + t * w), cross([x, y, z], t), |a, b| {
        a + b
    })
    .into()
}

/// The turn that undoes it.
#[inline]
pub fn inverse(q: impl Into<Quat>) -> Quat {
    let [x, y, z, w] = q.into();
    [-x, -y, -z, w]
}

/// The same at length 1. Four zeros become the identity.
#[inline]
pub fn normalized(q: impl Into<Quat>) -> Quat {
    match vector::normalized(q.into()) {
        [0.0, 0.0, 0.0, 0.0] => IDENTITY,
        unit => unit,
    }
}

/// Blends the numbers, the short way round.
#[inline]
pub fn lerp(a: impl Into<Quat>, b: impl Into<Quat>, t: f32) -> Quat {
    blend(a.into(), b.into(), t, |_| [1.0 - t, t])
}

/// The same at an even speed.
pub fn slerp(a: impl Into<Quat>, b: impl Into<Quat>, t: f32) -> Quat {
    let (a, b) = (a.into(), b.into());
    blend(a, b, t, |b| match arc(a, b) {
        ..NOISE => [1.0 - t, t],
        arc => [1.0 - t, t].map(|share| maths::sin(share * arc)),
    })
}

/// `a` turned toward `b` by `step` radians, and never past it.
pub fn move_toward(a: impl Into<Quat>, b: impl Into<Quat>, step: f32) -> Quat {
    let (a, b) = (a.into(), b.into());
    match angle_to(a, b) {
        angle if angle <= maths::max(step, 0.0) => b,
        angle => slerp(a, b, step / angle),
    }
}

/// The angle of the shortest turn between the two, from 0 to π.
pub fn angle_to(a: impl Into<Quat>, b: impl Into<Quat>) -> f32 {
    let a = a.into();
    2.0 * arc(a, beside(a, b.into()))
}

/// How far it turns about its [`axis`], from 0 to π.
pub fn angle(q: impl Into<Quat>) -> f32 {
    angle_to(IDENTITY, q)
}

/// At length 1, or zero for the identity.
pub fn axis(q: impl Into<Quat>) -> [f32; 3] {
    let [x, y, z, _] = beside(IDENTITY, q.into());
    vector::normalized([x, y, z])
}

/// The first of its [`euler`] angles, from -π to π.
pub fn yaw(q: impl Into<Quat>) -> f32 {
    let ([a, b], [c, d]) = half_angles(q.into());
    maths::atan2(a * d + b * c, a * c - b * d)
}

/// The second, from -π/2 to π/2.
pub fn pitch(q: impl Into<Quat>) -> f32 {
    let [x, y, z, w] = q.into();
    let cosine = length([w + x, y - z]) * length([w - x, y + z]);
    maths::atan2(2.0 * (w * x - y * z), cosine)
}

/// The third, from -π to π. It is 0 for one that looks straight up or down.
pub fn roll(q: impl Into<Quat>) -> f32 {
    let ([a, b], [c, d]) = half_angles(q.into());
    maths::atan2(a * d - b * c, a * c + b * d)
}

/// Two vectors, whose angles are half of `yaw - roll` and half of `yaw + roll`.
fn half_angles([x, y, z, w]: Quat) -> ([f32; 2], [f32; 2]) {
    match ([w + x, y - z], [w - x, y + z]) {
        (lost, kept) | (kept, lost) if length(lost) < NOISE => (kept, kept),
        both => both,
    }
}

/// The sum by these weights, at length 1. The ends are exact.
#[inline]
fn blend(a: Quat, b: Quat, t: f32, weights: impl FnOnce(Quat) -> [f32; 2]) -> Quat {
    if t == 1.0 {
        return b;
    }
    if t == 0.0 || a == b {
        return a;
    }
    let b = beside(a, b);
    let [first, second] = weights(b);
    normalized(zip(a, b, |a, b| a * first + b * second))
}

/// `b` or `-b`, which are one rotation, whichever is nearer to `a`.
#[inline]
fn beside(a: Quat, b: Quat) -> Quat {
    if dot(a, b) < 0.0 { scaled(b, -1.0) } else { b }
}

/// The angle between the two as vectors. An `acos` would lose a small one.
fn arc(a: Quat, b: Quat) -> f32 {
    2.0 * maths::atan2(vector::distance(a, b), length(zip(a, b, |a, b| a + b)))
}

#[inline]
fn scaled<const N: usize>(v: [f32; N], factor: f32) -> [f32; N] {
    map(v, |it| it * factor)
}

#[inline]
fn of([x, y, z]: [f32; 3], w: f32) -> Quat {
    [x, y, z, w]
}
