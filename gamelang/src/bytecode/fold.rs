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

    /// It holds only one word.
    pub(super) fn input(self) -> Option<Input> {
        match self.0 {
            Plain::Boolean(truth) => Some(Input::Boolean(truth)),
            Plain::Int(number) => Some(Input::Int(number)),
            Plain::Float(number) => Some(Input::Float(number)),
            _ => None,
        }
    }

    pub(super) fn set(self, to: Word) -> Instruction {
        Instruction::Set { to, value: self.0 }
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
        _ if let Some(value) = expr.plain() => return Some(value),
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
