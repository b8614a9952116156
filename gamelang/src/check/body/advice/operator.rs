//! An operator on values that it does not apply to.

use crate::check::prelude::*;
use crate::syntax::tree::{BinaryOperator as Operator, UnaryOperator};

pub fn not_optional(body: &Body, operator: &str, ty: &Type, span: Span) -> Diagnostic {
    let message = format!(
        "`{operator}` needs an optional, found `{}`",
        body.type_name(ty)
    );
    let help = match ty {
        Type::Entity(_) => format!(
            "to ask whether it lives, write `{}.alive`",
            body.quote(span)
        ),
        _ => "this is never null, so use it as it is".to_owned(),
    };
    Diagnostic::new(Code::NOT_OPTIONAL, span, message).help(help)
}

pub fn wrong_operand(
    body: &Body,
    operator: UnaryOperator,
    operand: &Expr,
    span: Span,
) -> Diagnostic {
    let symbol = if operator == UnaryOperator::Negate {
        '-'
    } else {
        '!'
    };
    let message = format!(
        "`{symbol}` does not apply to `{}`",
        body.type_name(&operand.ty)
    );
    let mut diagnostic = Diagnostic::new(Code::WRONG_OPERANDS, span, message);
    let text = body.quote(operand.span);
    diagnostic.help = match (operator, &operand.ty) {
        (UnaryOperator::Not, Type::Entity(_)) => {
            Some(format!("write `!{text}.alive`, or `!({text} has …)`"))
        }
        (UnaryOperator::Not, Type::Enum(_)) => {
            Some(format!("to negate a test, write `!({text} is …)`"))
        }
        (UnaryOperator::Not, Type::Optional(_)) => Some(format!("write `{text} == null`")),
        (_, Type::Optional(_)) => Some(super::optional(&text)),
        (UnaryOperator::Not, _) => Some(format!(
            "`!` takes a `Boolean`: compare it, as in `{text} == …`"
        )),
        _ => Some("`-` takes a number or a vector; `!` negates a `Boolean`".to_owned()),
    };
    diagnostic
}

pub fn wrong_operands(
    body: &Body,
    operator: Operator,
    at: Span,
    left: &Expr,
    right: &Expr,
) -> Diagnostic {
    let (left_name, right_name) = (body.type_name(&left.ty), body.type_name(&right.ty));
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
    let fits_if_present = body
        .find_overload(operator, present(&left.ty), present(&right.ty))
        .is_some();
    diagnostic.help = match (operator, &left.ty, &right.ty) {
        _ if fits_if_present => optional.map(|operand| super::optional(&body.quote(operand.span))),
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
        (Operator::Add | Operator::Subtract, Type::Vec2 | Type::Vec3, Type::Int | Type::Float) => {
            Some("change one component, such as `.x`, or make a vector of the number".to_owned())
        }
        (
            Operator::Less | Operator::LessOrEqual | Operator::Greater | Operator::GreaterOrEqual,
            Type::Boolean,
            _,
        ) => Some("comparisons do not chain: write `a < b && b < c`".to_owned()),
        (Operator::Equal | Operator::NotEqual, ty, _)
            if body.checker.program.state_of(ty).is_some() =>
        {
            Some(format!(
                "test for a state with `{} is …`",
                body.quote(left.span)
            ))
        }
        (Operator::Equal | Operator::NotEqual, ..) => {
            Some("compare two values of one type".to_owned())
        }
        (
            Operator::Less | Operator::LessOrEqual | Operator::Greater | Operator::GreaterOrEqual,
            Type::Vec2 | Type::Vec3,
            _,
        ) => Some("vectors have no order: compare their `.length()`, or their `.x`".to_owned()),
        (_, Type::Record(record), _) => {
            body.checker.program.records[*record]
                .fields
                .first()
                .map(|field| {
                    format!(
                        "name one of its fields, as in `{}.{}`",
                        body.quote(left.span),
                        field.header.name
                    )
                })
        }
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
    diagnostic
}
