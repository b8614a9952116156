//! How a program declares its settings, data, units and filters when a game is made.

use std::any::TypeId;

use bevy_ecs::component::{Component, ComponentId, StorageType};
use bevy_ecs::world::World;
use gamelang_builtins::input::Table;

use super::indexes::Index;
use super::state::{Buffered, Column, GlobalEntry, State, UnitEntry};
use crate::Spawned;
use crate::input::Controls;
use crate::previous::{KeepsPrevious, Previous};
use crate::program::{Global, Program, Stored};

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
    pub max_entities: u32,
}

/// Takes a program's declarations. Each kind must come in the order of its numbers.
pub struct Description<'a, P: Program> {
    pub(super) world: &'a mut World,
    pub(super) state: &'a mut State<P>,
}

/// Narrows the filter that was described last.
pub struct FilterDescription<'a> {
    world: &'a mut World,
    index: &'a mut Index,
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

    pub fn component<T: Stored<P>>(&mut self) {
        self.column::<T>(false);
    }

    /// The host's own systems may watch an extern component, so writes to it are always marked.
    pub fn extern_component<T: Stored<P>>(&mut self) {
        self.column::<T>(true);
    }

    /// Gives a component a column of previous values. It comes after all of the filters.
    pub fn previous<T: KeepsPrevious<P>>(&mut self) {
        self.column::<Previous<T, P>>(false);
        let current = self.world.register_component::<T>();
        let previous = self.world.register_component::<Previous<T, P>>();
        let mut filter = |with: &[ComponentId], without: &[ComponentId]| {
            let mut index = Index::new(self.world.register_component::<Spawned>());
            index.all.extend(with);
            index.none.extend(without);
            self.state.indexes.add(index).0
        };
        let buffered = Buffered {
            paired: filter(&[current, previous], &[]),
            lacking: filter(&[current], &[previous]),
            orphaned: filter(&[previous], &[current]),
            copy: |game, paired| game.copy_previous::<T>(paired),
            mend: |game, lacking, orphaned| game.mend_previous::<T>(lacking, orphaned),
        };
        self.state.buffered.push(buffered);
    }

    /// A resource that is always there, unless the host has put in its own value first.
    pub fn resource<R: Global<P> + Default>(&mut self) {
        self.global::<R>(Some(|world| {
            world.init_resource::<R>();
        }));
    }

    /// A game-wide machine, or a resource of the host.
    pub fn late_resource<R: Global<P>>(&mut self) {
        self.global::<R>(None);
    }

    pub fn unit(
        &mut self,
        name: &'static str,
        file: &'static str,
        line: u32,
    ) -> UnitDescription<'_> {
        UnitDescription(
            self.state
                .units
                .push_mut(UnitEntry::new(name.into(), file, line)),
        )
    }

    pub fn filter(&mut self) -> FilterDescription<'_> {
        let index = Index::new(self.world.register_component::<Spawned>());
        FilterDescription {
            world: self.world,
            index: self.state.indexes.add(index).1,
        }
    }

    fn column<T: Stored<P>>(&mut self, always_marks_changes: bool) {
        const {
            assert!(
                matches!(T::STORAGE_TYPE, StorageType::Table),
                "an extern component must use bevy's table storage"
            );
        }
        let columns = &mut self.state.columns;
        if columns.len() <= T::COLUMN {
            columns.resize_with(T::COLUMN + 1, Column::unused);
        }
        columns[T::COLUMN] = Column {
            id: self.world.register_component::<T>(),
            type_id: TypeId::of::<T>(),
            always_marks_changes,
            ..Column::unused()
        };
    }

    fn global<R: Global<P>>(&mut self, restore: Option<fn(&mut World)>) {
        let id = self.world.register_component::<R>();
        self.state
            .globals
            .push(GlobalEntry::new(id, TypeId::of::<R>(), restore));
    }
}

impl UnitDescription<'_> {
    /// Only a unit that draws random numbers pays for counting its runs.
    pub fn draws(self) {
        self.0.draws = true;
    }
}

impl FilterDescription<'_> {
    pub fn with<T: Component>(self) -> Self {
        self.index.all.push(self.world.register_component::<T>());
        self
    }

    pub fn without<T: Component>(self) -> Self {
        self.index.none.push(self.world.register_component::<T>());
        self
    }

    /// Begins a group of which an entity needs at least one.
    pub fn either(self) -> Self {
        self.index.any.push(Vec::new());
        self
    }

    pub fn or<T: Component>(self) -> Self {
        let id = self.world.register_component::<T>();
        self.index
            .any
            .last_mut()
            .into_iter()
            .for_each(|group| group.push(id));
        self
    }
}
