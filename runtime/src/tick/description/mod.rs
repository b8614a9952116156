//! How a program declares its settings, data, units and filters when a game is made.

mod externs;

use std::any::TypeId;
use std::marker::PhantomData;
use std::sync::Arc;

use bevy_ecs::component::{Component, ComponentDescriptor, ComponentId, StorageType};
use bevy_ecs::world::World;
use gamelang_builtins::input::Table;
use gamelang_builtins::schema::Recipe;

pub use self::externs::{ExternType, probes};
use super::context::{Context, DoubleBuffered, Relation, Spawner, State};
use super::previous::{KeepsPrevious, Previous};
use super::program::{Description, Global, Program, Stored};
use super::state::{
    Code, Conditions, Declarations, HistoryMarks, Mailbox, Queue, Reports, Scheduler, Settings,
    UnitEntry, Units,
};
use crate::data::{Data, HostValue, Outline};
use crate::input::Controls;
use crate::inspection::ArchetypeTable;
use crate::world::{
    Column, Components, Conversion, Copier, Filter, GlobalEntry, Guest, Index, Storage,
};
use crate::{EntityId, List};

/// Narrows the filter that was described last.
pub struct FilterDescription<'a, P> {
    columns: &'a [Column],
    index: &'a mut Index,
    program: PhantomData<P>,
}

/// Adds to the unit that was described last.
pub struct UnitDescription<'a>(&'a mut UnitEntry);

impl<P: Program> State<P> {
    /// Registers the program with the world, and runs nothing. `guest` is there if the world holds
    /// another game already.
    pub(crate) fn new(world: &mut World, seed: u64, code: Code, guest: Option<Guest>) -> Self {
        let mut state = Self {
            seed,
            tick: 0,
            alpha: 0.0,
            declarations: Declarations {
                code,
                ..Declarations::default()
            },
            archetypes: ArchetypeTable::default(),
            double_buffered: Vec::new(),
            ownership: None,
            storage: Storage::new(world, guest, P::MAY_CLEAN_UP),
            spawned_before_tick: 0,
            spawned_before_event: 0,
            controls: Controls::new(Table::default()),
            mailbox: Mailbox::default(),
            queue: Queue::default(),
            changes: Vec::new(),
            spare_outbox: None,
            awake: List::default(),
            units: Units::default(),
            scheduler: Scheduler::default(),
            reports: Reports::default(),
            test_conditions: Conditions::default(),
            history: HistoryMarks::default(),
        };
        P::describe(&mut Description {
            world,
            state: &mut state,
        });
        state.storage.finish(world);
        state.units.add_host();
        let (actions, declared) = (state.controls.actions(0).iter(), &mut state.declarations);
        declared.outline = Arc::new(Outline {
            schema: declared.schema.clone(),
            actions: actions.map(|action| action.name.clone()).collect(),
            tick_rate: Some(declared.settings.tick_rate),
            kits: std::mem::take(&mut state.archetypes.kits),
        });
        state
    }
}

impl<P: Program> Description<'_, P> {
    pub fn settings(&mut self, settings: Settings) {
        self.state.declarations.settings = settings;
    }

    /// It must follow the settings.
    pub fn input(&mut self, table: Table) {
        let tick_rate = self.state.declarations.settings.tick_rate;
        self.state.controls = Controls::with_tick_rate(table, tick_rate);
    }

    pub fn numbered_archetype(&mut self, recipe: Recipe, spawner: Spawner<P>) {
        self.state.archetypes.add(recipe, spawner);
    }

    pub fn component<T: Stored<P> + Data<P> + Clone>(&mut self) {
        self.column::<T>().store = Some(Conversion::<T>::own_store::<P>());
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
            |game, _, lacking, orphaned| repair_previous::<P, T>(game, lacking, orphaned),
        );
    }

    /// Ties a column to that of its previous values, which has been described.
    pub(crate) fn pair(
        &mut self,
        column: usize,
        copy: fn(&mut Context<'_, P>, usize, Filter),
        repair: fn(&mut Context<'_, P>, usize, Filter, Filter),
    ) {
        let [current, previous] = [column, column + 1].map(|it| self.state.storage.columns[it].id);
        let mut filter = |with: &[ComponentId], without: &[ComponentId]| {
            let mut index = Index::new(self.state.storage.registry.column);
            index.all.extend(with);
            index.none.extend(without);
            self.state.storage.indexes.add(index).0
        };
        let double_buffered = DoubleBuffered {
            column,
            paired: filter(&[current, previous], &[]),
            lacking: filter(&[current], &[previous]),
            orphaned: filter(&[previous], &[current]),
            copy,
            repair,
        };
        self.state.double_buffered.push(double_buffered);
    }

    /// An entity that has a `T` dies with its `owner`. It comes after all of the filters.
    pub fn ownership<T: Stored<P>>(&mut self, owner: fn(&T) -> EntityId) {
        self.own_by(T::COLUMN, move |game, entity| game.find(entity).map(owner));
    }

    pub(crate) fn own_by(
        &mut self,
        column: usize,
        owner: impl Fn(&Context<'_, P>, EntityId) -> Option<EntityId> + Send + Sync + 'static,
    ) {
        let storage = &mut self.state.storage;
        let mut index = Index::new(storage.registry.column);
        index.all.push(storage.columns[column].id);
        let (filter, target) = (storage.indexes.add(index).0, Box::new(owner));
        self.state.ownership = Some(Arc::new(Relation { filter, target }));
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
                .entries
                .push_mut(UnitEntry::new(name.into(), file, line)),
        )
    }

    pub fn filter(&mut self) -> FilterDescription<'_, P> {
        let index = Index::of_program(self.state.storage.registry.column);
        FilterDescription {
            columns: &self.state.storage.columns,
            program: PhantomData,
            index: self.state.storage.indexes.add(index).1,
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
        let columns = &mut self.state.storage.columns;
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
        self.state
            .storage
            .globals
            .add(GlobalEntry::new::<R>(id, restore, copier), None);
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
    pub fn with<C: Components<P>>(self) -> Self {
        C::columns(&mut |column| self.index.all.push(self.columns[column].id));
        self
    }

    pub fn without<C: Components<P>>(self) -> Self {
        C::columns(&mut |column| self.index.none.push(self.columns[column].id));
        self
    }

    /// An entity needs at least one of these.
    pub fn any<C: Components<P>>(self) -> Self {
        let group = self.index.any.push_mut(Vec::new());
        C::columns(&mut |column| group.push(self.columns[column].id));
        self
    }
}

/// Gives a previous value to each `T` that the host added, and takes it from each it removed.
fn repair_previous<P: Program, T: KeepsPrevious<P>>(
    game: &mut Context<'_, P>,
    lacking: Filter,
    orphaned: Filter,
) {
    for filter in [lacking, orphaned] {
        let (world, storage) = game.storage();
        for entity in storage.ordered(filter, world).iter() {
            match game.find::<T>(*entity).cloned() {
                Some(value) => game.add_now(Previous::<T, P>::new(value), *entity, None),
                None => game.remove_now::<Previous<T, P>>(*entity),
            }
        }
    }
}
