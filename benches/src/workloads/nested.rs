//! A loop over 1,000 entities for each of 1,000.

use bevy_ecs::prelude::*;
use gamelang_runtime::{Game, Vec2, vec2};

use crate::harness::{Peer, Workload, same};
use crate::simulation::{Bevy, Health, Position, Simulation, components, new_game};

gamelang_runtime::include_program!(mod nested_entity);
gamelang_runtime::include_program!(mod nested_plain);

/// Each star adds up the pull of all.
pub const IN_ENTITY_SYSTEM: Workload = Workload {
    name: "nested-entity",
    turns: COUNT * COUNT,
    gamelang: || compiled_stars(COUNT).sampler(1),
    peers: &[Peer::new("bevy", Some(0.4), || {
        bevy_stars(COUNT).sampler(1)
    })],
    check: || {
        let own = components(
            &mut compiled_stars(FEW).after(2),
            |it: &nested_entity::Pull| it.0,
        );
        same(
            "bevy",
            &own,
            &bevy_stars(FEW).after(2).components(|it: &Pull| it.0),
        )
    },
};

/// Each flame hurts the targets that it touches.
pub const IN_PLAIN_SYSTEM: Workload = Workload {
    name: "nested-plain",
    turns: COUNT * COUNT,
    gamelang: || compiled_flames(COUNT).sampler(1),
    peers: &[Peer::new("bevy", Some(0.4), || {
        bevy_flames(COUNT).sampler(1)
    })],
    check: || {
        let own = components(
            &mut compiled_flames(FEW).after(2),
            |it: &nested_plain::Health| it.0,
        );
        if own.iter().all(|health| *health == 0) {
            return Err("no flame touches a target".into());
        }
        same(
            "bevy",
            &own,
            &bevy_flames(FEW).after(2).components(|it: &Health| it.0),
        )
    },
};

const COUNT: usize = 1_000;
const FEW: usize = 150;

/// Whole coordinates, so that a distance and its square are on the same side of a limit.
fn points(seed: u64, count: usize) -> impl Iterator<Item = Vec2> {
    let mut dice = fastrand::Rng::with_seed(seed);
    (0..count).map(move |_| vec2(dice.u16(..1000).into(), dice.u16(..1000).into()))
}

fn stars(count: usize) -> impl Iterator<Item = (Vec2, f32)> {
    points(0, count).zip([1.0, 2.0, 5.0].into_iter().cycle())
}

fn compiled_stars(count: usize) -> Game<nested_entity::Program> {
    let mut game = new_game(0);
    for (at, mass) in stars(count) {
        game.spawn(nested_entity::archetypes::Star { at, mass })
            .expect("a star cannot fault");
    }
    game
}

#[derive(Component)]
struct Mass(f32);

#[derive(Component)]
struct Pull(Vec2);

fn bevy_stars(count: usize) -> Bevy {
    let mut world = World::new();
    world.spawn_batch(stars(count).map(|(at, mass)| (Position(at), Mass(mass), Pull(Vec2::ZERO))));
    Bevy::new(world).with(attract)
}

fn attract(mut stars: Query<(&Position, &mut Pull)>, others: Query<(&Position, &Mass)>) {
    for (position, mut pull) in &mut stars {
        pull.0 = others.iter().fold(Vec2::ZERO, |sum, (other, mass)| {
            let gap = other.0 - position.0;
            sum + gap * (mass.0 / (gap.length_squared() + 1.0))
        });
    }
}

fn compiled_flames(count: usize) -> Game<nested_plain::Program> {
    let mut game = new_game(0);
    for at in points(0, count) {
        game.spawn(nested_plain::archetypes::Flame { at })
            .expect("a flame cannot fault");
    }
    for at in points(1, count) {
        game.spawn(nested_plain::archetypes::Target { at })
            .expect("a target cannot fault");
    }
    game
}

#[derive(Component)]
struct Flame;

fn bevy_flames(count: usize) -> Bevy {
    let mut world = World::new();
    world.spawn_batch(points(0, count).map(|at| (Position(at), Flame)));
    world.spawn_batch(points(1, count).map(|at| (Position(at), Health(0))));
    Bevy::new(world).with(burn)
}

fn burn(flames: Query<&Position, With<Flame>>, mut targets: Query<(&Position, &mut Health)>) {
    for &Position(flame) in &flames {
        targets.iter_mut().for_each(|(target, mut health)| {
            if flame.distance_squared(target.0) < 16.0 * 16.0 {
                health.0 -= 1;
            }
        });
    }
}
