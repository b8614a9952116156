//! The host's look into the running program, by name and without its Rust types.

use super::game::Game;
use crate::data::{Value, sleep_of};
use crate::inspection::{Printer, machine};
use crate::tick::Program;
use crate::{ArchetypeInfo, DataInfo, EntityId, ScriptInfo, StateInfo};

impl<P: Program> Game<P> {
    /// The program's archetypes, in the order declared. A live game has those of its last edit.
    pub fn archetypes(&self) -> &[ArchetypeInfo] {
        &self.sim.state.archetypes.listed
    }

    /// The game-wide machines, in the order declared.
    pub fn machines(&mut self) -> Vec<StateInfo> {
        self.read_resources(machine)
    }

    /// An entity's machine components, in the order declared.
    pub fn machines_of(&mut self, entity: EntityId) -> Vec<StateInfo> {
        self.read_components(entity, machine)
    }

    /// Where the script waits that `start` has made this entity of.
    pub fn script_of(&mut self, entity: EntityId) -> Option<ScriptInfo> {
        let values = self.component_values(entity);
        let printer = self.sim.state.declarations.printer();
        let parts = printer.schema.components.iter().zip(&values);
        let parts = parts.filter(|(ty, _)| printer.schema.is_of_started_script(**ty));
        let mut parts = parts.filter_map(|(ty, value)| Some((*ty, value.as_ref()?)));
        let sleep = sleep_of(printer.schema, parts.clone());
        parts.find_map(|(ty, value)| match value {
            Value::Record(values) => printer.scripts(ty, values, sleep).pop(),
            _ => None,
        })
    }

    /// The game's entities, in spawn order.
    pub fn entities(&mut self) -> Vec<EntityId> {
        self.context().everyone().to_vec()
    }

    /// Those of the program's components that an entity has, in the order declared, and then its
    /// archetypes' tags. One that is gone has none.
    pub fn components(&mut self, entity: EntityId) -> Vec<DataInfo> {
        self.read_components(entity, |printer, ty, value| Some(printer.data(ty, value)))
    }

    /// The resources and game-wide machines that are there, in the order declared.
    pub fn resources(&mut self) -> Vec<DataInfo> {
        self.read_resources(|printer, ty, value| Some(printer.data(ty, value)))
    }

    fn component_values(&mut self, entity: EntityId) -> Vec<Option<Value>> {
        let count = self.sim.state.declarations.schema.components.len();
        let game = self.context();
        let (world, state) = game.parts();
        let value = |it| {
            state
                .storage
                .component_value(world, &state.declarations.schema, entity, it)
        };
        (0..count).map(value).collect()
    }

    fn read_components<T>(&mut self, entity: EntityId, read: Read<T>) -> Vec<T> {
        let values = self.component_values(entity);
        self.read(
            &self.sim.state.declarations.schema.components,
            &values,
            read,
        )
    }

    fn read_resources<T>(&mut self, read: Read<T>) -> Vec<T> {
        let count = self.sim.state.declarations.schema.resources.len();
        let game = self.context();
        let (world, storage) = game.storage();
        let values = Vec::from_iter((0..count).map(|it| storage.globals.value(it, world)));
        self.read(&self.sim.state.declarations.schema.resources, &values, read)
    }

    fn read<T>(&self, types: &[usize], values: &[Option<Value>], read: Read<T>) -> Vec<T> {
        let printer = self.sim.state.declarations.printer();
        (types.iter().zip(values))
            .filter(|(ty, _)| !printer.schema.counts_idle_ticks(**ty))
            .filter(|(ty, _)| !printer.schema.is_of_started_script(**ty))
            .filter_map(|(ty, value)| read(printer, *ty, value.as_ref()?))
            .collect()
    }
}

/// Describes a value of one of the schema's types, if it is of interest.
type Read<T> = fn(Printer<'_>, usize, &Value) -> Option<T>;
