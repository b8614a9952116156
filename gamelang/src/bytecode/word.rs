//! Expressions whose value fits in a word.

use gamelang_builtins::Overload;
use gamelang_builtins::table::{Signature, Ty};

use super::*;

/// The right side of an operator.
#[derive(Clone, Copy)]
pub(super) enum Operand {
    Word(Word),
    Known(Known),
}

impl Builder<'_, '_> {
    /// A word that holds the value until code runs that may write locals.
    pub(super) fn word(&mut self, expr: &Expr) -> Word {
        self.word_before(expr, false)
    }

    /// With `must_last`, the word holds the value whatever runs next.
    pub(super) fn word_before(&mut self, expr: &Expr, must_last: bool) -> Word {
        if let Some(Register::Word(word, _)) = self.own_register(expr, must_last) {
            return word;
        }
        let to = self.new_word();
        self.word_into(expr, to);
        to
    }

    /// The register of a local that is the whole expression.
    pub(super) fn own_register(&self, expr: &Expr, must_last: bool) -> Option<Register> {
        let id = expr.plain_local()?;
        (!(must_last && self.local(id).mutable)).then(|| self.locals[&id])
    }

    /// Writes `to` only when nothing is left to evaluate, so it may be a local that is also read.
    pub(super) fn word_into(&mut self, expr: &Expr, to: Word) {
        let Some(kind) = kind(&expr.ty) else {
            // It never gives a value.
            return self.effect(expr);
        };
        if let Some(known) = Known::of(self.program, expr) {
            let bits = known.bits();
            return self.emit_at(expr.span, Instruction::Set { kind, to, bits });
        }
        self.scoped(|builder| builder.compute_word(expr, to, kind));
    }

    pub(super) fn operand(&mut self, expr: &Expr) -> Operand {
        Known::of(self.program, expr).map_or_else(|| Operand::Word(self.word(expr)), Operand::Known)
    }

    pub(super) fn in_word(&mut self, operand: Operand) -> Word {
        match operand {
            Operand::Word(word) => word,
            Operand::Known(known) => {
                let (kind, to, bits) = (known.kind(), self.new_word(), known.bits());
                self.emit(Instruction::Set { kind, to, bits });
                to
            }
        }
    }

    pub(super) fn set_word(&mut self, kind: Kind, to: Word, bits: u64) {
        self.emit(Instruction::Set { kind, to, bits });
    }

    pub(super) fn move_word(&mut self, to: Word, from: Word) {
        if to != from {
            self.emit(Instruction::Move { to, from });
        }
    }

    /// An operator that is neither a comparison nor a short cut.
    pub(super) fn arithmetic(
        &mut self,
        (operator, span): (Binary, Span),
        to: Word,
        (left, left_kind): (Word, Kind),
        (right, right_kind): (Operand, Kind),
    ) {
        if let Operand::Known(known) = right
            && let Some(instruction) = with_constant(operator, to, (left, left_kind), known)
        {
            return self.emit_at(span, instruction);
        }
        let right = self.in_word(right);
        let instruction = with_words(operator, to, (left, left_kind), (right, right_kind));
        self.emit_at(span, instruction);
    }

    fn compute_word(&mut self, expr: &Expr, to: Word, own: Kind) {
        match &expr.kind {
            _ if self.is_test(expr) => self.truth_into(expr, to),
            ExprKind::Unary(operator, operand)
                if let Some(builtin) = operator.builtin()
                    && kind(&operand.ty).is_some() =>
            {
                let function = overload(builtin, [&operand.ty]);
                self.maths(function, std::slice::from_ref(operand), to, expr.span);
            }
            ExprKind::Binary(operator, left, right) => {
                self.binary((*operator, expr.span), left, right, (to, own))
            }
            ExprKind::Builtin(Builtin::Vec2, parts) => {
                let left = self.word_before(&parts[0], writes_locals(&parts[1]));
                let right = self.word(&parts[1]);
                self.emit(Instruction::MakeVec2 { to, left, right });
            }
            ExprKind::Builtin(Builtin::Len, collection) => self.length(&collection[0], to),
            ExprKind::Builtin(builtin, arguments)
                if let function = overload(*builtin, arguments.iter().map(|it| &it.ty))
                    && is_on_words(function.signature()) =>
            {
                self.maths(function, arguments, to, expr.span);
            }
            _ => {
                if !self.direct(expr, Some(Register::Word(to, own))) {
                    let at = self.compute_value(expr);
                    self.emit(Instruction::Untag { to, at });
                }
            }
        }
    }

