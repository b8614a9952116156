//! Words that are known before the program runs, so that they can stand in instructions.

use gamelang_builtins::Plain;

use super::*;

/// Looking deeper at each node of a long sum would take quadratic time.
const DEPTH: u32 = 6;

#[derive(Clone, Copy)]
pub(super) struct Known(Plain);

impl Known {
    pub(super) fn of(program: &Program, expr: &Expr) -> Option<Self> {
        fold(program, expr, DEPTH).map(Self)
    }

    /// A vector is too large for one.
    pub(super) fn input(self) -> Option<Input> {
        match self.0 {
            Plain::Boolean(truth) => Some(Input::Boolean(truth)),
            Plain::Int(number) => Some(Input::Int(number)),
            Plain::Float(number) => Some(Input::Float(number)),
            Plain::Vec2(_) | Plain::Vec3(_) => None,
        }
    }

    pub(super) fn set(self, to: Word) -> Instruction {
        let (kind, bits) = match self.0 {
            Plain::Boolean(truth) => (Kind::Boolean, [truth.into(), 0, 0]),
            Plain::Int(number) => (Kind::Int, [number.cast_unsigned(), 0, 0]),
            Plain::Float(number) => (Kind::Float, [number.to_bits(), 0, 0]),
            Plain::Vec2([x, y]) => (Kind::Vec2, [x.to_bits(), y.to_bits(), 0]),
            Plain::Vec3(axes) => (Kind::Vec3, axes.map(f32::to_bits)),
        };
        Instruction::Set { kind, to, bits }
    }
}

impl<T: Into<Plain>> From<T> for Known {
    fn from(value: T) -> Self {
        Self(value.into())
    }
}

fn fold(program: &Program, expr: &Expr, depth: u32) -> Option<Plain> {
    let part = |expr| fold(program, expr, depth.checked_sub(1)?);
    let (builtin, arguments) = match &expr.kind {
        ExprKind::Int(number) => return Some(Plain::Int(*number)),
        ExprKind::Float(number) => return Some(Plain::Float(*number)),
        ExprKind::Boolean(truth) => return Some(Plain::Boolean(*truth)),
        ExprKind::Read(place)
            if let (core::Root::Constant(id), []) = (&place.root, &place.steps[..]) =>
        {
            return part(&program.constants[*id].value);
        }
        ExprKind::Unary(operator, operand) => (operator.builtin()?, vec![part(operand)?]),
        ExprKind::Binary(operator, left, right) => {
            (operator.builtin()?, vec![part(left)?, part(right)?])
        }
        ExprKind::Builtin(builtin, all) => (*builtin, all.iter().map(part).collect::<Option<_>>()?),
        _ => return None,
    };
    // What faults is left for the game to report.
    builtin.fold(&arguments, program.settings.tick_rate)?.ok()
}
