//! What must hold among the fields that a machine keeps for itself in each state.

use std::collections::BTreeSet;

use gamelang_builtins::schema::{Body, Field, Period, Role, Schema, Shape};

use crate::data::Value;

/// Why no running machine could have left a state's record like this, if that is so.
pub(crate) fn contradiction(
    fields: &[Field],
    values: &[Value],
    schema: &Schema,
) -> Option<&'static str> {
    let is_bad_divisor = |(field, value): (&Field, &Value)| match (field.role, value) {
        (Role::Period, Value::Int(period)) => !Period(*period).is_valid(),
        (Role::Delay, Value::Int(delay)) => *delay <= 0,
        _ => false,
    };
    if fields.iter().zip(values).any(is_bad_divisor) {
        return Some("a machine has a duration of less than a tick");
    }
    let child = position(fields, Role::Child)?;
    let Shape::Named(ty) = fields[child].shape else {
        return None;
    };
    let Body::Choice { variants, .. } = &schema.types[ty].body else {
        return None;
    };
    let role = |state: &Value| Some(variants.get(variant(state)? as usize)?.role);
    let part = |role| position(fields, role).map(|index| &values[index]);

    let next = part(Role::Next).filter(|next| !matches!(next, Value::Null));
    let is_between = |state: &Value| role(state) == Some(Role::Between);
    if is_between(&values[child]) != next.is_some() || next.is_some_and(is_between) {
        return Some("a machine's timed transition contradicts its active state");
    }
    let Some(Value::List(covered)) = part(Role::Covered) else {
        return None;
    };
    let chain = || covered.iter().chain([&values[child]]);
    if covered.iter().any(is_between)
        || chain()
            .skip(1)
            .any(|state| role(state) != Some(Role::Stack))
    {
        return Some("a machine has a state suspended under one that is not a stack state");
    }
    let distinct: BTreeSet<_> = chain().map(variant).collect();
    (distinct.len() <= covered.len()).then_some("a machine is in one state twice")
}

/// Whether a timed transition is under way in this state or an active one inside it.
pub(crate) fn is_in_transition(fields: &[Field], values: &[Value], schema: &Schema) -> bool {
    if position(fields, Role::Next).is_some_and(|next| !matches!(values[next], Value::Null)) {
        return true;
    }
    let active_child = || {
        let child = position(fields, Role::Child)?;
        let (Shape::Named(ty), Value::Variant(variant, held)) =
            (&fields[child].shape, &values[child])
        else {
            return None;
        };
        match (
            &schema.fields(*ty, *variant as usize).first()?.shape,
            held.first()?,
        ) {
            (Shape::Named(record), Value::Record(values)) => {
                Some((schema.fields(*record, 0), values))
            }
            _ => None,
        }
    };
    active_child().is_some_and(|(fields, values)| is_in_transition(fields, values, schema))
}

pub(crate) fn position(fields: &[Field], role: Role) -> Option<usize> {
    fields.iter().position(|field| field.role == role)
}

fn variant(state: &Value) -> Option<u32> {
    if let Value::Variant(variant, _) = state {
        Some(*variant)
    } else {
        None
    }
}