    fn binary(
        &mut self,
        (operator, span): (Binary, Span),
        left: &Expr,
        right: &Expr,
        (to, own): (Word, Kind),
    ) {
        let commutes = matches!(operator, Binary::Add | Binary::Multiply);
        let (left, right) = match Known::of(self.program, left) {
            Some(_) if commutes => (right, left),
            _ => (left, right),
        };
        if let (Binary::Multiply, ExprKind::Unary(Unary::IntToFloat, count)) =
            (operator, &left.kind)
            && let Some(Known::Float(right)) = Known::of(self.program, right)
        {
            let left = self.word(count);
            return self.emit(Instruction::ScaleIntConstant { to, left, right });
        }
        let kinds = [left, right].map(|it| kind(&it.ty).unwrap_or(own));
        let left = self.word_before(left, writes_locals(right));
        let right = self.operand(right);
        self.arithmetic((operator, span), to, (left, kinds[0]), (right, kinds[1]));
    }

    fn maths(&mut self, function: Overload, arguments: &[Expr], to: Word, span: Span) {
        let (left, right) = match arguments {
            [] => (to, to),
            [only] => (self.word(only), to),
            [first, second] => (
                self.word_before(first, writes_locals(second)),
                self.word(second),
            ),
            [first, rest @ ..] => {
                let left = self.word_before(first, rest.iter().any(writes_locals));
                let right = self.top().0;
                for argument in rest {
                    let to = self.new_word();
                    self.word_into(argument, to);
                }
                (left, right)
            }
        };
        self.emit_at(span, call(function, to, left, right));
    }
}

pub(super) fn call(function: Overload, to: Word, left: Word, right: Word) -> Instruction {
    Instruction::Maths {
        function,
        to,
        left,
        right,
    }
}

#[rustfmt::skip]
fn with_constant(operator: Binary, to: Word, (left, kind): (Word, Kind), right: Known) -> Option<Instruction> {
    use Instruction::*;
    Some(match (operator, right) {
        (Binary::Multiply, Known::Float(right)) if kind == Kind::Vec2 => ScaleVec2Constant { to, left, right },
        _ if kind == Kind::Vec2 => return None,
        (Binary::Add, Known::Int(right)) => AddIntConstant { to, left, right },
        (Binary::Subtract, Known::Int(it)) => AddIntConstant { to, left, right: it.checked_neg()? },
        (Binary::Add, Known::Float(right)) => AddFloatConstant { to, left, right },
        (Binary::Subtract, Known::Float(it)) => AddFloatConstant { to, left, right: -it },
        (Binary::Multiply, Known::Float(right)) => MultiplyFloatConstant { to, left, right },
        (Binary::Divide, Known::Float(right)) => DivideFloatConstant { to, left, right },
        _ => return None,
    })
}

#[rustfmt::skip]
fn with_words(operator: Binary, to: Word, one: (Word, Kind), other: (Word, Kind)) -> Instruction {
    use Instruction::*;
    use Kind::{Float, Int, Vec2};
    let (left, right) = (one.0, other.0);
    match (one.1, operator, other.1) {
        (Int, Binary::Add, _) => AddInt { to, left, right },
        (Int, Binary::Subtract, _) => SubtractInt { to, left, right },
        (Int, Binary::Multiply, _) => MultiplyInt { to, left, right },
        (Float, Binary::Add, _) => AddFloat { to, left, right },
        (Float, Binary::Subtract, _) => SubtractFloat { to, left, right },
        (Float, Binary::Multiply, Float) => MultiplyFloat { to, left, right },
        (Float, Binary::Divide, _) => DivideFloat { to, left, right },
        (Vec2, Binary::Add, _) => AddVec2 { to, left, right },
        (Vec2, Binary::Subtract, _) => SubtractVec2 { to, left, right },
        (Vec2, Binary::Multiply, Float) => ScaleVec2 { to, left, right },
        (Float, Binary::Multiply, Vec2) => ScaleVec2 { to, left: right, right: left },
        _ => call(operation(operator, [&type_of(one.1), &type_of(other.1)]), to, left, right),
    }
}

/// What computes an operator that is neither a comparison nor a short cut.
pub(super) fn operation(operator: Binary, operands: [&Type; 2]) -> Overload {
    let builtin = operator.builtin().expect("a jump does the others");
    overload(builtin, operands)
}

fn type_of(kind: Kind) -> Type {
    match kind {
        Kind::Int => Type::Int,
        Kind::Float => Type::Float,
        Kind::Boolean => Type::Boolean,
        Kind::Vec2 => Type::Vec2,
    }
}

fn is_on_words(signature: &Signature) -> bool {
    let parameters = signature.parameters.iter().map(|it| it.ty);
    parameters.chain([signature.result]).all(|ty| match ty {
        Ty::Numeric(numeric) => kind(&numeric.into()).is_some(),
        other => matches!(other, Ty::Boolean | Ty::Action),
    })
}
