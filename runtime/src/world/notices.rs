//! What bevy tells a game of its entities, when the host despawns or clones one.
//!
//! That happens where no handler can run, so a notice waits in the world until the game catches up.

use bevy_ecs::component::ComponentId;
use bevy_ecs::entity::{ComponentCloneCtx, Entity, SourceComponent};
use bevy_ecs::resource::Resource;
use bevy_ecs::world::World;

use super::column::Column;
use super::pack::Pack;
use super::stores::Store;
use crate::EntityId;

/// The notices of all the games in a world.
#[derive(Resource, Default)]
pub(crate) struct Notices {
    /// Each with the id of its game's marker.
    pub(crate) waiting: Vec<(ComponentId, Notice)>,
    /// By the index of a component's id, an empty store that can copy it.
    pub(super) copiers: Vec<Option<Box<dyn Store>>>,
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

/// How a marker is cloned: the clone is to get a number of its own.
pub(crate) fn note_clone(_: &SourceComponent<'_>, context: &mut ComponentCloneCtx<'_, '_>) {
    let notice = (context.component_id(), Notice::Cloned(context.target()));
    context.queue_deferred(|world, _| world.get_resource_or_init::<Notices>().waiting.push(notice));
}
