//! Storage for an interpreted program, whose components and resources have no Rust types.
//!
//! Each column is a bevy component of its own that holds a [`Value`], so tables, filters, indexes
//! and snapshots work as they do for a compiled program.

mod access;
mod store;

use bevy_ecs::component::{Component, ComponentDescriptor, ComponentId};
use bevy_ecs::resource::Resource;
use bevy_ecs::world::World;

pub use self::access::CellRow;
pub(crate) use self::store::{CellCopier, CellRows};
use crate::data::Value;

#[derive(Component, Clone)]
#[repr(transparent)]
pub(crate) struct Cell(Value);

/// The world's cell components by column. One program after another uses the same ones.
#[derive(Resource, Default)]
pub(crate) struct CellPool(Vec<ComponentId>);

impl CellPool {
    pub(crate) fn id(column: usize, world: &mut World) -> ComponentId {
        while world.get_resource_or_init::<Self>().0.len() <= column {
            let id = world.register_component_with_descriptor(ComponentDescriptor::new::<Cell>());
            world.resource_mut::<Self>().0.push(id);
        }
        world.resource::<Self>().0[column]
    }
}
