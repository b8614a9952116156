//! Values as bytes, by their shapes.
//!
//! Every value takes a byte at least, even an empty record, but for the null beside a set's element.
//! So whatever a schema says, a file cannot unfold into more values than twice its bytes.

use gamelang_builtins::schema::{Body, Schema, Shape};
use gamelang_builtins::{Numeric, Plain};

use super::wire::{Reader, Writer};
use super::{FileError, machines, scripts};
use crate::data::{Codecs, Encoded, HostValue, Value, vector};
use crate::values::{double_bits, float_bits};
use crate::{EntityId, Map, Text};

/// The most elements in a list or a map, and characters in a string.
const MAX_COUNT: usize = gamelang_builtins::MAX_LENGTH;

impl Writer {
    /// `value` must have the shape.
    pub fn value(
        &mut self,
        value: &Value,
        shape: &Shape,
        schema: &Schema,
        codecs: &Codecs,
    ) -> Result<(), FileError> {
        match (value, shape) {
            (Value::Null, Shape::Nothing) => {}
            (Value::Null, Shape::Optional(_)) => self.put(&false),
            (_, Shape::Optional(inner)) => {
                self.put(&true);
                self.value(value, inner, schema, codecs)?;
            }
            (Value::Int(number), _) => self.put(number),
            (Value::Float(number), _) => self.put(&canonical(*number)),
            (Value::Long(number), _) => self.put(number),
            (Value::Double(number), _) => self.put(&f64::from_bits(double_bits(*number))),
            (Value::Boolean(value), _) => self.put(value),
            (Value::Text(text), _) => self.put(text.as_str()),
            (vector!(), _) => {
                (value.axes()).try_for_each(|it| self.value(&it, shape, schema, codecs))?
            }
            (Value::Entity(entity), _) => self.handle(*entity)?,
            (Value::List(values), Shape::List(element)) if values.len() <= MAX_COUNT => {
                self.list(values, |out, value| {
                    out.value(value, element, schema, codecs)
                })?;
            }
            (Value::Map(entries), Shape::Map(keys, values)) if entries.len() <= MAX_COUNT => {
                self.list(entries, |out, (key, value)| {
                    out.value(key, keys, schema, codecs)?;
                    out.value(value, values, schema, codecs)
                })?;
            }
            (Value::Record(fields), Shape::Named(ty)) => {
                self.fields(fields, *ty, 0, schema, codecs)?
            }
            (Value::Variant(variant, fields), Shape::Named(ty)) => {
                self.fields(fields, *ty, *variant as usize, schema, codecs)?;
            }
            (Value::Host(value), Shape::Named(ty)) => {
                let name = &schema.types[*ty].name.current;
                self.put(&codecs.encode_to_keep(value).map_err(|why| {
                    FileError::unfit(format!("the extern type `{name}` cannot be saved: {why}"))
                })?);
            }
            _ => {
                return Err(FileError::unfit(
                    "a value is too long, or does not have its declared type",
                ));
            }
        }
        Ok(())
    }

    /// Refuses what [`Reader::handle`] would, so that no save is made which cannot be loaded.
    pub fn handle(&mut self, entity: EntityId) -> Result<(), FileError> {
        if self
            .spawned
            .is_some_and(|spawned| entity.number() > spawned)
        {
            return Err(FileError::unfit(format!(
                "it names {entity}, which this game has not spawned; the handle is from another game, or from before a load or a restore"
            )));
        }
        self.put(&entity.number());
        Ok(())
    }

    fn fields(
        &mut self,
        values: &[Value],
        ty: usize,
        variant: usize,
        schema: &Schema,
        codecs: &Codecs,
    ) -> Result<(), FileError> {
        self.put(&variant);
        let mut fields = values.iter().zip(schema.fields(ty, variant));
        fields.try_for_each(|(value, field)| self.value(value, &field.shape, schema, codecs))
    }
}

