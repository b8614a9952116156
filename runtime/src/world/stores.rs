//! Copies of a column or a resource, whose type the code around them need not know.
//!
//! A column is copied as a slice. The benchmark `snapshots` measures the gain over a bevy query.

#![expect(unsafe_code, reason = "a table's column as a slice")]

use std::any::{Any, TypeId};
use std::cell::UnsafeCell;
use std::slice;
use std::sync::Arc;

use bevy_ecs::component::{Component, ComponentId, Mutable};
use bevy_ecs::resource::Resource;
use bevy_ecs::storage::TableId;
use bevy_ecs::world::{EntityRef, EntityWorldMut, World};

use super::erased::Erased;
use super::pack;
use crate::data::{Codecs, Data, HostValue, Value, digest};

/// Consecutive rows of a store, and the rows of a table that they belong in.
#[derive(Clone, Copy)]
pub(crate) struct Stretch {
    pub(crate) stored: usize,
    pub(crate) row: usize,
    pub(crate) length: usize,
}

/// Values of one component, a row for each entity.
pub(crate) trait Store: Send + Sync {
    /// A store of the same component, with no rows.
    fn fresh(&self) -> Box<dyn Store>;
    fn duplicate(&self) -> Box<dyn Store>;
    /// Takes the place of what it held.
    fn read(&mut self, world: &mut World, table: TableId, id: ComponentId);
    fn write(&self, stretches: &[Stretch], world: &mut World, table: TableId, id: ComponentId);
    /// Writes a row's value over the entity's own, and tells whether it could.
    fn overwrite(&self, _row: usize, _entity: &mut EntityWorldMut<'_>) -> bool {
        false
    }
    fn copy_row(&self, row: usize) -> Erased;
    /// Appends these rows to `list`, if it is a `Vec` of the component's Rust type.
    fn copy_to(&self, _rows: &[usize], _list: &mut dyn Any) {}
    /// A copy of what the entity has in its table.
    fn copy_of(&self, entity: EntityRef<'_>, id: ComponentId) -> Option<Erased>;
    /// Returns `None` for a value of another type.
    fn push_copy(&mut self, value: &Erased) -> Option<()>;
    fn value(&self, row: usize) -> Value;
    /// The [`digest`] of a row's value.
    fn digest(&self, row: usize, hash: u64, codecs: &Codecs) -> u64;
    /// What an entity has now, if the component has a Rust type.
    fn value_of(&self, _entity: EntityRef<'_>) -> Option<Value> {
        None
    }
    /// Returns `None` for a value of another type.
    fn push(&mut self, value: &Value) -> Option<()>;
}

/// The value of one resource.
pub(crate) trait Copied: Send + Sync {
    /// A compiled program keeps it in the world, and an interpreted one in `cell`.
    fn write(&self, world: &mut World, cell: &mut Option<Value>);
    fn value(&self) -> Value;
}

/// Makes copies of one resource.
pub(crate) trait Copier: Send + Sync {
    fn read(&self, world: &World, cell: Option<&Value>) -> Option<Arc<dyn Copied>>;
    /// Returns `None` for a value of another type.
    fn of(&self, value: &Value) -> Option<Arc<dyn Copied>>;
}

/// How a Rust type becomes a plain value, and comes back.
pub(crate) struct Conversion<T> {
    pub(crate) to: fn(&T) -> Value,
    pub(crate) from: fn(&Value) -> Option<T>,
}

impl<T> Conversion<T> {
    pub(crate) fn own<P>() -> Self
    where
        T: Data<P>,
    {
        Self {
            to: T::to_value,
            from: T::from_value,
        }
    }

    pub(crate) fn host() -> Self
    where
        T: Clone + Send + Sync + 'static,
    {
        Self {
            to: HostValue::wrap,
            from: HostValue::unwrap,
        }
    }

    pub(crate) fn store(self) -> Box<dyn Store>
    where
        T: Component<Mutability = Mutable> + Clone,
    {
        Rows::boxed(self, None)
    }

