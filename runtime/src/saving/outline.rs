//! What a file says of the program that wrote it.

use std::collections::HashSet;
use std::sync::Arc;

use gamelang_builtins::Numeric;
use gamelang_builtins::schema::{
    Body, Definition, Fallback, Field, Name, Role, Schema, Script, Shape, Variant,
};

use super::wire::{Reader, Writer};
use super::{FileError, scripts};
use crate::data::Outline;

/// How deep types may nest. It bounds the stack that any walk over a value needs.
const MAX_NESTING: usize = 256;
/// The most bytes in a name. Messages repeat names, so a long one would cost many times over.
const MAX_NAME_BYTES: usize = 4096;
/// The most types, fields of one type, and so on.
const MAX_COUNT: usize = 1 << 20;

impl Writer {
    pub fn outline(
        &mut self,
        Outline {
            schema, actions, ..
        }: &Outline,
    ) -> Result<(), FileError> {
        if !is_shallow(schema) {
            return Err(FileError::unfit(format!(
                "types that nest over {MAX_NESTING} deep cannot be saved"
            )));
        }
        self.put(&schema.types.len());
        for definition in &schema.types {
            self.name(&definition.name)?;
            match &definition.body {
                Body::Record(fields) => {
                    self.put(&0u8);
                    self.list(fields, Self::field)?;
                }
                Body::Choice { variants, default } => {
                    self.put(&1u8);
                    self.list(variants, |out, variant| {
                        out.name(&variant.name)?;
                        out.role(variant.role);
                        out.list(&variant.fields, Self::field)
                    })?;
                    self.put(default);
                }
                Body::Host => self.put(&2u8),
            }
        }
        self.put(&(&schema.components, &schema.resources, &schema.events));
        self.list(actions, |out, action| out.word(action))?;
        if scripts::holders(schema).next().is_none() {
            return Ok(());
        }
        self.list(&schema.scripts, |out, script| {
            out.name(&script.name)?;
            out.put(&script.to_numbers());
            Ok(())
        })
    }

    fn field(&mut self, field: &Field) -> Result<(), FileError> {
        self.name(&field.name)?;
        self.role(field.role);
        self.shape(&field.shape);
        Ok(())
    }

    fn name(&mut self, name: &Name) -> Result<(), FileError> {
        self.word(&name.current)?;
        // No declaration can have had a name that is not fit to store.
        let former: Vec<_> = name.former.iter().filter(|name| is_name(name)).collect();
        self.put(&former);
        Ok(())
    }

    fn word(&mut self, name: &str) -> Result<(), FileError> {
        if !is_name(name) {
            return Err(FileError::unfit(format!(
                "the name `{name:.40}...` is too long to be saved"
            )));
        }
        self.put(name);
        Ok(())
    }

    fn role(&mut self, role: Role) {
        self.put(&(role as u8));
    }

    fn shape(&mut self, shape: &Shape) {
        match shape {
            Shape::Boolean => self.put(&2u8),
            Shape::Text => self.put(&3u8),
            Shape::Entity => self.put(&6u8),
            Shape::Optional(inner) => {
                self.put(&7u8);
                self.shape(inner);
            }
            Shape::List(element) => {
                self.put(&8u8);
                self.shape(element);
            }
            _ if let Some(element) = shape.of_set() => {
                self.put(&32u8);
                self.shape(element);
            }
            Shape::Map(key, value) => {
                self.put(&9u8);
                self.shape(key);
                self.shape(value);
            }
            Shape::Named(ty) => self.put(&(10u8, ty)),
            _ => self.put(&shape.numeric().expect("no other shape is left").entry().tag),
        }
    }
}

