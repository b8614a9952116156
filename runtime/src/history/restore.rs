//! Going back to a snapshot, in place.

use std::ops::Range;
use std::sync::Arc;

use bevy_ecs::entity::{Entity, EntityHashSet};
use bevy_ecs::entity_disabling::Disabled;
use bevy_ecs::world::{EntityWorldMut, World};

use super::capture::{Capture, Group};
use crate::data::{Codecs, Image};
use crate::tick::{Context, Program};
use crate::world::{Erased, Globals, Part, Storage, WorldEditor, is_same, links, parts};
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
    /// Bevy's id, if the game still has the entity.
    survivor: Option<Entity>,
    group: &'a Group,
    row: usize,
}

pub(crate) fn restore_game<P: Program>(game: &mut Context<'_, P>, snapshot: &Capture) -> Restored {
    let (world, state) = game.parts_mut();
    state.history.was_restored = true;
    (state.seed, state.tick) = (snapshot.seed, snapshot.tick);
    state.set_inbox(&snapshot.inbox);
    state.mailbox.delivered.clear();
    state.controls.restore(&snapshot.input);
    state.units.set_runs(&snapshot.runs);

    let (is_own, storage) = (snapshot.world == Some(world.id()), &mut state.storage);
    let restored = restore_world(
        &mut WorldEditor { world, storage },
        snapshot,
        &state.declarations.codecs,
    );
    // A save may come from a build that keeps fewer previous values.
    if !is_own || state.storage.host.observers_ran {
        game.catch_up_with_host();
        game.clean_up_despawned();
    }
    restored
}

/// Makes the game what an image of this program says. The entities that both have keep their
/// bevy ids, as in a restore.
pub(crate) fn restore_image<P: Program>(game: &mut Context<'_, P>, image: &Image) {
    let Some(mut snapshot) = Capture::of_image(game.state(), image) else {
        return;
    };
    let (world, storage) = game.storage();
    let find = |number: &u64| {
        let (number, slot) = (*number, EntityId::ANYWHERE);
        let found = storage.registry.entity(world, EntityId { number, slot });
        found.unwrap_or(Entity::PLACEHOLDER)
    };
    for members in (snapshot.groups.iter_mut()).filter_map(|it| Arc::get_mut(&mut it.members)) {
        members.entities = members.numbers.iter().map(find).collect();
    }
    snapshot.world = Some(world.id());
    restore_game(game, &snapshot);
    // What is new has no previous values yet.
    game.catch_up_with_host();
}

fn restore_world(editor: &mut WorldEditor<'_>, snapshot: &Capture, codecs: &Codecs) -> Restored {
    editor.storage.registry.spawned = snapshot.spawned;
    editor.restructure_with(|world, storage| restore_resources(storage, world, snapshot));
    let WorldEditor { world, storage } = editor;
    storage.indexes.discard_copies();
    let is_own = snapshot.world == Some(world.id());
    let in_place = Vec::from_iter(snapshot.groups.iter().map(|group| match is_own {
        true => write_in_place(storage, world, group),
        false => Vec::new(),
    }));
    let (displaced, went) = compare(storage, world, snapshot, &in_place);
    despawn_silently(editor, &went);
    let returned = (displaced.iter()).filter_map(|it| restore_entity(editor, it, snapshot, codecs));
    let returned = returned.collect();
    if !displaced.is_empty() {
        editor.storage.indexes.forget_marks();
    }
    Restored {
        returned,
        went,
        left_out: Vec::new(),
    }
}

fn despawn_silently(editor: &mut WorldEditor<'_>, went: &[EntityId]) {
    // No handler hears of these, even if one of the host's observers is first.
    let WorldEditor { world, storage } = editor;
    for id in went {
        note(storage, world, *id);
        storage.registry.mark_released(world, *id);
    }
    for id in went {
        if let Some(entity) = editor.storage.registry.entity(editor.world, *id) {
            unlink_dependents(editor, entity);
            editor.restructure(|world| _ = world.try_despawn(entity));
        }
        editor.storage.registry.release(*id);
    }
}

/// Unlinks the game's entities that bevy would despawn with this one, since only the snapshot
/// decides which stay.
fn unlink_dependents(editor: &mut WorldEditor<'_>, entity: Entity) {
    let (mut below, mut seen) = (links::linked(editor.world, entity), EntityHashSet::new());
    while let Some((source, relationship)) = below.pop() {
        let (world, storage) = editor.shared();
        if let Some(id) = storage.registry.handle(world, source) {
            editor.reshape(id, |source| _ = source.remove_by_id(relationship));
        } else if seen.insert(source) {
            below.extend(links::linked(world, source));
        }
    }
}

