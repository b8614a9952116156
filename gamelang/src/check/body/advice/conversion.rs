//! A value of the wrong type.

use crate::check::prelude::*;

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
        (Type::Float, Type::Int) => {
            format!("say how to narrow it: `round({text})`, or `floor`, `ceil` or `int`")
        }
        (Type::Int | Type::Float, Type::Boolean) => format!("compare it: `{text} != 0`"),
        (Type::Entity(_), Type::Boolean) => format!("write `{text}.alive`"),
        (Type::Boolean, Type::Int | Type::Float) => {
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
        (Type::List(_), Type::List(_)) => {
            "collections never convert: build a new one with `.map(x => x)`".to_owned()
        }
        (Type::List(_), set) if set.is_set() => format!("write `set({text})`"),
        (set, Type::List(_)) if set.is_set() => format!("write `{text}.toList()`"),
        (_, Type::String) => format!("put it in a string: `\"{{{text}}}\"`"),
        (vector!(), Type::Float) => {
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