    pub(crate) fn own_store<P>() -> Box<dyn Store>
    where
        T: Component<Mutability = Mutable> + Clone + Data<P>,
    {
        Rows::boxed(Self::own(), Some(T::digest))
    }
}

impl<T> Clone for Conversion<T> {
    fn clone(&self) -> Self {
        *self
    }
}

impl<T> Copy for Conversion<T> {}

#[derive(Clone)]
struct Rows<T> {
    values: Vec<T>,
    conversion: Conversion<T>,
    /// A way to the digest that makes no plain value.
    digest: Option<Digest<T>>,
}

type Digest<T> = fn(&T, u64, &Codecs) -> u64;

impl<T: Component<Mutability = Mutable> + Clone> Rows<T> {
    fn boxed(conversion: Conversion<T>, digest: Option<Digest<T>>) -> Box<dyn Store> {
        Box::new(Self {
            values: Vec::new(),
            conversion,
            digest,
        })
    }
}

impl<T: Component<Mutability = Mutable> + Clone> Store for Rows<T> {
    fn fresh(&self) -> Box<dyn Store> {
        Self::boxed(self.conversion, self.digest)
    }

    fn duplicate(&self) -> Box<dyn Store> {
        Box::new(self.clone())
    }

    fn read(&mut self, world: &mut World, table: TableId, id: ComponentId) {
        table_column::<T>(world, table, id).clone_into(&mut self.values);
    }

    fn write(&self, stretches: &[Stretch], world: &mut World, table: TableId, id: ComponentId) {
        let column = table_column(world, table, id);
        for it in stretches {
            column[it.row..][..it.length].clone_from_slice(&self.values[it.stored..][..it.length]);
        }
    }

    fn overwrite(&self, row: usize, entity: &mut EntityWorldMut<'_>) -> bool {
        let value = entity.get_mut::<T>();
        value
            .map(|mut it| T::clone_from(&mut it, &self.values[row]))
            .is_some()
    }

    fn copy_row(&self, row: usize) -> Erased {
        Erased::new(self.values[row].clone())
    }

    fn copy_to(&self, rows: &[usize], list: &mut dyn Any) {
        if let Some(list) = list.downcast_mut::<Vec<T>>() {
            list.extend(rows.iter().map(|row| self.values[*row].clone()));
        }
    }

    fn copy_of(&self, entity: EntityRef<'_>, _: ComponentId) -> Option<Erased> {
        entity.get::<T>().cloned().map(Erased::new)
    }

    fn push_copy(&mut self, value: &Erased) -> Option<()> {
        self.values.push(value.get::<T>()?.clone());
        Some(())
    }

    fn value(&self, row: usize) -> Value {
        (self.conversion.to)(&self.values[row])
    }

    fn digest(&self, row: usize, hash: u64, codecs: &Codecs) -> u64 {
        match self.digest {
            Some(digest) => digest(&self.values[row], hash, codecs),
            None => digest(hash, &self.value(row), codecs),
        }
    }

    fn value_of(&self, entity: EntityRef<'_>) -> Option<Value> {
        pack::get(entity).map(self.conversion.to)
    }

    fn push(&mut self, value: &Value) -> Option<()> {
        self.values.push((self.conversion.from)(value)?);
        Some(())
    }
}

impl<R: Resource<Mutability = Mutable> + Clone> Copier for Conversion<R> {
    fn read(&self, world: &World, _: Option<&Value>) -> Option<Arc<dyn Copied>> {
        Some(Arc::new((world.get_resource::<R>()?.clone(), *self)))
    }

    fn of(&self, value: &Value) -> Option<Arc<dyn Copied>> {
        Some(Arc::new(((self.from)(value)?, *self)))
    }
}

impl<R: Resource<Mutability = Mutable> + Clone> Copied for (R, Conversion<R>) {
    fn write(&self, world: &mut World, _: &mut Option<Value>) {
        match world.get_resource_mut::<R>() {
            Some(mut value) => value.clone_from(&self.0),
            None => world.insert_resource(self.0.clone()),
        }
    }

    fn value(&self) -> Value {
        (self.1.to)(&self.0)
    }
}

pub(crate) fn table_column<T: 'static>(
    world: &mut World,
    table: TableId,
    id: ComponentId,
) -> &mut [T] {
    let stored = world
        .components()
        .get_info(id)
        .and_then(|info| info.type_id());
    assert!(
        stored == Some(TypeId::of::<T>()),
        "a store is used with its own component"
    );
    // SAFETY: The column holds `T`s, and we have exclusive access to the world for as long as the
    // slice lives.
    unsafe {
        let cells = world.storages().tables[table]
            .get_data_slice_for::<T>(id)
            .unwrap_or_default();
        slice::from_raw_parts_mut(UnsafeCell::raw_get(cells.as_ptr()), cells.len())
    }
}
