//! A snapshot of 10,000 entities and its restore, against copying their data out and back.

use std::hint::black_box;

use bevy_ecs::prelude::*;
use gamelang_runtime::{Game, Vec2, vec2};

use self::snapshots::{Health, Position, Replace, Velocity};
use crate::harness::{Peer, Sampler, Workload, same, time};
use crate::simulation::new_game;

gamelang_runtime::include_program!(mod snapshots);

/// Between the snapshot and the restore, a tick moves every entity.
pub const STEADY: Workload = Workload {
    name: "snapshots",
    turns: UNITS,
    gamelang: || compiled(Game::step),
    peers: &[
        Peer::new("cloning `Vec`s twice", Some(3.0), vectors),
        Peer::new("bevy query, out and back", None, queried),
    ],
    check: || check(Game::step),
};

/// That tick also replaces one entity in a hundred, which the restore must undo.
pub const CHURNING: Workload = Workload {
    name: "snapshots-churn",
    turns: UNITS,
    gamelang: || compiled(churn),
    peers: &[Peer::new("cloning `Vec`s twice", Some(4.0), vectors)],
    check: || check(churn),
};

const UNITS: usize = 10_000;

type Compiled = Game<snapshots::Program>;
type Columns = (Vec<Vec2>, Vec<Vec2>, Vec<i32>);

fn churn(game: &mut Compiled) {
    game.raise(Replace);
    game.step();
}

fn compiled(tick: fn(&mut Compiled)) -> Sampler {
    let mut game: Compiled = new_game(0);
    Box::new(move || {
        let mut snapshot = None;
        let taking = time(1, || snapshot = Some(game.snapshot()));
        tick(&mut game);
        taking
            + time(1, || {
                _ = snapshot.take().map(|snapshot| game.restore(&snapshot))
            })
    })
}

fn columns() -> Columns {
    let unit = |n: i32| (vec2(n as f32, 0.0), vec2(0.0, 60.0), n);
    (0..UNITS as i32).map(unit).collect()
}

fn vectors() -> Sampler {
    let mut columns = columns();
    Box::new(move || {
        time(1, || {
            let copy = black_box(columns.clone());
            columns.0.clone_from(&copy.0);
            columns.1.clone_from(&copy.1);
            columns.2.clone_from(&copy.2);
            black_box(&mut columns);
        })
    })
}

/// What a rollback library does, without `unsafe`: values by entity, put back one by one.
fn queried() -> Sampler {
    let mut world = World::new();
    let (positions, velocities, healths) = columns();
    let units = positions.into_iter().zip(velocities).zip(healths);
    world.spawn_batch(
        units.map(|((at, speed), health)| (Position(at), Velocity(speed), Health(health))),
    );
    let mut query = world.query::<(Entity, &mut Position, &mut Velocity, &mut Health)>();
    Box::new(move || {
        time(1, || {
            let copy: Vec<_> = query
                .iter(&world)
                .map(|(entity, a, b, c)| (entity, *a, *b, *c))
                .collect();
            for (entity, position, velocity, health) in black_box(copy) {
                if let Ok((_, mut a, mut b, mut c)) = query.get_mut(&mut world, entity) {
                    (*a, *b, *c) = (position, velocity, health);
                }
            }
        })
    })
}

fn check(tick: fn(&mut Compiled)) -> Result<(), String> {
    let mut game: Compiled = new_game(0);
    let snapshot = game.snapshot();
    tick(&mut game);
    game.restore(&snapshot);
    let mut query = game.query::<(&Position, &Velocity, &Health)>();
    let mut own: Vec<_> = query
        .iter(game.world())
        .map(|(a, b, c)| (a.0, b.0, c.0))
        .collect();
    own.sort_by_key(|(.., health)| *health);
    let (positions, velocities, healths) = columns();
    let theirs: Vec<_> = (0..UNITS)
        .map(|unit| (positions[unit], velocities[unit], healths[unit]))
        .collect();
    same("`Vec`s", &own, &theirs)
}
