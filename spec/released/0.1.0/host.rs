// A host as the guides of release 0.1.0 show it. `outpost` is the program's module.

use std::time::Duration;

use gamelang_runtime::bevy_ecs::prelude::*;
use gamelang_runtime::{Game, Input, Recording, Replay, save_to_json, vec2};
use outpost::{Day, DayState, Health, Position, Previous, Stores, Supply, archetypes};

use crate::released::Radio;

const SAVE: &[u8] = include_bytes!("outpost.save");
const RECORDING: &[u8] = include_bytes!("outpost.recording");
const BINDINGS: &str = include_str!("outpost.toml");

/// The checksums of a game with seed 7 after 430 ticks, which is the save, and after 900.
const SAVED: u64 = 0xaaa7_0085_04df_45ac;
const LAST: u64 = 0x96e4_2e72_7359_1c66;

fn new_game(seed: u64) -> Game<outpost::Program> {
    let mut world = World::new();
    world.init_resource::<Radio>();
    Game::with_world(world, seed)
}

fn play(game: &mut Game<outpost::Program>, until: i32) {
    while game.tick() < until {
        let tick = game.tick();
        match tick {
            50 => game.controls().press(Input::KEY_B),
            110 => game.controls().release(Input::KEY_B),
            200 | 205 | 600 | 630 => game.controls().tap(Input::KEY_P),
            300 => game.controls().press(Input::KEY_RIGHT),
            350 => game.controls().release(Input::KEY_RIGHT),
            _ if tick % 170 == 0 => game.raise(Supply { gold: 12 }),
            _ if tick % 19 == 0 => game.controls().tap(Input::KEY_SPACE),
            _ => {}
        }
        game.step();
    }
}

#[test]
fn it_plays_as_it_did() {
    let mut game = new_game(7);
    play(&mut game, 430);
    assert_eq!(game.checksum(), SAVED);
    play(&mut game, 900);
    assert_eq!(game.checksum(), LAST);
    assert!(game.faults().is_empty());
}

#[test]
fn its_save_opens_whole_and_plays_on() {
    let mut game = new_game(1);
    game.load(SAVE).unwrap();
    game.controls().resync();
    assert_eq!((game.tick(), game.checksum()), (430, SAVED));
    assert!(matches!(game.resource::<Day>().state, DayState::Between));
    assert!(save_to_json(SAVE).unwrap().contains("Scout fell at"));
    play(&mut game, 900);
    assert_eq!(game.checksum(), LAST);
}

#[test]
fn its_recording_replays() {
    let recording = Recording::from_bytes(RECORDING).unwrap();
    let mut replay = Replay::new(new_game(1), recording).unwrap();
    while replay.step() {}
    assert_eq!(replay.divergence(), None);
    assert_eq!(replay.game_mut().checksum(), LAST);
    replay.seek(430);
    assert_eq!(replay.game_mut().checksum(), SAVED);
}

#[test]
fn its_bindings_load() {
    let mut game = new_game(7);
    let controls = game.controls();
    controls.load_bindings(BINDINGS).unwrap();
    let fire = &controls.actions(1)[1].bindings[0];
    assert_eq!(controls.describe(fire), "CONTROLLER_RT > 0.3");
}

#[test]
fn the_host_reads_and_changes_the_game() {
    let mut game = new_game(7);
    game.track_changes();
    let (at, kind) = (vec2(30.0, 0.0), outpost::Kind::Brute { armour: 1 });
    let raider = game.spawn(archetypes::Raider { at, kind }).unwrap();
    let before = game.snapshot();
    game.get_mut::<Health>(raider).unwrap().0 = 1;
    assert_eq!(
        before.diff(&game.snapshot())[0].to_string(),
        "#3 Health: 6 -> 1"
    );

    game.raise_to(outpost::Hit { damage: 1 }, raider);
    game.advance(Duration::from_millis(25));
    let is_hit = |it: &outpost::Event| matches!(it, outpost::Event::Hit(_));
    assert!(
        game.events()
            .into_iter()
            .any(|raised| is_hit(&raised.event))
    );
    let log = &game.resource::<Stores>().log;
    assert_eq!(&*log[0].text, "Brute fell at 30.0");

    game.render();
    assert_eq!(
        game.world().resource::<Radio>().0,
        ["(0.0, 0.0)", "(0.0, 10.0)"]
    );
    assert_eq!(game.restore(&before).returned, [raider]);
    let mut placed = game.query::<(&Position, &Previous<Position>)>();
    assert_eq!(placed.iter(game.world()).count(), 3);
    assert_eq!(outpost::RANGE.to_string(), "40");
}
