//! All that a game keeps about its entities and resources, beside the bevy world that holds them.

use std::any::TypeId;
use std::sync::Arc;

use bevy_ecs::component::{Component, ComponentId, ComponentInfo, Mutable};
use bevy_ecs::resource::{IS_RESOURCE, Resource};
use bevy_ecs::world::{World, WorldId};

use super::column::Column;
use super::filter::Filter;
use super::globals::Globals;
use super::indexes::{Index, Indexes};
use super::marker::Guest;
use super::notices::Notices;
use super::registry::Registry;
use super::spawn_buffer::SpawnBuffer;
use super::stores::{Conversion, Store};
use crate::{EntityId, List};

/// Its methods take the world that it was made for.
pub struct Storage {
    pub(crate) world_id: WorldId,
    pub(crate) registry: Registry,
    /// Two for each component: its current values, and its previous ones.
    pub(crate) columns: Vec<Column>,
    /// An index copies one of them.
    pub(crate) has_copies: bool,
    pub(crate) globals: Globals,
    pub(crate) indexes: Indexes,
    /// The filter that all of the game's entities pass.
    pub(crate) everyone: Filter,
    pub(crate) spawn_buffer: SpawnBuffer,
    pub(crate) host: HostActivity,
}

/// What the host may have seen of the world, or done to it.
#[derive(Default)]
pub(crate) struct HostActivity {
    /// It has seen the world. Until then all in it counts as changed, and passes mark nothing.
    pub(crate) is_watching: bool,
    /// It has had exclusive access to the world, so all that is remembered about the world may be
    /// stale.
    pub(crate) had_world: bool,
    /// Its observers or hooks have run in this tick, and may have changed anything.
    pub(crate) observers_ran: bool,
    /// They have run since a live game last copied its values out.
    pub(crate) observers_ran_since_publish: bool,
    /// One of the game's entities or resources has had a component with a hook. Bevy does not tell
    /// when one runs.
    pub(crate) has_hooks: bool,
    archetypes_seen: usize,
}

impl Storage {
    /// `guest` is there if the world holds another game already.
    pub(crate) fn new(world: &mut World, guest: Option<Guest>, watches_despawns: bool) -> Self {
        Self {
            world_id: world.id(),
            registry: Registry::new(world, guest, watches_despawns),
            columns: Vec::new(),
            has_copies: false,
            globals: Globals::default(),
            indexes: Indexes::new(world),
            everyone: Filter(0),
            spawn_buffer: SpawnBuffer::default(),
            host: HostActivity {
                had_world: true,
                ..HostActivity::default()
            },
        }
    }

    /// Comes after the last column and filter have been added.
    pub(crate) fn finish(&mut self, world: &mut World) {
        self.everyone = self.indexes.add(Index::new(self.registry.column)).0;
        self.indexes.set_columns(&self.columns, &[]);
        Notices::cover(world, &self.columns);
    }

    #[inline]
    pub(crate) fn assert_own(&self, world: &World) {
        assert!(
            world.id() == self.world_id,
            "a game's world cannot be replaced by another"
        );
    }

    pub(crate) fn keep_component<T: Component<Mutability = Mutable> + Clone>(&mut self) {
        for column in (self.columns.iter_mut()).filter(|it| it.type_id == TypeId::of::<T>()) {
            (column.store).get_or_insert_with(|| Conversion::<T>::host().store());
        }
    }

    pub(crate) fn keep_resource<R: Resource<Mutability = Mutable> + Clone>(&mut self) {
        for global in (self.globals.entries.iter_mut()).filter(|it| it.type_id == TypeId::of::<R>())
        {
            (global.copier).get_or_insert_with(|| Arc::new(Conversion::<R>::host()));
        }
    }

