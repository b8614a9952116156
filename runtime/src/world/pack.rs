//! Components that share one bevy component, so that adding or removing one moves no entity.
//!
//! Bevy keeps a table and an archetype for each set of components that it has ever seen, and twenty
//! tags make a million sets. So a program with many that come and go packs them. Bevy cannot see
//! into a pack: a type that the host registers with the world, as any query or observer of it does,
//! moves to the tables for good.

#![expect(unsafe_code, reason = "a table's column as a slice")]

use std::any::Any;
use std::cell::UnsafeCell;

use bevy_ecs::component::{Component, ComponentId, Mutable};
use bevy_ecs::storage::Table;
use bevy_ecs::world::{EntityRef, EntityWorldMut, World};

use super::erased::Erased;

/// An entity's packed components. It stays when the last has gone.
#[derive(Component, Default)]
pub struct Pack(Vec<(ComponentId, Erased)>);

/// Finds the packs in the tables of one world.
#[derive(Clone, Copy)]
pub(crate) struct Packs(ComponentId);

impl Pack {
    #[inline]
    pub(crate) fn get(&self, id: ComponentId) -> Option<&Erased> {
        self.iter().find(|it| it.0 == id).map(|it| it.1)
    }

    #[inline]
    fn iter(&self) -> impl Iterator<Item = (ComponentId, &Erased)> {
        self.0.iter().map(|(id, value)| (*id, value))
    }

    pub(crate) fn find<T: Any>(&self) -> Option<&T> {
        self.0.iter().find_map(|(_, value)| value.get())
    }

    pub(crate) fn find_mut<T: Any>(&mut self) -> Option<&mut T> {
        self.0.iter_mut().find_map(|(_, value)| value.get_mut())
    }

    pub(crate) fn insert(&mut self, id: ComponentId, value: Erased) {
        self.remove(id);
        self.0.push((id, value));
    }

    pub(crate) fn remove(&mut self, id: ComponentId) -> Option<Erased> {
        let position = self.0.iter().position(|it| it.0 == id)?;
        Some(self.0.swap_remove(position).1)
    }
}

impl Clone for Pack {
    fn clone(&self) -> Self {
        let copies = (self.iter()).filter_map(|(id, value)| Some((id, value.copy()?)));
        Self(copies.collect())
    }
}

impl Packs {
    pub(crate) fn new(world: &mut World) -> Self {
        Self(world.register_component::<Pack>())
    }

    #[inline]
    pub(crate) fn are_in(self, table: &Table) -> bool {
        table.has_column(self.0)
    }

    /// One for each row, or none at all.
    #[inline]
    pub(crate) fn of(self, table: &Table) -> &[Pack] {
        // SAFETY: The id is that of `Pack` in this world, and `UnsafeCell` is transparent. No pass
        // borrows this column, so a pack changes only where the world is not shared.
        unsafe {
            let cells: &[UnsafeCell<Pack>] = table.get_data_slice_for(self.0).unwrap_or_default();
            std::slice::from_raw_parts(cells.as_ptr().cast(), cells.len())
        }
    }

    #[inline]
    pub(crate) fn find(self, table: &Table, row: usize, id: ComponentId) -> Option<&Erased> {
        self.are_in(table).then(|| self.search(table, row, id))?
    }

    /// Out of line, since each caller has first looked in the table itself.
    #[inline(never)]
    fn search(self, table: &Table, row: usize, id: ComponentId) -> Option<&Erased> {
        self.of(table).get(row)?.get(id)
    }
}

pub(crate) fn get<T: Component>(entity: EntityRef<'_>) -> Option<&T> {
    entity.get().or_else(|| entity.get::<Pack>()?.find())
}

pub(crate) fn get_mut<T: Component<Mutability = Mutable>>(
    entity: EntityWorldMut<'_>,
) -> Option<&mut T> {
    if entity.contains::<T>() {
        return Some(entity.into_mut::<T>()?.into_inner());
    }
    entity.into_mut::<Pack>()?.into_inner().find_mut()
}

pub(crate) fn contains(entity: EntityRef<'_>, id: ComponentId) -> bool {
    entity.contains_id(id) || entity.get::<Pack>().is_some_and(|it| it.get(id).is_some())
}
