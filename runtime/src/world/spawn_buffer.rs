//! Spawns that nothing can see before their run ends. They wait, and enter bevy's tables in bulk.

use std::any::Any;

use bevy_ecs::bundle::{Bundle, NoBundleEffect};
use bevy_ecs::entity::Entity;
use bevy_ecs::world::World;

use crate::Spawned;

#[derive(Default)]
pub(crate) struct SpawnBuffer {
    /// One for each set of components. They are kept for their memory.
    batches: Vec<Box<dyn SpawnBatch>>,
    /// The entities that wait in all of them.
    pub(crate) count: usize,
}

trait SpawnBatch: Any + Send + Sync {
    /// Spawns all, and lists each with its number.
    fn spawn(&mut self, world: &mut World, spawned: &mut Vec<(u64, Entity)>);
}

impl<B: Bundle<Effect: NoBundleEffect>> SpawnBatch for Vec<(Spawned, B)> {
    fn spawn(&mut self, world: &mut World, spawned: &mut Vec<(u64, Entity)>) {
        if self.is_empty() {
            return;
        }
        let first = spawned.len();
        spawned.extend(self.iter().map(|(mark, _)| (mark.0, Entity::PLACEHOLDER)));
        for (entity, (_, place)) in world.spawn_batch(self.drain(..)).zip(&mut spawned[first..]) {
            *place = entity;
        }
    }
}

impl SpawnBuffer {
    #[inline]
    pub(crate) fn push(&mut self, mark: Spawned, components: impl Bundle<Effect: NoBundleEffect>) {
        self.count += 1;
        self.batch().push((mark, components));
    }

    /// Spawns all that wait, and lists each with its number, in spawn order.
    pub(super) fn spawn_all(&mut self, world: &mut World) -> Vec<(u64, Entity)> {
        let mut spawned = Vec::with_capacity(std::mem::take(&mut self.count));
        (self.batches.iter_mut()).for_each(|batch| batch.spawn(world, &mut spawned));
        spawned.sort_by_key(|(number, _)| *number);
        spawned
    }

    #[inline]
    fn batch<B: Bundle<Effect: NoBundleEffect>>(&mut self) -> &mut Vec<(Spawned, B)> {
        let is_it = |it: &dyn Any| it.is::<Vec<(Spawned, B)>>();
        let position = self.batches.iter().position(|it| is_it(&**it));
        let position = position.unwrap_or_else(|| {
            self.batches.push(Box::new(Vec::<(Spawned, B)>::new()));
            self.batches.len() - 1
        });
        // The last that was used is the first to be tried.
        self.batches.swap(0, position);
        (&mut *self.batches[0] as &mut dyn Any)
            .downcast_mut()
            .expect("it was found by its type")
    }
}
