//! For each filter, the tables that pass it and, once asked for, its entities in spawn order.

mod order;

use bevy_ecs::component::ComponentId;
use bevy_ecs::entity::Entity;
use bevy_ecs::storage::{Table, TableId};
use bevy_ecs::world::World;

pub use self::order::Members;
use self::order::Order;
use super::description::Filter;
use super::gather::View;
use super::grid::Grid;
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
    /// One for each set of components that loops over this filter gather.
    pub(super) views: Vec<View>,
    /// Kept only while something reads it, so a filter that only column loops use costs nothing.
    order: Option<Order>,
}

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

    /// Forgets all copies of components' values.
    pub(super) fn discard_copies(&mut self) {
        for index in &mut self.indexes {
            index.note_values(|_| true, None);
        }
    }

    /// Tells these filters that a column has been written, for one entity or else for any.
    pub(super) fn note_write(
        &mut self,
        filters: &[Filter],
        column: usize,
        entity: Option<EntityId>,
    ) {
        for filter in filters {
            self.indexes[filter.0].note_values(|copied| copied == column, entity);
        }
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
    #[inline(always)]
    pub(super) fn note(&mut self, table: TableId, entity: EntityId) {
        for filter in &self.passed[table.as_usize()] {
            let index = &mut self.indexes[filter.0];
            if index.order.is_some() || !index.grids.is_empty() || !index.views.is_empty() {
                index.note(entity);
            }
        }
    }

    /// Tells the filters that the entity has moved to a table, with some components replaced.
    pub(super) fn note_move(&mut self, from: TableId, to: TableId, entity: EntityId) {
        for (one, other) in [(from, to), (to, from)] {
            for filter in &self.passed[one.as_usize()] {
                if !self.passed[other.as_usize()].contains(filter) {
                    self.indexes[filter.0].note(entity);
                } else {
                    self.indexes[filter.0].note_values(|_| true, Some(entity));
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
        match self.get(filter).exact_order() {
            Some(entities) => entities.clone(),
            None => self.get(filter).collect(world, registry),
        }
    }

    /// Brings the filter's order up to date, so that [`Self::ordered`] costs nothing.
    #[inline]
    pub(super) fn refresh(&mut self, filter: Filter, world: &World, registry: &Registry) {
        if self.get(filter).exact_order().is_none() {
            self.update(filter, world, registry);
        }
    }

    /// The same entities as [`Self::ordered`], if the order is best left as it is.
    #[inline]
    pub(super) fn patched(
        &mut self,
        filter: Filter,
        world: &World,
        registry: &Registry,
    ) -> Option<Members> {
        let order = &mut self.get_mut(filter).order;
        let mut order = order.take_if(|it| it.exact().is_none())?;
        let members = order.patched(|it| self.member(filter, world, registry, it));
        self.get_mut(filter).order = Some(order);
        members
    }

    /// Drops each order that the host has made wrong.
    pub(super) fn verify(&mut self, world: &World, registry: &Registry) {
        self.see_tables(world);
        self.discard_copies();
        for filter in (0..self.indexes.len()).map(Filter) {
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

    /// The entity's handle with the right hint, if it is alive and passes the filter.
    #[inline]
    fn member(
        &self,
        filter: Filter,
        world: &World,
        registry: &Registry,
        entity: EntityId,
    ) -> Option<EntityId> {
        let (handle, at) = registry.exact(world, entity)?;
        self.passes(filter, at.table_id).then_some(handle)
    }

    fn update(&mut self, filter: Filter, world: &World, registry: &Registry) {
        let order = match self.get_mut(filter).order.take() {
            Some(mut order) => {
                order.merge(|it| self.member(filter, world, registry, it));
                order
            }
            None => Order::new(self.get(filter).collect(world, registry)),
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
            views: Vec::new(),
            order: None,
        }
    }

    /// The entities of each table, the dead among them.
    pub(super) fn rows<'a>(&'a self, world: &'a World) -> impl Iterator<Item = &'a [Entity]> {
        self.tables
            .iter()
            .map(|table| world.storages().tables[*table].entities())
    }

    #[inline]
    fn exact_order(&self) -> Option<&List<EntityId>> {
        self.order.as_ref()?.exact()
    }

    fn admits(&self, table: &Table) -> bool {
        let has = |id: &ComponentId| table.has_column(*id);
        self.all.iter().all(has)
            && !self.none.iter().any(has)
            && self.any.iter().all(|group| group.iter().any(has))
    }

    #[inline(never)]
    fn note(&mut self, entity: EntityId) {
        self.note_values(|_| true, Some(entity));
        self.order.take_if(|order| !order.note(entity));
    }

    #[inline]
    fn note_values(&mut self, is_written: impl Fn(usize) -> bool, entity: Option<EntityId>) {
        for grid in self.grids.iter_mut().filter(|it| is_written(it.column)) {
            grid.note(entity);
        }
        for view in &mut self.views {
            if view.columns.iter().copied().any(&is_written) {
                view.note(entity);
            }
        }
    }

    fn collect(&self, world: &World, registry: &Registry) -> List<EntityId> {
        let mut entities = Vec::new();
        for table in self.tables.iter().map(|it| &world.storages().tables[*it]) {
            let rows = registry.marks(table).iter().zip(registry.handles(table));
            entities.extend(rows.filter_map(|(mark, it)| (!mark.is_dead()).then_some(it)));
        }
        // The stable sort merges runs, and each table is mostly one.
        entities.sort();
        entities.into()
    }
}
