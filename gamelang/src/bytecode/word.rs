//! Expressions whose value is kept in words.

use gamelang_builtins::Overload;
use gamelang_builtins::table::{Signature, Ty};

use super::place::axis_of;
use super::*;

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
        let to = self.words_for(expr);
        self.word_into(expr, to);
        to
    }

    /// The register of a local, or of a local's axis, that is the whole expression.
    pub(super) fn own_register(&self, expr: &Expr, must_last: bool) -> Option<Register> {
        let ExprKind::Read(place) = &expr.kind else {
            return None;
        };
        let core::Root::Local(id) = place.root else {
            return None;
        };
        match (self.locals[&id], &place.steps[..]) {
            _ if must_last && self.local(id).mutable => None,
            (register, []) => Some(register),
            (Register::Word(vector, _), [core::Step::Field(axis)]) => {
                Some(axis_of(vector, *axis, &place.ty))
            }
            _ => None,
        }
    }

    /// Writes `to` only when nothing is left to evaluate, so it may be a local that is also read.
    pub(super) fn word_into(&mut self, expr: &Expr, to: Word) {
        let Some(kind) = kind(&expr.ty) else {
            // It never gives a value.
            return self.effect(expr);
        };
        if let Some(known) = Known::of(self.program, expr) {
            return self.emit_at(expr.span, known.set(to));
        }
        self.scoped(|builder| builder.compute_word(expr, to, kind));
    }

    pub(super) fn input(&mut self, expr: &Expr) -> Input {
        let known = Known::of(self.program, expr).and_then(Known::input);
        known.unwrap_or_else(|| Input::Word(self.word(expr)))
    }

    pub(super) fn set_word(&mut self, to: Word, known: Known) {
        self.emit(known.set(to));
    }

    pub(super) fn move_word(&mut self, kind: Kind, to: Word, from: Word) {
        if to != from {
            self.emit(Instruction::Move { kind, to, from });
        }
    }

    /// An operator that is neither a comparison nor a short cut.
    pub(super) fn arithmetic(
        &mut self,
        (operator, span): (Binary, Span),
        to: Word,
        (left, left_kind): (Word, Kind),
        (right, right_kind): (Input, Kind),
    ) {
        let builtin = operator.builtin().expect("a jump does the others");
        let function = overload(builtin, [&type_of(left_kind), &type_of(right_kind)]);
        self.emit_at(span, call(function, to, left, right));
    }

    /// New words with room for the value.
    fn words_for(&mut self, expr: &Expr) -> Word {
        self.new_words(kind(&expr.ty).unwrap_or(Kind::Int))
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
                    self.emit(Instruction::Untag { kind: own, to, at });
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
        let commutes = matches!(operator, Binary::Add | Binary::Multiply) && left.ty != Type::Quat;
        let (left, right) = match Known::of(self.program, left) {
            Some(_) if commutes => (right, left),
            _ => (left, right),
        };
        if let (Binary::Multiply, ExprKind::Unary(Unary::IntToFloat, count)) =
            (operator, &left.kind)
            && let Some(Input::Float(right)) = Known::of(self.program, right).and_then(Known::input)
        {
            let left = self.word(count);
            return self.emit(Instruction::ScaleInt { to, left, right });
        }
        let kinds = [left, right].map(|it| kind(&it.ty).unwrap_or(own));
        let left = self.word_before(left, writes_locals(right));
        let right = self.input(right);
        self.arithmetic((operator, span), to, (left, kinds[0]), (right, kinds[1]));
    }

    fn maths(&mut self, function: Overload, arguments: &[Expr], to: Word, span: Span) {
        let (left, right) = match arguments {
            [] => (to, Input::Word(to)),
            [only] => (self.word(only), Input::Word(to)),
            [first, second] => (
                self.word_before(first, writes_locals(second)),
                self.input(second),
            ),
            [first, rest @ ..] => {
                let left = self.word_before(first, rest.iter().any(writes_locals));
                let right = self.top().0;
                for argument in rest {
                    let to = self.words_for(argument);
                    self.word_into(argument, to);
                }
                (left, Input::Word(right))
            }
        };
        self.emit_at(span, call(function, to, left, right));
    }
}

pub(super) fn call(function: Overload, to: Word, left: Word, right: Input) -> Instruction {
    Instruction::Maths {
        function,
        to,
        left,
        right,
    }
}

fn type_of(kind: Kind) -> Type {
    kind.numeric().map_or(Type::Boolean, Type::from)
}

fn is_on_words(signature: &Signature) -> bool {
    let parameters = signature.parameters.iter().map(|it| it.ty);
    parameters
        .chain([signature.result])
        .all(|ty| matches!(ty, Ty::Numeric(_) | Ty::Boolean | Ty::Action))
}
