//! Spawns that nothing can see before their run ends. They wait, and enter bevy's tables in bulk.
//!
//! A restore brings entities back in the same way, since bevy takes a typed batch several times as
//! fast as components by their ids.

use std::any::{Any, TypeId};

use bevy_ecs::bundle::{Bundle, NoBundleEffect};
use bevy_ecs::entity::Entity;
use bevy_ecs::world::World;

use super::components::{Components, Source};
use super::marker::Numbered;
use super::stores::Store;
use crate::Spawned;

#[derive(Default)]
pub(crate) struct SpawnBuffer {
    /// One for each set of components that has been spawned. The last that was used is first.
    batches: Vec<Batch>,
    /// The entities that wait in all of them.
    pub(crate) count: usize,
}

struct Batch {
    bundle: TypeId,
    /// In order.
    columns: Vec<usize>,
    queue: Box<dyn Queue>,
}

trait Queue: Any + Send + Sync {
    fn push_copy(&mut self, mark: Spawned, source: &Source<'_>) -> Option<()>;

    fn count(&self) -> usize;

    /// Spawns all, and lists them.
    fn spawn(&mut self, world: &mut World) -> Vec<Numbered>;
}

struct Bundles<B> {
    waiting: Vec<(Spawned, B)>,
    copied: fn(&Source<'_>) -> Option<B>,
}

impl<B: Bundle<Effect: NoBundleEffect>> Queue for Bundles<B> {
    fn push_copy(&mut self, mark: Spawned, source: &Source<'_>) -> Option<()> {
        self.waiting.push((mark, (self.copied)(source)?));
        Some(())
    }

    fn count(&self) -> usize {
        self.waiting.len()
    }

    fn spawn(&mut self, world: &mut World) -> Vec<Numbered> {
        let mut spawned = Vec::from_iter(self.waiting.iter().map(|(mark, _)| Numbered {
            number: mark.0,
            entity: Entity::PLACEHOLDER,
        }));
        for (entity, place) in world.spawn_batch(self.waiting.drain(..)).zip(&mut spawned) {
            place.entity = entity;
        }
        spawned
    }
}

impl SpawnBuffer {
    #[inline]
    pub(crate) fn push<P, B: Components<P>>(&mut self, mark: Spawned, components: B) {
        self.count += 1;
        loop {
            let first = (self.batches.first_mut()).map(|it| &mut *it.queue as &mut dyn Any);
            match first.and_then(<dyn Any>::downcast_mut::<Bundles<B>>) {
                Some(bundles) => return bundles.waiting.push((mark, components)),
                None => self.put_first(TypeId::of::<B>(), Batch::new::<P, B>),
            }
        }
    }

    /// Puts the batch for these components first, and makes it if there is none.
    #[inline]
    pub(crate) fn learn<P, B: Components<P>>(&mut self) {
        if (self.batches.first()).is_none_or(|it| it.bundle != TypeId::of::<B>()) {
            self.put_first(TypeId::of::<B>(), Batch::new::<P, B>);
        }
    }

    /// The batch for exactly the components of these stores, which are by column.
    pub(crate) fn batch_for(&self, stores: &[(usize, Box<dyn Store>)]) -> Option<usize> {
        let fits = |batch: &Batch| batch.columns.iter().eq(stores.iter().map(|it| &it.0));
        self.batches.iter().position(fits)
    }

    /// Adds a copy of a row to the batch that [`Self::batch_for`] has just given.
    pub(crate) fn push_copy(
        &mut self,
        batch: usize,
        mark: Spawned,
        stores: &[(usize, Box<dyn Store>)],
        row: usize,
    ) {
        let pushed = (self.batches[batch].queue).push_copy(mark, &Source { stores, row });
        pushed.expect("a column's store holds its type");
        self.count += 1;
    }

    pub(super) fn has_waiting(&self, batch: usize) -> bool {
        self.batches[batch].queue.count() > 0
    }

    /// Spawns all that wait in a batch, and lists them.
    pub(super) fn spawn(&mut self, batch: usize, world: &mut World) -> Vec<Numbered> {
        let queue = &mut self.batches[batch].queue;
        self.count -= queue.count();
        queue.spawn(world)
    }

    fn put_first(&mut self, bundle: TypeId, new: fn() -> Batch) {
        let position = self.batches.iter().position(|it| it.bundle == bundle);
        let position = position.unwrap_or_else(|| {
            self.batches.push(new());
            self.batches.len() - 1
        });
        self.batches.swap(0, position);
    }
}

impl Batch {
    fn new<P, B: Components<P>>() -> Self {
        let mut columns = Vec::new();
        B::columns(&mut |column| columns.push(column));
        let (waiting, copied) = (Vec::new(), B::copied);
        let queue = Box::new(Bundles { waiting, copied });
        Self::of(TypeId::of::<B>(), columns, queue)
    }

    fn of(bundle: TypeId, mut columns: Vec<usize>, queue: Box<dyn Queue>) -> Self {
        columns.sort_unstable();
        Self {
            bundle,
            columns,
            queue,
        }
    }
}
