//! The seven systems of `abeimler/ecs_benchmark`. The peer in flecs is the program in `peers/flecs/`.

mod bevy;
mod rules;

use std::time::Duration;

use gamelang_runtime::{Game, vec2};

use self::heroes::archetypes::{Fighter, Mover};
use self::heroes::{Frame, Kind, Program};
use crate::harness::{Peer, Sampler, Workload, is_installed, same};
use crate::process::Dialogue;
use crate::simulation::{Simulation, new_game};

gamelang_runtime::include_program!(mod heroes);

pub const FEW: Workload = workload::<10_000>("heroes-10k");
pub const MANY: Workload = workload::<1_000_000>("heroes-1m");

/// `steer` acts in one of these.
const TICKS: usize = 10;
const GOAL: Option<f64> = Some(0.8);
const FLECS: &str = "flecs-heroes";

const fn workload<const COUNT: usize>(name: &'static str) -> Workload {
    Workload {
        name,
        turns: COUNT * TICKS,
        gamelang: || compiled(COUNT).sampler(TICKS),
        peers: const {
            &[
                Peer::new("bevy, slices", GOAL, || bevy::new(COUNT).sampler(TICKS)),
                Peer {
                    command: Some(FLECS),
                    ..Peer::new("flecs", GOAL, || flecs_sampler(COUNT))
                },
            ]
        },
        check,
    }
}

fn compiled(count: usize) -> Game<Program> {
    let mut game = new_game(0);
    for ((position, ..), fighter) in rules::roster(count) {
        let at = vec2(position.0, position.1);
        let spawned = match fighter {
            Some((kind, health, damage, _)) => game.spawn(Fighter {
                at,
                kind: [Kind::Npc, Kind::Monster, Kind::Hero][kind as usize],
                most: health.most,
                attack: damage.attack,
                defence: damage.defence,
            }),
            None => game.spawn(Mover { at }),
        };
        spawned.expect("neither can fault");
    }
    game
}

fn flecs(count: usize) -> Dialogue {
    Dialogue::start(FLECS, &[&count.to_string()])
}

fn flecs_sampler(count: usize) -> Sampler {
    let mut peer = flecs(count);
    Box::new(move || {
        peer.ask::<f64>("1");
        Duration::from_secs_f64(peer.ask(&TICKS.to_string())[0])
    })
}

/// The variants draw different numbers, which first move an entity after these ticks.
fn check() -> Result<(), String> {
    const COUNT: usize = 2000;
    let (mut game, mut bevy) = (compiled(COUNT), bevy::new(COUNT));
    let mut flecs = is_installed(FLECS).then(|| flecs(COUNT));
    for _ in 0..TICKS {
        (game, bevy) = (game.after(1), bevy.after(1));
        let own = Vec::from_iter(game.resource::<Frame>().cells.iter().map(|it| *it as u8));
        let theirs = &bevy.world.resource::<bevy::Screen>().0;
        same("bevy", &own, &theirs.map(|it| it as u8))?;
        if let Some(flecs) = &mut flecs {
            flecs.ask::<f64>("1");
            same("flecs", &own, &flecs.ask("frame"))?;
        }
    }
    Ok(())
}
