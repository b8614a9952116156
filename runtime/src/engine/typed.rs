//! A compiled program's Rust types as plain values, in a game that another program runs.

use std::sync::Arc;

use bevy_ecs::component::ComponentId;
use bevy_ecs::entity::Entity;
use bevy_ecs::world::World;

use super::context::Context;
use super::state::State;
use super::stores::{Copier, Store};
use crate::EntityId;
use crate::data::Value;
use crate::program::Program;

/// Reads and writes a program's own components and resources, by their numbers. Externs are none
/// of these.
pub struct Typed {
    columns: Vec<Option<(ComponentId, Box<dyn Store>)>>,
    globals: Vec<Option<(ComponentId, Arc<dyn Copier>)>>,
}

impl Typed {
    pub fn of<P: Program>(world: &mut World) -> Self {
        let state = State::<P>::new(world, 0, None);
        // An extern's previous values go with it.
        let is_own =
            |position: usize| !state.codecs.is_extern(state.columns[position & !1].type_id);
        let column = |position: usize| {
            let store = state.store(position).filter(|_| is_own(position))?;
            Some((state.columns[position].id, store.fresh()))
        };
        Self {
            columns: (0..state.columns.len()).map(column).collect(),
            globals: (state.globals.iter())
                .map(|global| {
                    Some((
                        global.id,
                        global.copier.clone().filter(|_| !global.is_extern)?,
                    ))
                })
                .collect(),
        }
    }

    pub fn columns(&self) -> impl Iterator<Item = usize> {
        (0..self.columns.len()).filter(|column| self.columns[*column].is_some())
    }

    pub fn resources(&self) -> impl Iterator<Item = usize> {
        (0..self.globals.len()).filter(|resource| self.globals[*resource].is_some())
    }

    pub fn read<P: Program>(
        &self,
        game: &Context<'_, P>,
        entity: EntityId,
        column: usize,
    ) -> Option<Value> {
        let entity = game.parts().0.get_entity(game.bevy_entity(entity)?).ok()?;
        self.columns[column].as_ref()?.1.value_of(entity)
    }

    /// Without a value, it removes the component.
    pub fn write<P: Program>(
        &self,
        game: &mut Context<'_, P>,
        entity: EntityId,
        column: usize,
        value: Option<&Value>,
    ) {
        let Some((id, empty)) = &self.columns[column] else {
            return;
        };
        let mut store = empty.fresh();
        let is_there = value.and_then(|value| store.push(value)).is_some();
        game.reshape(entity, |entity| {
            if is_there {
                store.give(0, entity, *id);
            } else if entity.contains_id(*id) {
                entity.remove_by_id(*id);
            }
        });
    }

    pub fn read_resource<P: Program>(
        &self,
        game: &Context<'_, P>,
        resource: usize,
    ) -> Option<Value> {
        let copier = &self.globals[resource].as_ref()?.1;
        Some(copier.read(game.parts().0, None)?.value())
    }

    /// Without a value, it removes the resource.
    pub fn write_resource<P: Program>(
        &self,
        game: &mut Context<'_, P>,
        resource: usize,
        value: Option<&Value>,
    ) {
        if let Some((id, copier)) = &self.globals[resource] {
            game.restructure(|world| match value.and_then(|value| copier.of(value)) {
                Some(copy) => copy.write(world, &mut None),
                None => drop(world.remove_resource_by_id(*id)),
            });
        }
    }
}

impl<P: Program> Context<'_, P> {
    /// Bevy's id of an entity, until it is gone.
    pub fn bevy_entity(&self, entity: EntityId) -> Option<Entity> {
        let (world, state) = self.parts();
        state.registry.entity(world, entity)
    }
}
