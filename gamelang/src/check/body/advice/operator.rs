//! An operator on values that it does not apply to.

use crate::check::body::convert::{is_invalid, present};
use crate::check::body::{Body, invalid};
use crate::diagnostic::{Code, Diagnostic};
use crate::program::checked::{Expr, Type};
use crate::source::Span;
use crate::syntax::tree::{BinaryOperator as Operator, UnaryOperator};

impl Body<'_, '_> {
    pub(in crate::check::body) fn not_optional(
        &mut self,
        operator: &str,
        ty: &Type,
        span: Span,
    ) -> Expr {
        if is_invalid(ty) {
            return invalid(span);
        }
        let message = format!(
            "`{operator}` needs an optional, found `{}`",
            self.type_name(ty)
        );
        let help = match ty {
            Type::Entity(_) => format!(
                "to ask whether it lives, write `{}.alive`",
                self.quote(span)
            ),
            _ => "this is never null, so use it as it is".to_owned(),
        };
        self.fail(Diagnostic::new(Code::NOT_OPTIONAL, span, message).help(help))
    }

    pub(in crate::check::body) fn wrong_operand(
        &mut self,
        operator: UnaryOperator,
        operand: &Expr,
        span: Span,
    ) -> Expr {
        let symbol = if operator == UnaryOperator::Negate {
            '-'
        } else {
            '!'
        };
        let message = format!(
            "`{symbol}` does not apply to `{}`",
            self.type_name(&operand.ty)
        );
        let mut diagnostic = Diagnostic::new(Code::WRONG_OPERANDS, span, message);
        let text = self.quote(operand.span);
        diagnostic.help = match (operator, &operand.ty) {
            (UnaryOperator::Not, Type::Entity(_)) => {
                Some(format!("write `!{text}.alive`, or `!({text} has …)`"))
            }
            (UnaryOperator::Not, Type::Enum(_)) => {
                Some(format!("to negate a test, write `!({text} is …)`"))
            }
            (UnaryOperator::Not, Type::Optional(_)) => Some(format!("write `{text} == null`")),
            (_, Type::Optional(_)) => Some(self.optional_advice(&text)),
            (UnaryOperator::Not, _) => Some(format!(
                "`!` takes a `Boolean`: compare it, as in `{text} == …`"
            )),
            _ => Some("`-` takes a number or a vector; `!` negates a `Boolean`".to_owned()),
        };
        self.fail(diagnostic)
    }

    pub(in crate::check::body) fn wrong_operands(
        &mut self,
        operator: Operator,
        at: Span,
        left: &Expr,
        right: &Expr,
    ) {
        let (left_name, right_name) = (self.type_name(&left.ty), self.type_name(&right.ty));
        let message = format!(
            "`{}` does not apply to `{left_name}` and `{right_name}`",
            operator.symbol()
        );
        let mut diagnostic = Diagnostic::new(Code::WRONG_OPERANDS, at, message)
            .related(left.span, format!("this is `{left_name}`"))
            .related(right.span, format!("this is `{right_name}`"));
        let optional = [left, right]
            .into_iter()
            .find(|operand| matches!(operand.ty, Type::Optional(_)));
        let fits_if_present = self
            .find_overload(operator, present(&left.ty), present(&right.ty))
            .is_some();
        diagnostic.help = match (operator, &left.ty, &right.ty) {
            _ if fits_if_present => {
                optional.map(|operand| self.optional_advice(&self.quote(operand.span)))
            }
            (Operator::Add, Type::String, _) | (Operator::Add, _, Type::String) => {
                Some("put values into a string with braces, as in `\"score {points}\"`".to_owned())
            }
            (Operator::Add, Type::List(_), _) => Some("add one element with `.push(…)`".to_owned()),
            (Operator::BitXor, Type::Int | Type::Float, _) => {
                Some("for a power, write `pow(base, exponent)`".to_owned())
            }
            (Operator::And | Operator::Or, ..) => {
                Some("each side must be a `Boolean`, such as `n != 0`".to_owned())
            }
            (
                Operator::Add | Operator::Subtract,
                Type::Vec2 | Type::Vec3,
                Type::Int | Type::Float,
            ) => Some(
                "change one component, such as `.x`, or make a vector of the number".to_owned(),
            ),
            (
                Operator::Less
                | Operator::LessOrEqual
                | Operator::Greater
                | Operator::GreaterOrEqual,
                Type::Boolean,
                _,
            ) => Some("comparisons do not chain: write `a < b && b < c`".to_owned()),
            (Operator::Equal | Operator::NotEqual, ty, _)
                if self.checker.state_of(ty).is_some() =>
            {
                Some(format!(
                    "test for a state with `{} is …`",
                    self.quote(left.span)
                ))
            }
            (Operator::Equal | Operator::NotEqual, ..) => {
                Some("compare two values of one type".to_owned())
            }
            (
                Operator::Less
                | Operator::LessOrEqual
                | Operator::Greater
                | Operator::GreaterOrEqual,
                Type::Vec2 | Type::Vec3,
                _,
            ) => Some("vectors have no order: compare their `.length()`, or their `.x`".to_owned()),
            (_, Type::Record(record), _) => self.checker.program.records[*record]
                .fields
                .first()
                .map(|field| {
                    format!(
                        "name one of its fields, as in `{}.{}`",
                        self.quote(left.span),
                        field.header.name
                    )
                }),
            _ => None,
        };
        diagnostic.help.get_or_insert_with(|| {
            let kinds = match operator {
                Operator::Add => "two numbers, vectors, strings or lists",
                Operator::Subtract | Operator::Multiply | Operator::Divide => "numbers or vectors",
                Operator::Less
                | Operator::LessOrEqual
                | Operator::Greater
                | Operator::GreaterOrEqual => "two numbers, strings or entities",
                Operator::Remainder => "two numbers",
                _ => "two `Int`s",
            };
            format!("give `{}` {kinds}", operator.symbol())
        });
        self.report(diagnostic);
    }
}
