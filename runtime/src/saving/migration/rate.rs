//! Counts a game's time again, in ticks of another length.

use gamelang_builtins::schema::{Field, Period, Role, Schema, Shape};

use crate::data::{Image, Parts, Value};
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
        for (value, field) in values.make_mut().iter_mut().zip(fields) {
            match (field.role, value) {
                (Role::Age | Role::Waited | Role::Idle, Value::Int(ticks)) => {
                    *ticks = self.ticks(*ticks);
                }
                // A deadline of 0 has fired.
                (Role::Deadline | Role::Delay, Value::Int(ticks @ 1..)) => {
                    *ticks = self.ticks(*ticks).max(1);
                }
                (Role::Period, Value::Int(period)) => {
                    *period = Period(*period).scaled(self.factor).0
                }
                (_, value) => self.value(value, &field.shape),
            }
        }
    }
}
