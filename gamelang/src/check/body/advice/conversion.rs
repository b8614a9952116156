//! A value of the wrong type.

use crate::check::prelude::*;

pub(super) const ROTATIONS: &str = "build a rotation with `axisAngle(axis, angle)`, `euler(yaw, pitch, roll)` or `lookRotation(forward)`; `quat()` is the identity";

/// How to use an optional as its value.
pub fn optional(value: &str) -> String {
    format!(
        "it may be null: use `if let x = {value} {{ … }}`, `{value} ?? fallback`, or `{value}!` to fault on null"
    )
}

pub fn conversion(body: &Body, value: &Expr, expected: &Type) -> String {
    let (text, wanted) = (body.quote(value.span), body.type_name(expected));
    match (&value.ty, expected) {
        (Type::Optional(inner), _) if **inner == Type::Never => {
            format!("only an optional, such as `{wanted}?`, can be null")
        }
        (Type::Optional(inner), _) if could_convert(inner, expected) => optional(&text),
        (Type::Optional(_), Type::Boolean) => {
            format!("write `{text} != null`, or use `if let`")
        }
        (Type::Float, Type::Int) | (Type::Vec2, Type::IVec2) | (Type::Vec3, Type::IVec3) => {
            format!("say how to narrow it: `round({text})`, or `floor`, `ceil` or `int`")
        }
        (Type::Double, Type::Long) => {
            format!("say how to narrow it: `round({text})`, or `floor`, `ceil` or `long`")
        }
        (found, _) if found.is_number() && expected.is_number() => {
            format!("narrow it with `{}({text})`", wanted.to_lowercase())
        }
        _ if *expected == Type::Quat => ROTATIONS.to_owned(),
        (Type::Quat, Type::Vec3) => format!("turn a vector by it, as in `{text} * vec3(0, 0, -1)`"),
        (found, Type::Boolean) if found.is_number() => format!("compare it: `{text} != 0`"),
        (Type::Entity(_), Type::Boolean) => {
            format!("write `{text}.alive`, or `!{text}.alive` for one that has ended")
        }
        (Type::Boolean, _) if expected.is_number() => {
            format!("write `if {text} {{ 1 }} else {{ 0 }}`")
        }
        (numeric!(), vector!()) => {
            let (name, axes) = (body.type_name(expected).to_lowercase(), expected.axes());
            match value.ty.axes().len() < axes.len() {
                true => format!("build a vector with `{name}({})`", axes.join(", ")),
                false => format!(
                    "write `{name}({text}.{})`",
                    axes.join(&format!(", {text}."))
                ),
            }
        }
        (_, Type::Parameter(_)) => {
            format!("the caller chooses `{wanted}`, so take the value from a parameter")
        }
        (Type::List(_), Type::List(_)) => {
            "collections never convert: build a new one with `.map(x => x)`".to_owned()
        }
        (Type::Tuple(_), vector!()) => {
            format!("build a vector with `{}(…)`", wanted.to_lowercase())
        }
        (Type::List(_), set) if set.is_set() => format!("write `set({text})`"),
        (Type::Map(key, _), set) if set.is_set() && **key == Type::Never => {
            "write `set([])`".to_owned()
        }
        (found, set) if found.is_set() && set.is_set() => {
            format!("collections never convert: write `set({text}.toList().map(x => x))`")
        }
        (set, Type::List(_)) if set.is_set() => format!("write `{text}.toList()`"),
        (_, Type::String) => format!("put it in a string: `\"{{{text}}}\"`"),
        (vector!(), _) if expected.is_number() => {
            format!("take one number of it: `{text}.x`, or `{text}.length()`")
        }
        (Type::List(_) | Type::Map(..) | Type::String, Type::Boolean) => {
            format!("write `!{text}.isEmpty()`")
        }
        (Type::List(element), _) if could_convert(element, expected) => {
            format!("pick one element, as in `{text}[0]`, or loop over it with `for`")
        }
        (found, Type::List(element)) if could_convert(found, element) => {
            format!("put it in a list: `[{text}]`")
        }
        (Type::Entity(_), _) => {
            format!("a handle is not its components: read one with `{text}[Component]`")
        }
        (Type::Enum(_), Type::Int) => {
            format!(
                "choose a number with `match`, or for an enum without fields write `{text}.index`"
            )
        }
        (_, Type::Entity(_)) => {
            "give a handle: `self`, an element of a `query`, or what `spawn` gives".to_owned()
        }
        (_, Type::Enum(_)) => {
            format!("name one of the variants of `{wanted}`")
        }
        (_, Type::Record(_)) => format!("build one with `{wanted}(…)`"),
        (_, Type::Boolean) => format!("compare it with something, as in `{text} == …`"),
        _ => format!("write a value of type `{wanted}` here, or change the type that is expected"),
    }
}

/// Whether a `result` differs from what the `place` holds only by having fractions.
pub fn drops_fraction(place: &Type, result: &Type) -> bool {
    place.number().is_whole() && !result.number().is_whole() && place.axes() == result.axes()
}

/// The error for `cash *= 1.1`, where to narrow the `1.1` would multiply by 1.
pub fn fractional_update(
    body: &Body,
    place: &Expr,
    (operator, value, is_operation): (tree::BinaryOperator, &Expr, bool),
) -> Diagnostic {
    let (wanted, found) = (body.type_name(&place.ty), body.type_name(&value.ty));
    let narrow = body.type_name(&place.ty.number()).to_lowercase();
    let (old, sign, mut text) = (
        body.quote(place.span),
        operator.symbol(),
        body.quote(value.span),
    );
    if is_operation {
        text = format!("({text})");
    }
    let message = format!("expected `{wanted}`, found `{found}`");
    Diagnostic::new(Code::TYPE_MISMATCH, value.span, message).help(format!(
        "narrow the result: `{old} = {narrow}({old} {sign} {text})`"
    ))
}

/// The error for a literal that is wide only because the type that is expected cannot hold it.
pub fn out_of_range(body: &Body, value: &Expr, expected: &Type) -> Option<Diagnostic> {
    let (problem, help) = match (&value.kind, expected) {
        _ if !body
            .quote(value.span)
            .starts_with(|it: char| it == '-' || it.is_ascii_digit()) =>
        {
            return None;
        }
        (&ExprKind::Long(number), Type::Int) => (
            "does not fit in an `Int`",
            match u32::try_from(number) {
                Ok(bits) => format!(
                    "use a `Long` here, or write `{bits:#X}` for the `Int` with these 32 bits"
                ),
                Err(_) => "use a `Long` here".to_owned(),
            },
        ),
        (ExprKind::Long(_), Type::Float) => (
            "is too large to become a `Float` by itself",
            "add `.0` to make it one".to_owned(),
        ),
        (ExprKind::Double(_), Type::Float) => (
            "does not fit in a `Float`",
            "use a `Double` here".to_owned(),
        ),
        _ => return None,
    };
    let message = format!("this number {problem}");
    Some(Diagnostic::new(Code::NUMBER_OUT_OF_RANGE, value.span, message).help(help))
}