impl Reader<'_> {
    /// Every position in the result is in range, and no type contains itself or nests too deep.
    pub fn outline(&mut self) -> Result<Outline, FileError> {
        let count = self.position(MAX_COUNT, "type")?;
        let types = (0..count)
            .map(|_| self.definition(count))
            .collect::<Result<_, _>>()?;
        let mut declared = || {
            let list = self.list(count, |from| from.position(count, "type"))?;
            if HashSet::<&usize>::from_iter(&list).len() < list.len() {
                return Err(FileError::corrupt("it lists a declaration twice"));
            }
            Ok(list)
        };
        let mut schema = Schema {
            types,
            components: declared()?,
            resources: declared()?,
            events: declared()?,
            scripts: Vec::new(),
        };
        if !is_shallow(&schema) {
            return Err(too_deep());
        }
        let actions = self.list(MAX_COUNT, Self::word)?;
        if scripts::holders(&schema).next().is_some() {
            let unsound =
                || FileError::corrupt("what it says of its scripts does not fit together");
            schema.scripts = self.list(count, |from| {
                let (name, numbers) = (from.name()?, from.list(usize::MAX, Self::take)?);
                Script::from_numbers(name, &numbers).ok_or_else(unsound)
            })?;
            if !scripts::are_sound(&schema) {
                return Err(unsound());
            }
        }
        Ok(Outline {
            schema: Arc::new(schema),
            actions,
            ..Outline::default()
        })
    }

    fn definition(&mut self, types: usize) -> Result<Definition, FileError> {
        let name = self.name()?;
        let body = match self.position(3, "kind of type")? {
            0 => Body::Record(self.declared_fields(types)?),
            1 => {
                let variants = self.list(MAX_COUNT, |from| {
                    Ok(Variant {
                        name: from.name()?,
                        role: from.role()?,
                        fields: from.declared_fields(types)?,
                    })
                })?;
                Body::Choice {
                    default: self.position(variants.len().max(1), "variant")?,
                    variants,
                }
            }
            _ => Body::Host,
        };
        Ok(Definition { name, body })
    }

    fn declared_fields(&mut self, types: usize) -> Result<Vec<Field>, FileError> {
        // Defaults come from the program that loads, so a file holds none.
        self.list(MAX_COUNT, |from| {
            Ok(Field {
                name: from.name()?,
                role: from.role()?,
                shape: from.shape(types, MAX_NESTING)?,
                fallback: Fallback::None,
                wording: None,
            })
        })
    }

    fn name(&mut self) -> Result<Name, FileError> {
        Ok(Name {
            current: self.word()?,
            former: self.list(MAX_COUNT, Self::word)?,
        })
    }

    pub(super) fn word(&mut self) -> Result<String, FileError> {
        let name: &str = self.take()?;
        is_name(name)
            .then(|| name.to_owned())
            .ok_or_else(|| FileError::corrupt("a name is too long or unprintable"))
    }

    fn role(&mut self) -> Result<Role, FileError> {
        Ok(Role::ALL[self.position(Role::ALL.len(), "role")?])
    }

    fn shape(&mut self, types: usize, room: usize) -> Result<Shape, FileError> {
        let room = room.checked_sub(1).ok_or_else(too_deep)?;
        Ok(match self.take::<u64>()? {
            2 => Shape::Boolean,
            3 => Shape::Text,
            6 => Shape::Entity,
            7 => self.shape(types, room)?.optional(),
            8 => self.shape(types, room)?.list(),
            9 => self.shape(types, room)?.map_to(self.shape(types, room)?),
            10 => Shape::Named(self.position(types, "type")?),
            32 => self.shape(types, room)?.set(),
            tag => match Numeric::ALL
                .iter()
                .find(|it| u64::from(it.entry().tag) == tag)
            {
                Some(&numeric) => numeric.into(),
                None => {
                    return Err(FileError::corrupt(format!(
                        "there is no shape number {tag}"
                    )));
                }
            },
        })
    }
}

fn is_name(name: &str) -> bool {
    name.len() <= MAX_NAME_BYTES && !name.contains(char::is_control)
}

fn too_deep() -> FileError {
    FileError::corrupt(format!(
        "a type contains itself, or nests over {MAX_NESTING} deep"
    ))
}

fn is_shallow(schema: &Schema) -> bool {
    let mut known = vec![None; schema.types.len()];
    (0..known.len()).all(|ty| height(&Shape::Named(ty), schema, &mut known, MAX_NESTING).is_some())
}

/// Returns `None` if it is over `room`, as that of a type which contains itself is.
fn height(
    shape: &Shape,
    schema: &Schema,
    known: &mut [Option<usize>],
    room: usize,
) -> Option<usize> {
    let room = room.checked_sub(1)?;
    let below = match shape {
        Shape::Optional(inner) | Shape::List(inner) => height(inner, schema, known, room)?,
        Shape::Map(key, value) => {
            height(key, schema, known, room)?.max(height(value, schema, known, room)?)
        }
        &Shape::Named(ty) if known[ty].is_none() => {
            let variants = match &schema.types[ty].body {
                Body::Choice { variants, .. } => variants.len(),
                _ => 1,
            };
            let mut highest = 0;
            for field in (0..variants).flat_map(|variant| schema.fields(ty, variant)) {
                highest = highest.max(height(&field.shape, schema, known, room)?);
            }
            *known[ty].insert(highest)
        }
        &Shape::Named(ty) => known[ty]?,
        _ => 0,
    };
    (below <= room).then_some(below + 1)
}
