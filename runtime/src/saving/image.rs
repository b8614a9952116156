//! A whole game as bytes.

use gamelang_builtins::schema::{Schema, Shape};

use super::FileError;
use super::wire::{Reader, Writer};
use crate::data::{
    Codecs, ComponentImage, EntityImage, EventImage, Image, MAX_SPAWNED, Outline, Value,
};

impl Writer {
    pub fn image(
        &mut self,
        image: &Image,
        outline: &Outline,
        codecs: &Codecs,
    ) -> Result<(), FileError> {
        let schema = &*outline.schema;
        let write = |out: &mut Self, value: &Value, ty: usize| {
            let written = out.value(value, &Shape::Named(ty), schema, codecs);
            written
                .map_err(|error| error.within(format_args!("`{}`", schema.types[ty].name.current)))
        };
        let optional = |out: &mut Self, value: &Option<Value>, ty: usize| {
            out.put(&value.is_some());
            value.iter().try_for_each(|value| write(out, value, ty))
        };
        if image.spawned > MAX_SPAWNED {
            return Err(FileError::unfit(
                "the spawn counter is too high to be saved",
            ));
        }
        self.spawned = Some(image.spawned);
        self.put(&(image.seed, image.tick, image.spawned));
        let mut last = 0;
        self.list(&image.entities, |out, entity| {
            out.put(&(entity.number - std::mem::replace(&mut last, entity.number)));
            let written = out.list(&entity.components, |out, part| {
                out.put(&part.component);
                write(out, &part.value, schema.components[part.component])?;
                optional(out, &part.previous, schema.components[part.component])
            });
            written.map_err(|error| error.within(format_args!("#{}", entity.number)))
        })?;
        for (value, ty) in image.resources.iter().zip(&schema.resources) {
            optional(self, value, *ty)?;
        }
        self.list(&image.inbox, |out, raised| {
            out.put(&raised.event);
            write(out, &raised.value, schema.events[raised.event])?;
            out.put(&raised.target.is_some());
            let written = raised.target.map_or(Ok(()), |target| out.handle(target));
            let name = &schema.types[schema.events[raised.event]].name.current;
            written.map_err(|error| error.within(format_args!("the target of `{name}`")))
        })?;
        self.input(&image.input)?;
        self.list(&image.runs, |out, (unit, runs)| {
            out.put(&(unit.as_str(), runs));
            Ok(())
        })
    }
}

impl Reader<'_> {
    /// `outline` must have come from [`Reader::outline`].
    pub fn image(&mut self, outline: &Outline) -> Result<Image, FileError> {
        let schema = &*outline.schema;
        let (seed, tick, spawned) = self.take()?;
        if spawned > MAX_SPAWNED {
            return Err(FileError::corrupt("its spawn counter is out of range"));
        }
        let mut last = 0u64;
        let entities = self.list(usize::MAX, |from| {
            let number = last.saturating_add(from.take()?);
            if number == last || number > spawned {
                return Err(FileError::corrupt(format!(
                    "the spawn number {number} is repeated or out of range"
                )));
            }
            last = number;
            let components = from.components(schema, spawned);
            Ok(EntityImage {
                is_disabled: false,
                number,
                components: components.map_err(|error| error.within(format_args!("#{number}")))?,
            })
        })?;
        let resources = schema
            .resources
            .iter()
            .map(|ty| self.optional(*ty, schema, spawned));
        let resources = resources.collect::<Result<_, _>>()?;
        let inbox = self.list(usize::MAX, |from| {
            let event = from.position(schema.events.len(), "event")?;
            let value = from.declared(schema.events[event], schema, spawned)?;
            let target = if from.take()? {
                Some(from.handle(spawned)?)
            } else {
                None
            };
            Ok(EventImage {
                event,
                value,
                target,
            })
        })?;
        let input = self.input(outline.actions.len())?;
        let runs = self.list(1 << 20, |from| Ok((from.text()?, from.take()?)))?;
        Ok(Image {
            seed,
            tick,
            spawned,
            entities,
            resources,
            inbox,
            input,
            runs,
        })
    }

    fn components(
        &mut self,
        schema: &Schema,
        spawned: u64,
    ) -> Result<Vec<ComponentImage>, FileError> {
        let components = self.list(schema.components.len(), |from| {
            let component = from.position(schema.components.len(), "component")?;
            let ty = schema.components[component];
            let value = from.declared(ty, schema, spawned)?;
            Ok(ComponentImage {
                component,
                value,
                previous: from.optional(ty, schema, spawned)?,
            })
        })?;
        if !components.is_sorted_by(|one, next| one.component < next.component) {
            return Err(FileError::corrupt(
                "its components are repeated or out of order",
            ));
        }
        Ok(components)
    }

    fn optional(
        &mut self,
        ty: usize,
        schema: &Schema,
        spawned: u64,
    ) -> Result<Option<Value>, FileError> {
        self.take::<bool>()?
            .then(|| self.declared(ty, schema, spawned))
            .transpose()
    }

    fn declared(&mut self, ty: usize, schema: &Schema, spawned: u64) -> Result<Value, FileError> {
        let value = self.value(&Shape::Named(ty), schema, spawned);
        value.map_err(|error| error.within(format_args!("`{}`", schema.types[ty].name.current)))
    }
}
