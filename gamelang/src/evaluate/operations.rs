//! Operators and built-ins on values. Each gives `None` for operands that the checker refuses.

use std::array::from_fn;

use gamelang_builtins::{Cause, MAX_LENGTH, maths, vector};

use super::value::{Items, Value};
use crate::program::{Binary, Builtin, Settings, Unary};

type Outcome = Option<Result<Value, Cause>>;

pub(super) fn unary(operator: Unary, operand: Value) -> Outcome {
    use Value::*;
    Some(Ok(match (operator, operand) {
        (Unary::Negate, Int(n)) => return Some(maths::negate(n).map(Int)),
        (Unary::Negate, Float(x)) => Float(-x),
        (Unary::Negate, Vec2(v)) => Vec2(v.map(|x| -x)),
        (Unary::Negate, Vec3(v)) => Vec3(v.map(|x| -x)),
        (Unary::Not, Boolean(b)) => Boolean(!b),
        (Unary::Not, Int(n)) => Int(!n),
        (Unary::IntToFloat, Int(n)) => Float(maths::float(n)),
        (Unary::ToOptional | Unary::ForgetGone, value) => value,
        _ => return None,
    }))
}

pub(super) fn binary(operator: Binary, left: &Value, right: &Value) -> Outcome {
    use Value::*;
    Some(Ok(match (operator, left, right) {
        (Binary::Equal, ..) => Boolean(left == right),
        (Binary::NotEqual, ..) => Boolean(left != right),
        (Binary::Less, ..) => Boolean(left < right),
        (Binary::LessOrEqual, ..) => Boolean(left <= right),
        (Binary::Greater, ..) => Boolean(left > right),
        (Binary::GreaterOrEqual, ..) => Boolean(left >= right),
        (Binary::And | Binary::BitAnd, Boolean(a), Boolean(b)) => Boolean(a & b),
        (Binary::Or | Binary::BitOr, Boolean(a), Boolean(b)) => Boolean(a | b),
        (Binary::BitXor, Boolean(a), Boolean(b)) => Boolean(a ^ b),
        (Binary::Add, String(a), String(b)) => String([&**a, &**b].concat().into()),
        (Binary::Add, List(a), List(b)) => List(a.iter().chain(b.iter()).cloned().collect()),
        (_, Int(a), Int(b)) => return integers(operator, *a, *b),
        (_, Float(a), Float(b)) => Float(floats(operator)?(*a, *b)),
        (_, Vec2(a), Vec2(b)) => Vec2(vectors(operator, *a, *b)?),
        (_, Vec2(a), Float(b)) => Vec2(vectors(operator, *a, [*b; 2])?),
        (_, Float(a), Vec2(b)) => Vec2(vectors(operator, [*a; 2], *b)?),
        (_, Vec3(a), Vec3(b)) => Vec3(vectors(operator, *a, *b)?),
        (_, Vec3(a), Float(b)) => Vec3(vectors(operator, *a, [*b; 3])?),
        (_, Float(a), Vec3(b)) => Vec3(vectors(operator, [*a; 3], *b)?),
        _ => return None,
    }))
}

