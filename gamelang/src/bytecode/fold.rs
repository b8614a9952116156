//! Words that are known before the program runs, so that they can stand in instructions.

use gamelang_builtins::Plain;

use super::*;

/// Looking deeper at each node of a long sum would take quadratic time.
const DEPTH: u32 = 6;

#[derive(Clone, Copy)]
pub(super) enum Known {
    Int(i32),
    Float(f32),
    Vec2(f32, f32),
}

impl Known {
    pub(super) fn of(program: &Program, expr: &Expr) -> Option<Self> {
        match fold(program, expr, DEPTH)? {
            Plain::Boolean(truth) => Some(Self::Int(truth.into())),
            Plain::Int(number) => Some(Self::Int(number)),
            Plain::Float(number) => Some(Self::Float(number)),
            Plain::Vec2([x, y]) => Some(Self::Vec2(x, y)),
            _ => None,
        }
    }

    pub(super) fn kind(self) -> Kind {
        match self {
            Self::Int(_) => Kind::Int,
            Self::Float(_) => Kind::Float,
            Self::Vec2(..) => Kind::Vec2,
        }
    }

    pub(super) fn bits(self) -> u64 {
        match self {
            Self::Int(number) => number.cast_unsigned().into(),
            Self::Float(number) => number.to_bits().into(),
            Self::Vec2(x, y) => u64::from(x.to_bits()) | u64::from(y.to_bits()) << 32,
        }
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
