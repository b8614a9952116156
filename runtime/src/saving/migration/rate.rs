//! Counts a game's time again, in ticks of another length.

use gamelang_builtins::schema::{Field, Held, Period, Role, Schema, Script, Shape};

use super::started;
use crate::data::{Image, Parts, Value, clock_in, script_in, stop_fields};
use crate::saving::FileError;

/// The image, whose schema this is, with each count of ticks that the language keeps converted.
pub(super) fn convert(
    image: &Image,
    schema: &Schema,
    [from, to]: [u32; 2],
) -> Result<Image, FileError> {
    let conversion = Conversion {
        schema,
        factor: f64::from(to) / f64::from(from),
    };
    let mut image = image.clone();
    image.tick = conversion.ticks(image.tick);
    if image.tick == i32::MAX {
        return Err(FileError::unfit(format!(
            "the saved game is too old to be counted at {to} ticks a second"
        )));
    }
    let declared = |value: &mut Value, ty: usize| conversion.value(value, &Shape::Named(ty));
    for entity in &mut image.entities {
        started::wake(schema, &mut entity.components);
    }
    for part in image.entities.iter_mut().flat_map(|it| &mut it.components) {
        for value in [&mut part.value].into_iter().chain(&mut part.previous) {
            declared(value, schema.components[part.component]);
        }
    }
    for (value, ty) in image.resources.iter_mut().zip(&schema.resources) {
        value.iter_mut().for_each(|value| declared(value, *ty));
    }
    for raised in &mut image.inbox {
        declared(&mut raised.value, schema.events[raised.event]);
    }
    image.input.scale_ticks(conversion.factor);
    Ok(image)
}

struct Conversion<'a> {
    schema: &'a Schema,
    factor: f64,
}

impl Conversion<'_> {
    fn ticks(&self, ticks: i32) -> i32 {
        (f64::from(ticks) * self.factor).round() as i32
    }

    fn value(&self, value: &mut Value, shape: &Shape) {
        let converted = |value: &Value, shape| {
            let mut value = value.clone();
            self.value(&mut value, shape);
            value
        };
        match (value, shape) {
            (value, Shape::Optional(inner)) => self.value(value, inner),
            (Value::List(values), Shape::List(element)) => {
                *values = Vec::from_iter(values.iter().map(|it| converted(it, element))).into();
            }
            (Value::Map(entries), Shape::Map(_, shape)) => {
                let all = entries
                    .iter()
                    .map(|(key, it)| (key.clone(), converted(it, shape)));
                *entries = std::collections::BTreeMap::from_iter(all).into();
            }
            (Value::Record(values), Shape::Named(ty)) => {
                self.fields(values, self.schema.fields(*ty, 0));
            }
            (Value::Variant(variant, values), Shape::Named(ty)) => {
                self.fields(values, self.schema.fields(*ty, *variant as usize));
            }
            _ => {}
        }
    }

    fn fields(&self, values: &mut Parts, fields: &[Field]) {
        let now = clock_in(fields, values, 0);
        for (value, field) in values.make_mut().iter_mut().zip(fields) {
            match (field.role, value) {
                (Role::Age | Role::Waited | Role::Idle | Role::Lifetime, Value::Int(ticks)) => {
                    *ticks = self.ticks(*ticks);
                }
                // A deadline of 0 has fired.
                (Role::Deadline | Role::Delay, Value::Int(ticks @ 1..)) => {
                    *ticks = self.ticks(*ticks).max(1);
                }
                (Role::Period, Value::Int(period)) => {
                    *period = Period(*period).scaled(self.factor).0
                }
                (Role::Frame, value) => self.frame(value, &field.shape, now),
                (_, value) => self.value(value, &field.shape),
            }
        }
    }

    /// `now` is the age against which it counts its timers, in the old ticks.
    fn frame(&self, value: &mut Value, shape: &Shape, now: i32) {
        if let Some(script) = script_in(self.schema, shape) {
            self.strand(value, &self.schema.scripts[script], 0, now);
        }
    }

    fn strand(&self, value: &mut Value, script: &Script, strand: usize, now: i32) {
        let Value::Variant(variant, record) = value else {
            return;
        };
        let Some(Value::Record(values)) = record.make_mut().first_mut() else {
            return;
        };
        let (strand, variant) = (&script.strands[strand], *variant as usize);
        let (stop, values) = (&strand.stops[variant], values.make_mut());
        let steps = (stop.fields.iter().zip(&*values)).find_map(|it| match it {
            (Held::Delay(_), Value::Int(steps)) => Some(self.ticks(*steps).max(1)),
            _ => None,
        });
        let fields = stop
            .fields
            .iter()
            .zip(stop_fields(self.schema, strand, variant));
        for ((held, field), value) in fields.zip(values) {
            match (*held, value) {
                // Only the difference counts, since the sum may have wrapped.
                (Held::Due, Value::Int(due)) => {
                    let left = self.ticks(due.wrapping_sub(now)).max(1);
                    *due = self.ticks(now).wrapping_add(left);
                }
                (Held::Delay(_), Value::Int(delay)) => *delay = self.ticks(*delay).max(1),
                // Its last round is still to come.
                (Held::Waited(_), Value::Int(waited)) => {
                    *waited = self.ticks(*waited).min(steps.map_or(i32::MAX, |it| it - 1));
                }
                (Held::Strand(inner), value) => self.strand(value, script, inner, now),
                (Held::Callee, value) => self.frame(value, &field.shape, now),
                (_, value) => self.value(value, &field.shape),
            }
        }
    }
}
