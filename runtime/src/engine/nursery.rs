//! Spawns that nothing can see before their run ends. They wait, and enter bevy's tables in bulk.

use std::any::Any;

use bevy_ecs::bundle::{Bundle, NoBundleEffect};
use bevy_ecs::entity::Entity;
use bevy_ecs::world::World;

use super::context::Context;
use crate::Spawned;
use crate::program::Program;

#[derive(Default)]
pub(super) struct Nursery {
    /// One for each set of components. They are kept for their memory.
    litters: Vec<Box<dyn Litter>>,
    /// The entities that wait in all of them.
    pub(super) count: usize,
}

trait Litter: Any + Send + Sync {
    /// Spawns all, and lists each with its number.
    fn deliver(&mut self, world: &mut World, born: &mut Vec<(u64, Entity)>);
}

impl<B: Bundle<Effect: NoBundleEffect>> Litter for Vec<(Spawned, B)> {
    fn deliver(&mut self, world: &mut World, born: &mut Vec<(u64, Entity)>) {
        if self.is_empty() {
            return;
        }
        let first = born.len();
        born.extend(self.iter().map(|(mark, _)| (mark.0, Entity::PLACEHOLDER)));
        for (entity, (_, place)) in world.spawn_batch(self.drain(..)).zip(&mut born[first..]) {
            *place = entity;
        }
    }
}

impl Nursery {
    #[inline]
    fn litter<B: Bundle<Effect: NoBundleEffect>>(&mut self) -> &mut Vec<(Spawned, B)> {
        let is_it = |it: &dyn Any| it.is::<Vec<(Spawned, B)>>();
        let position = self.litters.iter().position(|it| is_it(&**it));
        let position = position.unwrap_or_else(|| {
            self.litters.push(Box::new(Vec::<(Spawned, B)>::new()));
            self.litters.len() - 1
        });
        // The last that was used is the first to be tried.
        self.litters.swap(0, position);
        (&mut *self.litters[0] as &mut dyn Any)
            .downcast_mut()
            .expect("it was found by its type")
    }
}

impl<P: Program> Context<'_, P> {
    #[inline]
    pub(super) fn spawn_later(&mut self, components: impl Bundle<Effect: NoBundleEffect>) {
        if let Ok(mark) = self.number_spawn() {
            let nursery = &mut self.state_mut().nursery;
            nursery.count += 1;
            nursery.litter().push((mark, components));
        }
    }

    #[inline]
    pub(super) fn empty_nursery(&mut self) {
        if self.state().nursery.count > 0 {
            self.deliver_litters();
        }
    }

    #[inline(never)]
    fn deliver_litters(&mut self) {
        let mut nursery = std::mem::take(&mut self.state_mut().nursery);
        let mut born = Vec::with_capacity(std::mem::take(&mut nursery.count));
        self.restructure(|world| {
            (nursery.litters.iter_mut()).for_each(|litter| litter.deliver(world, &mut born));
        });
        self.state_mut().nursery = nursery;
        born.sort_by_key(|(number, _)| *number);
        for (number, entity) in born {
            self.register(number, entity);
        }
    }
}
