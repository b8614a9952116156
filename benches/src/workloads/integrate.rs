//! `position += velocity * dt` on 100,000 entities.

use bevy_ecs::prelude::*;
use gamelang_runtime::{Game, Vec2, vec2};

use crate::harness::{Peer, Workload, same};
use crate::simulation::{Bevy, DT, Position, Simulation, Velocity, components, new_game};

gamelang_runtime::include_program!(mod integrate);

pub const WORKLOAD: Workload = Workload {
    name: "integrate",
    turns: BODIES * TICKS,
    gamelang: || compiled(BODIES).sampler(TICKS),
    peers: PEERS,
    check,
};

/// A game marks what it writes for `Changed<T>` only once its host has looked at the world. This
/// one's host looks after each tick.
pub const WATCHED: Workload = Workload {
    name: "integrate-watched",
    gamelang: || Watched(compiled(BODIES)).sampler(TICKS),
    ..WORKLOAD
};

const PEERS: &[Peer] = &[
    Peer::new("plain `Vec`s", Some(1.15), || {
        Plain::new(BODIES).sampler(TICKS)
    }),
    Peer::new("bevy `for`", Some(0.5), || {
        bevy(BODIES, with_for).sampler(TICKS)
    }),
    Peer::new("bevy `for_each`", Some(1.0), || {
        bevy(BODIES, with_for_each).sampler(TICKS)
    }),
    Peer::new("bevy `contiguous_iter_mut`", None, || {
        bevy(BODIES, with_slices).sampler(TICKS)
    }),
];

pub const BODIES: usize = 100_000;
pub const TICKS: usize = 10;

fn check() -> Result<(), String> {
    const FEW: usize = 1_000;
    let own = components(&mut compiled(FEW).after(3), |it: &integrate::Position| it.0);
    let result = |bevy: Bevy| bevy.after(3).components(|it: &Position| it.0);
    same("plain", &own, &Plain::new(FEW).after(3).positions)?;
    same("for", &own, &result(bevy(FEW, with_for)))?;
    same("for_each", &own, &result(bevy(FEW, with_for_each)))?;
    same("slices", &own, &result(bevy(FEW, with_slices)))
}

/// Each body's position and velocity.
pub fn start(count: usize) -> impl Iterator<Item = (Vec2, Vec2)> {
    (0..count).map(|n| {
        (
            vec2(n as f32, 0.0),
            vec2((n % 7) as f32 - 3.0, (n % 11) as f32),
        )
    })
}

pub fn compiled(count: usize) -> Game<integrate::Program> {
    let mut game = new_game(0);
    for (at, velocity) in start(count) {
        game.spawn(integrate::archetypes::Body { at, velocity })
            .expect("a body cannot fault");
    }
    game
}

struct Watched(Game<integrate::Program>);

impl Simulation for Watched {
    fn step(&mut self) {
        Simulation::step(&mut self.0);
        self.0.world();
    }
}

struct Plain {
    positions: Vec<Vec2>,
    velocities: Vec<Vec2>,
}

impl Plain {
    fn new(count: usize) -> Self {
        let (positions, velocities) = start(count).unzip();
        Self {
            positions,
            velocities,
        }
    }
}

impl Simulation for Plain {
    fn step(&mut self) {
        for (position, velocity) in self.positions.iter_mut().zip(&self.velocities) {
            *position += *velocity * DT;
        }
    }
}

pub fn bevy<Marker>(count: usize, system: impl IntoSystem<(), (), Marker>) -> Bevy {
    let mut world = World::new();
    world.spawn_batch(start(count).map(|(at, velocity)| (Position(at), Velocity(velocity))));
    Bevy::new(world).with(system)
}

pub fn with_for(mut bodies: Query<(&mut Position, &Velocity)>) {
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
