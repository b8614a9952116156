//! Words that are known before the program runs, so that they can stand in instructions.

use gamelang_builtins::maths;
use gamelang_bytecode::Kind;

use crate::program::{Binary, Builtin, Expr, ExprKind, Program, Root, Type, Unary};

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
        fold(program, expr, DEPTH)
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

fn fold(program: &Program, expr: &Expr, depth: u32) -> Option<Known> {
    let part = |expr| fold(program, expr, depth.checked_sub(1)?);
    let float = |expr| match part(expr)? {
        Known::Float(number) => Some(number),
        _ => None,
    };
    Some(match &expr.kind {
        ExprKind::Int(number) => Known::Int(*number),
        ExprKind::Boolean(value) => Known::Int((*value).into()),
        ExprKind::Float(number) => Known::Float(*number),
        ExprKind::Builtin(Builtin::Pi, _) => Known::Float(maths::PI),
        ExprKind::Builtin(Builtin::Tau, _) => Known::Float(maths::TAU),
        ExprKind::Builtin(Builtin::Dt, _) => {
            Known::Float(maths::tick_length(program.settings.tick_rate))
        }
        ExprKind::Builtin(Builtin::Vec2, parts) => {
            Known::Vec2(float(&parts[0])?, float(&parts[1])?)
        }
        ExprKind::Read(place) if place.steps.is_empty() => match place.root {
            Root::Constant(id) => part(&program.constants[id].value)?,
            _ => return None,
        },
        ExprKind::Unary(operator, operand) => match (operator, part(operand)?) {
            (Unary::IntToFloat, Known::Int(number)) => Known::Float(maths::float(number)),
            (Unary::Negate, Known::Int(number)) => Known::Int(number.checked_neg()?),
            (Unary::Negate, Known::Float(number)) => Known::Float(-number),
            _ => return None,
        },
        ExprKind::Binary(operator, left, right) if expr.ty == Type::Float => {
            let (right, left) = (float(right)?, float(left)?);
            Known::Float(match operator {
                Binary::Add => left + right,
                Binary::Subtract => left - right,
                Binary::Multiply => left * right,
                Binary::Divide => left / right,
                _ => return None,
            })
        }
        _ => return None,
    })
}
