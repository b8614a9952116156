//! Reading a resource in each turn of 10,000 entities.
//!
//! The peer asks the world in each turn, as generated code would if the runtime did not remember
//! where a resource is. Someone writing by hand would ask once, before the loop.

use std::hint::black_box;

use bevy_ecs::prelude::*;
use gamelang_runtime::Game;

use crate::harness::{Peer, Workload, same, time};
use crate::simulation::new_game;

gamelang_runtime::include_program!(mod resources);

pub const WORKLOAD: Workload = Workload {
    name: "resources",
    turns: BATTERIES * TICKS,
    gamelang: || {
        let mut game = compiled();
        Box::new(move || time(TICKS, || game.step()))
    },
    peers: &[Peer::new("bevy `World::resource`", None, || {
        let mut bank = Bank::new();
        Box::new(move || time(TICKS, || black_box(&mut bank).recharge()))
    })],
    check,
};

const BATTERIES: usize = 10_000;
const TICKS: usize = 5;
const RATE: i32 = 3;

fn check() -> Result<(), String> {
    let (mut game, mut bank) = (compiled(), Bank::new());
    game.step();
    bank.recharge();
    let mut query = game.query::<&resources::Charge>();
    let charges: Vec<_> = query.iter(game.world()).map(|charge| charge.0).collect();
    same("bevy", &charges, &bank.charges)
}

fn compiled() -> Game<resources::Program> {
    let mut game = new_game::<resources::Program>(0);
    game.resource_mut::<resources::Supply>().rate = RATE;
    for charge in 0..BATTERIES as i32 {
        game.spawn(resources::archetypes::Battery { charge })
            .expect("a battery cannot fault");
    }
    game
}

#[derive(Resource)]
struct Supply {
    rate: i32,
}

struct Bank {
    world: World,
    charges: Vec<i32>,
}

impl Bank {
    fn new() -> Self {
        let mut world = World::new();
        world.insert_resource(Supply { rate: RATE });
        Self {
            world,
            charges: (0..BATTERIES as i32).collect(),
        }
    }

    fn recharge(&mut self) {
        for charge in &mut self.charges {
            *charge += self.world.resource::<Supply>().rate;
        }
    }
}
