//! Values and resources that cross between the program and its host.
//!
//! Generated code names the program's type as a [`ProgramType`], and Rust infers the host's type
//! from the item that is called or read. The two together pick one conversion, or fail the build.

mod edit;
mod give;
pub mod require;
mod set;
mod take;
mod tuple;

use std::marker::PhantomData;

use bevy_ecs::component::{ComponentId, RequiredComponentsRegistrator};
use bevy_ecs::resource::{IsResource, Resource};
use bevy_ecs::world::{FromWorld, World};

pub use self::edit::{edit, edit_boxed, edit_field, hold};
pub use self::give::{give, spare};
pub use self::take::{Called, from_host, take};
use crate::values::SortKey;
use crate::{List, Map, Text};

/// One of the program's types, with [`Same`] around each part that never converts.
pub trait ProgramType {
    type Own: 'static;
}

/// A type that the host uses as it is.
pub struct Same<T>(PhantomData<T>);

impl<T: 'static> ProgramType for Same<T> {
    type Own = T;
}

impl ProgramType for Text {
    type Own = Self;
}

impl<S: ProgramType> ProgramType for Option<S> {
    type Own = Option<S::Own>;
}

impl<S: ProgramType> ProgramType for List<S> {
    type Own = List<S::Own>;
}

impl<K: ProgramType, V: ProgramType> ProgramType for Map<K, V> {
    type Own = Map<K::Own, V::Own>;
}

/// What prints for a value of an extern type.
pub fn named<T>(_: &T, name: &'static str) -> &'static str {
    name
}

/// What prints for a list of the host's values.
pub fn each_element<'a, T, U>(list: &'a List<T>, stand_in: impl Fn(&'a T) -> U) -> List<U> {
    list.iter().map(stand_in).collect()
}

/// What prints for a map of the host's values.
pub fn each_value<'a, K: SortKey + Clone, T, U>(
    map: &'a Map<K, T>,
    stand_in: impl Fn(&'a T) -> U,
) -> Map<&'a K, U> {
    (map.iter().map(|(key, value)| (key, stand_in(value)))).collect()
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
