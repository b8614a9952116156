//! Spawns that nothing can see before their run ends. They wait, and enter bevy's tables in bulk.
//!
//! A restore brings entities back in the same way, since bevy takes a typed batch several times as
//! fast as components by their ids.

use std::any::{Any, TypeId};
use std::marker::PhantomData;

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
    fn push_copies(&mut self, source: &Source<'_>);

    fn count(&self) -> usize;

    /// Spawns all, and lists them.
    fn spawn(&mut self, world: &mut World) -> Vec<Numbered>;
}

struct Bundles<P, B> {
    waiting: Vec<(Spawned, B)>,
    program: PhantomData<fn() -> P>,
}

impl<P: 'static, B: Components<P>> Queue for Bundles<P, B> {
    fn push_copies(&mut self, source: &Source<'_>) {
        let marks = source.rows.iter().map(|row| Spawned(source.numbers[*row]));
        self.waiting.extend(marks.zip(B::copies(source)));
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
    pub(crate) fn push<P: 'static, B: Components<P>>(&mut self, mark: Spawned, components: B) {
        self.count += 1;
        loop {
            let first = (self.batches.first_mut()).map(|it| &mut *it.queue as &mut dyn Any);
            match first.and_then(<dyn Any>::downcast_mut::<Bundles<P, B>>) {
                Some(bundles) => return bundles.waiting.push((mark, components)),
                None => self.put_first(TypeId::of::<B>(), Batch::new::<P, B>),
            }
        }
    }

    /// Puts the batch for these components first, and makes it if there is none.
    #[inline]
    pub(crate) fn learn<P: 'static, B: Components<P>>(&mut self) {
        if (self.batches.first()).is_none_or(|it| it.bundle != TypeId::of::<B>()) {
            self.put_first(TypeId::of::<B>(), Batch::new::<P, B>);
        }
    }

    /// The batch for exactly the components of these stores, which are by column.
    pub(crate) fn batch_for(&self, stores: &[(usize, Box<dyn Store>)]) -> Option<usize> {
        let fits = |batch: &Batch| batch.columns.iter().eq(stores.iter().map(|it| &it.0));
        self.batches.iter().position(fits)
    }

    /// Fills the batch that [`Self::batch_for`] has just given, in which none wait.
    pub(crate) fn push_copies(&mut self, batch: usize, source: &Source<'_>) {
        let queue = &mut self.batches[batch].queue;
        queue.push_copies(source);
        assert!(
            queue.count() == source.rows.len(),
            "a column's store holds its type"
        );
        self.count += source.rows.len();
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
    fn new<P: 'static, B: Components<P>>() -> Self {
        let mut columns = Vec::new();
        B::columns(&mut |column| columns.push(column));
        let (waiting, program) = (Vec::new(), PhantomData);
        let queue = Box::new(Bundles::<P, B> { waiting, program });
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
