//! A whole game between two ticks, and its checksum.

use gamelang_builtins::random::absorb;
use gamelang_builtins::schema::Schema;

use super::{Codecs, Value, digest, name_hashes};
use crate::input::InputState;
use crate::{EntityId, Text};

/// Far beyond any game, and far enough below the registry's own flag that spawning can go on.
pub(crate) const MAX_SPAWNED: u64 = 1 << 62;

/// All that decides the future. Components, resources and events go by their positions in a `Schema`.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Image {
    pub seed: u64,
    pub tick: i32,
    /// The last spawn number given out.
    pub spawned: u64,
    /// In spawn order.
    pub entities: Vec<EntityImage>,
    /// One for each resource. A machine that never started has none, nor has an extern resource
    /// that the host has not opted in.
    pub resources: Vec<Option<Value>>,
    /// What the host has raised for the next tick.
    pub inbox: Vec<EventImage>,
    pub input: InputState,
    /// How often each unit that draws random numbers has run in this tick, by name.
    pub runs: Vec<(Text, u32)>,
}

#[derive(Clone, Debug, PartialEq)]
pub struct EntityImage {
    pub number: u64,
    /// It has bevy's `Disabled`.
    pub is_disabled: bool,
    /// In the schema's order.
    pub components: Vec<ComponentImage>,
}

#[derive(Clone, Debug, PartialEq)]
pub struct ComponentImage {
    pub component: usize,
    pub value: Value,
    pub previous: Option<Value>,
}

/// All that a checksum needs of an entity.
pub(crate) struct EntityDigest {
    pub(crate) number: u64,
    pub(crate) is_disabled: bool,
    /// The sum of its components' digests.
    pub(crate) sum: u64,
}

#[derive(Clone, Debug, PartialEq)]
pub struct EventImage {
    pub event: usize,
    pub value: Value,
    pub target: Option<EntityId>,
}

impl EntityImage {
    pub(crate) fn new(number: u64, components: Vec<ComponentImage>) -> Self {
        Self {
            number,
            is_disabled: false,
            components,
        }
    }
}

impl Image {
    /// Leaves out the extern components and resources that checksums do not cover.
    pub(crate) fn checked(mut self, schema: &Schema, codecs: &Codecs) -> Self {
        let counts = Vec::from_iter(schema.components.iter().map(|ty| codecs.is_checked(*ty)));
        if counts.contains(&false) {
            for entity in &mut self.entities {
                entity.components.retain(|it| counts[it.component]);
            }
        }
        for (value, ty) in self.resources.iter_mut().zip(&schema.resources) {
            value.take_if(|_| !codecs.is_checked(*ty));
        }
        self
    }

    /// Leaves out previous values, which not every build keeps, and the counts of runs, which only
    /// the host's own spawns can see. Declarations count by name, so their order does not matter.
    pub fn checksum(&self, schema: &Schema, codecs: &Codecs) -> u64 {
        let names = name_hashes(schema, &schema.components);
        let part = |it: &ComponentImage| digest(names[it.component], &it.value, codecs);
        let entities = self.entities.iter().map(|entity| EntityDigest {
            number: entity.number,
            is_disabled: entity.is_disabled,
            sum: (entity.components.iter().map(part)).fold(0, u64::wrapping_add),
        });
        self.checksum_with(&Vec::from_iter(entities), schema, codecs)
    }

    /// The checksum, were these its entities. They are in spawn order.
    pub(crate) fn checksum_with(
        &self,
        entities: &[EntityDigest],
        schema: &Schema,
        codecs: &Codecs,
    ) -> u64 {
        let resources = name_hashes(schema, &schema.resources);
        let events = name_hashes(schema, &schema.events);
        let named = |name: u64, value: &Value| digest(name, value, codecs);
        let mut hash = [self.seed, self.tick as u32 as u64, self.spawned]
            .into_iter()
            .fold(0, absorb);
        for entity in entities {
            if entity.is_disabled {
                hash = absorb(hash, u64::MAX);
            }
            hash = absorb(absorb(hash, entity.number), entity.sum);
        }
        let parts = self
            .resources
            .iter()
            .zip(resources)
            .zip(&schema.resources)
            .filter(|(_, ty)| !schema.counts_idle_ticks(**ty))
            .filter_map(|((value, name), _)| Some(named(name, value.as_ref()?)));
        hash = absorb(hash, parts.fold(0, u64::wrapping_add));
        for raised in &self.inbox {
            hash = absorb(
                absorb(hash, named(events[raised.event], &raised.value)),
                raised.target.map_or(0, EntityId::number),
            );
        }
        absorb(hash, self.input.checksum())
    }
}
