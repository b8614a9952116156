//! For each filter, the tables that pass it and, once asked for, its entities in spawn order.

mod order;
mod referrers;
mod view;

use std::ops::Range;

use bevy_ecs::component::ComponentId;
use bevy_ecs::entity::{Entity, EntityLocation};
use bevy_ecs::entity_disabling::Disabled;
use bevy_ecs::storage::{Table, TableId};
use bevy_ecs::world::World;

pub use self::order::Members;
use self::order::Order;
pub(crate) use self::referrers::Referrers;
pub(crate) use self::view::View;
use super::column::Column;
use super::filter::Filter;
use super::grid::Grid;
use super::marker::Numbered;
use super::pack::Packs;
use super::registry::Registry;
use crate::{EntityId, List};

pub(crate) struct Indexes {
    indexes: Vec<Index>,
    /// For each table seen so far, the filters that its entities may pass, in order.
    passed: Vec<Vec<Filter>>,
    pub(crate) packs: Packs,
    pub(crate) disabled: ComponentId,
}

pub(crate) struct Index {
    pub(crate) all: Vec<ComponentId>,
    pub(crate) none: Vec<ComponentId>,
    pub(crate) any: Vec<Vec<ComponentId>>,
    /// The packed ones among the components above. If there are any, each row must be looked at.
    packed: Vec<ComponentId>,
    skips_disabled: bool,
    pub(crate) tables: Vec<TableId>,
    /// The columns in which all of its entities are marked as changed already.
    pub(crate) marked: Vec<usize>,
    /// One for each component by which `near` has narrowed this filter.
    pub(crate) grids: Vec<Grid>,
    /// One for each set of components that loops over this filter gather.
    pub(crate) views: Vec<View>,
    /// There for the filter of a relation, while something reads it.
    pub(crate) referrers: Option<Box<Referrers>>,
    /// Kept only while something reads it, so a filter that only column loops use costs nothing.
    order: Option<Order>,
    /// The host may have made the order wrong.
    may_be_stale: bool,
}

impl Indexes {
    pub(crate) fn new(world: &mut World) -> Self {
        Self {
            indexes: Vec::new(),
            passed: Vec::new(),
            packs: Packs::new(world),
            disabled: world.register_component::<Disabled>(),
        }
    }

    /// Learns which columns are packed, once each old id of `moves` has given way to the new. No
    /// table has been seen after this.
    pub(crate) fn set_columns(&mut self, columns: &[Column], moves: &[[ComponentId; 2]]) {
        let packed = Vec::from_iter(columns.iter().filter(|it| it.is_packed).map(|it| it.id));
        self.passed.clear();
        for index in &mut self.indexes {
            index.tables.clear();
            index.packed.clear();
            let any = index.any.iter_mut().flatten();
            for id in index.all.iter_mut().chain(&mut index.none).chain(any) {
                *id = moves.iter().find(|it| it[0] == *id).map_or(*id, |it| it[1]);
                index.packed.extend(packed.contains(id).then_some(*id));
            }
        }
    }

    pub(crate) fn add(&mut self, index: Index) -> (Filter, &mut Index) {
        (Filter(self.indexes.len()), self.indexes.push_mut(index))
    }

    #[inline]
    pub(crate) fn get(&self, filter: Filter) -> &Index {
        &self.indexes[filter.0]
    }

    pub(crate) fn get_mut(&mut self, filter: Filter) -> &mut Index {
        &mut self.indexes[filter.0]
    }

    /// Forgets all copies of components' values.
    pub(crate) fn discard_copies(&mut self) {
        for index in &mut self.indexes {
            index.note_values(|_| true, None);
            index.referrers = None;
        }
    }

    /// The host may have changed anything but a relation. Each order is checked when it is next
    /// asked for.
    pub(crate) fn invalidate_all(&mut self) {
        self.forget_marks();
        for index in &mut self.indexes {
            index.note_values(|_| true, None);
            index.may_be_stale = true;
        }
    }

    pub(crate) fn forget_marks(&mut self) {
        for index in &mut self.indexes {
            index.marked.clear();
        }
    }

