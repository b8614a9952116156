//! What the variants of most workloads share: a game, a bevy world, and the timing of their ticks.

use std::hint::black_box;

use bevy_ecs::prelude::*;
use bevy_ecs::system::BoxedSystem;
use gamelang_runtime::{Game, Program, Vec2};

use crate::harness::{Sampler, time};

pub const DT: f32 = 1.0 / 60.0;

pub trait Simulation: Sized + 'static {
    fn step(&mut self);

    fn after(mut self, ticks: usize) -> Self {
        (0..ticks).for_each(|_| self.step());
        self
    }

    fn sampler(mut self, ticks: usize) -> Sampler {
        Box::new(move || {
            // The variant before this one has pushed it out of the cache.
            self.step();
            time(ticks, || black_box(&mut self).step())
        })
    }
}

impl<P: Program> Simulation for Game<P> {
    fn step(&mut self) {
        Game::step(self);
        // A fault ends a turn early, which would pass for speed.
        assert!(self.fault_count() == 0, "{:?}", self.faults());
    }
}

/// A game on one thread, as its peers are.
pub fn new_game<P: Program>(seed: u64) -> Game<P> {
    let mut game = Game::new(seed);
    game.set_thread_limit(1);
    game
}

/// What `read` gives for each entity with a `C`, in spawn order.
pub fn components<P: Program, C: Component, T>(
    game: &mut Game<P>,
    read: impl Fn(&C) -> T,
) -> Vec<T> {
    let mut query = game.query::<(Entity, &C)>();
    let mut rows: Vec<_> = query.iter(game.world()).collect();
    rows.sort_by_cached_key(|(entity, _)| game.handle(*entity));
    rows.into_iter().map(|(_, value)| read(value)).collect()
}

#[derive(Component)]
pub struct Position(pub Vec2);

#[derive(Component)]
pub struct PreviousPosition(pub Vec2);

#[derive(Component)]
pub struct Velocity(pub Vec2);

#[derive(Component)]
pub struct Health(pub i32);

/// Systems that run one after another, without the cost of a `Schedule`.
pub struct Bevy {
    pub world: World,
    systems: Vec<BoxedSystem>,
}

impl Bevy {
    pub fn new(world: World) -> Self {
        Self {
            world,
            systems: Vec::new(),
        }
    }

    pub fn with<Marker>(mut self, system: impl IntoSystem<(), (), Marker>) -> Self {
        let mut system = Box::new(IntoSystem::into_system(system));
        system.initialize(&mut self.world);
        self.systems.push(system);
        self
    }

    /// What `read` gives for each entity with a `C`, in storage order.
    pub fn components<C: Component, T>(&mut self, read: impl Fn(&C) -> T) -> Vec<T> {
        let mut query = self.world.query::<&C>();
        query.iter(&self.world).map(read).collect()
    }
}

impl Simulation for Bevy {
    fn step(&mut self) {
        for system in &mut self.systems {
            system
                .run((), &mut self.world)
                .expect("its parameters are there");
        }
        // As an `App` does. Without it, the lists of removed components grow for ever.
        self.world.clear_trackers();
    }
}
