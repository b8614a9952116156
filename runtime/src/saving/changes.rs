//! The host's changes as bytes. `docs/recordings.md` gives the format.

use gamelang_builtins::MAX_LENGTH;
use gamelang_builtins::schema::{Body, Schema, Shape};

use crate::data::{Change, ComponentImage, EventImage, Patch, Patcher, Splice, Value, present};
use crate::saving::{Reader, Writer};
use crate::{EntityId, FileError};

const COUNTED: u8 = 0;
const SPAWNED: u8 = 1;
const DESPAWNED: u8 = 2;
const COMPONENT: u8 = 3;
const RESOURCE: u8 = 4;
const DELIVERED: u8 = 5;
const DISABLED: u8 = 6;

const REMOVED: u8 = 0;
const WHOLE: u8 = 1;
/// Whichever kind of patch takes a value of the shape apart.
const PARTS: u8 = 2;

type Written = Result<(), FileError>;

impl Writer {
    pub(crate) fn event(&mut self, raised: &EventImage, types: Patcher<'_>) -> Written {
        self.put(&(raised.event, raised.target.map(EntityId::number)));
        self.whole(
            &raised.value,
            &Shape::Named(types.schema.events[raised.event]),
            types,
        )
    }

    pub(crate) fn change(&mut self, change: &Change, types: Patcher<'_>) -> Written {
        let schema = types.schema;
        match change {
            Change::Counted(count) => self.put(&(COUNTED, count)),
            Change::Spawned(below, components) => {
                self.put(&(SPAWNED, below));
                self.list(components, |out, it| {
                    out.put(&it.component);
                    out.whole(
                        &it.value,
                        &Shape::Named(schema.components[it.component]),
                        types,
                    )
                })?;
            }
            Change::Despawned(number) => self.put(&(DESPAWNED, number)),
            Change::Disabled(number, is_disabled) => self.put(&(DISABLED, number, is_disabled)),
            Change::Component(number, component, patch) => {
                self.put(&(COMPONENT, number, component));
                self.slot(patch, &Shape::Named(schema.components[*component]), types)?;
            }
            Change::Resource(resource, patch) => {
                self.put(&(RESOURCE, resource));
                self.slot(patch, &Shape::Named(schema.resources[*resource]), types)?;
            }
            Change::Delivered(raised) => {
                self.put(&DELIVERED);
                self.event(raised, types)?;
            }
        }
        Ok(())
    }

    fn whole(&mut self, value: &Value, shape: &Shape, types: Patcher<'_>) -> Written {
        self.value(value, shape, types.schema, types.codecs)
    }

    fn slot(&mut self, patch: &Option<Patch>, shape: &Shape, types: Patcher<'_>) -> Written {
        match patch {
            Some(patch) => self.patch(patch, shape, types)?,
            None => self.put(&REMOVED),
        }
        Ok(())
    }

    fn patch(&mut self, patch: &Patch, shape: &Shape, types: Patcher<'_>) -> Written {
        self.put(&if let Patch::Whole(_) = patch {
            WHOLE
        } else {
            PARTS
        });
        match (patch, present(shape)) {
            (Patch::Whole(value), _) => self.whole(value, shape, types),
            (Patch::Fields(variant, patches), Shape::Named(ty)) => {
                let fields = types.schema.fields(*ty, *variant as usize);
                self.put(variant);
                self.list(patches, |out, (index, patch)| {
                    out.put(index);
                    out.patch(patch, &fields[*index].shape, types)
                })
            }
            (Patch::List(patches, splice), Shape::List(element)) => {
                self.list(patches, |out, (index, patch)| {
                    out.put(index);
                    out.patch(patch, element, types)
                })?;
                self.put(&(splice.at, splice.removed));
                self.list(&splice.inserted, |out, it| out.whole(it, element, types))
            }
            (Patch::Map(patches), Shape::Map(keys, values)) => {
                self.list(patches, |out, (key, patch)| {
                    out.whole(key, keys, types)?;
                    out.slot(patch, values, types)
                })
            }
            (Patch::Bytes(base, splices), _) => {
                self.put(&base.to_le_bytes());
                self.list(splices, |out, it| {
                    out.put(&(it.at, it.removed, &it.inserted));
                    Ok(())
                })
            }
            _ => unreachable!("a patch has its value's shape"),
        }
    }
}

