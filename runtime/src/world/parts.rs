//! Changing an entity's components by their ids, in the tables and in its pack alike.

#![expect(
    unsafe_code,
    reason = "bevy has no safe way to insert a component by its id"
)]

use bevy_ecs::component::ComponentId;
use bevy_ecs::ptr::OwningPtr;
use bevy_ecs::world::EntityWorldMut;

use super::column::Column;
use super::erased::Erased;
use super::pack::Pack;
use super::stores::Store;

/// A value on its way to an entity.
pub(crate) struct Part {
    id: ComponentId,
    is_packed: bool,
    value: Erased,
}

/// A column, with the store and row of the value that an entity is to have in it, if any.
pub(crate) type Assignment<'a> = (&'a Column, Option<(&'a dyn Store, usize)>);

impl Part {
    pub(crate) fn of(column: &Column, value: Erased) -> Self {
        Self {
            is_packed: column.is_packed,
            ..Self::in_table(column.id, value)
        }
    }

    pub(crate) fn in_table(id: ComponentId, value: Erased) -> Self {
        Self {
            id,
            is_packed: false,
            value,
        }
    }
}

/// Inserts all in one step, so that no observer sees some without the others. No id may be there
/// twice.
pub(crate) fn insert(entity: &mut EntityWorldMut<'_>, mut parts: Vec<Part>) {
    if parts.iter().any(|part| part.is_packed) {
        let packed = parts.extract_if(.., |part| part.is_packed);
        if let Some(mut pack) = entity.get_mut::<Pack>() {
            packed.for_each(|part| pack.insert(part.id, part.value));
        } else {
            let mut pack = Pack::default();
            packed.for_each(|part| pack.insert(part.id, part.value));
            let id = entity.world_scope(|world| world.register_component::<Pack>());
            parts.push(Part::in_table(id, Erased::unique(pack)));
        }
    }
    if parts.is_empty() {
        return;
    }
    let components = entity.world().components();
    let fits = |part: &Part| {
        components.get_info(part.id).and_then(|info| info.type_id())
            == Some(part.value.value_type())
    };
    assert!(parts.iter().all(fits), "a value goes in its own column");
    let (ids, mut values): (Vec<_>, Vec<_>) = (parts.into_iter())
        .map(|part| (part.id, part.value.release()))
        .unzip();
    // SAFETY: Each id is of its value's type in this world. Each value outlives the call, which
    // moves it out, and nothing else drops it.
    unsafe {
        let pointers = values.iter_mut().map(|it| OwningPtr::new(it.address()));
        entity.insert_by_ids(&ids, pointers);
    }
}

/// Removes those that the entity has.
pub(crate) fn remove(entity: &mut EntityWorldMut<'_>, mut ids: Vec<ComponentId>) {
    if ids.is_empty() {
        return;
    }
    if let Some(mut pack) = entity.get_mut::<Pack>() {
        ids.retain(|id| pack.remove(*id).is_none());
    }
    ids.retain(|id| entity.contains_id(*id));
    if !ids.is_empty() {
        entity.remove_by_ids(&ids);
    }
}

/// Writes, removes and then inserts, so that an `Add` observer finds the entity as it will be.
/// `added` are inserted with the rest.
pub(crate) fn assign<'a>(
    entity: &mut EntityWorldMut<'_>,
    assignments: impl Iterator<Item = Assignment<'a>>,
    mut added: Vec<Part>,
) {
    let mut removed = Vec::new();
    for (column, value) in assignments {
        match value {
            Some((store, row)) if !column.is_packed && store.overwrite(row, entity) => {}
            Some((store, row)) => added.push(Part::of(column, store.copy_row(row))),
            None => removed.push(column.id),
        }
    }
    remove(entity, removed);
    // One of the host's observers may have despawned it.
    if !entity.is_despawned() {
        insert(entity, added);
    }
}