    /// Tells these filters that a column has been written, for one entity or else for any.
    pub(crate) fn note_write(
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
    pub(crate) fn see_tables(&mut self, world: &World) {
        if self.passed.len() < world.storages().tables.len() {
            self.see_new_tables(world);
        }
    }

    #[inline(always)]
    pub(crate) fn passes(&self, filter: Filter, world: &World, at: EntityLocation) -> bool {
        let (filters, index) = (self.passed.get(at.table_id.as_usize()), self.get(filter));
        let table = || &world.storages().tables[at.table_id];
        filters.is_some_and(|filters| filters.contains(&filter))
            && (index.packed.is_empty() || index.admits(table(), at.table_row.index(), self.packs))
    }

    /// Whether a run with one entity passes the filter. A dead entity may also pass if it is
    /// `Disabled`, or of which only a stand-in is left.
    #[inline(always)]
    pub(crate) fn reaches(
        &self,
        filter: Filter,
        (world, registry): (&World, &Registry),
        (entity, at): (EntityId, EntityLocation),
    ) -> bool {
        self.passes(filter, world, at) || {
            std::hint::cold_path();
            let table = &world.storages().tables[at.table_id];
            (table.has_column(self.disabled) || !table.has_column(registry.column))
                && registry.locate_living(world, entity).is_none()
                && (self.get(filter)).admits(table, at.table_row.index(), self.packs)
        }
    }

    /// The stretches of these rows that pass the filter. The table is one of the filter's.
    pub(crate) fn runs<'a>(
        &'a self,
        filter: Filter,
        table: &'a Table,
        mut rows: Range<usize>,
    ) -> impl Iterator<Item = Range<usize>> + 'a {
        let index = self.get(filter);
        std::iter::from_fn(move || {
            if index.packed.is_empty() {
                return Some(std::mem::take(&mut rows)).filter(|it| !it.is_empty());
            }
            let admits = |row: &usize| index.admits(table, *row, self.packs);
            let start = rows.find(admits)?;
            Some(start..rows.find(|row| !admits(row)).unwrap_or(rows.end))
        })
    }

    /// Tells each filter that the table passes that the entity has entered or left it.
    #[inline(always)]
    pub(crate) fn note(&mut self, table: TableId, entity: EntityId) {
        for filter in &self.passed[table.as_usize()] {
            let index = &mut self.indexes[filter.0];
            if index.order.is_some() || index.has_copies() {
                index.note(entity);
            }
        }
    }

    /// [`Self::note`] for several.
    pub(crate) fn note_all(&mut self, table: TableId, entities: &[Numbered]) {
        let handles = entities.iter().map(|it| it.handle());
        for filter in &self.passed[table.as_usize()] {
            let index = &mut self.indexes[filter.0];
            if index.has_copies() {
                (handles.clone()).for_each(|it| index.note_values(|_| true, Some(it)));
            }
            index.order.take_if(|order| !order.note(handles.clone()));
        }
    }

    /// Tells the filters that the entity has moved to a table, with some components replaced.
    pub(crate) fn note_move(&mut self, from: TableId, to: TableId, entity: EntityId) {
        for (one, other) in [(from, to), (to, from)] {
            for filter in &self.passed[one.as_usize()] {
                let index = &mut self.indexes[filter.0];
                if index.packed.is_empty() && self.passed[other.as_usize()].contains(filter) {
                    index.note_values(|_| true, Some(entity));
                } else {
                    index.note(entity);
                    index.marked.clear();
                }
            }
        }
    }

    /// The living entities of the filter, in spawn order.
    #[inline]
    pub(crate) fn ordered(
        &self,
        filter: Filter,
        world: &World,
        registry: &Registry,
    ) -> List<EntityId> {
        match self.get(filter).exact_order() {
            Some(entities) => entities.clone(),
            None => self.collect(filter, world, registry),
        }
    }

    /// Brings the filter's order up to date, so that [`Self::ordered`] costs nothing.
    #[inline]
    pub(crate) fn refresh(&mut self, filter: Filter, world: &World, registry: &Registry) {
        if self.get(filter).exact_order().is_none() {
            self.update(filter, world, registry);
        }
    }

    /// The same entities as [`Self::ordered`], if the order is best left as it is.
    #[inline]
    pub(crate) fn patched(
        &mut self,
        filter: Filter,
        world: &World,
        registry: &Registry,
    ) -> Option<Members> {
        let index = self.get_mut(filter);
        let mut order = (index.order).take_if(|it| it.exact().is_none() && !index.may_be_stale)?;
        let members = order.patched(|it| self.member(filter, world, registry, it));
        self.get_mut(filter).order = Some(order);
        members
    }

    /// Whether the entity is alive and passes the filter.
    #[inline]
    pub(crate) fn holds(
        &self,
        filter: Filter,
        world: &World,
        registry: &Registry,
        entity: EntityId,
    ) -> bool {
        registry
            .locate_living(world, entity)
            .is_some_and(|at| self.passes(filter, world, at))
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
                let is_skipped = index.skips_disabled && table.has_column(self.disabled);
                if !is_skipped && index.may_admit(table, self.packs) {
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
        self.passes(filter, world, at).then_some(handle)
    }

    fn update(&mut self, filter: Filter, world: &World, registry: &Registry) {
        let index = self.get_mut(filter);
        let (mut order, may_be_stale) =
            (index.order.take(), std::mem::take(&mut index.may_be_stale));
        let member = |it| self.member(filter, world, registry, it);
        if let Some(order) = order.as_mut().filter(|it| it.exact().is_none()) {
            order.merge(member);
        }
        let is_right = |entities: &List<EntityId>| {
            entities.len() == self.get(filter).rows(world).map(<[_]>::len).sum()
                && (entities.iter()).all(|it| member(*it).is_some_and(|now| now.slot == it.slot))
        };
        let order = order.filter(|it| !may_be_stale || it.exact().is_some_and(is_right));
        let order = order.unwrap_or_else(|| Order::new(self.collect(filter, world, registry)));
        self.get_mut(filter).order = Some(order);
    }

    fn collect(&self, filter: Filter, world: &World, registry: &Registry) -> List<EntityId> {
        let mut entities = Vec::new();
        for &table in &self.get(filter).tables {
            let table = &world.storages().tables[table];
            let marks = registry.marks(table);
            for run in self.runs(filter, table, 0..marks.len()) {
                let rows = marks[run.clone()].iter().zip(&table.entities()[run]);
                let living = rows.filter(|(mark, _)| !mark.is_dead());
                entities.extend(living.map(|(mark, entity)| mark.handle(*entity)));
            }
        }
        // The stable sort merges runs, and each table is mostly one.
        entities.sort();
        entities.into()
    }
}

