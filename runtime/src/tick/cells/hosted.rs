//! An interpreted program's extern components and resources, which keep the host's own types.

use std::ops::{Deref, DerefMut};

use bevy_ecs::component::{Component, Mutable};
use bevy_ecs::resource::Resource;

use crate::EntityId;
use crate::data::HostValue;
use crate::tick::context::Context;
use crate::tick::previous::{KeepsPrevious, Previous};
use crate::tick::program::{Description, Program};
use crate::world::{Conversion, Filter, GlobalEntry, WorldEditor, table_column};

/// A component that holds the previous value of another.
pub trait PreviousValue:
    Component<Mutability = Mutable> + Clone + DerefMut<Target: Component + Clone>
{
    fn of(value: Self::Target) -> Self;
}

/// The previous value of a component for which the built program kept none.
#[derive(Component, Clone)]
pub struct LivePrevious<T: Component>(T);

impl<T: KeepsPrevious<P>, P: Program> PreviousValue for Previous<T, P> {
    fn of(value: T) -> Self {
        Self::new(value)
    }
}

impl<T: Component + Clone> PreviousValue for LivePrevious<T> {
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
    pub fn hosted_previous<E: PreviousValue>(&mut self, component: usize) {
        let conversion = Conversion::<E> {
            to: |earlier| HostValue::wrap::<E::Target>(earlier),
            from: |value| HostValue::unwrap(value).map(E::of),
        };
        self.typed_column::<E>(2 * component + 1).store = Some(conversion.store());
        self.pair(
            2 * component,
            |game, column, paired| copy_hosted_previous::<E>(game.editor(), column, paired),
            |game, _, lacking, orphaned| {
                repair_hosted_previous::<E>(game.editor(), lacking, orphaned)
            },
        );
    }

    pub fn hosted_resource<R: Resource>(&mut self) {
        let id = self.world.register_component::<R>();
        self.state
            .storage
            .globals
            .add(GlobalEntry::new::<R>(id, None, None), None);
    }
}

impl<P: Program> Context<'_, P> {
    pub fn hosted<T: Component>(&self, entity: EntityId) -> Option<&T> {
        let (world, storage) = self.storage();
        storage.find_by_type(world, entity)
    }

    /// Marks it as changed.
    pub fn hosted_mut<T: Component<Mutability = Mutable>>(
        &mut self,
        entity: EntityId,
    ) -> Option<&mut T> {
        let (world, storage) = self.storage_mut();
        storage.find_by_type_mut(world, entity)
    }

    pub fn hosted_global<R: Resource>(&self) -> Option<&R> {
        self.parts().0.get_resource()
    }

    pub fn hosted_global_mut<R: Resource<Mutability = Mutable>>(&mut self) -> Option<&mut R> {
        Some(self.parts_mut().0.get_resource_mut::<R>()?.into_inner())
    }
}

fn copy_hosted_previous<E: PreviousValue>(
    editor: WorldEditor<'_>,
    position: usize,
    paired: Filter,
) {
    let WorldEditor { world, storage } = editor;
    let [current, previous] = [position, position + 1].map(|it| storage.columns[it].id);
    for &table in &storage.indexes.get(paired).tables {
        let values = table_column::<E::Target>(world, table, current).to_vec();
        let earlier = table_column::<E>(world, table, previous).iter_mut();
        earlier.zip(values).for_each(|(it, value)| **it = value);
    }
    storage.mark_column(world, position + 1, paired);
}

fn repair_hosted_previous<E: PreviousValue>(
    mut editor: WorldEditor<'_>,
    lacking: Filter,
    orphaned: Filter,
) {
    for filter in [lacking, orphaned] {
        for &entity in editor.storage.ordered(filter, editor.world).iter() {
            let current = editor.storage.find_by_type(editor.world, entity);
            let earlier = current.cloned().map(E::of);
            editor.reshape(entity, |entity| {
                match earlier {
                    Some(earlier) => entity.insert(earlier),
                    None => entity.remove::<E>(),
                };
            });
        }
    }
}
