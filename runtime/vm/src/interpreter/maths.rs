//! The functions of words. Each is the one that generated Rust calls.

use gamelang_bytecode::{Maths, Reading, Word};
use gamelang_runtime::__private::{maths, vector};
use gamelang_runtime::{Cause, Vec2};

use super::frame::{Fallible, Frame};
use super::word::Bits;
use gamelang_runtime::__private::schema::Period;

impl Frame<'_, '_> {
    #[inline(always)]
    #[rustfmt::skip]
    pub(super) fn maths(&mut self, function: Maths, to: Word, left: Word, right: Word) -> Fallible {
        let (first, second): (u64, u64) = (self.get(left), self.get(right));
        let (i, j) = (i32::of(first), i32::of(second));
        let (x, y) = (f32::of(first), f32::of(second));
        let (u, v) = (Vec2::of(first), Vec2::of(second));
        let third = Word(right.0 + 1);
        let bits = match function {
            Maths::NegateInt => maths::negate(i)?.bits(),
            Maths::WrappingAdd => i.wrapping_add(j).bits(),
            Maths::WrappingSubtract => i.wrapping_sub(j).bits(),
            Maths::WrappingMultiply => i.wrapping_mul(j).bits(),
            Maths::NotInt => (!i).bits(),
            Maths::DivideInt => maths::divide(i, j)?.bits(),
            Maths::RemainderInt => maths::remainder(i, j)?.bits(),
            Maths::ShiftLeft => maths::shift_left(i, j).bits(),
            Maths::ShiftRight => maths::shift_right(i, j).bits(),
            Maths::And => first & second,
            Maths::Xor => first ^ second,
            Maths::Or => first | second,
            Maths::AbsInt => maths::abs_int(i)?.bits(),
            Maths::MinInt => maths::min_int(i, j).bits(),
            Maths::MaxInt => maths::max_int(i, j).bits(),
            Maths::ClampInt => maths::clamp_int(i, j, self.get(third)).bits(),
            Maths::SignInt => maths::sign_int(i).bits(),
            Maths::WrapInt => maths::wrap_int(i, j)?.bits(),
            Maths::IntToFloat => maths::float(i).bits(),
            Maths::Hash => maths::hash(i, j, self.get(third)).bits(),

            Maths::Negate => (-x).bits(),
            Maths::Remainder => (x % y).bits(),
            Maths::Abs => maths::abs(x).bits(),
            Maths::Min => maths::min(x, y).bits(),
            Maths::Max => maths::max(x, y).bits(),
            Maths::Clamp => maths::clamp(x, y, self.get(third)).bits(),
            Maths::Sign => maths::sign(x).bits(),
            Maths::Wrap => maths::wrap(x, y)?.bits(),
            Maths::Sqrt => maths::sqrt(x).bits(),
            Maths::Pow => maths::pow(x, y).bits(),
            Maths::Exp => maths::exp(x).bits(),
            Maths::Log => maths::log(x).bits(),
            Maths::Sin => maths::sin(x).bits(),
            Maths::Cos => maths::cos(x).bits(),
            Maths::Tan => maths::tan(x).bits(),
            Maths::Asin => maths::asin(x).bits(),
            Maths::Acos => maths::acos(x).bits(),
            Maths::Atan => maths::atan(x).bits(),
            Maths::Atan2 => maths::atan2(x, y).bits(),
            Maths::Radians => maths::radians(x).bits(),
            Maths::Degrees => maths::degrees(x).bits(),
            Maths::Floor => maths::floor(x).bits(),
            Maths::Ceil => maths::ceil(x).bits(),
            Maths::Round => maths::round(x).bits(),
            Maths::Truncate => maths::int(x).bits(),
            Maths::Lerp => maths::lerp(x, y, self.get(third)).bits(),
            Maths::MoveToward => maths::move_toward(x, y, self.get(third)).bits(),
            Maths::SecondsToTicks => maths::seconds_to_ticks(x, self.script.module.settings.tick_rate).bits(),
            Maths::SecondsToPeriod => Period::of_seconds(x, self.script.module.settings.tick_rate).0.bits(),
            Maths::IsDue => Period(i).is_due(j).bits(),

            Maths::NegateVec2 => (-u).bits(),
            Maths::MultiplyVec2 => (u * v).bits(),
            Maths::DivideVec2 => (u / v).bits(),
            Maths::ShrinkVec2 => (u / y).bits(),
            Maths::DivideByVec2 => (x / v).bits(),
            Maths::EqualVec2 => (u == v).bits(),
            Maths::WithX => u.with_x(y).bits(),
            Maths::WithY => u.with_y(y).bits(),
            Maths::Length => vector::length(u).bits(),
            Maths::LengthSquared => vector::length_squared(u).bits(),
            Maths::Normalized => vector::normalized(u).bits(),
            Maths::Limited => vector::limited(u, y).bits(),
            Maths::Distance => vector::distance(u, v).bits(),
            Maths::Dot => vector::dot(u, v).bits(),
            Maths::Angle => vector::angle(u).bits(),
            Maths::Rotated => vector::rotated(u, y).bits(),
            Maths::Perp => vector::perp(u).bits(),
            Maths::LerpVec2 => vector::lerp(u, v, self.get(third)).bits(),
            Maths::MoveTowardVec2 => vector::move_toward(u, v, self.get(third)).bits(),

            Maths::Tick => self.game.tick().bits(),
            Maths::Time => (maths::float(self.game.tick()) * self.script.dt).bits(),
            Maths::Alpha => self.game.alpha().bits(),
            Maths::MousePosition => self.game.input().mouse_position().bits(),
            Maths::MouseDelta => self.game.input().mouse_delta().bits(),
            Maths::Random => self.game.random().bits(),
            Maths::RandomBetween => self.game.random_between(x, y)?.bits(),
            Maths::RandomInt => self.game.random_int(i, j)?.bits(),
            Maths::Chance => self.game.chance(x).bits(),
        };
        self.set(to, bits);
        Ok(())
    }

    #[inline(never)]
    pub(super) fn action(
        &mut self,
        reading: Reading,
        to: Word,
        action: u32,
        player: Word,
    ) -> Result<(), Cause> {
        let action = (self.game.input()).action_for(action as usize, self.get(player))?;
        let bits = match reading {
            Reading::Down => action.down().bits(),
            Reading::Pressed => action.pressed().bits(),
            Reading::Released => action.released().bits(),
            Reading::Axis => action.axis().bits(),
            Reading::Vector => action.vector().bits(),
            Reading::Direction => action.direction() as u64,
        };
        self.set(to, bits);
        Ok(())
    }
}
