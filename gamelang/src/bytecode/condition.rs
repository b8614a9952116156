//! Booleans as jumps.

use super::place::is_inert;
use super::*;

impl Builder<'_, '_> {
    /// Whether it is a Boolean that only [`Self::branch`] compiles.
    pub(super) fn is_test(&self, expr: &Expr) -> bool {
        match &expr.kind {
            ExprKind::Unary(Unary::Not, _) => expr.ty == Type::Boolean,
            ExprKind::Binary(operator, ..) => {
                matches!(operator, Binary::And | Binary::Or) || outcomes(*operator).is_some()
            }
            ExprKind::Exists(_) | ExprKind::Builtin(Builtin::IsEmpty, _) => true,
            _ => false,
        }
    }

    pub(super) fn truth_into(&mut self, expr: &Expr, to: Word) {
        let (no, end) = (self.label(), self.label());
        self.branch(expr, false, no);
        self.set_word(to, true.into());
        self.jump(end);
        self.bind(no);
        self.set_word(to, false.into());
        self.bind(end);
    }

    /// Jumps if the condition's value is `when`.
    pub(super) fn branch(&mut self, condition: &Expr, when: bool, target: Label) {
        self.scoped(|builder| match &condition.kind {
            ExprKind::Boolean(value) if *value == when => builder.jump(target),
            ExprKind::Boolean(_) => {}
            ExprKind::Unary(Unary::Not, operand) => builder.branch(operand, !when, target),
            ExprKind::Binary(operator @ (Binary::And | Binary::Or), left, right) => {
                let (deciding, past) = (*operator == Binary::Or, builder.label());
                builder.branch(left, deciding, if deciding == when { target } else { past });
                builder.branch(right, when, target);
                builder.bind(past);
            }
            ExprKind::Binary(operator, left, right) if let Some(holds) = outcomes(*operator) => {
                let when = if when { holds } else { holds.opposite() };
                builder.compare(when, left, right, target);
            }
            ExprKind::Exists(place) => {
                let found = builder.locate_to_read(place);
                if found.word().is_none() {
                    builder.at_place(&found, |path| Instruction::JumpFound { when, path, target });
                } else if when {
                    builder.jump(target);
                }
            }
            ExprKind::Builtin(Builtin::IsEmpty, collection) => {
                let length = builder.new_word();
                builder.length(&collection[0], length);
                builder.jump_on_zero(length, when, target);
            }
            ExprKind::Builtin(Builtin::Contains, arguments)
                if let [map, key] = &arguments[..]
                    && matches!(map.ty, Type::Map(..))
                    && is_inert(key) =>
            {
                let found = builder.locate_value(map);
                builder.reach(&found);
                let key = Step::Key(builder.slot(key, false), builder.compiler.look(&key.ty));
                builder.at_place(&found.then(key), |path| Instruction::JumpFound {
                    when,
                    path,
                    target,
                });
            }
            ExprKind::Call(call) if builder.inline_branch(call, when, target, condition.span) => {}
            _ => builder.test_zero(condition, !when, target),
        });
    }

    /// Jumps if whether an `Int` is zero, or a `Boolean` false, is `when`.
    fn test_zero(&mut self, value: &Expr, when: bool, target: Label) {
        let found = match &value.kind {
            ExprKind::Read(place) if !matches!(place.root, core::Root::Constant(_)) => {
                self.locate_to_read(place)
            }
            _ => Found::in_register(Register::Word(self.word(value), Kind::Int), value.span),
        };
        match found.word() {
            Some(word) => self.jump_on_zero(word, when, target),
            None => self.at_place(&found, |path| Instruction::JumpZero { when, path, target }),
        }
    }

    /// Jumps if whether the value is null is `when`.
    pub(super) fn jump_on_null(&mut self, found: &Found, when: bool, target: Label) {
        self.at_place(found, |path| Instruction::JumpNull { when, path, target });
    }

    /// Jumps if whether the value is of that variant is `when`.
    #[rustfmt::skip]
    pub(super) fn jump_on_variant(&mut self, found: &Found, variant: usize, when: bool, target: Label) {
        let variant = variant as u32;
        self.at_place(found, |path| Instruction::JumpVariant { when, path, variant, target });
    }