pub(super) fn builtin(builtin: Builtin, arguments: &[Value], settings: Settings) -> Outcome {
    use Builtin as B;
    use Value::*;
    Some(Ok(match (builtin, arguments) {
        (B::Pi, []) => Float(maths::PI),
        (B::Tau, []) => Float(maths::TAU),
        (B::Dt, []) => Float(maths::tick_length(settings.tick_rate)),
        (B::SecondsToTicks, &[Float(x)]) => Int(maths::seconds_to_ticks(x, settings.tick_rate)),

        (B::Abs, &[Int(n)]) => return Some(maths::abs_int(n).map(Int)),
        (B::Sign, &[Int(n)]) => Int(maths::sign_int(n)),
        (B::Min, &[Int(a), Int(b)]) => Int(maths::min_int(a, b)),
        (B::Max, &[Int(a), Int(b)]) => Int(maths::max_int(a, b)),
        (B::Clamp, &[Int(n), Int(low), Int(high)]) => Int(maths::clamp_int(n, low, high)),
        (B::Wrap, &[Int(n), Int(size)]) => return Some(maths::wrap_int(n, size).map(Int)),
        (B::Hash, &[Int(a)]) => Float(maths::hash(a, 0, 0)),
        (B::Hash, &[Int(a), Int(b)]) => Float(maths::hash(a, b, 0)),
        (B::Hash, &[Int(a), Int(b), Int(c)]) => Float(maths::hash(a, b, c)),

        (B::Abs, &[Float(x)]) => Float(maths::abs(x)),
        (B::Sign, &[Float(x)]) => Float(maths::sign(x)),
        (B::Min, &[Float(a), Float(b)]) => Float(maths::min(a, b)),
        (B::Max, &[Float(a), Float(b)]) => Float(maths::max(a, b)),
        (B::Clamp, &[Float(x), Float(low), Float(high)]) => Float(maths::clamp(x, low, high)),
        (B::Wrap, &[Float(x), Float(size)]) => return Some(maths::wrap(x, size).map(Float)),
        (B::Sqrt, &[Float(x)]) => Float(maths::sqrt(x)),
        (B::Pow, &[Float(x), Float(y)]) => Float(maths::pow(x, y)),
        (B::Exp, &[Float(x)]) => Float(maths::exp(x)),
        (B::Log, &[Float(x)]) => Float(maths::log(x)),
        (B::Sin, &[Float(x)]) => Float(maths::sin(x)),
        (B::Cos, &[Float(x)]) => Float(maths::cos(x)),
        (B::Tan, &[Float(x)]) => Float(maths::tan(x)),
        (B::Asin, &[Float(x)]) => Float(maths::asin(x)),
        (B::Acos, &[Float(x)]) => Float(maths::acos(x)),
        (B::Atan, &[Float(x)]) => Float(maths::atan(x)),
        (B::Atan2, &[Float(y), Float(x)]) => Float(maths::atan2(y, x)),
        (B::Radians, &[Float(x)]) => Float(maths::radians(x)),
        (B::Degrees, &[Float(x)]) => Float(maths::degrees(x)),
        (B::Floor, &[Float(x)]) => Int(maths::floor(x)),
        (B::Ceil, &[Float(x)]) => Int(maths::ceil(x)),
        (B::Round, &[Float(x)]) => Int(maths::round(x)),
        (B::Truncate, &[Float(x)]) => Int(maths::int(x)),
        (B::Lerp, &[Float(a), Float(b), Float(t)]) => Float(maths::lerp(a, b, t)),
        (B::MoveToward, &[Float(a), Float(b), Float(step)]) => {
            Float(maths::move_toward(a, b, step))
        }

        (B::Vec2, &[Float(x), Float(y)]) => Vec2([x, y]),
        (B::Length, &[Vec2(v)]) => Float(vector::length(v)),
        (B::LengthSquared, &[Vec2(v)]) => Float(vector::length_squared(v)),
        (B::Normalized, &[Vec2(v)]) => Vec2(vector::normalized(v)),
        (B::Limited, &[Vec2(v), Float(limit)]) => Vec2(vector::limited(v, limit)),
        (B::Distance, &[Vec2(a), Vec2(b)]) => Float(vector::distance(a, b)),
        (B::Dot, &[Vec2(a), Vec2(b)]) => Float(vector::dot(a, b)),
        (B::Lerp, &[Vec2(a), Vec2(b), Float(t)]) => Vec2(vector::lerp(a, b, t)),
        (B::MoveToward, &[Vec2(a), Vec2(b), Float(step)]) => Vec2(vector::move_toward(a, b, step)),
        (B::Angle, &[Vec2(v)]) => Float(vector::angle(v)),
        (B::Rotated, &[Vec2(v), Float(angle)]) => Vec2(vector::rotated(v, angle)),
        (B::Perp, &[Vec2(v)]) => Vec2(vector::perp(v)),

        (B::Vec3, &[Float(x), Float(y), Float(z)]) => Vec3([x, y, z]),
        (B::Length, &[Vec3(v)]) => Float(vector::length(v)),
        (B::LengthSquared, &[Vec3(v)]) => Float(vector::length_squared(v)),
        (B::Normalized, &[Vec3(v)]) => Vec3(vector::normalized(v)),
        (B::Limited, &[Vec3(v), Float(limit)]) => Vec3(vector::limited(v, limit)),
        (B::Distance, &[Vec3(a), Vec3(b)]) => Float(vector::distance(a, b)),
        (B::Dot, &[Vec3(a), Vec3(b)]) => Float(vector::dot(a, b)),
        (B::Lerp, &[Vec3(a), Vec3(b), Float(t)]) => Vec3(vector::lerp(a, b, t)),
        (B::MoveToward, &[Vec3(a), Vec3(b), Float(step)]) => Vec3(vector::move_toward(a, b, step)),
        (B::Cross, &[Vec3(a), Vec3(b)]) => Vec3(vector::cross(a, b)),

        (B::Repeat, [value, Int(count)]) => match usize::try_from(*count) {
            Ok(length @ ..=MAX_LENGTH) => List(Items::repeat(value.clone(), length)),
            Ok(_) => return Some(Err(Cause::TooLarge)),
            Err(_) => return Some(Err(Cause::BadLength(*count))),
        },
        _ => return None,
    }))
}

fn integers(operator: Binary, a: i32, b: i32) -> Outcome {
    let result = match operator {
        Binary::Add => maths::add(a, b),
        Binary::Subtract => maths::subtract(a, b),
        Binary::Multiply => maths::multiply(a, b),
        Binary::WrappingAdd => Ok(a.wrapping_add(b)),
        Binary::WrappingSubtract => Ok(a.wrapping_sub(b)),
        Binary::WrappingMultiply => Ok(a.wrapping_mul(b)),
        Binary::Divide => maths::divide(a, b),
        Binary::Remainder => maths::remainder(a, b),
        Binary::ShiftLeft => Ok(maths::shift_left(a, b)),
        Binary::ShiftRight => Ok(maths::shift_right(a, b)),
        Binary::BitAnd => Ok(a & b),
        Binary::BitXor => Ok(a ^ b),
        Binary::BitOr => Ok(a | b),
        _ => return None,
    };
    Some(result.map(Value::Int))
}

fn floats(operator: Binary) -> Option<fn(f32, f32) -> f32> {
    Some(match operator {
        Binary::Add => |a, b| a + b,
        Binary::Subtract => |a, b| a - b,
        Binary::Multiply => |a, b| a * b,
        Binary::Divide => |a, b| a / b,
        Binary::Remainder => |a, b| a % b,
        _ => return None,
    })
}

fn vectors<const N: usize>(operator: Binary, a: [f32; N], b: [f32; N]) -> Option<[f32; N]> {
    let apply = floats(operator)?;
    Some(from_fn(|axis| apply(a[axis], b[axis])))
}