impl Reader<'_> {
    pub(crate) fn event(&mut self, schema: &Schema) -> Result<EventImage, FileError> {
        let event = self.position(schema.events.len(), "event")?;
        let target = self.take::<Option<u64>>()?.map(EntityId::unplaced);
        let value = self.whole(&Shape::Named(schema.events[event]), schema)?;
        Ok(EventImage {
            event,
            value,
            target,
        })
    }

    pub(crate) fn change(&mut self, schema: &Schema) -> Result<Change, FileError> {
        Ok(match self.take()? {
            COUNTED => Change::Counted(self.take()?),
            SPAWNED => Change::Spawned(self.take()?, self.new_components(schema)?),
            DESPAWNED => Change::Despawned(self.take()?),
            DISABLED => Change::Disabled(self.take()?, self.take()?),
            COMPONENT => {
                let number = self.take()?;
                let component = self.position(schema.components.len(), "component")?;
                let patch = self.slot(&Shape::Named(schema.components[component]), schema)?;
                Change::Component(number, component, patch)
            }
            RESOURCE => {
                let resource = self.position(schema.resources.len(), "resource")?;
                let patch = self.slot(&Shape::Named(schema.resources[resource]), schema)?;
                Change::Resource(resource, patch)
            }
            DELIVERED => Change::Delivered(self.event(schema)?),
            kind => {
                return Err(FileError::corrupt(format!(
                    "there is no change of kind {kind}"
                )));
            }
        })
    }

    fn new_components(&mut self, schema: &Schema) -> Result<Vec<ComponentImage>, FileError> {
        let components = self.list(schema.components.len(), |from| {
            let component = from.position(schema.components.len(), "component")?;
            let value = from.whole(&Shape::Named(schema.components[component]), schema)?;
            Ok(ComponentImage {
                component,
                value,
                previous: None,
            })
        })?;
        if !components.is_sorted_by(|one, next| one.component < next.component) {
            return Err(FileError::corrupt(
                "a new entity's components are repeated or out of order",
            ));
        }
        Ok(components)
    }

    /// Only a replay can tell which entities there were by then.
    fn whole(&mut self, shape: &Shape, schema: &Schema) -> Result<Value, FileError> {
        self.value(shape, schema, u64::MAX)
    }

    fn slot(&mut self, shape: &Shape, schema: &Schema) -> Result<Option<Patch>, FileError> {
        Ok(match self.take()? {
            REMOVED => None,
            WHOLE => Some(Patch::Whole(self.whole(shape, schema)?)),
            PARTS => Some(self.parts(present(shape), schema)?),
            _ => return Err(misfit()),
        })
    }

    fn patch(&mut self, shape: &Shape, schema: &Schema) -> Result<Patch, FileError> {
        self.slot(shape, schema)?.ok_or_else(misfit)
    }

    fn parts(&mut self, shape: &Shape, schema: &Schema) -> Result<Patch, FileError> {
        match shape {
            Shape::Text => self.bytes(),
            Shape::List(element) => {
                let patches = self.list(MAX_LENGTH, |from| {
                    Ok((from.take()?, from.patch(element, schema)?))
                })?;
                let (at, removed) = self.take()?;
                let inserted = self.list(MAX_LENGTH, |from| from.whole(element, schema))?;
                Ok(Patch::List(
                    patches,
                    Splice {
                        at,
                        removed,
                        inserted,
                    },
                ))
            }
            Shape::Map(keys, values) => Ok(Patch::Map(self.list(usize::MAX, |from| {
                Ok((from.whole(keys, schema)?, from.slot(values, schema)?))
            })?)),
            Shape::Named(ty) => match &schema.types[*ty].body {
                Body::Host => self.bytes(),
                Body::Record(_) => self.field_patches(*ty, 1, schema),
                Body::Choice { variants, .. } => self.field_patches(*ty, variants.len(), schema),
            },
            _ => Err(misfit()),
        }
    }

    fn field_patches(
        &mut self,
        ty: usize,
        variants: usize,
        schema: &Schema,
    ) -> Result<Patch, FileError> {
        let variant = self.position(variants, "variant")?;
        let fields = schema.fields(ty, variant);
        let patches = self.list(fields.len(), |from| {
            let index = from.position(fields.len(), "field")?;
            let patch = from.patch(&fields[index].shape, schema)?;
            (patch
                .may_stand_for(&fields[index])
                .then_some((index, patch)))
            .ok_or_else(misfit)
        })?;
        Ok(Patch::Fields(variant as u32, patches))
    }

    fn bytes(&mut self) -> Result<Patch, FileError> {
        let base = u32::from_le_bytes(self.take()?);
        let splices = self.list(usize::MAX, |from| {
            let (at, removed, inserted): (_, _, &[u8]) = from.take()?;
            Ok(Splice {
                at,
                removed,
                inserted: inserted.to_vec(),
            })
        })?;
        Ok(Patch::Bytes(base, splices))
    }
}

fn misfit() -> FileError {
    FileError::corrupt("one of the host's changes does not fit its type")
}
