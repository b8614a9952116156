//! `position += velocity * dt` on 100,000 entities.

use std::hint::black_box;

use bevy_ecs::prelude::*;
use bevy_ecs::system::BoxedSystem;
use gamelang_runtime::{Game, Vec2, vec2};

use crate::harness::{Peer, Sampler, Workload, same, time};

gamelang_runtime::include_program!(mod integrate);

pub const WORKLOAD: Workload = Workload {
    name: "integrate",
    turns: BODIES * TICKS,
    gamelang: || sampler(compiled()),
    peers: &[
        Peer {
            name: "plain `Vec`s",
            command: None,
            goal: Some(1.15),
            set_up: || sampler(Plain::new()),
        },
        Peer {
            name: "bevy `for`",
            command: None,
            goal: Some(0.5),
            set_up: || sampler(Bevy::new(with_for)),
        },
        Peer {
            name: "bevy `for_each`",
            command: None,
            goal: None,
            set_up: || sampler(Bevy::new(with_for_each)),
        },
        Peer {
            name: "bevy `contiguous_iter_mut`",
            command: None,
            goal: None,
            set_up: || sampler(Bevy::new(with_slices)),
        },
    ],
    check,
};

const BODIES: usize = 100_000;
const TICKS: usize = 10;
const DT: f32 = 1.0 / 60.0;

trait Bodies: 'static {
    fn step(&mut self);
    fn positions(&mut self) -> Vec<Vec2>;
}

fn sampler(mut bodies: impl Bodies) -> Sampler {
    Box::new(move || {
        // The variant before this one has pushed it out of the cache.
        bodies.step();
        time(TICKS, || black_box(&mut bodies).step())
    })
}

fn check() -> Result<(), String> {
    fn result(mut bodies: impl Bodies) -> Vec<Vec2> {
        (0..3).for_each(|_| bodies.step());
        bodies.positions()
    }
    let own = result(compiled());
    same("plain", &own, &result(Plain::new()))?;
    same("for", &own, &result(Bevy::new(with_for)))?;
    same("for_each", &own, &result(Bevy::new(with_for_each)))?;
    same("slices", &own, &result(Bevy::new(with_slices)))
}

/// Each body's position and velocity.
fn start() -> impl Iterator<Item = (Vec2, Vec2)> {
    (0..BODIES).map(|n| {
        (
            vec2(n as f32, 0.0),
            vec2((n % 7) as f32 - 3.0, (n % 11) as f32),
        )
    })
}

fn compiled() -> Game<integrate::Program> {
    let mut game = Game::new(0);
    for (at, velocity) in start() {
        game.spawn(integrate::archetypes::Body { at, velocity })
            .expect("a body cannot fault");
    }
    game
}

impl Bodies for Game<integrate::Program> {
    fn step(&mut self) {
        Game::step(self);
    }

    fn positions(&mut self) -> Vec<Vec2> {
        let mut query = self.query::<&integrate::Position>();
        query
            .iter(self.world())
            .map(|position| position.0)
            .collect()
    }
}

struct Plain {
    positions: Vec<Vec2>,
    velocities: Vec<Vec2>,
}

impl Plain {
    fn new() -> Self {
        let (positions, velocities) = start().unzip();
        Self {
            positions,
            velocities,
        }
    }
}

impl Bodies for Plain {
    fn step(&mut self) {
        for (position, velocity) in self.positions.iter_mut().zip(&self.velocities) {
            *position += *velocity * DT;
        }
    }

    fn positions(&mut self) -> Vec<Vec2> {
        self.positions.clone()
    }
}

#[derive(Component)]
struct Position(Vec2);

#[derive(Component)]
struct Velocity(Vec2);

/// One system, run without the cost of a `Schedule`.
struct Bevy {
    world: World,
    system: BoxedSystem,
}

impl Bevy {
    fn new<Marker>(system: impl IntoSystem<(), (), Marker>) -> Self {
        let mut world = World::new();
        world.spawn_batch(start().map(|(at, velocity)| (Position(at), Velocity(velocity))));
        let mut system = Box::new(IntoSystem::into_system(system));
        system.initialize(&mut world);
        Self { world, system }
    }
}

impl Bodies for Bevy {
    fn step(&mut self) {
        self.system
            .run((), &mut self.world)
            .expect("a query is always valid");
    }

    fn positions(&mut self) -> Vec<Vec2> {
        let mut query = self.world.query::<&Position>();
        query.iter(&self.world).map(|position| position.0).collect()
    }
}

fn with_for(mut bodies: Query<(&mut Position, &Velocity)>) {
    for (mut position, velocity) in &mut bodies {
        position.0 += velocity.0 * DT;
    }
}

fn with_for_each(mut bodies: Query<(&mut Position, &Velocity)>) {
    bodies
        .iter_mut()
        .for_each(|(mut position, velocity)| position.0 += velocity.0 * DT);
}

/// The fastest that safe bevy can be: whole columns, and no marking of changes.
fn with_slices(mut bodies: Query<(&mut Position, &Velocity)>) {
    for (mut positions, velocities) in bodies.contiguous_iter_mut().expect("both are in tables") {
        for (position, velocity) in positions
            .bypass_change_detection()
            .iter_mut()
            .zip(velocities)
        {
            position.0 += velocity.0 * DT;
        }
    }
}
