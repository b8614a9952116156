//! For each filter, the tables that pass it and, once asked for, its entities in spawn order.

use bevy_ecs::component::ComponentId;
use bevy_ecs::entity::Entity;
use bevy_ecs::storage::{Table, TableId};
use bevy_ecs::world::World;

use super::description::Filter;
use super::near::Grid;
use super::registry::Registry;
use crate::{EntityId, List};

#[derive(Default)]
pub(super) struct Indexes {
    indexes: Vec<Index>,
    /// For each table seen so far, the filters that it passes, in order.
    passed: Vec<Vec<Filter>>,
}

pub(super) struct Index {
    pub(super) all: Vec<ComponentId>,
    pub(super) none: Vec<ComponentId>,
    pub(super) any: Vec<Vec<ComponentId>>,
    pub(super) tables: Vec<TableId>,
    /// One for each component by which `near` has narrowed this filter.
    pub(super) grids: Vec<Grid>,
    /// Kept only while something reads it, so a filter that only column loops use costs nothing.
    order: Option<Order>,
}

struct Order {
    entities: List<EntityId>,
    /// Those that may have joined or left since `entities` was right.
    changed: Vec<EntityId>,
}

/// How far the changes may outgrow an order before it counts as unread and is dropped.
const UNREAD_CHANGES: usize = 1024;

impl Indexes {
    pub(super) fn add(&mut self, index: Index) -> (Filter, &mut Index) {
        (Filter(self.indexes.len()), self.indexes.push_mut(index))
    }

    #[inline]
    pub(super) fn get(&self, filter: Filter) -> &Index {
        &self.indexes[filter.0]
    }

    pub(super) fn get_mut(&mut self, filter: Filter) -> &mut Index {
        &mut self.indexes[filter.0]
    }

    pub(super) fn grids_mut(&mut self) -> impl Iterator<Item = &mut Grid> {
        self.indexes.iter_mut().flat_map(|index| &mut index.grids)
    }

    /// Takes note of new tables. It follows whatever may have made one.
    #[inline]
    pub(super) fn see_tables(&mut self, world: &World) {
        if self.passed.len() < world.storages().tables.len() {
            self.see_new_tables(world);
        }
    }

    #[inline]
    pub(super) fn passes(&self, filter: Filter, table: TableId) -> bool {
        self.passed
            .get(table.as_usize())
            .is_some_and(|filters| filters.contains(&filter))
    }

    /// Tells each filter that the table passes that the entity has entered or left it.
    #[inline]
    pub(super) fn note(&mut self, table: TableId, entity: EntityId) {
        for filter in &self.passed[table.as_usize()] {
            self.indexes[filter.0].note(entity);
        }
    }

    /// Tells each filter that only one of the two tables passes.
    pub(super) fn note_move(&mut self, from: TableId, to: TableId, entity: EntityId) {
        for (one, other) in [(from, to), (to, from)] {
            for filter in &self.passed[one.as_usize()] {
                if !self.passed[other.as_usize()].contains(filter) {
                    self.indexes[filter.0].note(entity);
                }
            }
        }
    }

    /// The living entities of the filter, in spawn order.
    #[inline]
    pub(super) fn ordered(
        &self,
        filter: Filter,
        world: &World,
        registry: &Registry,
    ) -> List<EntityId> {
        match &self.get(filter).order {
            Some(order) if order.changed.is_empty() => order.entities.clone(),
            _ => self.get(filter).collect(world, registry),
        }
    }

    /// Brings the filter's order up to date, so that [`Self::ordered`] costs nothing.
    #[inline]
    pub(super) fn refresh(&mut self, filter: Filter, world: &World, registry: &Registry) {
        if self
            .get(filter)
            .order
            .as_ref()
            .is_none_or(|order| !order.changed.is_empty())
        {
            self.update(filter, world, registry);
        }
    }

