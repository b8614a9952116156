//! A compiled program's Rust types as plain values, in a game that another program runs.

use std::sync::Arc;

use bevy_ecs::component::ComponentId;
use bevy_ecs::world::World;

use super::context::{Context, State};
use super::program::Program;
use crate::EntityId;
use crate::data::Value;
use crate::world::{Column, Copier, Notices, assign_tables, parts};

/// Reads and writes a program's own components and resources, by their numbers. Externs are none
/// of these.
pub struct Typed {
    /// An extern's column has no store.
    columns: Vec<Column>,
    globals: Vec<Option<(ComponentId, Arc<dyn Copier>)>>,
}

impl Typed {
    pub fn of<P: Program>(world: &mut World) -> Self {
        let mut state = State::<P>::new(world, 0, None, None);
        // An extern's previous values go with it.
        for pair in state.storage.columns.chunks_mut(2) {
            if state.declarations.codecs.is_extern(pair[0].type_id) {
                pair.iter_mut().for_each(|column| column.store = None);
            }
        }
        Self {
            columns: std::mem::take(&mut state.storage.columns),
            globals: (state.storage.globals.entries.iter())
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
        (0..self.columns.len()).filter(|column| self.columns[*column].store.is_some())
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
        self.columns[column].store.as_ref()?.value_of(entity)
    }

    /// Writes columns all at once, and removes those without a value.
    pub fn write<P: Program>(
        &self,
        game: &mut Context<'_, P>,
        entity: EntityId,
        values: &[(usize, Option<Value>)],
    ) {
        let stores = values.iter().filter_map(|(column, value)| {
            let column = &self.columns[*column];
            let mut store = column.store.as_ref()?.fresh();
            let is_there = value.as_ref().and_then(|it| store.push(it)).is_some();
            Some((column, is_there.then_some(store)))
        });
        let stores = Vec::from_iter(stores);
        let assignments = (stores.iter()).map(|(column, it)| (*column, it.as_deref().zip(Some(0))));
        game.editor()
            .reshape(entity, |it| parts::assign(it, assignments, Vec::new()));
    }

    /// Moves the packed components that the host has asked for to bevy's tables.
    pub fn unpack_wanted<P: Program>(&mut self, game: &mut Context<'_, P>) {
        let moves = assign_tables(&mut self.columns, game.parts_mut().0);
        if !moves.is_empty() {
            Notices::cover(game.parts_mut().0, &self.columns);
            game.editor().unpack(&moves);
        }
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
            game.editor()
                .restructure(|world| match value.and_then(|value| copier.of(value)) {
                    Some(copy) => copy.write(world, &mut None),
                    None => drop(world.remove_resource_by_id(*id)),
                });
        }
    }
}