    /// Jumps if whether the `Int` is zero is `when`.
    pub(super) fn jump_on_zero(&mut self, word: Word, when: bool, target: Label) {
        let zero = Outcomes::EQUAL;
        self.jump_on_int(word, if when { zero } else { zero.opposite() }, 0, target);
    }

    pub(super) fn jump_on_int(&mut self, left: Word, when: Outcomes, right: i32, target: Label) {
        self.emit(jump_on_numbers(
            Kind::Int,
            when,
            left,
            Input::Int(right),
            target,
        ));
    }

    fn compare(&mut self, when: Outcomes, left: &Expr, right: &Expr, target: Label) {
        let on_equal = when.includes(Outcomes::EQUAL);
        let is_equality = when == Outcomes::EQUAL || when == Outcomes::EQUAL.opposite();
        match kind(&left.ty).filter(|_| is_equality || !left.ty.is_vector()) {
            Some(_) if left.ty.is_vector() => {
                let (to, function) = (self.new_word(), overload(Builtin::Equal, [&left.ty; 2]));
                let left = self.word_before(left, writes_locals(right));
                let right = self.input(right);
                self.emit(super::word::call(function, to, left, right));
                self.jump_on_zero(to, !on_equal, target);
            }
            Some(Kind::Int) if is_equality && matches!(right.kind, ExprKind::Int(0)) => {
                self.test_zero(left, on_equal, target);
            }
            Some(kind) => {
                let left = self.word_before(left, writes_locals(right));
                let right = self.input(right);
                self.emit(jump_on_numbers(kind, when, left, right, target));
            }
            None if matches!(right.kind, ExprKind::Null) => {
                let found = self.locate_value(left);
                self.jump_on_null(&found, on_equal, target);
            }
            None if let ExprKind::Variant(variant, fields) = &right.kind
                && is_equality
                && fields.is_empty()
                && matches!(left.ty, Type::Enum(_))
                && self.hosted(&left.ty).is_none() =>
            {
                let found = self.locate_value(left);
                self.jump_on_variant(&found, *variant, on_equal, target);
            }
            None if is_equality
                && is_inert(right)
                && !self.compares_hosted(Builtin::Equal, &left.ty) =>
            {
                let (found, other, when) =
                    (self.locate_value(left), self.slot(right, false), on_equal);
                self.at_place(&found, |path| Instruction::JumpEqual {
                    when,
                    path,
                    other,
                    target,
                });
            }
            None => {
                let at = match is_equality {
                    true => self.builtin(Builtin::Equal, &[left, right], &Type::Int, left.span),
                    false => self.library(Library::Order, [left, right], &Type::Int, left.span),
                };
                let to = self.new_word();
                let kind = if is_equality {
                    Kind::Boolean
                } else {
                    Kind::Float
                };
                self.emit(Instruction::Untag { kind, to, at });
                if is_equality {
                    self.jump_on_zero(to, !on_equal, target);
                } else {
                    self.emit(jump_on_numbers(kind, when, to, Input::Float(0.0), target));
                }
            }
        }
    }
}

#[rustfmt::skip]
pub(super) fn jump_on_numbers(kind: Kind, when: Outcomes, left: Word, right: Input, target: Label) -> Instruction {
    match kind {
        Kind::Float => Instruction::JumpFloat { when, left, right, target },
        Kind::Long => Instruction::JumpLong { when, left, right, target },
        Kind::Double => Instruction::JumpDouble { when, left, right, target },
        _ => Instruction::JumpInt { when, left, right, target },
    }
}

fn outcomes(operator: Binary) -> Option<Outcomes> {
    Some(match operator {
        Binary::Equal => Outcomes::EQUAL,
        Binary::NotEqual => Outcomes::EQUAL.opposite(),
        Binary::Less => Outcomes::LESS,
        Binary::LessOrEqual => Outcomes::AT_MOST,
        Binary::Greater => Outcomes::GREATER,
        Binary::GreaterOrEqual => Outcomes::AT_LEAST,
        _ => return None,
    })
}
