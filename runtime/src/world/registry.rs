//! Entity identity: spawn numbers, the way from a handle to bevy's entity, and who is dead.
//!
//! Each entity's number is in its `Spawned`. That column is read directly, since a table beside it
//! would cost 8 bytes an entity. The benchmarks `handles` and `memory` measure it.

#![expect(unsafe_code, reason = "a table's column as a slice")]

use std::cell::UnsafeCell;
use std::collections::BTreeMap;
use std::sync::OnceLock;

use bevy_ecs::component::ComponentId;
use bevy_ecs::entity::{Entity, EntityIndex, EntityLocation};
use bevy_ecs::storage::{Table, TableId};
use bevy_ecs::world::World;
use foldhash::fast::FixedState;

use super::erased::Erased;
use super::marker::{DEAD, Guest, NUMBER, Numbered, RELEASED, watch_despawns};
use super::parts::Part;
use crate::{EntityId, Spawned};

/// By spawn number.
type Slots = std::collections::HashMap<u64, u32, FixedState>;

/// Its methods take the world that it was made for.
pub(crate) struct Registry {
    /// The id of `Spawned`, or of a guest's `SpawnedBy`.
    pub(crate) column: ComponentId,
    pub(crate) guest: Option<Guest>,
    /// Bevy tells the game of each despawn, unless the mark is `RELEASED`.
    is_watched: bool,
    /// The slots of entities that a restore, or the ticks after one, have spawned anew. Older
    /// handles have the wrong hint.
    moved: Slots,
    /// For each entity that bevy has despawned and whose death is yet to be heard, the entity that
    /// holds copies of its components.
    pub(crate) stand_ins: BTreeMap<u64, Entity>,
    /// The slot of every entity. Only a game that is given a deserialised handle pays for it.
    directory: OnceLock<Slots>,
    /// There may be handles up to this number from before a restore.
    highest: u64,
    /// The last spawn number given out.
    pub(crate) spawned: u64,
    /// The entities that are not yet gone.
    pub(crate) population: usize,
    /// How many have gone since the game last did bevy's upkeep.
    pub(crate) released: usize,
}

impl Registry {
    pub(crate) fn new(world: &mut World, guest: Option<Guest>, watches_despawns: bool) -> Self {
        match guest {
            _ if !watches_despawns => {}
            Some(guest) => (guest.watch_despawns)(world),
            None => watch_despawns::<Spawned>(world),
        }
        let column = match guest {
            Some(guest) => (guest.register)(world),
            None => world.register_component::<Spawned>(),
        };
        // An earlier game in this world may have set the hook. Bevy tells only by refusing another.
        let hooks = world
            .components()
            .get_info(column)
            .map(|it| it.hooks().clone());
        Self {
            column,
            guest,
            is_watched: hooks.is_some_and(|mut it| it.try_on_discard(|_, _| ()).is_none()),
            moved: Slots::default(),
            stand_ins: BTreeMap::new(),
            directory: OnceLock::new(),
            highest: 0,
            spawned: 0,
            population: 0,
            released: 0,
        }
    }

    /// Bevy's entity, unless it is gone.
    #[inline]
    pub(crate) fn entity(&self, world: &World, id: EntityId) -> Option<Entity> {
        self.find(world, id).map(|(entity, ..)| entity)
    }

    /// Where the entity is stored, unless it is gone.
    #[inline(always)]
    pub(crate) fn locate(&self, world: &World, id: EntityId) -> Option<EntityLocation> {
        self.find(world, id).map(|(_, at, _)| at)
    }

    /// Where the entity is stored, unless it is dead or gone.
    #[inline(always)]
    pub(crate) fn locate_living(&self, world: &World, id: EntityId) -> Option<EntityLocation> {
        self.find_living(world, id).map(|(_, at)| at)
    }

    /// The same, with bevy's id.
    #[inline(always)]
    pub(super) fn find_living(
        &self,
        world: &World,
        id: EntityId,
    ) -> Option<(Entity, EntityLocation)> {
        let (entity, at, number) = self.find(world, id)?;
        (number == id.number).then_some((entity, at))
    }

    /// Locates a handle whose hint is known to be right, as those of an index are.
    #[inline(always)]
    fn locate_exact(world: &World, id: EntityId) -> Option<EntityLocation> {
        let entity = (world.entities()).resolve_from_index(EntityIndex::from_raw_u32(id.slot)?);
        world.entities().get_spawned(entity).ok()
    }

