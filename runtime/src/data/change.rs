//! What the host did to a game between two ticks.

use std::collections::BTreeMap;

use gamelang_builtins::schema::Shape;

use super::image::MAX_SPAWNED;
use super::{ComponentImage, EntityImage, EventImage, Image, Patch, Patcher, Value};

/// Components and resources go by their positions in a `Schema`, and entities by their spawn
/// numbers. Previous values are no part of it, since the next tick begins by replacing them.
#[derive(Clone, Debug)]
pub(crate) enum Change {
    /// This many spawn numbers were given out.
    Counted(u64),
    /// A new entity, whose number is so far below the last one given out.
    Spawned(u64, Vec<ComponentImage>),
    Despawned(u64),
    /// Whether the entity now has bevy's `Disabled`.
    Disabled(u64, bool),
    /// Without a patch, it was removed.
    Component(u64, usize, Option<Patch>),
    Resource(usize, Option<Patch>),
    /// A spawn or a despawn set this event off. What its handlers did is in the other changes.
    Delivered(EventImage),
}

impl Change {
    /// Whether it may add or remove something, of which bevy tells the host's observers.
    pub(crate) fn may_be_observed(&self) -> bool {
        match self {
            Self::Spawned(..) | Self::Despawned(_) | Self::Disabled(..) => true,
            Self::Component(.., patch) | Self::Resource(_, patch) => {
                matches!(patch, None | Some(Patch::Whole(_)))
            }
            Self::Counted(_) | Self::Delivered(_) => false,
        }
    }
}

impl Patcher<'_> {
    /// What turns the entities, the resources and the spawn counter of one image into another's.
    pub(crate) fn changes(self, old: &Image, new: &Image) -> Vec<Change> {
        let mut changes = Vec::new();
        if new.spawned > old.spawned {
            changes.push(Change::Counted(new.spawned - old.spawned));
        }
        let mut earlier = old.entities.iter().peekable();
        for entity in &new.entities {
            while let Some(gone) = earlier.next_if(|it| it.number < entity.number) {
                changes.push(Change::Despawned(gone.number));
            }
            let before = earlier.next_if(|it| it.number == entity.number);
            match before {
                Some(before) => self.component_changes([before, entity], &mut changes),
                None => {
                    let current = |it: &ComponentImage| ComponentImage {
                        previous: None,
                        ..it.clone()
                    };
                    let components = entity.components.iter().map(current).collect();
                    changes.push(Change::Spawned(
                        new.spawned.saturating_sub(entity.number),
                        components,
                    ));
                }
            }
            if entity.is_disabled != before.is_some_and(|it| it.is_disabled) {
                changes.push(Change::Disabled(entity.number, entity.is_disabled));
            }
        }
        changes.extend(earlier.map(|gone| Change::Despawned(gone.number)));
        for (resource, ty) in self.schema.resources.iter().enumerate() {
            let sides = [old, new].map(|image| image.resources[resource].as_ref());
            let patch = self.between_slots(sides, &Shape::Named(*ty));
            changes.extend(patch.map(|patch| Change::Resource(resource, patch)));
        }
        changes
    }

    /// A change to an entity that is not there does nothing.
    pub(crate) fn apply_changes(self, changes: &[Change], image: &mut Image) {
        let mut entities = BTreeMap::from_iter(image.entities.drain(..).map(|it| (it.number, it)));
        for change in changes {
            match *change {
                Change::Counted(count) => {
                    image.spawned = image.spawned.saturating_add(count).min(MAX_SPAWNED)
                }
                Change::Spawned(below, ref components) if below < image.spawned => {
                    let number = image.spawned - below;
                    entities.insert(number, EntityImage::new(number, components.clone()));
                }
                Change::Despawned(number) => _ = entities.remove(&number),
                Change::Disabled(number, is_disabled) => {
                    entities
                        .entry(number)
                        .and_modify(|it| it.is_disabled = is_disabled);
                }
                Change::Component(number, component, ref patch) => {
                    if let Some(EntityImage { components, .. }) = entities.get_mut(&number) {
                        self.apply_to_component(patch.as_ref(), components, component);
                    }
                }
                Change::Resource(resource, ref patch) => {
                    let shape = Shape::Named(self.schema.resources[resource]);
                    let slot = &mut image.resources[resource];
                    *slot = self.apply_to_slot(patch.as_ref(), slot.take(), &shape);
                }
                Change::Spawned(..) | Change::Delivered(_) => {}
            }
        }
        image.entities.extend(entities.into_values());
    }

    fn apply_to_component(
        self,
        patch: Option<&Patch>,
        all: &mut Vec<ComponentImage>,
        component: usize,
    ) {
        let found = all.binary_search_by_key(&component, |it| it.component);
        let old = found.ok().map(|at| all.remove(at));
        let (value, previous) = old.map_or((None, None), |it| (Some(it.value), it.previous));
        let shape = Shape::Named(self.schema.components[component]);
        if let Some(value) = self.apply_to_slot(patch, value, &shape) {
            let (Ok(at) | Err(at)) = found;
            all.insert(
                at,
                ComponentImage {
                    component,
                    value,
                    previous,
                },
            );
        }
    }

    fn component_changes(self, [old, new]: [&EntityImage; 2], changes: &mut Vec<Change>) {
        let added = (new.components.iter()).filter(|it| value(old, it.component).is_none());
        for &ComponentImage { component, .. } in old.components.iter().chain(added) {
            let ty = self.schema.components[component];
            let sides = [old, new].map(|entity| value(entity, component));
            // A render system writes it anew in each frame.
            if !self.codecs.is_checked(ty) && sides.iter().all(Option::is_some) {
                continue;
            }
            let patch = self.between_slots(sides, &Shape::Named(ty));
            changes.extend(patch.map(|patch| Change::Component(new.number, component, patch)));
        }
    }
}

fn value(entity: &EntityImage, component: usize) -> Option<&Value> {
    let found = entity
        .components
        .binary_search_by_key(&component, |it| it.component);
    Some(&entity.components[found.ok()?].value)
}