impl Index {
    #[inline]
    pub(crate) fn grid(&self, column: usize) -> Option<&Grid> {
        self.grids.iter().find(|grid| grid.column == column)
    }

    /// One of the program's filters. It passes no entity that is `Disabled`.
    pub(crate) fn of_program(spawned: ComponentId) -> Self {
        Self {
            skips_disabled: true,
            ..Self::new(spawned)
        }
    }

    /// A filter that passes every entity with the marker of the game's own.
    pub(crate) fn new(spawned: ComponentId) -> Self {
        Self {
            all: vec![spawned],
            none: Vec::new(),
            any: Vec::new(),
            packed: Vec::new(),
            skips_disabled: false,
            tables: Vec::new(),
            marked: Vec::new(),
            grids: Vec::new(),
            views: Vec::new(),
            referrers: None,
            order: None,
            may_be_stale: false,
        }
    }

    /// The entities of each table. The dead are among them, and those whose packs do not pass.
    pub(crate) fn rows<'a>(&'a self, world: &'a World) -> impl Iterator<Item = &'a [Entity]> {
        self.tables
            .iter()
            .map(|table| world.storages().tables[*table].entities())
    }

    #[inline]
    fn exact_order(&self) -> Option<&List<EntityId>> {
        self.order.as_ref().filter(|_| !self.may_be_stale)?.exact()
    }

    fn may_admit(&self, table: &Table, packs: Packs) -> bool {
        let has = |id: &ComponentId| table.has_column(*id);
        let may_have =
            |id: &ComponentId| has(id) || packs.are_in(table) && self.packed.contains(id);
        self.all.iter().all(may_have)
            && !self.none.iter().any(has)
            && self.any.iter().all(|group| group.iter().any(may_have))
    }

    /// Goes by the row's components alone, whether it is `Disabled` or not.
    #[inline(never)]
    fn admits(&self, table: &Table, row: usize, packs: Packs) -> bool {
        let has = |id: &ComponentId| table.has_column(*id) || packs.find(table, row, *id).is_some();
        self.all.iter().all(has)
            && !self.none.iter().any(has)
            && self.any.iter().all(|group| group.iter().any(has))
    }

    #[inline(never)]
    pub(crate) fn note(&mut self, entity: EntityId) {
        self.note_values(|_| true, Some(entity));
        self.order.take_if(|order| !order.note([entity]));
    }

    #[inline(always)]
    fn has_copies(&self) -> bool {
        !self.grids.is_empty() || !self.views.is_empty() || self.referrers.is_some()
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
        if let Some(entity) = entity {
            self.referrers.take_if(|referrers| !referrers.note(entity));
        }
    }
}
