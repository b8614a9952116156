//! How a program declares its settings, data, units and filters when a game is made.

mod externs;

use std::any::TypeId;
use std::marker::PhantomData;
use std::sync::Arc;

use bevy_ecs::component::{Component, ComponentDescriptor, ComponentId, StorageType};
use bevy_ecs::world::World;
use gamelang_builtins::input::Table;
use gamelang_builtins::schema::{Definition, Recipe};

pub use self::externs::{ExternType, probes};
use super::context::Context;
use super::previous::{KeepsPrevious, Previous};
use super::program::{Archetype, Global, Program, Stored};
use super::state::{Buffered, Column, GlobalEntry, State, UnitEntry};
use crate::data::{Data, HostValue, Value};
use crate::input::Controls;
use crate::inspection::Spawner;
use crate::world::{Conversion, Copier, Index};

/// A system, handler, machine or test, numbered in the order described.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Unit(pub usize);

/// A test of which components an entity has, numbered in the order described.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Filter(pub usize);

/// The program's `settings`.
#[derive(Clone, Copy, Debug, Default)]
pub struct Settings {
    pub tick_rate: u32,
    pub fuel: u32,
    pub budget: u32,
    pub max_entities: u32,
}

/// Takes a program's declarations. Each kind must come in the order of its numbers.
pub struct Description<'a, P: Program> {
    pub(crate) world: &'a mut World,
    pub(crate) state: &'a mut State<P>,
}

/// Narrows the filter that was described last.
pub struct FilterDescription<'a, P> {
    columns: &'a [Column],
    index: &'a mut Index,
    program: PhantomData<P>,
}

/// Adds to the unit that was described last.
pub struct UnitDescription<'a>(&'a mut UnitEntry);

