//! Sparks that live for two ticks, so that each tick despawns as many as it spawns.

use bevy_ecs::prelude::*;
use gamelang_runtime::{Game, Vec2, vec2};

use crate::harness::{Peer, Workload, same};
use crate::simulation::{Bevy, Position, Simulation, Velocity, components, new_game};

gamelang_runtime::include_program!(mod churn);

pub const WORKLOAD: Workload = Workload {
    name: "churn",
    turns: RATE * TICKS,
    gamelang: || compiled(RATE).sampler(TICKS),
    peers: &[
        Peer::new("bevy `Commands::spawn`", Some(1.0), || {
            bevy(RATE, emit_each).sampler(TICKS)
        }),
        Peer::new("bevy `spawn_batch`", Some(1.0), || {
            bevy(RATE, emit_batch).sampler(TICKS)
        }),
    ],
    check,
};

const RATE: usize = 10_000;
const TICKS: usize = 2;
const WARM_UP: usize = 4;

fn check() -> Result<(), String> {
    fn result(mut bevy: Bevy) -> Vec<Vec2> {
        let mut positions = bevy.components(|it: &Position| it.0);
        positions.sort_by_key(|at| (at.y as i32, at.x as i32));
        positions
    }
    let own = components(&mut compiled(200), |it: &churn::Position| it.0);
    same("`spawn`", &own, &result(bevy(200, emit_each)))?;
    same("`spawn_batch`", &own, &result(bevy(200, emit_batch)))
}

pub fn compiled(rate: usize) -> Game<churn::Program> {
    let mut game = new_game::<churn::Program>(0);
    game.resource_mut::<churn::Fountain>().rate = rate as i32;
    game.after(WARM_UP)
}

#[derive(Component)]
struct Life(i32);

#[derive(Resource)]
struct Fountain {
    rate: usize,
    tick: i32,
}

impl Fountain {
    fn sparks(&mut self) -> impl Iterator<Item = (Position, Velocity, Life)> + use<> {
        self.tick += 1;
        let y = self.tick as f32;
        (0..self.rate).map(move |n| {
            (
                Position(vec2(n as f32, y)),
                Velocity(vec2(0.0, 60.0)),
                Life(2),
            )
        })
    }
}

fn bevy<Marker>(rate: usize, emit: impl IntoSystem<(), (), Marker>) -> Bevy {
    let mut world = World::new();
    world.insert_resource(Fountain { rate, tick: 0 });
    Bevy::new(world).with(fade).with(emit).after(WARM_UP)
}

fn fade(mut commands: Commands, mut sparks: Query<(Entity, &mut Life)>) {
    for (spark, mut life) in &mut sparks {
        life.0 -= 1;
        if life.0 == 0 {
            commands.entity(spark).despawn();
        }
    }
}

fn emit_each(mut commands: Commands, mut fountain: ResMut<Fountain>) {
    for spark in fountain.sparks() {
        commands.spawn(spark);
    }
}

fn emit_batch(mut commands: Commands, mut fountain: ResMut<Fountain>) {
    commands.spawn_batch(fountain.sparks());
}
