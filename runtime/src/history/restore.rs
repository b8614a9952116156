//! Going back to a snapshot, in place.

use std::ops::Range;

use bevy_ecs::entity::{Entity, EntityHashSet};
use bevy_ecs::entity_disabling::Disabled;
use bevy_ecs::world::{EntityWorldMut, World};

use super::capture::{Capture, Group, is_same};
use crate::tick::{Context, Program, State, Unit};
use crate::world::{Erased, Part, links, parts};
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

/// One of a snapshot's entities that could not be written in place.
struct Displaced<'a> {
    id: EntityId,
    /// There if the game still has it.
    survivor: Option<Entity>,
    group: &'a Group,
    row: usize,
}

impl<P: Program> Context<'_, P> {
    pub(crate) fn restore(&mut self, snapshot: &Capture) -> Restored {
        let state = self.state_mut();
        if let Some(recorder) = &mut state.recorder {
            recorder.is_displaced = true;
        }
        state.restore_counters(snapshot);
        self.restructure_with(|world, state| state.restore_resources(world, snapshot));

        let (world, state) = self.parts_mut();
        state.indexes.discard_copies();
        let is_own = snapshot.world == Some(world.id());
        let in_place = snapshot.groups.iter().map(|group| {
            if is_own {
                state.write_in_place(world, group)
            } else {
                Vec::new()
            }
        });
        let in_place = Vec::from_iter(in_place);
        let (displaced, went) = state.compare(world, snapshot, &in_place);
        self.take_away(&went);
        let returned = (displaced.iter()).filter_map(|it| self.put_back(it, snapshot));
        let returned = returned.collect();
        if !displaced.is_empty() {
            self.state_mut().indexes.forget_marks();
        }
        // A save may come from a build that keeps fewer previous values.
        if !is_own || self.state().is_disturbed {
            self.catch_up_with_host();
            self.clean_up_despawned();
        }
        Restored {
            returned,
            went,
            left_out: Vec::new(),
        }
    }

    fn take_away(&mut self, went: &[EntityId]) {
        // No handler hears of these, even if one of the host's observers is first.
        let (world, state) = self.parts_mut();
        for id in went {
            state.note(world, *id);
            state.registry.let_go(world, *id);
        }
        for id in went {
            if let Some(entity) = self.bevy_entity(*id) {
                self.spare_linked(entity);
                self.restructure(|world| _ = world.try_despawn(entity));
            }
            self.state_mut().registry.release(*id);
        }
    }

    /// Bevy would despawn them with the entity, but which of the game's stay is the snapshot's say.
    fn spare_linked(&mut self, entity: Entity) {
        let (mut below, mut seen) = (links::linked(self.parts().0, entity), EntityHashSet::new());
        while let Some((source, relationship)) = below.pop() {
            let (world, state) = self.parts();
            if let Some(id) = state.registry.handle(world, source) {
                self.reshape(id, |source| _ = source.remove_by_id(relationship));
            } else if seen.insert(source) {
                below.extend(links::linked(world, source));
            }
        }
    }

    /// Gives the entity's handle if it had to be spawned anew.
    fn put_back(&mut self, displaced: &Displaced<'_>, snapshot: &Capture) -> Option<EntityId> {
        let world = self.parts().0;
        let (mark, mut added, mut returned) = (Spawned(displaced.id.number), Vec::new(), None);
        // One of the host's observers may have despawned it since.
        let survivor = (displaced.survivor).filter(|it| world.get_entity(*it).is_ok());
        let entity = survivor.unwrap_or_else(|| self.restructure(|it| it.spawn_empty().id()));
        let id = mark.handle(entity);
        let (world, state) = self.parts_mut();
        if survivor.is_none() {
            returned = Some(state.registry.readmit(id.number, entity));
            added.push(state.registry.marker(mark));
        }
        state.note(world, id);
        self.restructure_with(|world, state| {
            state.rebuild(&mut world.entity_mut(entity), displaced, snapshot, added);
        });
        let (world, state) = self.parts_mut();
        state.note(world, id);
        returned
    }
}

impl<P: Program> State<P> {
    fn restore_resources(&mut self, world: &mut World, snapshot: &Capture) {
        let globals = self.globals.iter().zip(&mut self.global_cells);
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
    }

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
    fn write_in_place(&mut self, world: &mut World, group: &Group) -> Vec<Range<usize>> {
        let table = &world.storages().tables[group.members.table];
        // The indexes must hear of each pack that changes.
        if self.packs().are_in(table) {
            return Vec::new();
        }
        let runs = same_runs(&group.members.entities, table.entities());
        for (column, store) in &group.stores {
            for rows in &runs {
                store.write(
                    rows.clone(),
                    world,
                    group.members.table,
                    self.columns[*column].id,
                );
            }
            self.mark_column(world, *column, self.everyone);
        }
        runs
    }

    /// Finds those that were not written in place, and those that the snapshot lacks, each in spawn
    /// order. Its work grows only with the number of these.
    fn compare<'a>(
        &self,
        world: &World,
        snapshot: &'a Capture,
        in_place: &[Vec<Range<usize>>],
    ) -> (Vec<Displaced<'a>>, Vec<EntityId>) {
        let is_own = snapshot.world == Some(world.id());
        let mut rest = Vec::new();
        for (group, runs) in snapshot.groups.iter().zip(in_place) {
            let members = &group.members;
            for row in rows_outside(runs, members.numbers.len()) {
                let id = EntityId {
                    number: members.numbers[row],
                    slot: (members.entities.get(row)).map_or(u32::MAX, |it| it.index_u32()),
                };
                let survivor = self.registry.entity(world, id).filter(|_| is_own);
                rest.push(Displaced {
                    id,
                    survivor,
                    group,
                    row,
                });
            }
        }
        rest.sort_unstable_by_key(|it| it.id);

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
                let found = rest.binary_search_by_key(&id, |it| it.id);
                if !found.is_ok_and(|found| rest[found].survivor.is_some()) {
                    went.push(id);
                }
            }
        }
        went.sort_unstable();
        (rest, went)
    }

    /// Tells the indexes that the entity has entered, or is about to leave, the table that it is in.
    fn note(&mut self, world: &World, id: EntityId) {
        if let Some(at) = self.registry.locate(world, id) {
            self.indexes.note(at.table_id, id);
        }
    }

    /// Makes the game's components of an entity those of a row, and leaves the host's alone.
    fn rebuild(
        &self,
        entity: &mut EntityWorldMut<'_>,
        &Displaced { group, row, .. }: &Displaced<'_>,
        snapshot: &Capture,
        mut added: Vec<Part>,
    ) {
        let is_disabled = entity.contains_id(self.indexes.disabled);
        if group.is_disabled && !is_disabled {
            added.push(Part::in_table(self.indexes.disabled, Erased::new(Disabled)));
        }
        let mut values = group.values(row).peekable();
        let assignments = (self.columns.iter().enumerate()).filter_map(|(position, column)| {
            let value = values.next_if(|(column, ..)| *column == position);
            let is_state = || {
                self.store(position).is_some()
                    && !self.is_outside(self.columns[position & !1].type_id, snapshot)
            };
            (value.is_some() || is_state()).then_some((column, value.map(|it| (it.1, it.2))))
        });
        parts::assign(entity, assignments, added);
        if is_disabled && !group.is_disabled && !entity.is_despawned() {
            entity.remove::<Disabled>();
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
