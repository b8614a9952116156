//! The formulas of [`gamelang_builtins::quat`], where they give glam's type.

pub use gamelang_builtins::quat::*;
use glam::{Quat, Vec3};

/// Reads them one by one. A copy of the whole is a SIMD value, which keeps LLVM from vectorising
/// the loop around it.
#[inline]
pub fn numbers(q: &Quat) -> [f32; 4] {
    [q.x, q.y, q.z, q.w]
}

macro_rules! giving_quat {
    ($($name:ident($($parameter:ident: $ty:ty),*))*) => {$(
        #[inline]
        pub fn $name($($parameter: $ty),*) -> Quat {
            Quat::from_array(gamelang_builtins::quat::$name($($parameter),*))
        }
    )*};
}

giving_quat! {
    axis_angle(axis: Vec3, angle: f32)
    euler(yaw: f32, pitch: f32, roll: f32)
    look(forward: Vec3)
    look_with(forward: Vec3, up: Vec3)
    between(from: Vec3, to: Vec3)
    product(a: Quat, b: Quat)
    inverse(q: Quat)
    normalized(q: Quat)
    lerp(a: Quat, b: Quat, t: f32)
    slerp(a: Quat, b: Quat, t: f32)
    move_toward(a: Quat, b: Quat, step: f32)
}
