//! The component that marks a game's entities, and holds their spawn numbers.

use std::marker::PhantomData;

use bevy_ecs::component::{Component, ComponentId};
use bevy_ecs::entity::Entity;
use bevy_ecs::lifecycle::HookContext;
use bevy_ecs::world::{DeferredWorld, World};

use super::erased::Erased;
use super::notices::{Despawned, Notice, Notices, note_clone};
use super::pack::Pack;
use crate::EntityId;

/// Marks the entities that the game spawned.
///
/// The game sees no others, so the host's own entities may share its world and its components.
/// In a Bevy app with several programs, only the first one's entities have it. A clone that gets
/// it is one more of the game's entities.
#[derive(Component, Debug)]
#[component(immutable, clone_behavior = Custom(note_clone))]
#[repr(transparent)]
pub struct Spawned(pub(crate) u64);

/// Takes the place of [`Spawned`] in a world where another game has that already.
#[derive(Component)]
#[component(immutable, clone_behavior = Custom(note_clone))]
#[repr(transparent)]
pub struct SpawnedBy<P: 'static>(pub Spawned, pub(crate) PhantomData<fn() -> P>);

/// One of the game's entities, by both of its names.
#[derive(Clone, Copy)]
pub(crate) struct Numbered {
    pub(crate) number: u64,
    pub(crate) entity: Entity,
}

/// The component by which a game knows its entities.
pub(crate) trait Marker: Component {
    fn mark(&self) -> &Spawned;
}

/// How a game marks its entities in a world where `Spawned` is another game's.
#[derive(Clone, Copy)]
pub(crate) struct Guest {
    pub(crate) register: fn(&mut World) -> ComponentId,
    pub(crate) erase: fn(Spawned) -> Erased,
    pub(super) watch_despawns: fn(&mut World),
}

/// Set in a `Spawned` from a death until the entity is gone.
pub(crate) const DEAD: u64 = 1 << 63;

/// Set when the game itself is about to despawn the entity, and so needs no notice of that.
pub(crate) const RELEASED: u64 = 1 << 62;

pub(crate) const NUMBER: u64 = !(DEAD | RELEASED);

impl Guest {
    pub(crate) fn of<P: 'static>() -> Self {
        Self {
            register: World::register_component::<SpawnedBy<P>>,
            erase: |mark| Erased::unique(SpawnedBy::<P>(mark, PhantomData)),
            watch_despawns: watch_despawns::<SpawnedBy<P>>,
        }
    }
}

impl Spawned {
    #[inline(always)]
    pub(crate) fn handle(&self, entity: Entity) -> EntityId {
        EntityId {
            number: self.number(),
            slot: entity.index_u32(),
        }
    }

    #[inline(always)]
    pub(crate) fn number(&self) -> u64 {
        self.0 & NUMBER
    }

    #[inline]
    pub(super) fn is_dead(&self) -> bool {
        self.0 & DEAD != 0
    }

    fn is_released(&self) -> bool {
        self.0 & RELEASED != 0
    }
}

impl Numbered {
    #[inline(always)]
    pub(crate) fn handle(self) -> EntityId {
        Spawned(self.number).handle(self.entity)
    }
}

impl Marker for Spawned {
    fn mark(&self) -> &Spawned {
        self
    }
}

impl<P> Marker for SpawnedBy<P> {
    fn mark(&self) -> &Spawned {
        &self.0
    }
}

/// Asks for a notice when an entity loses the marker `M`. Every despawn then takes a little longer.
pub(crate) fn watch_despawns<M: Marker>(world: &mut World) {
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
