//! Functions that do nothing, and compile only if an extern is what its declaration needs.

use std::fmt::Debug;

use bevy_ecs::component::{Component, Mutable, StorageType};
use bevy_ecs::resource::Resource;

use super::edit::Hold;

/// Every extern component.
pub fn component<T: Component<Mutability = Mutable>>() {}

/// Every extern resource.
pub fn resource<T: Resource<Mutability = Mutable>>() {}

/// Every extern enum.
pub fn copy<T: Copy>() {}

/// A type that the program copies.
pub fn clone<T: Clone>() {}

/// A type that the program compares.
pub fn partial_eq<T: PartialEq>() {}

/// A type that one of the program's own holds.
pub fn storable<T: Clone + Debug + PartialEq + Send + Sync + 'static>() {}

pub fn field<S: Hold<H>, H>(_: &H) {}

/// Whether the game's loops can reach this component.
pub const fn is_in_tables<T: Component>() -> bool {
    matches!(T::STORAGE_TYPE, StorageType::Table)
}
