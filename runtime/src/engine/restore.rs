//! Going back to a snapshot, in place.

use std::ops::Range;

use bevy_ecs::entity::Entity;
use bevy_ecs::hierarchy::{ChildOf, Children};
use bevy_ecs::world::World;

use super::context::Context;
use super::description::Unit;
use super::snapshot::{Capture, Group, is_same};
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
    /// The extern components and resources that ticks use, and that did not go back since their
    /// Rust types lack `Clone`. The game may then play on differently.
    pub left_out: Vec<String>,
}

impl<P: Program> Context<'_, P> {
    pub(crate) fn restore(&mut self, snapshot: &Capture) -> Restored {
        let (world, state) = self.parts_mut();
        if let Some(recorder) = &mut state.recorder {
            recorder.is_displaced = true;
        }
        state.forget_globals();
        state.restore_counters(snapshot);
        let globals = state.globals.iter().zip(&mut state.global_cells);
        for ((global, cell), copy) in globals.zip(&snapshot.resources) {
            match copy {
                Some(copy) => copy.write(world, cell),
                // A file cannot tell what the host had not inserted from what was not state.
                None if global.is_extern
                    && (snapshot.world.is_none() || !snapshot.codecs.is_kept(global.type_id)) => {}
                None if global.copier.is_some() => {
                    *cell = None;
                    world.remove_resource_by_id(global.id);
                }
                None => {}
            }
        }
        state.indexes.see_tables(world);
        state.indexes.discard_copies();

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
        let restored = state.rearrange(world, snapshot, &in_place);
        if !is_own {
            // A save may come from a build that keeps fewer previous values.
            self.catch_up_with_host();
        }
        restored
    }
}

impl<P: Program> State<P> {
    fn restore_counters(&mut self, snapshot: &Capture) {
        (self.seed, self.tick, self.registry.spawned) =
            (snapshot.seed, snapshot.tick, snapshot.spawned);
        self.set_inbox(&snapshot.inbox);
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
                if column.marks_changes {
                    stores::mark(rows.clone(), world, table, column.id);
                }
            }
        }
        runs
    }

    /// Despawns those that the snapshot lacks, and rebuilds those that were not written in place.
    /// Its work grows only with the number of these.
    fn rearrange(
        &mut self,
        world: &mut World,
        snapshot: &Capture,
        in_place: &[Vec<Range<usize>>],
    ) -> Restored {
        let is_own = snapshot.world == Some(world.id());
        let mut rest = Vec::new();
        for (group, runs) in snapshot.groups.iter().zip(in_place) {
            let members = &group.members;
            for row in rows_outside(runs, members.numbers.len()) {
                let slot = members
                    .entities
                    .get(row)
                    .map_or(u32::MAX, |entity| entity.index_u32());
                let id = EntityId {
                    number: members.numbers[row],
                    slot,
                };
                rest.push((
                    id,
                    self.registry.entity(world, id).filter(|_| is_own),
                    group,
                    row,
                ));
            }
        }
        rest.sort_unstable_by_key(|(id, ..)| *id);

        let mut went = Vec::new();
        for table in &self.indexes.get(self.everyone).tables {
            let group = snapshot
                .groups
                .iter()
                .position(|group| group.members.table == *table);
            let table = &world.storages().tables[*table];
            let (entities, marks) = (table.entities(), self.registry.marks(table));
            for row in rows_outside(group.map_or(&[], |group| &in_place[group]), entities.len()) {
                let id = marks[row].handle(entities[row]);
                let found = rest.binary_search_by_key(&id, |(id, ..)| *id);
                if !found.is_ok_and(|found| rest[found].1.is_some()) {
                    went.push(id);
                }
            }
        }
        went.sort_unstable();
        for id in &went {
            self.note(world, *id);
            // One of the host's observers may have been first.
            if let Some(entity) = self.registry.entity(world, *id) {
                self.spare_descendants(world, entity);
                world.despawn(entity);
            }
            self.registry.release(*id);
        }

        let mut returned = Vec::new();
        for (id, survivor, group, row) in rest {
            let entity = survivor.unwrap_or_else(|| match self.registry.guest {
                None => world.spawn(Spawned(id.number)).id(),
                Some(guest) => {
                    let entity = world.spawn_empty().id();
                    guest.claim(world, entity, Spawned(id.number));
                    entity
                }
            });
            if survivor.is_none() {
                returned.push(self.registry.readmit(id.number, entity));
            }
            let id = Spawned(id.number).handle(entity);
            self.note(world, id);
            self.rebuild(world, entity, snapshot, group, row);
            self.note(world, id);
        }
        self.indexes.see_tables(world);
        Restored {
            returned,
            went,
            left_out: Vec::new(),
        }
    }

    /// Bevy would despawn them with the entity, but which of the game's stay is the snapshot's say.
    fn spare_descendants(&mut self, world: &mut World, entity: Entity) {
        let Some(children) = world.get::<Children>(entity) else {
            return;
        };
        let mut below = children.to_vec();
        while let Some(child) = below.pop() {
            match self.registry.handle(world, child) {
                Some(id) => {
                    self.note(world, id);
                    world.entity_mut(child).remove::<ChildOf>();
                    self.note(world, id);
                }
                None => below.extend(world.get::<Children>(child).into_iter().flatten()),
            }
        }
    }

    /// Tells the indexes that the entity has entered, or is about to leave, the table that it is in.
    fn note(&mut self, world: &World, id: EntityId) {
        self.indexes.see_tables(world);
        if let Some(at) = self.registry.locate(world, id) {
            self.indexes.note(at.table_id, id);
        }
    }

    /// Makes the game's components of an entity those of a row, and leaves the host's alone.
    fn rebuild(
        &self,
        world: &mut World,
        entity: Entity,
        snapshot: &Capture,
        group: &Group,
        row: usize,
    ) {
        let Ok(mut entity) = world.get_entity_mut(entity) else {
            return;
        };
        let mut stores = group.stores.iter().peekable();
        for (position, column) in self.columns.iter().enumerate() {
            if entity.is_despawned() {
                return;
            }
            match stores.next_if(|(column, _)| *column == position) {
                Some((_, store)) => store.give(row, &mut entity, column.id),
                None if self.store(position).is_some()
                    && entity.contains_id(column.id)
                    && !self.is_outside(self.columns[position & !1].type_id, snapshot) =>
                {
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
    let (mut runs, mut start, length) = (Vec::new(), 0, then.len().min(now.len()));
    while start < length {
        let same = then[start..]
            .iter()
            .zip(&now[start..])
            .take_while(|(then, now)| then == now)
            .count();
        if same > 0 {
            runs.push(start..start + same);
        }
        start += same + 1;
    }
    runs
}

/// The rows before `length` that are in none of the runs.
fn rows_outside(runs: &[Range<usize>], length: usize) -> impl Iterator<Item = usize> {
    let starts = std::iter::once(0).chain(runs.iter().map(|run| run.end));
    let ends = runs.iter().map(|run| run.start).chain([length]);
    starts.zip(ends).flat_map(|(start, end)| start..end)
}