/// Gives the entity's handle if it had to be spawned anew.
fn restore_entity(
    editor: &mut WorldEditor<'_>,
    displaced: &Displaced<'_>,
    snapshot: &Capture,
    codecs: &Codecs,
) -> Option<EntityId> {
    let world = &*editor.world;
    let (mark, mut added, mut returned) = (Spawned(displaced.id.number), Vec::new(), None);
    // One of the host's observers may have despawned it since.
    let survivor = (displaced.survivor).filter(|it| world.get_entity(*it).is_ok());
    let entity = survivor.unwrap_or_else(|| editor.restructure(|it| it.spawn_empty().id()));
    let id = mark.handle(entity);
    let WorldEditor { world, storage } = editor;
    if survivor.is_none() {
        returned = Some(storage.registry.register_again(id.number, entity));
        added.push(storage.registry.marker(mark));
    }
    note(storage, world, id);
    editor.restructure_with(|world, storage| {
        rebuild(
            storage,
            &mut world.entity_mut(entity),
            displaced,
            (snapshot, codecs),
            added,
        );
    });
    let WorldEditor { world, storage } = editor;
    note(storage, world, id);
    returned
}

fn restore_resources(storage: &mut Storage, world: &mut World, snapshot: &Capture) {
    let Globals { entries, cells, .. } = &mut storage.globals;
    for ((global, cell), copy) in entries.iter().zip(cells).zip(&snapshot.resources) {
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

/// Writes the rows that still belong to the same entities, and gives them.
fn write_in_place(storage: &mut Storage, world: &mut World, group: &Group) -> Vec<Range<usize>> {
    let table = &world.storages().tables[group.members.table];
    // The indexes must hear of each pack that changes.
    if storage.packs().are_in(table) {
        return Vec::new();
    }
    let runs = same_runs(&group.members.entities, table.entities());
    for (column, store) in &group.stores {
        for rows in &runs {
            store.write(
                rows.clone(),
                world,
                group.members.table,
                storage.columns[*column].id,
            );
        }
        storage.mark_column(world, *column, storage.everyone);
    }
    runs
}

/// Finds those that were not written in place, and those that the snapshot lacks, each in spawn
/// order. Its work grows only with the number of these.
fn compare<'a>(
    storage: &Storage,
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
            let survivor = storage.registry.entity(world, id).filter(|_| is_own);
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
    for table in &storage.indexes.get(storage.everyone).tables {
        let group = snapshot
            .groups
            .iter()
            .position(|group| group.members.table == *table);
        let table = &world.storages().tables[*table];
        let (entities, marks) = (table.entities(), storage.registry.marks(table));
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
fn note(storage: &mut Storage, world: &World, id: EntityId) {
    if let Some(at) = storage.registry.locate(world, id) {
        storage.indexes.note(at.table_id, id);
    }
}

/// Makes the game's components of an entity those of a row, and leaves the host's alone.
fn rebuild(
    storage: &Storage,
    entity: &mut EntityWorldMut<'_>,
    &Displaced { group, row, .. }: &Displaced<'_>,
    (snapshot, codecs): (&Capture, &Codecs),
    mut added: Vec<Part>,
) {
    let is_disabled = entity.contains_id(storage.indexes.disabled);
    if group.is_disabled && !is_disabled {
        added.push(Part::in_table(
            storage.indexes.disabled,
            Erased::new(Disabled),
        ));
    }
    let mut values = group.values(row).peekable();
    let assignments = (storage.columns.iter().enumerate()).filter_map(|(position, column)| {
        let value = values.next_if(|(column, ..)| *column == position);
        let is_state = || {
            // A snapshot says nothing of an extern that the game did not keep when it was taken.
            let id = storage.columns[position & !1].type_id;
            storage.store(position).is_some()
                && (!codecs.is_extern(id) || snapshot.codecs.is_kept(id))
        };
        (value.is_some() || is_state()).then_some((column, value.map(|it| (it.1, it.2))))
    });
    parts::assign(entity, assignments, added);
    if is_disabled && !group.is_disabled && !entity.is_despawned() {
        entity.remove::<Disabled>();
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
