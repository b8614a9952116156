//! `integrate`, with each position of the tick before kept too.

use bevy_ecs::prelude::*;
use gamelang_runtime::{EntityId, Game};

use super::integrate::{BODIES, TICKS, start, with_for};
use crate::harness::{Peer, Workload, same};
use crate::simulation::{
    Bevy, Position, PreviousPosition, Simulation, Velocity, components, new_game,
};

gamelang_runtime::include_program!(mod buffered);

pub const WORKLOAD: Workload = Workload {
    name: "buffered",
    turns: BODIES * TICKS,
    gamelang: || compiled(BODIES).0.sampler(TICKS),
    peers: &[Peer::new("bevy `for`, copy system", Some(0.5), || {
        bevy(BODIES).sampler(TICKS)
    })],
    check,
};

fn check() -> Result<(), String> {
    let (game, bodies) = compiled(1_000);
    let (mut game, mut peer) = (game.after(3), bevy(1_000).after(3));
    let own = components(&mut game, |it: &buffered::Position| it.0);
    same("bevy", &own, &peer.components(|it: &Position| it.0))?;
    let previous = |body| Some(game.previous::<buffered::Position>(body)?.0);
    let own: Vec<_> = bodies.into_iter().filter_map(previous).collect();
    same(
        "bevy's copies",
        &own,
        &peer.components(|it: &PreviousPosition| it.0),
    )
}

fn compiled(count: usize) -> (Game<buffered::Program>, Vec<EntityId>) {
    let mut game = new_game(0);
    let bodies = start(count)
        .map(|(at, velocity)| game.spawn(buffered::archetypes::Body { at, velocity }))
        .collect::<Result<_, _>>();
    (game, bodies.expect("a body cannot fault"))
}

fn bevy(count: usize) -> Bevy {
    let mut world = World::new();
    let body = |(at, velocity)| (Position(at), PreviousPosition(at), Velocity(velocity));
    world.spawn_batch(start(count).map(body));
    Bevy::new(world).with(remember).with(with_for)
}

fn remember(mut bodies: Query<(&mut PreviousPosition, &Position)>) {
    for (mut previous, position) in &mut bodies {
        previous.0 = position.0;
    }
}
