//! Reading one component through each of 10,000 stored handles.

use std::hint::black_box;

use bevy_ecs::prelude::*;
use gamelang_runtime::Game;

use crate::harness::{Peer, Workload, same, time};
use crate::simulation::{Health, new_game};

gamelang_runtime::include_program!(mod handles);

pub const WORKLOAD: Workload = Workload {
    name: "handles",
    turns: SOLDIERS * TICKS,
    gamelang: || {
        let mut game = compiled();
        Box::new(move || time(TICKS, || game.step()))
    },
    peers: &[Peer::new("bevy `World::get`", None, || {
        let army = Army::new();
        Box::new(move || time(TICKS, || _ = black_box(black_box(&army).muster())))
    })],
    check: || {
        let strength = compiled().resource::<handles::Army>().strength;
        same("bevy", &[Some(strength)], &[Army::new().muster()])
    },
};

const SOLDIERS: usize = 10_000;
const TICKS: usize = 5;

fn compiled() -> Game<handles::Program> {
    let mut game = new_game(0);
    for health in 0..SOLDIERS as i32 {
        game.raise(handles::Recruit { health });
    }
    game.step();
    game
}

struct Army {
    world: World,
    members: Vec<Entity>,
}

impl Army {
    fn new() -> Self {
        let mut world = World::new();
        let members = world
            .spawn_batch((0..SOLDIERS as i32).map(Health))
            .collect();
        Self { world, members }
    }

    fn muster(&self) -> Option<i32> {
        let members = self.members.iter();
        members
            .map(|member| Some(self.world.get::<Health>(*member)?.0))
            .sum()
    }
}
