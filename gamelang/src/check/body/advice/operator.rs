//! An operator on values that it does not apply to.

use crate::check::prelude::*;
use crate::syntax::tree::{BinaryOperator as Operator, UnaryOperator};

pub fn not_optional(body: &Body, operator: &str, ty: &Type, span: Span) -> Diagnostic {
    let (found, text) = (body.type_name(ty), body.quote(span));
    let message = format!("`{operator}` needs an optional, found `{found}`");
    let help = match ty {
        Type::Entity(_) => format!("to ask whether it lives, write `{text}.alive`"),
        _ => "this is never null, so use it as it is".to_owned(),
    };
    Diagnostic::new(Code::NOT_OPTIONAL, span, message).help(help)
}

pub fn wrong_operand(body: &Body, unary: UnaryOperator, operand: &Expr, span: Span) -> Diagnostic {
    let (found, text) = (body.type_name(&operand.ty), body.quote(operand.span));
    let symbol = match unary {
        UnaryOperator::Not => '!',
        UnaryOperator::Negate => '-',
    };
    let help = match (symbol, &operand.ty) {
        ('!', Type::Entity(_)) => format!("write `!{text}.alive`, or `!({text} has …)`"),
        ('!', Type::Enum(_)) => format!("to negate a test, write `!({text} is …)`"),
        ('!', Type::Optional(_)) => format!("write `{text} == null`"),
        ('!', _) => format!("`!` takes a `Boolean`: compare it, as in `{text} == …`"),
        (_, Type::Optional(_)) => super::optional(&text),
        _ => "`-` takes a number or a vector; `!` negates a `Boolean`".to_owned(),
    };
    let message = format!("`{symbol}` does not apply to `{found}`");
    Diagnostic::new(Code::WRONG_OPERANDS, span, message).help(help)
}

pub fn wrong_operands(
    body: &Body,
    operator: Operator,
    at: Span,
    left: &Expr,
    right: &Expr,
) -> Diagnostic {
    let symbol = operator.symbol();
    let (left_name, right_name) = (body.type_name(&left.ty), body.type_name(&right.ty));
    let message = format!("`{symbol}` does not apply to `{left_name}` and `{right_name}`");
    Diagnostic::new(Code::WRONG_OPERANDS, at, message)
        .related(left.span, format!("this is `{left_name}`"))
        .related(right.span, format!("this is `{right_name}`"))
        .help(operands_help(body, operator, left, right))
}

fn operands_help(body: &Body, operator: Operator, left: &Expr, right: &Expr) -> String {
    use Operator::*;
    let (program, text) = (&body.checker.program, body.quote(left.span));
    let is_order = operator.is_order();
    let if_present = body.find_overload(operator, present(&left.ty), present(&right.ty));
    let optional = ([left, right].into_iter()).find(|it| matches!(it.ty, Type::Optional(_)));
    let give = |kinds| format!("give `{}` {kinds}", operator.symbol());
    let help: &str = match (operator, &left.ty, &right.ty) {
        _ if let Some(it) = if_present.and(optional) => &super::optional(&body.quote(it.span)),
        (Add | Subtract | Multiply | Divide | Remainder, Type::Parameter(it), _)
            if !left.ty.is_bound_by(Bound::Number) =>
        {
            &format!("declare it as `{}: Number`", it.name)
        }
        (_, Type::Parameter(it), _) if is_order && left.ty == right.ty => {
            &format!("declare it as `{}: Ordered`", it.name)
        }
        (_, Type::Parameter(it), _) | (_, _, Type::Parameter(it)) => &format!(
            "it must suit each type that `{}` can be, and only an `Int` converts to every `Number`",
            it.name
        ),
        (Add, Type::String, _) | (Add, _, Type::String) => {
            "put values into a string with braces, as in `\"score {points}\"`"
        }
        (Add, Type::List(_), _) => "add one element with `.push(…)`",
        (BitXor, ty, _) if ty.is_number() => "for a power, write `pow(base, exponent)`",
        (Add | Subtract | Multiply | Divide, Type::Quat, _) | (Multiply, _, Type::Quat) => {
            "a rotation has only `q * other` and `q * vector`; undo one with `.inverse()`, and take a part of one with `slerp`"
        }
        (Multiply | Divide, ty, Type::Long | Type::Double)
        | (Multiply, Type::Long | Type::Double, ty)
            if ty.is_vector() =>
        {
            "a vector has 32 bits for each axis: narrow the number with `int` or `float`"
        }
        (And | Or, ..) => "each side must be a `Boolean`, such as `n != 0`",
        (Add | Subtract, ty, other) if ty.is_vector() && other.is_number() => {
            "change one component, such as `.x`, or make a vector of the number"
        }
        (Equal | NotEqual, ty, _) if program.state_of(ty).is_some() => {
            &format!("test for a state with `{text} is …`")
        }
        (Equal | NotEqual, ..) => "compare two values of one type",
        (_, ty, _) if is_order && ty.is_vector() => {
            "vectors have no order: compare their `.length()`, or their `.x`"
        }
        (_, Type::Record(id), _) if let [field, ..] = &program.records[*id].fields[..] => {
            let field = &field.header.name;
            &format!("name one of its fields, as in `{text}.{field}`")
        }
        _ if is_order => &give("two numbers, keys or tuples of one type"),
        (Add, ..) => &give("two numbers, vectors, strings or lists"),
        (Subtract | Multiply | Divide, ..) => &give("numbers or vectors"),
        (Remainder, ..) => &give("two numbers"),
        _ => &give("two whole numbers"),
    };
    help.to_owned()
}
