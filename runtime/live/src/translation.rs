//! Values between the program that the host was built with and the one that runs.

use std::collections::HashMap;
use std::sync::Arc;

use gamelang_runtime::__private::schema::{Schema, Shape};
use gamelang_runtime::__private::{Translator, Value};

use crate::Context;

pub(crate) struct Translation {
    built: Arc<Schema>,
    alike: HashMap<(usize, usize), bool>,
    outward: Translator,
    inward: Translator,
}

/// A type's position in the built schema, and in the running one.
pub(crate) type Types = (usize, usize);

impl Translation {
    pub(crate) fn new(
        built: &Arc<Schema>,
        running: &Arc<Schema>,
        alike: HashMap<Types, bool>,
    ) -> Self {
        Self {
            built: built.clone(),
            alike,
            outward: Translator::new(running.clone(), built.clone()),
            inward: Translator::new(built.clone(), running.clone()),
        }
    }

    /// What the host sees of a value: no new field, and the default for a new state or variant.
    pub(crate) fn shown(&mut self, value: &Value, types: Types) -> Option<Value> {
        if self.alike.get(&types) == Some(&true) {
            return Some(value.clone());
        }
        let shapes = [&Shape::Named(types.1), &Shape::Named(types.0)];
        (self.outward).translate(value, shapes, &mut |at| {
            Translator::zero_of(&self.built, at)
        })
    }

    /// A value of the host's for the running program, with the defaults of any new fields.
    pub(crate) fn taken(
        &mut self,
        game: &mut Context<'_>,
        value: &Value,
        shapes: [&Shape; 2],
    ) -> Option<Value> {
        (self.inward).translate(value, shapes, &mut |at| default(game, at))
    }

    /// The running program's `current` value, once the host has made `written` of what it saw.
    /// Gives nothing if that changes nothing.
    pub(crate) fn changed(
        &mut self,
        game: &mut Context<'_>,
        current: Option<&Value>,
        written: Value,
        types: Types,
    ) -> Option<Value> {
        // The host cannot have changed what it was never shown.
        let seen = match current {
            Some(current) => Some(self.shown(current, types)?),
            None => None,
        };
        if seen.as_ref().is_some_and(|seen| is_same(seen, &written)) {
            return None;
        }
        if self.alike.get(&types) == Some(&true) {
            return Some(written);
        }
        // The two must agree on the new fields, even where a default is random.
        let mut known = HashMap::new();
        let mut defaults = |at| (known.entry(at).or_insert_with(|| default(game, at))).clone();
        let shapes = [&Shape::Named(types.0), &Shape::Named(types.1)];
        let after = self.inward.translate(&written, shapes, &mut defaults)?;
        let before = seen.and_then(|seen| self.inward.translate(&seen, shapes, &mut defaults));
        Some(match current.zip(before) {
            Some((current, before)) => merge(current, &before, &after),
            None => after,
        })
    }
}

/// To the bit, unlike `==`. What is shared is not looked into.
pub(crate) fn is_same(one: &Value, other: &Value) -> bool {
    let parts = |one: &[Value], other: &[Value]| {
        std::ptr::eq(one, other)
            || one.len() == other.len() && one.iter().zip(other).all(|(a, b)| is_same(a, b))
    };
    match (one, other) {
        _ if let (Some(one), Some(other)) = (one.as_plain(), other.as_plain()) => {
            one.is_same(other, f64::to_bits)
        }
        (Value::List(one), Value::List(other)) => parts(one, other),
        (Value::Record(one), Value::Record(other)) => parts(one, other),
        (Value::Variant(variant, one), Value::Variant(own, other)) => {
            variant == own && parts(one, other)
        }
        (Value::Map(one), Value::Map(other)) => {
            one.shares_entries_with(other)
                || one.len() == other.len()
                    && (one.iter().zip(other)).all(|(a, b)| a.0 == b.0 && is_same(a.1, b.1))
        }
        _ => one == other,
    }
}

fn default(game: &mut Context<'_>, [ty, variant, field]: [usize; 3]) -> Option<Value> {
    game.field_default(ty, variant, field).ok()
}

/// `current`, with each part in which `after` differs from `before` taken from `after`.
fn merge(current: &Value, before: &Value, after: &Value) -> Value {
    let parts = |current: &[Value], before: &[Value], after: &[Value]| {
        let part = |(position, after)| match current.get(position).zip(before.get(position)) {
            Some((current, before)) => merge(current, before, after),
            None => Value::clone(after),
        };
        Vec::from_iter(after.iter().enumerate().map(part))
    };
    match (current, before, after) {
        _ if is_same(before, after) => current.clone(),
        (Value::Record(current), Value::Record(before), Value::Record(after)) => {
            Value::Record(parts(current, before, after).into())
        }
        (Value::List(current), Value::List(before), Value::List(after))
            if current.len() == before.len() =>
        {
            Value::List(parts(current, before, after).into())
        }
        (
            Value::Variant(now, current),
            Value::Variant(seen, before),
            Value::Variant(set, after),
        ) if now == seen && seen == set => {
            Value::Variant(*now, parts(current, before, after).into())
        }
        (Value::Map(current), Value::Map(before), Value::Map(after)) => {
            let entry = |(key, after): (&Value, _)| match current.get(key).zip(before.get(key)) {
                Some((current, before)) => (key.clone(), merge(current, before, after)),
                None => (key.clone(), Value::clone(after)),
            };
            Value::Map(after.iter().map(entry).collect())
        }
        _ => after.clone(),
    }
}
