//! The host of `cases/live/mill.gl`.

use gamelang_runtime::Game;
use gamelang_runtime::bevy_ecs::{self, prelude::*};
use serde::{Deserialize, Serialize};
use tempfile::TempDir;

use super::write_whole;

gamelang_runtime::include_program!(mod mill);

#[derive(Component, Clone, Default, Serialize, Deserialize)]
pub struct Sail {
    pub angle: i32,
}

#[derive(Resource, Clone, Default, Serialize, Deserialize)]
pub struct Ledger(Vec<i32>);

impl Ledger {
    pub fn note(&mut self, sack: mill::Sack) {
        self.0.push(sack.weight);
    }
}

#[test]
fn externs_outlast_an_edit_and_a_refusal() {
    let (folder, source) = (
        TempDir::new().unwrap(),
        include_str!("../../../cases/live/mill.gl"),
    );
    let save = |source: &str| write_whole(&folder.path().join("mill.gl"), source);
    save(source);
    let mut world = World::new();
    world.init_resource::<Ledger>();
    let mut game = Game::<mill::Program>::from_script(folder.path(), world, 0).unwrap();
    let mill = game.spawn(mill::archetypes::Mill).unwrap();
    game.step();

    save(&format!(
        "component First(Int)\n{}",
        source.replace("+= 1", "+= 10")
    ));
    let reload = game.reload().unwrap();
    assert!(
        reload.errors.is_empty() && reload.notices.is_empty(),
        "{reload:?}"
    );
    game.step();

    save(&source.replace("weight: Int", "weight: Int, price: Int = 2"));
    let refusal = "error: rebuild needed: `struct Sack` has changed since the host was built";
    assert_eq!(game.reload().unwrap().errors, [refusal]);
    game.step();

    assert_eq!(game.faults(), []);
    assert_eq!(game.get::<Sail>(mill).unwrap().angle, 21);
    assert_eq!(game.previous::<Sail>(mill).unwrap().angle, 11);
    assert_eq!(game.resource::<Ledger>().0, [0, 1, 11]);
}

#[test]
fn snapshots_hold_the_externs_that_the_host_keeps() {
    let mut world = World::new();
    world.init_resource::<Ledger>();
    let mut game = Game::<mill::Program>::with_world(world, 0);
    game.keep_component::<Sail>();
    game.keep_resource::<Ledger>();
    let mill = game.spawn(mill::archetypes::Mill).unwrap();
    game.step();
    let snapshot = game.snapshot();
    game.step();
    game.restore(&snapshot);
    assert_eq!(game.get::<Sail>(mill).unwrap().angle, 1);
    assert_eq!(game.resource::<Ledger>().0, [0]);
}
