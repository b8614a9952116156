//! What bevy tells a game of its entities, when the host despawns or clones one.
//!
//! That happens where no handler can run, so a notice waits in the world until the game catches up.

use bevy_ecs::component::ComponentId;
use bevy_ecs::entity::{ComponentCloneCtx, Entity, SourceComponent};
use bevy_ecs::lifecycle::HookContext;
use bevy_ecs::resource::Resource;
use bevy_ecs::world::{DeferredWorld, World};

use super::erased::Erased;
use super::pack::Pack;
use super::registry::Marker;
use super::stores::Store;
use crate::EntityId;
use crate::tick::Column;

/// Those of all the games in a world.
#[derive(Resource, Default)]
pub(crate) struct Notices {
    /// Each with the id of its game's marker.
    waiting: Vec<(ComponentId, Notice)>,
    /// By the index of a component's id, an empty store that can copy it.
    copiers: Vec<Option<Box<dyn Store>>>,
}

pub(crate) enum Notice {
    Despawned(Despawned),
    /// This is the clone, which has no marker yet.
    Cloned(Entity),
}

pub(crate) struct Despawned {
    pub(crate) entity: EntityId,
    /// The game had killed it, and has queued the notice of that death.
    pub(crate) was_dead: bool,
    /// All that it had. What cannot be copied still counts in filters, and reading it is a fault.
    pub(crate) components: Pack,
}

impl Notices {
    /// From now on the notice of a despawn has the values of these columns.
    pub(crate) fn cover(world: &mut World, columns: &[Column]) {
        for column in columns {
            if let Some(store) = &column.store {
                Self::cover_one(world, column.id, store.fresh());
            }
        }
    }

    pub(crate) fn cover_one(world: &mut World, id: ComponentId, store: Box<dyn Store>) {
        let copiers = &mut world.get_resource_or_init::<Self>().into_inner().copiers;
        copiers.resize_with(copiers.len().max(id.index() + 1), || None);
        copiers[id.index()] = Some(store);
    }

    pub(crate) fn take(world: &mut World, marker: ComponentId) -> Vec<Notice> {
        let Some(mut notices) = world.get_resource_mut::<Self>() else {
            return Vec::new();
        };
        let own = notices.waiting.extract_if(.., |(it, _)| *it == marker);
        own.map(|(_, notice)| notice).collect()
    }
}

/// Asks for a notice when an entity loses the marker `M`. Every despawn then takes a little longer.
pub(crate) fn hear_despawns<M: Marker>(world: &mut World) {
    // Bevy takes no hook for a component that is in use, as it is when a program is reloaded.
    let marker = world.register_component::<M>();
    if !world.archetypes().component_index().contains_key(&marker) {
        (world.register_component_hooks::<M>()).try_on_discard(note_despawn::<M>);
    }
}

fn note_despawn<M: Marker>(mut world: DeferredWorld<'_>, hook: HookContext) {
    let entity = world.entity(hook.entity);
    let mark = entity.get::<M>().map(M::mark);
    let Some(mark) = mark.filter(|mark| !mark.is_released()) else {
        return;
    };
    let Some(notices) = world.get_resource::<Notices>() else {
        return;
    };
    let mut components = entity.get::<Pack>().cloned().unwrap_or_default();
    for &id in entity.archetype().components() {
        let copier = notices.copiers.get(id.index()).and_then(Option::as_ref);
        let copy = copier.and_then(|it| it.copy_of(entity, id));
        components.insert(id, copy.unwrap_or_else(|| Erased::new(())));
    }
    let notice = Notice::Despawned(Despawned {
        entity: mark.handle(hook.entity),
        was_dead: mark.is_dead(),
        components,
    });
    (world.resource_mut::<Notices>().waiting).push((hook.component_id, notice));
}

/// How a marker is cloned: the clone is to get a number of its own.
pub(crate) fn note_clone(_: &SourceComponent<'_>, context: &mut ComponentCloneCtx<'_, '_>) {
    let notice = (context.component_id(), Notice::Cloned(context.target()));
    context.queue_deferred(|world, _| world.get_resource_or_init::<Notices>().waiting.push(notice));
}