    /// Where the first of such handles is, if the others are in the rows after it. Entities lie so
    /// until one of their table goes, and comparing them costs far less than locating each.
    #[inline]
    fn locate_adjacent(world: &World, ids: &[EntityId]) -> Option<EntityLocation> {
        let first = Self::locate_exact(world, *ids.first()?)?;
        let stored = world.storages().tables[first.table_id].entities();
        let stored = stored[first.table_row.index()..].get(..ids.len())?;
        let difference = |(entity, id): (&Entity, &EntityId)| entity.index_u32() ^ id.slot;
        let differences = stored.iter().zip(ids).map(difference);
        (differences.clone().next_back() == Some(0) && differences.fold(0, |all, it| all | it) == 0)
            .then_some(first)
    }

    /// The table and row of each such handle, and whether all are in one table. One that is gone
    /// is in the empty table.
    pub(crate) fn locate_all(
        &self,
        world: &World,
        ids: &[EntityId],
        places: &mut [(TableId, u32)],
    ) -> bool {
        if let Some(first) = Self::locate_adjacent(world, ids) {
            for (place, row) in places.iter_mut().zip(first.table_row.index_u32()..) {
                *place = (first.table_id, row);
            }
            return true;
        }
        let (mut in_any, mut in_all) = (0, u32::MAX);
        for (place, id) in places.iter_mut().zip(ids) {
            let at = Self::locate_exact(world, *id);
            debug_assert_eq!(at, self.locate(world, *id));
            *place = at.map_or((TableId::empty(), 0), |it| {
                (it.table_id, it.table_row.index_u32())
            });
            (in_any, in_all) = (in_any | place.0.as_u32(), in_all & place.0.as_u32());
        }
        in_any == in_all
    }

    /// The handle with the right hint, and the entity's place, unless it is dead or gone.
    #[inline]
    pub(super) fn exact(&self, world: &World, id: EntityId) -> Option<(EntityId, EntityLocation)> {
        let (entity, at) = self.find_living(world, id)?;
        Some((Spawned(id.number).handle(entity), at))
    }

    pub(crate) fn handle(&self, world: &World, entity: Entity) -> Option<EntityId> {
        let at = world.entities().get_spawned(entity).ok()?;
        let marks = self.marks(&world.storages().tables[at.table_id]);
        Some(marks.get(at.table_row.index())?.handle(entity))
    }

    /// The slots in which the entity may be, unless the handle was deserialised.
    pub(crate) fn slots(&self, id: EntityId) -> [Option<u32>; 2] {
        [Some(id.slot), self.moved.get(&id.number).copied()]
    }

