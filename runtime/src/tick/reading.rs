//! Components and resources by their numbers, whether the program is compiled or interpreted.

use std::sync::Arc;

use gamelang_builtins::schema::Body;

use super::context::Context;
use super::description::Description;
use super::program::Program;
use crate::EntityId;
use crate::data::Value;
use crate::world::parts;

/// Gives what `print` shows for a value of one extern enum.
pub(crate) type VariantNamer = Arc<dyn Fn(&Value) -> String + Send + Sync>;

impl<P: Program> Description<'_, P> {
    /// Says what the variants of one of the schema's extern enums are called.
    pub fn extern_enum<T: 'static>(&mut self, position: usize, name: fn(&T) -> &'static str) {
        self.name_variants(position, move |value| {
            let own = match value {
                Value::Host(value) => value.get().downcast_ref(),
                _ => None,
            };
            own.map(name).unwrap_or_default().to_owned()
        });
    }

    pub fn name_variants(
        &mut self,
        position: usize,
        name: impl Fn(&Value) -> String + Send + Sync + 'static,
    ) {
        self.state.variant_namers.insert(position, Arc::new(name));
    }
}

impl<P: Program> Context<'_, P> {
    /// There if the entity has the component. An extern one is null, and is not copied.
    pub(crate) fn component_value(&self, entity: EntityId, component: usize) -> Option<Value> {
        let (world, state) = self.parts();
        if let Some(cell) = self.cell(self.cell_row(entity)?, 2 * component) {
            return Some(cell.clone());
        }
        let (entity, column) = (self.bevy_entity(entity)?, &state.columns[2 * component]);
        let entity =
            (world.get_entity(entity).ok()).filter(|it| parts::contains(*it, column.id))?;
        match state.schema.types[state.schema.components[component]].body {
            Body::Host => Some(Value::Null),
            _ => column.store.as_ref()?.value_of(entity),
        }
    }

    /// The same for a resource or a game-wide machine.
    pub(crate) fn resource_value(&self, resource: usize) -> Option<Value> {
        let (world, state) = self.parts();
        let global = &state.globals[resource];
        if global.is_extern {
            return (world.contains_resource_by_id(global.id)).then_some(Value::Null);
        }
        let copy = (global.copier.as_ref()?).read(world, self.global_cell(resource))?;
        Some(copy.value())
    }
}
