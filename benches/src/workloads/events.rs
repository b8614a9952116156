//! Each entity raises an event to another, whose handler changes a component.

use bevy_ecs::prelude::*;
use gamelang_runtime::Game;

use crate::harness::{Peer, Workload, same};
use crate::simulation::{Bevy, Health, Simulation, components, new_game};

gamelang_runtime::include_program!(mod events);

pub const WORKLOAD: Workload = Workload {
    name: "events",
    turns: FIGHTERS * TICKS,
    gamelang: || compiled(FIGHTERS).sampler(TICKS),
    peers: &[Peer::new("bevy observer", Some(1.0), || {
        bevy(FIGHTERS).sampler(TICKS)
    })],
    check: || {
        let own = components(&mut compiled(500).after(3), |it: &events::Health| it.0);
        same(
            "bevy",
            &own,
            &bevy(500).after(3).components(|it: &Health| it.0),
        )
    },
};

const FIGHTERS: usize = 10_000;
const TICKS: usize = 3;

pub fn compiled(count: usize) -> Game<events::Program> {
    let mut game = new_game(0);
    game.raise(events::Muster {
        count: count as i32,
    });
    game
}

#[derive(Component)]
struct Weapon {
    target: Entity,
    damage: i32,
}

#[derive(EntityEvent)]
struct Hit {
    entity: Entity,
    damage: i32,
}

fn bevy(count: usize) -> Bevy {
    let mut world = World::new();
    let fighters: Vec<_> = world.spawn_batch((0..count).map(|_| Health(0))).collect();
    for (n, &fighter) in fighters.iter().enumerate() {
        let (target, damage) = (fighters[(n + 1) * 7919 % count], 1 + n as i32 % 5);
        world.entity_mut(fighter).insert(Weapon { target, damage });
    }
    world.add_observer(suffer);
    Bevy::new(world).with(strike)
}

fn strike(mut commands: Commands, weapons: Query<&Weapon>) {
    for weapon in &weapons {
        commands.trigger(Hit {
            entity: weapon.target,
            damage: weapon.damage,
        });
    }
}

fn suffer(hit: On<Hit>, mut healths: Query<&mut Health>) {
    if let Ok(mut health) = healths.get_mut(hit.entity) {
        health.0 -= hit.damage;
    }
}
