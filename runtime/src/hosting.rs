//! Values and resources that cross between the program and its host.

use std::fmt::Display;
use std::marker::PhantomData;

use bevy_ecs::component::{ComponentId, RequiredComponentsRegistrator};
use bevy_ecs::resource::{IsResource, Resource};
use bevy_ecs::world::{FromWorld, World};
use gamelang_builtins::Cause;

/// What an extern function may return where the program declares a `T`.
pub trait Returned<T, Shape> {
    fn into_outcome(self) -> Result<T, Cause>;
}

pub struct Plain;
pub struct Fallible;

impl<T, R: Into<T>> Returned<T, Plain> for R {
    fn into_outcome(self) -> Result<T, Cause> {
        Ok(self.into())
    }
}

impl<T, R: Into<T>, E: Display> Returned<T, Fallible> for Result<R, E> {
    fn into_outcome(self) -> Result<T, Cause> {
        self.map(R::into)
            .map_err(|error| Cause::Host(error.to_string().into()))
    }
}

#[inline]
pub fn from_host<T, Shape>(returned: impl Returned<T, Shape>) -> Result<T, Cause> {
    returned.into_outcome()
}

/// What `#[derive(Resource)]` registers.
pub fn require_resource(id: ComponentId, required: &mut RequiredComponentsRegistrator) {
    required.register_required(move || IsResource::new(id));
}

/// Lets method lookup choose between [`HasDefault`] and [`HasNoDefault`] for a type.
pub struct Probe<R>(pub PhantomData<R>);

pub trait HasDefault {
    fn insert_into(&self, world: &mut World);
}

pub trait HasNoDefault {
    fn insert_into(&self, _: &mut World) {}
}

impl<R: Resource + FromWorld> HasDefault for Probe<R> {
    fn insert_into(&self, world: &mut World) {
        world.init_resource::<R>();
    }
}

impl<R> HasNoDefault for &Probe<R> {}