    /// Takes over the host's choices from the storage of an earlier version of the program.
    pub(crate) fn inherit(&mut self, old: &Self, is_kept: impl Fn(TypeId) -> bool) {
        self.host.is_watching = old.host.is_watching;
        for column in self.columns.iter_mut().filter(|it| is_kept(it.type_id)) {
            let same = old.columns.iter().find(|it| it.type_id == column.type_id);
            column.store = same.and_then(|it| Some(it.store.as_ref()?.fresh()));
        }
        for global in (self.globals.entries.iter_mut()).filter(|it| is_kept(it.type_id)) {
            let same = (old.globals.entries.iter()).find(|it| it.type_id == global.type_id);
            global.copier = same.and_then(|it| it.copier.clone());
        }
    }

    /// The living entities that pass the filter, in spawn order.
    #[inline]
    pub(crate) fn ordered(&self, filter: Filter, world: &World) -> List<EntityId> {
        self.indexes.ordered(filter, world, &self.registry)
    }

    /// Brings the filter's order up to date, so that [`Self::ordered`] costs nothing.
    #[inline]
    pub(crate) fn refresh(&mut self, filter: Filter, world: &World) {
        self.indexes.refresh(filter, world, &self.registry);
    }

    /// Forgets what the host may have made stale, and counts the entities again.
    pub(crate) fn recount(&mut self, world: &World) {
        self.indexes.invalidate_all();
        let population = self
            .indexes
            .get(self.everyone)
            .rows(world)
            .map(<[_]>::len)
            .sum();
        if std::mem::replace(&mut self.registry.population, population) != population {
            self.registry.forget_despawned(world);
        }
    }

    /// From now on the filter's index hears of writes to the column.
    pub(crate) fn copy_for(&mut self, column: usize, filter: Filter) {
        self.has_copies = true;
        let filters = &mut self.columns[column].copied_for;
        if !filters.contains(&filter) {
            filters.push(filter);
        }
    }

    /// Whether snapshots hold it: any but an extern one that is not state, or lacks `Clone`.
    pub(crate) fn keeps_component(&self, component: usize) -> bool {
        self.columns
            .get(2 * component)
            .is_some_and(|column| column.store.is_some())
    }

    /// An empty store for a column that snapshots hold.
    pub(crate) fn store(&self, column: usize) -> Option<&dyn Store> {
        self.columns
            .get(column)
            .filter(|_| self.keeps_component(column / 2))?
            .store
            .as_deref()
    }

    pub(crate) fn has_packed(&self) -> bool {
        self.columns.iter().any(|column| column.is_packed)
    }

    #[inline]
    pub(super) fn see_archetypes(&mut self, world: &World) {
        if self.host.archetypes_seen < world.archetypes().len() {
            self.see_new_archetypes(world);
        }
    }

    #[cold]
    fn see_new_archetypes(&mut self, world: &World) {
        self.indexes.see_tables(world);
        let marker = self.registry.column;
        let is_own =
            |id: &ComponentId| *id == marker || self.globals.entries.iter().any(|it| it.id == *id);
        let seen = std::mem::replace(&mut self.host.archetypes_seen, world.archetypes().len());
        let archetypes = world.archetypes().iter().skip(seen);
        self.host.has_hooks |= (archetypes.map(|it| it.components()))
            .filter(|components| components.iter().any(is_own))
            .flatten()
            .filter(|id| **id != IS_RESOURCE)
            .filter_map(|id| world.components().get_info(*id))
            .any(|info| has_hooks(info, info.id() == marker));
    }
}

/// Bevy tells of a hook only by refusing another. That for discarding a marker is the game's own.
fn has_hooks(component: &ComponentInfo, is_marker: bool) -> bool {
    let mut hooks = component.hooks().clone();
    hooks.try_on_add(|_, _| ()).is_none()
        || hooks.try_on_insert(|_, _| ()).is_none()
        || hooks.try_on_remove(|_, _| ()).is_none()
        || hooks.try_on_despawn(|_, _| ()).is_none()
        || (!is_marker && hooks.try_on_discard(|_, _| ()).is_none())
}