    /// One for each row, if the table is the game's.
    #[inline(always)]
    pub(crate) fn marks<'w>(&self, table: &'w Table) -> &'w [Spawned] {
        let cells = self.cells(table);
        // SAFETY: `UnsafeCell` is transparent. Only `marks_mut` writes a mark in place, and it has
        // exclusive access to the world.
        unsafe { std::slice::from_raw_parts(cells.as_ptr().cast(), cells.len()) }
    }

    /// The handle of each row's entity, if the table is the game's.
    pub(crate) fn handles<'w>(&self, table: &'w Table) -> impl Iterator<Item = EntityId> + use<'w> {
        (self.marks(table).iter().zip(table.entities())).map(|(mark, entity)| mark.handle(*entity))
    }

    /// The mark as this game's entities bear it.
    pub(crate) fn marker(&self, mark: Spawned) -> Part {
        let erase = self
            .guest
            .map_or(Erased::unique as fn(_) -> _, |it| it.erase);
        Part::in_table(self.column, erase(mark))
    }

    /// Goes on counting from a snapshot's last spawn number.
    pub(crate) fn count_from(&mut self, spawned: u64) {
        self.highest = self.highest.max(self.spawned).max(spawned);
        self.spawned = spawned;
    }

    #[inline]
    pub(crate) fn take_number(&mut self) -> u64 {
        self.spawned += 1;
        self.spawned
    }

    #[inline]
    pub(crate) fn register(&mut self, spawned: &[Numbered]) {
        self.population += spawned.len();
        let slots = (spawned.iter()).map(|it| (it.number, it.entity.index_u32()));
        if let Some(directory) = self.directory.get_mut() {
            directory.extend(slots.clone());
        }
        (self.moved).extend(slots.filter(|(number, _)| *number <= self.highest));
    }

    /// Whether the entity in a row of one of the game's tables is dead.
    #[inline(always)]
    pub(crate) fn is_dead_at(&self, world: &World, table: TableId, row: usize) -> bool {
        self.marks(&world.storages().tables[table])[row].is_dead()
    }

    /// One for each row, if the table is the game's.
    #[inline(always)]
    pub(super) fn marks_mut<'w>(&self, world: &'w mut World, table: TableId) -> &'w mut [Spawned] {
        let cells = self.cells(&world.storages().tables[table]);
        // SAFETY: We have exclusive access to the world, and no pass borrows this column.
        unsafe { std::slice::from_raw_parts_mut(UnsafeCell::raw_get(cells.as_ptr()), cells.len()) }
    }

    /// Stops counting these, and gives bevy's ids for the game to despawn.
    pub(crate) fn release(&mut self, world: &mut World, ids: &[Numbered]) -> Vec<Entity> {
        let mut flag = |id: &Numbered| {
            // It may be a stand-in by now, which has no mark.
            let (entity, at, _) = self.find(world, id.handle())?;
            if let Some(mark) = self
                .marks_mut(world, at.table_id)
                .get_mut(at.table_row.index())
            {
                mark.0 |= RELEASED;
            }
            Some(entity)
        };
        let entities = match self.is_watched {
            true => ids.iter().filter_map(&mut flag).collect(),
            false => ids.iter().map(|id| id.entity).collect(),
        };
        let (numbers, stand_ins) = (ids.iter().map(|id| &id.number), self.stand_ins.len());
        if stand_ins > 0 {
            numbers.clone().for_each(|it| _ = self.stand_ins.remove(it));
        }
        let counted = ids.len() - (stand_ins - self.stand_ins.len());
        self.population = self.population.saturating_sub(counted);
        self.released = self.released.wrapping_add(ids.len());
        let tables = [Some(&mut self.moved), self.directory.get_mut()];
        for slots in tables.into_iter().flatten().filter(|it| !it.is_empty()) {
            numbers.clone().for_each(|it| _ = slots.remove(it));
        }
        entities
    }

    /// From now on finds each new entity by its number alone. A recording's events need that: their
    /// handles have no hints, and may name entities that are yet to be spawned.
    pub(crate) fn expect_unplaced_handles(&mut self) {
        self.highest = u64::MAX;
    }

    /// Frees the memory for those that the host has despawned.
    pub(super) fn forget_despawned(&mut self, world: &World) {
        let mut moved = std::mem::take(&mut self.moved);
        moved.retain(|number, slot| self.find_at(world, *slot, *number).is_some());
        self.moved = moved;
        self.directory.take();
    }

    /// The last is the number as it is stored.
    #[inline(always)]
    fn find(&self, world: &World, id: EntityId) -> Option<(Entity, EntityLocation, u64)> {
        match self.find_at(world, id.slot, id.number) {
            None if !(self.moved.is_empty() && self.stand_ins.is_empty())
                || id.slot == EntityId::ANYWHERE =>
            {
                self.find_elsewhere(world, id)
            }
            found => found,
        }
    }

    #[inline(always)]
    fn find_at(
        &self,
        world: &World,
        slot: u32,
        number: u64,
    ) -> Option<(Entity, EntityLocation, u64)> {
        let entity = (world.entities()).resolve_from_index(EntityIndex::from_raw_u32(slot)?);
        let at = world.entities().get_spawned(entity).ok()?;
        let mark = self
            .marks(&world.storages().tables[at.table_id])
            .get(at.table_row.index())?;
        (mark.0 & NUMBER == number).then_some((entity, at, mark.0))
    }

    #[cold]
    fn find_elsewhere(&self, world: &World, id: EntityId) -> Option<(Entity, EntityLocation, u64)> {
        if let Some(&entity) = self.stand_ins.get(&id.number) {
            let at = world.entities().get_spawned(entity).ok()?;
            return Some((entity, at, id.number | DEAD));
        }
        let moved = self.moved.get(&id.number);
        let moved = moved.and_then(|slot| self.find_at(world, *slot, id.number));
        if moved.is_some() || id.slot != EntityId::ANYWHERE {
            return moved;
        }
        let directory = self.directory.get_or_init(|| {
            let all = (world.storages().tables.iter()).flat_map(|table| self.handles(table));
            all.map(|it| (it.number, it.slot)).collect()
        });
        self.find_at(world, *directory.get(&id.number)?, id.number)
    }

    #[inline(always)]
    fn cells<'w>(&self, table: &'w Table) -> &'w [UnsafeCell<Spawned>] {
        // SAFETY: The id is that of `Spawned` in this world, or of a transparent wrapper of it.
        unsafe { table.get_data_slice_for(self.column) }.unwrap_or_default()
    }
}
