//! How running code reads and writes components and resources.

use std::borrow::Cow;

use bevy_ecs::entity::Entity;
use gamelang_builtins::Cause;

use super::context::Context;
use super::fault::Require;
use super::program::{Global, Program, Stored};
use crate::EntityId;

impl<P: Program> Context<'_, P> {
    #[inline]
    pub fn has<T: Stored<P>>(&self, entity: EntityId) -> bool {
        let (world, storage) = self.storage();
        storage.has::<T>(T::COLUMN, world, entity)
    }

    #[inline]
    pub fn find<T: Stored<P>>(&self, entity: EntityId) -> Option<&T> {
        let (world, storage) = self.storage();
        storage.find(T::COLUMN, world, entity)
    }

    #[inline]
    pub fn get<T: Stored<P>>(&self, entity: EntityId) -> Result<&T, Cause> {
        self.find(entity).or_missing(T::NAME)
    }

    #[inline]
    pub fn get_mut<T: Stored<P>>(&mut self, entity: EntityId) -> Result<&mut T, Cause> {
        let (world, state) = self.writable();
        state
            .storage
            .find_mut(T::COLUMN, world, entity)
            .or_missing(T::NAME)
    }

    /// A plain resource, which is always there.
    #[inline]
    pub fn resource<R: Global<P>>(&self) -> &R {
        self.find_resource().unwrap_or_else(|| removed(R::NAME))
    }

    #[inline]
    pub fn resource_mut<R: Global<P>>(&mut self) -> &mut R {
        self.try_resource_mut().unwrap_or_else(|_| removed(R::NAME))
    }

    #[inline]
    pub fn try_resource<R: Global<P>>(&self) -> Result<&R, Cause> {
        self.find_resource().ok_or_else(missing::<P, R>)
    }

    #[inline]
    pub fn find_resource<R: Global<P>>(&self) -> Option<&R> {
        let (world, storage) = self.storage();
        storage.globals.get(R::INDEX, world)
    }

    #[inline]
    pub fn try_resource_mut<R: Global<P>>(&mut self) -> Result<&mut R, Cause> {
        let (world, state) = self.writable();
        state
            .storage
            .globals
            .get_mut(R::INDEX, world)
            .ok_or_else(missing::<P, R>)
    }

    /// Gives a game-wide machine its first value.
    pub fn install<R: Global<P>>(&mut self, value: R) {
        self.editor()
            .restructure(|world| world.insert_resource(value));
    }

    /// Bevy's id of an entity, until it is gone.
    pub fn bevy_entity(&self, entity: EntityId) -> Option<Entity> {
        let (world, storage) = self.storage();
        storage.registry.entity(world, entity)
    }
}

#[inline]
fn missing<P: Program, R: Global<P>>() -> Cause {
    Cause::MissingResource(Cow::Borrowed(R::NAME))
}

#[cold]
fn removed(name: &str) -> ! {
    panic!("an observer removed the game's resource `{name}` in the middle of a tick")
}
