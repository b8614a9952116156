//! Going back to a snapshot, in place.

use bevy_ecs::entity::{Entity, EntityHashSet};
use bevy_ecs::entity_disabling::Disabled;
use bevy_ecs::world::{EntityWorldMut, World};

use super::capture::{Capture, Group};
use super::matching::{Displaced, Living, Matching};
use crate::data::{Codecs, Image};
use crate::tick::{Context, Program};
use crate::world::{
    Erased, Globals, Numbered, Part, Source, Storage, Stretch, WorldEditor, links, parts,
};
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
    snapshot.world = Some(game.state().storage.world_id);
    restore_game(game, &snapshot);
    // What is new has no previous values yet.
    game.catch_up_with_host();
}

fn restore_world(editor: &mut WorldEditor<'_>, snapshot: &Capture, codecs: &Codecs) -> Restored {
    editor.storage.registry.count_from(snapshot.spawned);
    editor.restructure_with(|world, storage| restore_resources(storage, world, snapshot));
    let WorldEditor { world, storage } = editor;
    storage.indexes.discard_copies();
    let matching = Matching::of(snapshot, storage, world);
    for (group, stretches) in snapshot.groups.iter().zip(&matching.in_table) {
        write_in_place(storage, world, group, stretches);
    }
    let went = despawn_silently(editor, &matching.went);
    let returned = restore_displaced(editor, &matching.displaced, snapshot, codecs);
    if !matching.displaced.is_empty() {
        editor.storage.indexes.forget_marks();
    }
    Restored {
        returned,
        went,
        left_out: Vec::new(),
    }
}

/// No handler hears of these, even if one of the host's observers is first. Gives their handles.
fn despawn_silently(editor: &mut WorldEditor<'_>, went: &[Living]) -> Vec<EntityId> {
    let WorldEditor { world, storage } = editor;
    let mut ids = Vec::with_capacity(went.len());
    for neighbours in went.chunk_by(|one, other| one.table == other.table) {
        let first = ids.len();
        ids.extend(neighbours.iter().map(|it| it.id));
        storage.indexes.note_all(neighbours[0].table, &ids[first..]);
    }
    let entities = storage.registry.release(world, &ids);
    // A relationship works by its hooks.
    if storage.host.has_hooks {
        (entities.iter()).for_each(|it| unlink_dependents(editor, *it));
    }
    editor.despawn_released(entities);
    ids.into_iter().map(Numbered::handle).collect()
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

/// Gives those that had to be spawned anew.
fn restore_displaced(
    editor: &mut WorldEditor<'_>,
    displaced: &[Displaced],
    snapshot: &Capture,
    codecs: &Codecs,
) -> Vec<EntityId> {
    let mut returned = Vec::new();
    // The host's observers hear of them in spawn order, so only neighbours return together.
    let is_alike = |one: &Displaced, other: &Displaced| {
        one.group == other.group && one.survivor.is_none() == other.survivor.is_none()
    };
    for alike in displaced.chunk_by(is_alike) {
        let (group, buffer) = (
            &snapshot.groups[alike[0].group],
            &mut editor.storage.spawn_buffer,
        );
        if alike[0].survivor.is_none()
            && group.is_plain()
            && let Some(batch) = buffer.batch_for(&group.stores)
        {
            let source = Source {
                stores: &group.stores,
                numbers: &group.numbers,
                rows: &Vec::from_iter(alike.iter().map(|it| it.row)),
            };
            buffer.push_copies(batch, &source);
            let spawned = editor.spawn_batch(batch).into_iter();
            returned.extend(spawned.map(Numbered::handle));
        } else {
            returned.extend(
                (alike.iter()).filter_map(|it| restore_entity(editor, it, snapshot, codecs)),
            );
        }
    }
    returned
}

/// Gives the entity's handle if it had to be spawned anew.
fn restore_entity(
    editor: &mut WorldEditor<'_>,
    displaced: &Displaced,
    snapshot: &Capture,
    codecs: &Codecs,
) -> Option<EntityId> {
    let world = &*editor.world;
    let (mark, mut added, mut returned) = (Spawned(displaced.number), Vec::new(), None);
    // One of the host's observers may have despawned it since.
    let survivor = (displaced.survivor).filter(|it| world.get_entity(*it).is_ok());
    let entity = survivor.unwrap_or_else(|| editor.restructure(|it| it.spawn_empty().id()));
    let id = mark.handle(entity);
    let WorldEditor { world, storage } = editor;
    if survivor.is_none() {
        storage.registry.register(&[Numbered {
            number: id.number,
            entity,
        }]);
        returned = Some(id);
        added.push(storage.registry.marker(mark));
    }
    note(storage, world, id);
    editor.restructure_with(|world, storage| {
        rebuild(
            storage,
            &mut world.entity_mut(entity),
            (&snapshot.groups[displaced.group], displaced.row),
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

fn write_in_place(storage: &mut Storage, world: &mut World, group: &Group, stretches: &[Stretch]) {
    if let Some(table) = group.table.filter(|_| !stretches.is_empty()) {
        for (column, store) in &group.stores {
            store.write(stretches, world, table, storage.columns[*column].id);
            storage.mark_column(world, *column, storage.everyone);
        }
    }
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
    (group, row): (&Group, usize),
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
