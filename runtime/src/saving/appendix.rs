//! What version 2 of a save has after the body of version 1.

use std::sync::Arc;

use gamelang_builtins::schema::{Body, Fallback, Kit, Wording};

use super::FileError;
use super::wire::{Reader, Writer};
use crate::data::{Image, Outline};

impl Writer {
    pub fn appendix(&mut self, outline: &Outline, image: &Image) -> Result<(), FileError> {
        self.put(&outline.tick_rate);
        for field in outline.timers() {
            self.put(
                &field
                    .wording
                    .map(|it| [it.head, it.body].map(u32::to_le_bytes)),
            );
        }
        self.list(&outline.kits, |out, kit| {
            let components = kit.parts.iter().map(|(component, _)| component);
            out.put(&(kit.tag, Vec::from_iter(components)));
            Ok(())
        })?;
        self.phases(&image.input);
        let entities = image.entities.iter().enumerate();
        let disabled = entities.filter_map(|(position, it)| it.is_disabled.then_some(position));
        self.put(&Vec::from_iter(disabled));
        Ok(())
    }
}

impl Reader<'_> {
    pub fn appendix(&mut self, outline: &mut Outline, image: &mut Image) -> Result<(), FileError> {
        outline.tick_rate = self.take()?;
        if outline.tick_rate == Some(0) {
            return Err(FileError::corrupt("its tick rate is zero"));
        }
        let schema = Arc::make_mut(&mut outline.schema);
        for definition in &mut schema.types {
            let Body::Record(fields) = &mut definition.body else {
                continue;
            };
            for field in fields.iter_mut().filter(|it| it.role.is_timer()) {
                field.wording = self.take::<Option<[[u8; 4]; 2]>>()?.map(|hashes| {
                    let [head, body] = hashes.map(u32::from_le_bytes);
                    Wording { head, body }
                });
            }
        }
        let count = schema.components.len();
        outline.kits = self.list(count, |from| {
            let tag = from.position(count, "component")?;
            let parts = from.list(count, |from| {
                Ok((from.position(count, "component")?, Fallback::None))
            })?;
            Ok(Kit { tag, parts })
        })?;
        self.phases(&mut image.input)?;
        let count = image.entities.len();
        for position in self.list(count, |from| from.position(count, "entity"))? {
            image.entities[position].is_disabled = true;
        }
        Ok(())
    }
}
