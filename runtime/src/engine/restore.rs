//! Going back to a snapshot, in place.

use std::ops::Range;

use bevy_ecs::entity::Entity;
use bevy_ecs::world::World;

use super::context::Context;
use super::description::Unit;
use super::near::Grid;
use super::snapshot::{Group, Snapshot, is_same};
use super::state::State;
use super::stores;
use crate::program::Program;
use crate::{EntityId, Spawned};

/// Which entities a restore brought back or took away. All others kept their bevy ids and the
/// host's own components.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct Restored {
    /// Spawned anew, with only what the snapshot holds, in spawn order.
    pub returned: Vec<EntityId>,
    /// Despawned without any handler hearing of it, in spawn order. After a load from a file, that
    /// is every entity that there was.
    pub went: Vec<EntityId>,
}

impl<P: Program> Context<'_, P> {
    pub(crate) fn restore(&mut self, snapshot: &Snapshot<P>) -> Restored {
        let (world, state) = self.parts_mut();
        if let Some(recorder) = &mut state.recorder {
            recorder.is_displaced = true;
        }
        state.forget_globals();
        state.restore_counters(snapshot);
        for (global, copy) in state.globals.iter().zip(&snapshot.resources) {
            match copy {
                Some(copy) => copy.write(world),
                None if global.copier.is_some() && !global.is_extern => {
                    world.remove_resource_by_id(global.id);
                }
                None => {}
            }
        }
        state.indexes.see_tables(world);
        state.indexes.grids_mut().for_each(Grid::discard);

        let is_own = snapshot.world == Some(world.id());
        let in_place: Vec<_> = (snapshot.groups.iter())
            .map(|group| {
                if is_own {
                    state.write_in_place(world, group)
                } else {
                    Vec::new()
                }
            })
            .collect();
        let written: usize = in_place.iter().flatten().map(Range::len).sum();
        let held: usize = snapshot
            .groups
            .iter()
            .map(|group| group.members.numbers.len())
            .sum();
        if written == held && written == state.registry.population {
            return Restored::default();
        }
        let restored = state.rearrange(world, snapshot, &in_place);
        self.catch_up_with_host();
        restored
    }
}

impl<P: Program> State<P> {
    fn restore_counters(&mut self, snapshot: &Snapshot<P>) {
        (self.seed, self.tick, self.registry.spawned) =
            (snapshot.seed, snapshot.tick, snapshot.spawned);
        self.inbox.clone_from(&snapshot.inbox);
        self.controls.restore(&snapshot.input);
        self.delivered.clear();
        self.forget_runs();
        for (name, runs) in &snapshot.runs {
            if let Some(unit) = self.units.iter().position(|unit| unit.name == *name) {
                self.units[unit].runs = *runs;
                self.counted_units.push(Unit(unit));
            }
        }
    }

    /// Writes the rows that still belong to the same entities, and gives them.
    fn write_in_place(&self, world: &mut World, group: &Group) -> Vec<Range<usize>> {
        let table = group.members.table;
        let runs = same_runs(
            &group.members.entities,
            world.storages().tables[table].entities(),
        );
        for (column, store) in &group.stores {
            let column = &self.columns[*column];
            for rows in &runs {
                store.write(rows.clone(), world, table, column.id);
                if self.marks_changes || column.always_marks_changes {
                    stores::mark(rows.clone(), world, table, column.id);
                }
            }
        }
        runs
    }

    /// Despawns those that the snapshot lacks, and rebuilds those that were not written in place.
    fn rearrange(
        &mut self,
        world: &mut World,
        snapshot: &Snapshot<P>,
        in_place: &[Vec<Range<usize>>],
    ) -> Restored {
        self.registry.forget_despawned(world);
        let is_own = snapshot.world == Some(world.id());
        let mut stays = vec![false; world.entities().len() as usize];
        let mut rest = Vec::new();
        for (group, runs) in snapshot.groups.iter().zip(in_place) {
            let mut runs = runs.iter().peekable();
            for (row, number) in group.members.numbers.iter().enumerate() {
                while runs.next_if(|run| run.end <= row).is_some() {}
                let slot = group
                    .members
                    .entities
                    .get(row)
                    .map_or(u32::MAX, |entity| entity.index_u32());
                let survivor = self
                    .registry
                    .entity(EntityId {
                        number: *number,
                        slot,
                    })
                    .filter(|_| is_own);
                if let Some(entity) = survivor {
                    stays[entity.index_u32() as usize] = true;
                }
                if runs.peek().is_none_or(|run| run.start > row) {
                    rest.push((*number, survivor, group, row));
                }
            }
        }
        let own = self.indexes.get(self.everyone).rows(world).flatten();
        let going = own.filter(|entity| !stays[entity.index_u32() as usize]);
        let mut went: Vec<_> = going
            .map(|entity| self.registry.handle_of_own(*entity))
            .collect();
        went.sort_unstable();
        for entity in went.iter().filter_map(|id| self.registry.release(*id)) {
            // One of the host's observers may have been first.
            let _ = world.try_despawn(entity);
        }
        rest.sort_unstable_by_key(|(number, ..)| *number);
        let mut returned = Vec::new();
        for (number, survivor, group, row) in rest {
            let entity = survivor.unwrap_or_else(|| world.spawn(Spawned(())).id());
            if survivor.is_none() {
                returned.push(self.registry.readmit(number, entity));
            }
            self.rebuild(world, entity, group, row);
        }
        Restored { returned, went }
    }

    /// Makes the game's components of an entity those of a row, and leaves the host's alone.
    fn rebuild(&self, world: &mut World, entity: Entity, group: &Group, row: usize) {
        let Ok(mut entity) = world.get_entity_mut(entity) else {
            return;
        };
        let mut stores = group.stores.iter().peekable();
        for (position, column) in self.columns.iter().enumerate() {
            if entity.is_despawned() {
                return;
            }
            match stores.next_if(|(column, _)| *column == position) {
                Some((_, store)) => store.give(row, &mut entity),
                None if self.store(position).is_some() && entity.contains_id(column.id) => {
                    entity.remove_by_id(column.id);
                }
                None => {}
            }
        }
    }
}

/// The stretches in which the two lists agree.
fn same_runs(then: &[Entity], now: &[Entity]) -> Vec<Range<usize>> {
    if is_same(then, now) {
        return std::iter::once(0..then.len()).collect();
    }
    let mut runs = Vec::<Range<usize>>::new();
    for (row, _) in then
        .iter()
        .zip(now)
        .enumerate()
        .filter(|(_, (then, now))| then == now)
    {
        match runs.last_mut() {
            Some(run) if run.end == row => run.end += 1,
            _ => runs.push(row..row + 1),
        }
    }
    runs
}
