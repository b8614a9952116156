//! Reading and writing components and resources in place.
//!
//! This goes to bevy's tables by ids that were looked up once, where `World::get` hashes a `TypeId`
//! and looks at the component's metadata for each access. The benchmarks `handles` and `resources`
//! measure the gain.

#![expect(
    unsafe_code,
    reason = "typed access to bevy's tables by remembered ids"
)]

use std::any::TypeId;
use std::borrow::Cow;
use std::ptr::{self, NonNull};
use std::sync::atomic::Ordering::Relaxed;

use bevy_ecs::entity::EntityLocation;
use bevy_ecs::world::World;
use gamelang_builtins::Cause;

use super::loans::Use;
use super::pack::Packs;
use crate::EntityId;
use crate::tick::{Column, Context, Global, GlobalEntry, Program, Require, State, Stored};

impl<P: Program> Context<'_, P> {
    #[inline]
    pub fn has<T: Stored<P>>(&self, entity: EntityId) -> bool {
        let (world, state) = self.parts();
        let id = state.column::<T>().id;
        state.registry.locate(world, entity).is_some_and(|at| {
            let table = &world.storages().tables[at.table_id];
            table.has_column(id)
                || state
                    .packs()
                    .find(table, at.table_row.index(), id)
                    .is_some()
        })
    }

    #[inline]
    pub fn find<T: Stored<P>>(&self, entity: EntityId) -> Option<&T> {
        let (world, state) = self.parts();
        state.find(world, entity)
    }

    #[inline]
    pub fn get<T: Stored<P>>(&self, entity: EntityId) -> Result<&T, Cause> {
        self.find(entity).or_missing(T::NAME)
    }

    #[inline]
    pub fn get_mut<T: Stored<P>>(&mut self, entity: EntityId) -> Result<&mut T, Cause> {
        let (world, state) = self.writable();
        state.find_mut(world, entity).or_missing(T::NAME)
    }

    /// A plain resource, which is always there.
    #[inline]
    pub fn resource<R: Global<P>>(&self) -> &R {
        self.find_resource().unwrap_or_else(|| removed(R::NAME))
    }

    #[inline]
    pub fn resource_mut<R: Global<P>>(&mut self) -> &mut R {
        self.try_resource_mut().unwrap_or_else(|_| removed(R::NAME))
    }

    #[inline]
    pub fn try_resource<R: Global<P>>(&self) -> Result<&R, Cause> {
        self.find_resource().ok_or_else(missing::<P, R>)
    }

    #[inline]
    pub fn find_resource<R: Global<P>>(&self) -> Option<&R> {
        let (world, state) = self.parts();
        state.global::<R>().borrowers.allow(Use::Read);
        let value = state.locate_global::<R>(world)?;
        // SAFETY: The entry is that of `R`. Its pointer came from this world, and is forgotten
        // whenever the game or the host may have moved a resource. Writing needs the world to
        // oneself, or a loan.
        Some(unsafe { value.as_ref() })
    }

    #[inline]
    pub fn try_resource_mut<R: Global<P>>(&mut self) -> Result<&mut R, Cause> {
        let (world, state) = self.writable();
        let entry = state.global::<R>();
        entry.borrowers.allow(Use::Write);
        let value = state.locate_to_write(world, entry);
        // SAFETY: As in `find_resource`. The world is ours alone, and the resource is not lent.
        Ok(unsafe { value.ok_or_else(missing::<P, R>)?.cast().as_mut() })
    }

    /// Gives a game-wide machine its first value.
    pub fn install<R: Global<P>>(&mut self, value: R) {
        self.restructure(|world| world.insert_resource(value));
    }

    /// Anything that adds, moves or removes storage goes through here. Even a spawn can move a
    /// resource, by way of the host's observers.
    #[inline]
    pub(crate) fn restructure<T>(&mut self, change: impl FnOnce(&mut World) -> T) -> T {
        self.restructure_with(|world, _| change(world))
    }

    /// A hook, an observer or a command can put another world in this one's place, where the game's
    /// ids mean other types. So once `change` may have run one, it checks before it uses any.
    #[inline]
    pub(crate) fn restructure_with<T>(
        &mut self,
        change: impl FnOnce(&mut World, &mut State<P>) -> T,
    ) -> T {
        let (world, state) = self.parts_mut();
        state.forget_globals();
        let change_tick = world.change_tick();
        let result = change(world, state);
        state.assert_own(world);
        state.see_archetypes(world);
        // Only a system moves the tick on, and so here an observer.
        if state.hooks.may_run || world.change_tick() != change_tick {
            (state.is_disturbed, state.was_disturbed) = (true, true);
        }
        result
    }
}

impl<P: Program> State<P> {
    #[inline]
    pub(crate) fn packs(&self) -> Packs {
        self.indexes.packs
    }

