//! Resources and game-wide machines, reached by addresses that were looked up once. The benchmark
//! `resources` measures the gain over `World::resource`.

#![expect(unsafe_code, reason = "a resource by its remembered address")]

use std::any::TypeId;
use std::ptr::{self, NonNull};
use std::sync::Arc;
use std::sync::atomic::AtomicBool;
use std::sync::atomic::AtomicPtr;
use std::sync::atomic::Ordering::Relaxed;

use bevy_ecs::component::ComponentId;
use bevy_ecs::resource::Resource;
use bevy_ecs::world::World;

use super::loans::{Borrowers, Use};
use super::stores::Copier;
use crate::data::Value;

/// Its methods take the world that it was made for.
#[derive(Default)]
pub(crate) struct Globals {
    pub(crate) entries: Vec<GlobalEntry>,
    /// The values of an interpreted program's resources, one for each entry.
    pub(crate) cells: Vec<Option<Value>>,
    has_addresses: AtomicBool,
}

/// A resource or a game-wide machine.
pub(crate) struct GlobalEntry {
    pub(crate) id: ComponentId,
    pub(crate) type_id: TypeId,
    /// Puts the default back if the host has removed it.
    pub(crate) restore: Option<fn(&mut World)>,
    pub(crate) is_extern: bool,
    /// Moves it to another world.
    pub(crate) carry: fn(&mut World, &mut World),
    /// Set if snapshots hold it.
    pub(crate) copier: Option<Arc<dyn Copier>>,
    /// Where the value is, or null if it has not been looked up.
    readable: AtomicPtr<u8>,
    /// Where the value is, once it has been marked as changed.
    writable: AtomicPtr<u8>,
    pub(super) borrowers: Borrowers,
}

impl Globals {
    pub(crate) fn add(&mut self, entry: GlobalEntry, cell: Option<Value>) {
        self.entries.push(entry);
        self.cells.push(cell);
    }

    #[inline]
    pub(crate) fn get<'w, R: Resource>(&self, index: usize, world: &'w World) -> Option<&'w R> {
        self.entry::<R>(index).borrowers.allow(Use::Read);
        let value = self.locate::<R>(index, world)?;
        // SAFETY: The entry is that of `R`. Its pointer came from this world, and is forgotten
        // whenever the game or the host may have moved a resource. Writing needs exclusive access
        // to the world, or a loan.
        Some(unsafe { value.as_ref() })
    }

    #[inline]
    pub(crate) fn get_mut<'w, R: Resource>(
        &self,
        index: usize,
        world: &'w mut World,
    ) -> Option<&'w mut R> {
        let entry = self.entry::<R>(index);
        entry.borrowers.allow(Use::Write);
        let value = self.locate_to_write(world, entry)?;
        // SAFETY: As in `get`. We have exclusive access to the world, and the resource is not lent.
        Some(unsafe { value.cast().as_mut() })
    }

    /// A copy, if the resource is there. An extern one is null, and is not copied.
    pub(crate) fn value(&self, index: usize, world: &World) -> Option<Value> {
        let entry = &self.entries[index];
        if entry.is_extern {
            return (world.contains_resource_by_id(entry.id)).then_some(Value::Null);
        }
        let copy = (entry.copier.as_ref()?).read(world, self.cells[index].as_ref())?;
        Some(copy.value())
    }

    /// Whether snapshots hold it.
    pub(crate) fn keeps(&self, index: usize) -> bool {
        self.entries
            .get(index)
            .is_some_and(|entry| entry.copier.is_some())
    }

    #[inline]
    pub(super) fn forget_addresses(&mut self) {
        if std::mem::take(self.has_addresses.get_mut()) {
            for entry in &mut self.entries {
                *entry.readable.get_mut() = ptr::null_mut();
                *entry.writable.get_mut() = ptr::null_mut();
            }
        }
    }

    #[inline]
    pub(crate) fn locate<R: Resource>(&self, index: usize, world: &World) -> Option<NonNull<R>> {
        let entry = self.entry::<R>(index);
        let value = NonNull::new(entry.readable.load(Relaxed));
        value
            .or_else(|| self.look_up(world, entry))
            .map(NonNull::cast)
    }

    /// Where a resource is that has been lent to be written.
    #[inline]
    pub(crate) fn lent<R: Resource>(&self, index: usize) -> Option<NonNull<R>> {
        NonNull::new(self.entry::<R>(index).writable.load(Relaxed).cast())
    }

    #[inline]
    pub(super) fn locate_to_write(
        &self,
        world: &mut World,
        entry: &GlobalEntry,
    ) -> Option<NonNull<u8>> {
        NonNull::new(entry.writable.load(Relaxed)).or_else(|| self.look_up_to_write(world, entry))
    }

    #[inline]
    fn entry<R: Resource>(&self, index: usize) -> &GlobalEntry {
        let entry = &self.entries[index];
        assert!(
            entry.type_id == TypeId::of::<R>(),
            "the program describes each of its resources"
        );
        entry
    }

    #[cold]
    #[inline(never)]
    fn look_up(&self, world: &World, entry: &GlobalEntry) -> Option<NonNull<u8>> {
        let value = world.get_resource_by_id(entry.id)?.as_ptr();
        entry.readable.store(value, Relaxed);
        self.has_addresses.store(true, Relaxed);
        NonNull::new(value)
    }

    #[cold]
    #[inline(never)]
    fn look_up_to_write(&self, world: &mut World, entry: &GlobalEntry) -> Option<NonNull<u8>> {
        let value = world
            .get_resource_mut_by_id(entry.id)?
            .into_inner()
            .as_ptr();
        entry.writable.store(value, Relaxed);
        self.has_addresses.store(true, Relaxed);
        NonNull::new(value)
    }
}

impl GlobalEntry {
    pub(crate) fn new<R: Resource>(
        id: ComponentId,
        restore: Option<fn(&mut World)>,
        copier: Option<Arc<dyn Copier>>,
    ) -> Self {
        Self {
            id,
            type_id: TypeId::of::<R>(),
            carry: carry::<R>,
            restore,
            is_extern: copier.is_none(),
            copier,
            readable: AtomicPtr::default(),
            writable: AtomicPtr::default(),
            borrowers: Borrowers::default(),
        }
    }
}

/// Moves a resource between worlds, if it is there.
fn carry<R: Resource>(from: &mut World, to: &mut World) {
    if let Some(resource) = from.remove_resource::<R>() {
        to.insert_resource(resource);
    }
}
