//! Carries single values between two schemas, again and again, and keeps no account of losses.

use std::mem::take;
use std::sync::Arc;

use gamelang_builtins::schema::{Body, Schema, Shape};

use super::{Destination, Known, Migration};
use crate::FileError;
use crate::data::Value;

pub struct Translator {
    from: Arc<Schema>,
    to: Arc<Schema>,
    known: Known,
}

/// Gives a computed default, by the positions of its type, variant and field.
type Defaults<'a> = &'a mut dyn FnMut([usize; 3]) -> Option<Value>;

impl Translator {
    pub fn new(from: Arc<Schema>, to: Arc<Schema>) -> Self {
        Self {
            from,
            to,
            known: Known::default(),
        }
    }

    /// A part that has no place gives way to the default of its field. With no such field around
    /// it, that is the default of the whole, if there is one.
    pub fn translate(
        &mut self,
        value: &Value,
        [from, to]: [&Shape; 2],
        defaults: Defaults<'_>,
    ) -> Option<Value> {
        let mut destination = Computed(defaults);
        let mut migration = Migration {
            known: take(&mut self.known),
            is_muted: true,
            ..Migration::new(&self.from, &self.to, &mut destination)
        };
        let carried = migration.value(value, from, to, &"").ok().flatten();
        let carried = carried.or_else(|| migration.fresh(to).ok().flatten());
        self.known = migration.known;
        carried
    }

    /// The zero value of a field of the schema translated to, whatever its default.
    pub fn zero_of(schema: &Schema, [ty, variant, field]: [usize; 3]) -> Option<Value> {
        let shape = &schema.fields(ty, variant)[field].shape;
        let &Shape::Named(ty) = shape else {
            return Value::zero(shape);
        };
        let fields = |variant| {
            let all = 0..schema.fields(ty, variant).len();
            (all.map(|field| Self::zero_of(schema, [ty, variant, field]))).collect::<Option<_>>()
        };
        match schema.types[ty].body {
            Body::Record(_) => Some(Value::Record(fields(0)?)),
            Body::Choice { default, .. } => Some(Value::Variant(default as u32, fields(default)?)),
            Body::Host => None,
        }
    }
}

struct Computed<'a>(Defaults<'a>);

impl Destination for Computed<'_> {
    fn default(&mut self, ty: usize, variant: usize, field: usize) -> Result<Value, FileError> {
        (self.0)([ty, variant, field]).ok_or_else(|| FileError::unfit("a field has no value"))
    }

    fn host_value(&mut self, _: usize, value: &Value) -> Result<Value, String> {
        Ok(value.clone())
    }

    fn keeps_component(&self, _: usize) -> bool {
        true
    }

    fn keeps_resource(&self, _: usize) -> bool {
        true
    }
}
