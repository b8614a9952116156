//! Components that share one bevy component, so that adding or removing one moves no entity.
//!
//! Bevy keeps a table and an archetype for each set of components that it has ever seen, and twenty
//! tags make a million sets. So a program with many that come and go packs them. Bevy cannot see
//! into a pack: a type that the host registers with the world, as any query or observer of it does,
//! moves to the tables for good.

#![expect(unsafe_code, reason = "a table's column as a slice")]

use std::any::Any;
use std::cell::UnsafeCell;

use bevy_ecs::component::{Component, ComponentId};
use bevy_ecs::storage::Table;
use bevy_ecs::world::World;

use super::erased::Erased;
use super::parts;
use crate::tick::{Column, Context, Program};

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

/// Gives bevy's own ids to the packed columns that the host has asked for, and lists each old id
/// with the new. A component and its previous value go together.
pub(crate) fn assign_tables(columns: &mut [Column], world: &mut World) -> Vec<[ComponentId; 2]> {
    let mut moves = Vec::new();
    for pair in columns.chunks_mut(2) {
        if pair.iter().any(|column| column.is_wanted(world)) {
            for column in pair {
                if let Some(register) = column.register.take() {
                    let id = register(world);
                    moves.push([std::mem::replace(&mut column.id, id), id]);
                    column.is_packed = false;
                }
            }
        }
    }
    moves
}

impl Column {
    fn is_wanted(&self, world: &World) -> bool {
        self.register.is_some() && world.components().get_id(self.type_id).is_some()
    }
}

impl<P: Program> Context<'_, P> {
    /// Moves the values of what [`assign_tables`] has listed.
    pub(crate) fn unpack(&mut self, moves: &[[ComponentId; 2]]) {
        let (world, state) = self.parts_mut();
        for &stand_in in state.registry.stand_ins.values() {
            for &[old, new] in moves {
                if let Some(mut pack) = world.get_mut::<Pack>(stand_in)
                    && let Some(value) = pack.remove(old)
                {
                    pack.insert(new, value);
                }
            }
        }
        let entities = state.indexes.get(state.everyone).rows(world);
        for entity in Vec::from_iter(entities.flatten().copied()) {
            self.restructure(|world| {
                let Ok(mut entity) = world.get_entity_mut(entity) else {
                    return;
                };
                let mut taken = Vec::new();
                for &[old, new] in moves {
                    let value = entity.get_mut::<Pack>().and_then(|mut it| it.remove(old));
                    // What the host has inserted is the later value.
                    let value = value.filter(|_| !entity.contains_id(new));
                    taken.extend(value.map(|value| parts::Part::in_table(new, value)));
                }
                parts::insert(&mut entity, taken);
            });
        }
    }
}