impl Reader<'_> {
    /// `schema` must have come from [`Reader::outline`], which bounds the depth. A handle above
    /// `spawned` is refused, since it would come to name a later entity.
    pub fn value(
        &mut self,
        shape: &Shape,
        schema: &Schema,
        spawned: u64,
    ) -> Result<Value, FileError> {
        Ok(match shape {
            Shape::Boolean => Value::Boolean(self.take()?),
            Shape::Text => Value::Text(self.text()?),
            Shape::Entity => Value::Entity(self.handle(spawned)?),
            Shape::Optional(inner) if self.take()? => self.value(inner, schema, spawned)?,
            Shape::Optional(_) | Shape::Nothing => Value::Null,
            Shape::List(element) => Value::List(
                self.list(MAX_COUNT, |from| from.value(element, schema, spawned))?
                    .into(),
            ),
            Shape::Map(keys, values) => self.map(keys, values, schema, spawned)?,
            Shape::Named(ty) => self.named(*ty, schema, spawned)?,
            _ => self
                .numeric(shape.numeric().expect("no other shape is left"))?
                .into(),
        })
    }

    fn numeric(&mut self, ty: Numeric) -> Result<Plain, FileError> {
        Ok(match ty {
            Numeric::Int => Plain::Int(self.take()?),
            Numeric::Float => Plain::Float(canonical(self.take()?)),
            Numeric::Long => Plain::Long(self.take()?),
            Numeric::Double => Plain::Double(f64::from_bits(double_bits(self.take()?))),
            vector => {
                let mut failure = None;
                let next = || {
                    self.numeric(vector.entry().number)
                        .map_err(|it| failure = Some(it))
                        .ok()
                };
                let vector = vector.vector_of(std::iter::from_fn(next));
                vector.ok_or_else(|| failure.expect("only a failure ends the numbers"))?
            }
        })
    }

    pub fn text(&mut self) -> Result<Text, FileError> {
        let mut text = Text::new();
        text.append(self.take()?)
            .map_err(|_| FileError::corrupt("a string is too long"))?;
        Ok(text)
    }

    pub fn handle(&mut self, spawned: u64) -> Result<EntityId, FileError> {
        match self.take()? {
            number if number <= spawned => Ok(EntityId::unplaced(number)),
            number => Err(FileError::corrupt(format!(
                "it names #{number}, which has not been spawned"
            ))),
        }
    }

    fn map(
        &mut self,
        keys: &Shape,
        values: &Shape,
        schema: &Schema,
        spawned: u64,
    ) -> Result<Value, FileError> {
        let entries = self.list(MAX_COUNT, |from| {
            Ok((
                from.value(keys, schema, spawned)?,
                from.value(values, schema, spawned)?,
            ))
        })?;
        if !entries.is_sorted_by(|one, next| one.0 < next.0) {
            return Err(FileError::corrupt(
                "a map's keys are repeated or out of order",
            ));
        }
        Ok(Value::Map(Map::from_iter(entries)))
    }

    fn named(&mut self, ty: usize, schema: &Schema, spawned: u64) -> Result<Value, FileError> {
        let body = &schema.types[ty].body;
        let variant = match body {
            Body::Record(_) => self.position(1, "variant")?,
            Body::Choice { variants, .. } => self.position(variants.len(), "variant")?,
            Body::Host => return Ok(HostValue::wrap(&Encoded(self.take::<&[u8]>()?.to_vec()))),
        };
        let declared = schema.fields(ty, variant);
        let mut fields = Vec::with_capacity(declared.len().min(16));
        for field in declared {
            fields.push(self.value(&field.shape, schema, spawned)?);
        }
        if let Some(why) = machines::contradiction(declared, &fields, schema) {
            return Err(FileError::corrupt(why));
        }
        let value = match body {
            Body::Record(_) => Value::Record(fields.into()),
            _ => Value::Variant(variant as u32, fields.into()),
        };
        if scripts::is_impossible(schema, ty, &value) {
            return Err(FileError::corrupt(
                "a script is at a place where none can wait",
            ));
        }
        Ok(value)
    }
}

/// All NaNs are one value.
fn canonical(number: f32) -> f32 {
    f32::from_bits(float_bits(number) as u32)
}