impl<P: Program> Description<'_, P> {
    pub fn settings(&mut self, settings: Settings) {
        self.state.settings = settings;
    }

    pub fn input(&mut self, table: Table) {
        self.state.active_contexts = vec![false; table.contexts.len()];
        self.state.controls = Controls::new(table);
    }

    /// Adds a type to the schema.
    pub fn define(&mut self, definition: Definition) {
        Arc::make_mut(&mut self.state.schema).types.push(definition);
    }

    /// Says which of the schema's types are the components, resources and events.
    pub fn stored(&mut self, components: &[usize], resources: &[usize], events: &[usize]) {
        let schema = Arc::make_mut(&mut self.state.schema);
        (schema.components, schema.resources, schema.events) =
            (components.into(), resources.into(), events.into());
    }

    pub fn archetype<A: Archetype<P> + Data<P>>(&mut self, recipe: Recipe) {
        self.numbered_archetype(recipe, |game, _, arguments| {
            let arguments = A::from_value(&Value::record(arguments));
            arguments.expect("the arguments fit the recipe").spawn(game)
        });
    }

    pub fn numbered_archetype(&mut self, recipe: Recipe, spawner: Spawner<P>) {
        self.state.archetypes.add(recipe, spawner);
    }

    pub fn component<T: Stored<P> + Data<P> + Clone>(&mut self) {
        self.column::<T>().store = Some(Conversion::<T>::own::<P>().store());
    }

    pub fn extern_component<T: Stored<P>>(&mut self) {
        self.column::<T>();
    }

    /// Gives a component a column of previous values. It comes after all of the filters.
    pub fn previous<T: KeepsPrevious<P> + Data<P>>(&mut self) {
        self.buffer::<T>(Conversion {
            to: |previous| previous.0.to_value(),
            from: |value| T::from_value(value).map(Previous::new),
        });
    }

    pub fn extern_previous<T: KeepsPrevious<P>>(&mut self) {
        self.buffer::<T>(Conversion {
            to: |previous| HostValue::wrap(&previous.0),
            from: |value| HostValue::unwrap(value).map(Previous::new),
        });
    }

    fn buffer<T: KeepsPrevious<P>>(&mut self, conversion: Conversion<Previous<T, P>>) {
        self.column::<Previous<T, P>>().store = Some(conversion.store());
        self.pair(
            T::COLUMN,
            |game, _, paired| game.copy_previous::<T>(paired),
            |game, _, lacking, orphaned| game.mend_previous::<T>(lacking, orphaned),
        );
    }

    /// Ties a column to that of its previous values, which has been described.
    pub(crate) fn pair(
        &mut self,
        column: usize,
        copy: fn(&mut Context<'_, P>, usize, Filter),
        mend: fn(&mut Context<'_, P>, usize, Filter, Filter),
    ) {
        let [current, previous] = [column, column + 1].map(|it| self.state.columns[it].id);
        let mut filter = |with: &[ComponentId], without: &[ComponentId]| {
            let mut index = Index::new(self.state.registry.column);
            index.all.extend(with);
            index.none.extend(without);
            self.state.indexes.add(index).0
        };
        let buffered = Buffered {
            column,
            paired: filter(&[current, previous], &[]),
            lacking: filter(&[current], &[previous]),
            orphaned: filter(&[previous], &[current]),
            copy,
            mend,
        };
        self.state.buffered.push(buffered);
    }

    /// A resource that is always there, unless the host has put in its own value first.
    pub fn resource<R: Global<P> + Data<P> + Clone + Default>(&mut self) {
        let restore = |world: &mut World| {
            world.init_resource::<R>();
        };
        self.global::<R>(Some(restore), Some(Arc::new(Conversion::<R>::own::<P>())));
    }

    /// A game-wide machine, which is there once it has been installed.
    pub fn machine<R: Global<P> + Data<P> + Clone>(&mut self) {
        self.global::<R>(None, Some(Arc::new(Conversion::<R>::own::<P>())));
    }

    pub fn extern_resource<R: Global<P>>(&mut self) {
        self.global::<R>(None, None);
    }

    pub fn unit(&mut self, name: &str, file: &str, line: u32) -> UnitDescription<'_> {
        UnitDescription(
            self.state
                .units
                .push_mut(UnitEntry::new(name.into(), file, line)),
        )
    }

    pub fn filter(&mut self) -> FilterDescription<'_, P> {
        let index = Index::of_program(self.state.registry.column);
        FilterDescription {
            columns: &self.state.columns,
            program: PhantomData,
            index: self.state.indexes.add(index).1,
        }
    }

    fn column<T: Stored<P>>(&mut self) -> &mut Column {
        const {
            assert!(
                matches!(T::STORAGE_TYPE, StorageType::Table),
                "an extern component must use bevy's table storage"
            );
        }
        if !T::MAY_BE_PACKED {
            return self.typed_column::<T>(T::COLUMN);
        }
        // Bevy does not take this id for the type's own.
        let column = Column {
            id: (self.world).register_component_with_descriptor(ComponentDescriptor::new::<T>()),
            type_id: TypeId::of::<T>(),
            is_packed: true,
            register: Some(World::register_component::<T>),
            ..Column::unused()
        };
        self.set_column(T::COLUMN, column)
    }

    pub(crate) fn typed_column<T: Component>(&mut self, position: usize) -> &mut Column {
        let column = Column {
            id: self.world.register_component::<T>(),
            type_id: TypeId::of::<T>(),
            ..Column::unused()
        };
        self.set_column(position, column)
    }

    pub(crate) fn set_column(&mut self, position: usize, column: Column) -> &mut Column {
        let columns = &mut self.state.columns;
        if columns.len() <= position {
            columns.resize_with(position + 1, Column::unused);
        }
        columns[position] = column;
        &mut columns[position]
    }

    fn global<R: Global<P>>(
        &mut self,
        restore: Option<fn(&mut World)>,
        copier: Option<Arc<dyn Copier>>,
    ) {
        let id = self.world.register_component::<R>();
        self.add_global(GlobalEntry::new::<R>(id, restore, copier), None);
    }

    pub(crate) fn add_global(&mut self, entry: GlobalEntry, cell: Option<Value>) {
        self.state.globals.push(entry);
        self.state.global_cells.push(cell);
    }
}

impl UnitDescription<'_> {
    /// Only a unit that draws random numbers pays for counting its runs.
    pub fn draws(self) -> Self {
        self.0.draws = true;
        self
    }

    /// The events that a machine listens for.
    pub fn hears(self, events: &[usize]) -> Self {
        self.0.hears = events.to_vec();
        self
    }

    /// Nothing in its runs can tell whether what they spawn is there yet.
    pub fn spawns_in_bulk(self) -> Self {
        self.0.spawns_in_bulk = true;
        self
    }
}

impl<P: Program> FilterDescription<'_, P> {
    pub fn with<T: Stored<P>>(self) -> Self {
        self.index.all.push(self.columns[T::COLUMN].id);
        self
    }

    pub fn without<T: Stored<P>>(self) -> Self {
        self.index.none.push(self.columns[T::COLUMN].id);
        self
    }

    /// Begins a group of which an entity needs at least one.
    pub fn either(self) -> Self {
        self.index.any.push(Vec::new());
        self
    }

    pub fn or<T: Stored<P>>(self) -> Self {
        let id = self.columns[T::COLUMN].id;
        self.index
            .any
            .last_mut()
            .into_iter()
            .for_each(|group| group.push(id));
        self
    }
}
