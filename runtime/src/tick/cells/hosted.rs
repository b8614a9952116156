//! An interpreted program's extern components and resources, which keep the host's own types.

use std::ops::{Deref, DerefMut};

use bevy_ecs::component::{Component, Mutable};
use bevy_ecs::resource::Resource;
use bevy_ecs::world::{EntityWorldMut, World};

use crate::EntityId;
use crate::data::HostValue;
use crate::tick::context::Context;
use crate::tick::description::{Description, Filter};
use crate::tick::previous::{KeepsPrevious, Previous};
use crate::tick::program::Program;
use crate::tick::state::GlobalEntry;
use crate::world::{Conversion, column, parts};

/// A component that holds the previous value of another.
pub trait Earlier:
    Component<Mutability = Mutable> + Clone + DerefMut<Target: Component + Clone>
{
    fn of(value: Self::Target) -> Self;
}

/// The previous value of a component for which the built program kept none.
#[derive(Component, Clone)]
pub struct LivePrevious<T: Component>(T);

impl<T: KeepsPrevious<P>, P: Program> Earlier for Previous<T, P> {
    fn of(value: T) -> Self {
        Self::new(value)
    }
}

impl<T: Component + Clone> Earlier for LivePrevious<T> {
    fn of(value: T) -> Self {
        Self(value)
    }
}

impl<T: Component> Deref for LivePrevious<T> {
    type Target = T;

    fn deref(&self) -> &T {
        &self.0
    }
}

impl<T: Component> DerefMut for LivePrevious<T> {
    fn deref_mut(&mut self) -> &mut T {
        &mut self.0
    }
}

impl<P: Program> Description<'_, P> {
    pub fn hosted_component<T: Component>(&mut self, component: usize) {
        self.typed_column::<T>(2 * component);
    }

    /// It comes after all of the filters.
    pub fn hosted_previous<E: Earlier>(&mut self, component: usize) {
        let conversion = Conversion::<E> {
            to: |earlier| HostValue::wrap::<E::Target>(earlier),
            from: |value| HostValue::unwrap(value).map(E::of),
        };
        self.typed_column::<E>(2 * component + 1).store = Some(conversion.store());
        self.pair(
            2 * component,
            |game, column, paired| game.copy_earlier::<E>(column, paired),
            |game, _, lacking, orphaned| game.mend_earlier::<E>(lacking, orphaned),
        );
    }

    pub fn hosted_resource<R: Resource>(&mut self) {
        let id = self.world.register_component::<R>();
        self.add_global(GlobalEntry::new::<R>(id, None, None), None);
    }
}

impl<P: Program> Context<'_, P> {
    pub fn hosted<T: Component>(&self, entity: EntityId) -> Option<&T> {
        let (world, state) = self.parts();
        parts::get(world.entity(state.registry.entity(world, entity)?))
    }

    /// Marks it as changed.
    pub fn hosted_mut<T: Component<Mutability = Mutable>>(
        &mut self,
        entity: EntityId,
    ) -> Option<&mut T> {
        let (world, state) = self.parts_mut();
        let entity = state.registry.entity(world, entity)?;
        parts::get_mut(world.entity_mut(entity))
    }

    pub fn hosted_global<R: Resource>(&self) -> Option<&R> {
        self.parts().0.get_resource()
    }

    pub fn hosted_global_mut<R: Resource<Mutability = Mutable>>(&mut self) -> Option<&mut R> {
        Some(self.parts_mut().0.get_resource_mut::<R>()?.into_inner())
    }

    /// Does nothing to an entity that is dead.
    pub fn add_hosted_now(&mut self, entity: EntityId, add: impl FnOnce(&mut EntityWorldMut<'_>)) {
        self.reshape(entity, add);
    }

    fn copy_earlier<E: Earlier>(&mut self, position: usize, paired: Filter) {
        let (world, state): (&mut World, _) = self.parts_mut();
        let [current, previous] = [position, position + 1].map(|it| state.columns[it].id);
        for &table in &state.indexes.get(paired).tables {
            let values = column::<E::Target>(world, table, current).to_vec();
            let earlier = column::<E>(world, table, previous).iter_mut();
            earlier.zip(values).for_each(|(it, value)| **it = value);
        }
        state.mark_column(world, position + 1, paired);
    }

    fn mend_earlier<E: Earlier>(&mut self, lacking: Filter, orphaned: Filter) {
        for filter in [lacking, orphaned] {
            let (world, state) = self.parts();
            for &entity in state.indexes.ordered(filter, world, &state.registry).iter() {
                let earlier = self.hosted(entity).cloned().map(E::of);
                self.reshape(entity, |entity| {
                    match earlier {
                        Some(earlier) => entity.insert(earlier),
                        None => entity.remove::<E>(),
                    };
                });
            }
        }
    }
}
