//! From a value back to the code that gives it.

use super::value::{Items, Value};
use crate::program::checked::{Builtin, Expr, ExprKind, Field, Program, Type, Unary};
use crate::source::Span;

/// The value written out in full, or `None` if an error has left it with the wrong type.
pub(super) fn literal(program: &Program, value: &Value, ty: &Type, span: Span) -> Option<Expr> {
    let part = |value, ty| literal(program, value, ty, span);
    let fields = |values: &Items, fields: &[Field]| {
        let pairs = values.iter().zip(fields).enumerate();
        pairs
            .map(|(index, (value, field))| Some((index, literal(program, value, &field.ty, span)?)))
            .collect::<Option<Vec<_>>>()
    };
    let vector = |builtin, parts: &[f32]| {
        let parts = parts
            .iter()
            .map(|x| Expr::new(float(*x), Type::Float, span));
        ExprKind::Builtin(builtin, parts.collect())
    };
    let kind = match (value, ty) {
        (Value::Null, _) => ExprKind::Null,
        (_, Type::Optional(inner)) => {
            ExprKind::Unary(Unary::ToOptional, Box::new(part(value, inner)?))
        }
        (Value::Int(n), _) => ExprKind::Int(*n),
        (Value::Float(x), _) => float(*x),
        (Value::Boolean(b), _) => ExprKind::Boolean(*b),
        (Value::String(text), _) => ExprKind::String(text.to_string()),
        (Value::Vec2(v), _) => vector(Builtin::Vec2, v),
        (Value::Vec3(v), _) => vector(Builtin::Vec3, v),
        (Value::Record(values), Type::Record(id)) => {
            ExprKind::Record(fields(values, &program.records[*id].fields)?)
        }
        (Value::Variant(index, values), Type::Enum(id)) => {
            let variant = program.enums[*id].variants.get(*index as usize)?;
            ExprKind::Variant(*index as usize, fields(values, &variant.fields)?)
        }
        (Value::List(values), Type::List(element)) => ExprKind::List(
            values
                .iter()
                .map(|value| part(value, element))
                .collect::<Option<_>>()?,
        ),
        (Value::Map(items), Type::Map(keys, values)) => {
            let entries = items.entries().iter();
            let entries =
                entries.map(|[key, value]| Some((part(key, keys)?, part(value, values)?)));
            ExprKind::Map(entries.collect::<Option<_>>()?)
        }
        _ => return None,
    };
    Some(Expr::new(kind, ty.clone(), span))
}

/// Processors differ in the NaN that they make, and the compiler's output must not.
fn float(x: f32) -> ExprKind {
    ExprKind::Float(if x.is_nan() { f32::NAN } else { x })
}
