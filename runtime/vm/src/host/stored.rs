//! Reaching extern components and resources in the world.

use std::any::Any;

use gamelang_runtime::__private::{Description, PreviousValue};
use gamelang_runtime::EntityId;
use gamelang_runtime::bevy_ecs::component::{Component, Mutable};
use gamelang_runtime::bevy_ecs::resource::Resource;
use gamelang_runtime::bevy_ecs::world::EntityWorldMut;

use super::Boxed;
use crate::{Context, Vm};

/// Gives an entity a component.
pub(crate) type Insertion = Box<dyn FnOnce(&mut EntityWorldMut<'_>) + Send + Sync>;

/// The current or the previous values of an extern component.
#[derive(Clone, Copy)]
pub struct Column {
    pub(crate) describe: fn(&mut Description<'_, Vm>, usize),
    pub(crate) get: for<'a> fn(&'a Context<'_>, EntityId) -> Option<&'a dyn Any>,
    pub(crate) get_mut: for<'a> fn(&'a mut Context<'_>, EntityId) -> Option<&'a mut dyn Any>,
    /// That of the previous values inserts both.
    pub(crate) insertion: fn(Boxed) -> Option<Insertion>,
}

/// An extern resource.
#[derive(Clone, Copy)]
pub struct Global {
    pub(crate) describe: fn(&mut Description<'_, Vm>),
    pub(crate) get: for<'a> fn(&'a Context<'_>) -> Option<&'a dyn Any>,
    pub(crate) get_mut: for<'a> fn(&'a mut Context<'_>) -> Option<&'a mut dyn Any>,
}

pub fn current<T: Component<Mutability = Mutable>>() -> Option<Column> {
    Some(Column {
        describe: |program, component| program.hosted_component::<T>(component),
        get: |game, entity| Some(game.hosted::<T>(entity)?),
        get_mut: |game, entity| Some(game.hosted_mut::<T>(entity)?),
        insertion: |value| {
            let value = *value.downcast::<T>().ok()?;
            Some(Box::new(move |entity| {
                entity.insert(value);
            }))
        },
    })
}

pub fn previous<E: PreviousValue>() -> Option<Column> {
    Some(Column {
        describe: |program, component| program.hosted_previous::<E>(component),
        get: |game, entity| Some(&**game.hosted::<E>(entity)?),
        get_mut: |game, entity| Some(&mut **game.hosted_mut::<E>(entity)?),
        insertion: |value| {
            let value = *value.downcast::<E::Target>().ok()?;
            Some(Box::new(move |entity| {
                entity.insert((value.clone(), E::of(value)));
            }))
        },
    })
}

pub fn global<R: Resource<Mutability = Mutable>>() -> Global {
    Global {
        describe: |program| program.hosted_resource::<R>(),
        get: |game| Some(game.hosted_global::<R>()?),
        get_mut: |game| Some(game.hosted_global_mut::<R>()?),
    }
}