    #[inline]
    pub(crate) fn find<'w, T: Stored<P>>(
        &self,
        world: &'w World,
        entity: EntityId,
    ) -> Option<&'w T> {
        self.find_at(world, self.registry.locate(world, entity)?)
    }

    #[inline]
    pub(crate) fn find_at<'w, T: Stored<P>>(
        &self,
        world: &'w World,
        at: EntityLocation,
    ) -> Option<&'w T> {
        let column = self.column::<T>();
        column.borrowers.allow(Use::Read);
        let (table, row) = (&world.storages().tables[at.table_id], at.table_row.index());
        // SAFETY: The column holds `T`s. Nothing writes it: the world is borrowed, and the column
        // is not lent to be written.
        unsafe {
            match table.get_data_slice_for::<T>(column.id) {
                Some(values) => Some(&*values.get(row)?.get()),
                None => self.packs().find(table, row, column.id)?.get(),
            }
        }
    }

    #[inline]
    pub(crate) fn find_mut<'w, T: Stored<P>>(
        &mut self,
        world: &'w mut World,
        entity: EntityId,
    ) -> Option<&'w mut T> {
        self.note_write(T::COLUMN, Some(entity));
        let (column, now) = (self.column::<T>(), world.change_tick());
        column.borrowers.allow(Use::Write);
        let at = self.registry.locate(world, entity)?;
        let table = &world.storages().tables[at.table_id];
        let Some(values) = table.get_column(column.id) else {
            let packed = self.packs().find(table, at.table_row.index(), column.id)?;
            // SAFETY: `address` checks the type, the column is not lent, and the world is ours alone.
            return Some(unsafe { packed.address()?.as_mut() });
        };
        // SAFETY: The column holds `T`s and is not lent, the row is the entity's, and the world is
        // ours alone.
        unsafe {
            *values.get_changed_tick_unchecked(at.table_row).get() = now;
            Some(
                values
                    .get_data_unchecked(at.table_row)
                    .assert_unique()
                    .deref_mut(),
            )
        }
    }

    /// Checks the type, since `Stored` is safe to implement.
    #[inline]
    pub(crate) fn column<T: Stored<P>>(&self) -> &Column {
        let column = &self.columns[T::COLUMN];
        assert!(
            column.type_id == TypeId::of::<T>(),
            "the program describes each of its components"
        );
        column
    }

    /// Tells the copies of a column that it has been written, for one entity or else for any.
    #[inline]
    pub(crate) fn note_write(&mut self, column: usize, entity: Option<EntityId>) {
        let filters = &self.columns[column].copied_for;
        if !filters.is_empty() {
            self.indexes.note_write(filters, column, entity);
        }
    }

    #[inline]
    pub(crate) fn forget_globals(&mut self) {
        if std::mem::take(self.has_cached_globals.get_mut()) {
            for entry in &mut self.globals {
                *entry.readable.get_mut() = ptr::null_mut();
                *entry.writable.get_mut() = ptr::null_mut();
            }
        }
    }

    #[inline]
    pub(crate) fn locate_global<R: Global<P>>(&self, world: &World) -> Option<NonNull<R>> {
        let entry = self.global::<R>();
        let value = NonNull::new(entry.readable.load(Relaxed));
        value
            .or_else(|| self.look_up(world, entry))
            .map(NonNull::cast)
    }

    /// Where a resource is that has been lent to be written.
    #[inline]
    pub(crate) fn lent_global<R: Global<P>>(&self) -> Option<NonNull<R>> {
        NonNull::new(self.global::<R>().writable.load(Relaxed).cast())
    }

    #[inline]
    pub(crate) fn locate_to_write(
        &self,
        world: &mut World,
        entry: &GlobalEntry,
    ) -> Option<NonNull<u8>> {
        NonNull::new(entry.writable.load(Relaxed)).or_else(|| self.look_up_to_write(world, entry))
    }

    #[inline]
    fn global<R: Global<P>>(&self) -> &GlobalEntry {
        let entry = &self.globals[R::INDEX];
        assert!(
            entry.type_id == TypeId::of::<R>(),
            "the program describes each of its resources"
        );
        entry
    }

    #[inline(never)]
    fn look_up(&self, world: &World, entry: &GlobalEntry) -> Option<NonNull<u8>> {
        let value = world.get_resource_by_id(entry.id)?.as_ptr();
        entry.readable.store(value, Relaxed);
        self.has_cached_globals.store(true, Relaxed);
        NonNull::new(value)
    }

    #[inline(never)]
    fn look_up_to_write(&self, world: &mut World, entry: &GlobalEntry) -> Option<NonNull<u8>> {
        let value = world
            .get_resource_mut_by_id(entry.id)?
            .into_inner()
            .as_ptr();
        entry.writable.store(value, Relaxed);
        self.has_cached_globals.store(true, Relaxed);
        NonNull::new(value)
    }
}

#[inline]
fn missing<P: Program, R: Global<P>>() -> Cause {
    Cause::MissingResource(Cow::Borrowed(R::NAME))
}

#[cold]
fn removed(name: &str) -> ! {
    panic!("an observer removed the game's resource `{name}` in the middle of a tick")
}