    /// Drops each order that the host has made wrong.
    pub(super) fn verify(&mut self, world: &World, registry: &Registry) {
        self.see_tables(world);
        for filter in (0..self.indexes.len()).map(Filter) {
            self.get_mut(filter)
                .grids
                .iter_mut()
                .for_each(Grid::discard);
            if self.get(filter).order.is_none() {
                continue;
            }
            self.refresh(filter, world, registry);
            let entities = self.ordered(filter, world, registry);
            let stored: usize = self.get(filter).rows(world).map(<[_]>::len).sum();
            if stored != entities.len()
                || !entities
                    .iter()
                    .all(|entity| self.holds(filter, world, registry, *entity))
            {
                self.get_mut(filter).order = None;
            }
        }
    }

    /// Whether the entity is alive and passes the filter.
    #[inline]
    pub(super) fn holds(
        &self,
        filter: Filter,
        world: &World,
        registry: &Registry,
        entity: EntityId,
    ) -> bool {
        registry
            .locate_living(world, entity)
            .is_some_and(|at| self.passes(filter, at.table_id))
    }

    fn see_new_tables(&mut self, world: &World) {
        for (id, table) in world
            .storages()
            .tables
            .iter()
            .enumerate()
            .skip(self.passed.len())
        {
            let mut passed = Vec::new();
            for (filter, index) in self.indexes.iter_mut().enumerate() {
                if index.admits(table) {
                    index.tables.push(TableId::from_usize(id));
                    passed.push(Filter(filter));
                }
            }
            self.passed.push(passed);
        }
    }

    fn update(&mut self, filter: Filter, world: &World, registry: &Registry) {
        let order = match self.get_mut(filter).order.take() {
            Some(mut order) => {
                order.merge(|entity| self.holds(filter, world, registry, entity));
                order
            }
            None => Order {
                entities: self.get(filter).collect(world, registry),
                changed: Vec::new(),
            },
        };
        self.get_mut(filter).order = Some(order);
    }
}

impl Index {
    /// A filter that passes every entity with the marker of the game's own.
    pub(super) fn new(spawned: ComponentId) -> Self {
        Self {
            all: vec![spawned],
            none: Vec::new(),
            any: Vec::new(),
            tables: Vec::new(),
            grids: Vec::new(),
            order: None,
        }
    }

    /// The entities of each table, the dead among them.
    pub(super) fn rows<'a>(&'a self, world: &'a World) -> impl Iterator<Item = &'a [Entity]> {
        self.tables
            .iter()
            .map(|table| world.storages().tables[*table].entities())
    }

    fn admits(&self, table: &Table) -> bool {
        let has = |id: &ComponentId| table.has_column(*id);
        self.all.iter().all(has)
            && !self.none.iter().any(has)
            && self.any.iter().all(|group| group.iter().any(has))
    }

    #[inline]
    fn note(&mut self, entity: EntityId) {
        for grid in &mut self.grids {
            grid.note(entity);
        }
        if let Some(order) = &mut self.order {
            order.changed.push(entity);
            if order.changed.len() > 2 * order.entities.len() + UNREAD_CHANGES {
                self.order = None;
            }
        }
    }

    fn collect(&self, world: &World, registry: &Registry) -> List<EntityId> {
        let mut entities: Vec<_> = (self.rows(world).flatten())
            .map(|entity| registry.handle_of_own(*entity))
            .filter(|entity| registry.locate_living(world, *entity).is_some())
            .collect();
        // The stable sort merges runs, and each table is mostly one.
        entities.sort();
        entities.into()
    }
}

impl Order {
    /// Only the part from the first change on is copied, so new spawns are simply appended.
    fn merge(&mut self, belongs: impl Fn(EntityId) -> bool) {
        self.changed.sort();
        self.changed.dedup();
        let Some(first) = self.changed.first() else {
            return;
        };
        let entities = self.entities.make_mut();
        let tail = entities.split_off(entities.partition_point(|entity| entity < first));
        let mut rest = &tail[..];
        for changed in self.changed.drain(..) {
            let (before, after) = rest.split_at(rest.partition_point(|entity| *entity < changed));
            entities.extend_from_slice(before);
            rest = after.strip_prefix(&[changed]).unwrap_or(after);
            if belongs(changed) {
                entities.push(changed);
            }
        }
        entities.extend_from_slice(rest);
    }
}
