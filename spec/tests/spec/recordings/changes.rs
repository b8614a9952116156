//! Recordings of a host that writes, spawns and despawns: the host of `cases/host/depot.gl`.

use std::time::Duration;

use gamelang_runtime::bevy_ecs::{self, prelude::*};
use gamelang_runtime::{Game, Recording, Replay, Rewind, vec2};
use serde::{Deserialize, Serialize};

use self::depot::{Books, Cargo, Goal, Position, Ring, Rush, archetypes::Cart};

gamelang_runtime::include_program!(mod depot);

type Depot = Game<depot::Program>;

const SAMPLE: &str = "../docs/samples/depot-v2.recording";

#[derive(Clone, Default, Resource, Serialize, Deserialize)]
pub struct Radio(Vec<String>);

impl Radio {
    pub fn play(&mut self, sound: &str) {
        self.0.push(sound.repeat(20));
    }
}

/// With an observer that changes the game.
fn depot(seed: u64) -> Depot {
    let mut world = World::new();
    world.init_resource::<Radio>();
    world.add_observer(|_: On<Add, Rush>, mut books: ResMut<Books>| books.guests += 1);
    Depot::with_world(world, seed)
}

/// Does every kind of thing that a host can, by turns.
fn meddle(game: &mut Depot) {
    let tick = game.tick();
    let at = vec2(tick as f32, 1.0);
    game.resource_mut::<Goal>().at = at;
    let carts = game.entities();
    let cart = carts.get(tick as usize % carts.len().max(1)).copied();
    match (tick % 13, cart.and_then(|it| Some((it, game.entity(it)?)))) {
        (0 | 5, _) => _ = game.spawn(Cart { at }).unwrap(),
        (1, Some((cart, _))) => game
            .get_mut::<Cargo>(cart)
            .unwrap()
            .items
            .make_mut()
            .insert(0, tick),
        (2, Some((cart, _))) => {
            let label = format!("{tick} {}", "long ".repeat(12));
            game.get_mut::<Cargo>(cart).unwrap().label = label.as_str().into();
        }
        (3, Some((_, entity))) if tick > 40 => {
            _ = game.world_mut().entity_mut(entity).remove::<Position>()
        }
        (4, _) => {
            _ = game
                .resource_mut::<Books>()
                .stock
                .insert(format!("{}", tick % 3).as_str().into(), tick)
        }
        (6, Some((_, entity))) => {
            game.world_mut().entity_mut(entity).insert(Rush);
            game.raise(Ring);
        }
        (7, _) => {
            _ = game
                .resource_mut::<Radio>()
                .0
                .splice(..0, ["jingle".to_owned()])
        }
        (8, Some((cart, _))) if tick % 2 == 0 => game.despawn(cart),
        (8, Some((_, entity))) => _ = game.world_mut().despawn(entity),
        (9, _) => {
            let passing = game.spawn(Cart { at }).unwrap();
            game.despawn(passing);
        }
        (10, _) => game.resource_mut::<Books>().stock.clear(),
        (11, _) => _ = game.spawn_by_name("Cart", &[("at", at.into())]).unwrap(),
        _ => {}
    }
}

/// Gives the checksum and the number of events after each tick.
fn play(game: &mut Depot, ticks: usize) -> Vec<(u64, usize)> {
    let mut play_tick = || {
        meddle(game);
        game.advance(Duration::ZERO);
        let early = game.events().len();
        game.step();
        (game.checksum(), early + game.events().len())
    };
    (0..ticks).map(|_| play_tick()).collect()
}

fn recorded(period: u32) -> Depot {
    let mut game = depot(5);
    game.start_recording_with_period(period).unwrap();
    game
}

fn replay(game: &mut Depot) -> Replay<depot::Program> {
    let bytes = game.recording().unwrap().to_bytes().unwrap();
    Replay::new(depot(9), Recording::from_bytes(&bytes).unwrap()).unwrap()
}

/// Plays the rest, with a host that does something before each tick.
fn rest(replay: &mut Replay<depot::Program>, host: fn(&mut Depot)) -> Vec<(u64, usize)> {
    let played = Vec::from_iter(std::iter::from_fn(|| {
        host(replay.game_mut());
        (replay.step()).then(|| (replay.game_mut().checksum(), replay.game().events().len()))
    }));
    assert_eq!(replay.divergence(), None);
    played
}

#[test]
fn all_that_the_host_does_is_replayed_once_whatever_it_does_then() {
    for period in [1, 7] {
        let mut game = recorded(period);
        let played = play(&mut game, 100);
        assert_eq!(play(&mut depot(5), 100), played);
        meddle(&mut game);
        let otherwise = |game: &mut Depot| {
            game.resource_mut::<Books>().total = -1;
            let oldest = game.entities().first().copied();
            oldest.into_iter().for_each(|cart| game.despawn(cart));
            game.spawn(Cart { at: vec2(0.0, 0.0) }).unwrap();
        };
        for host in [|_: &mut Depot| (), meddle, otherwise] {
            assert_eq!(rest(&mut replay(&mut game), host), played);
        }
    }
}

#[test]
fn a_replayed_change_leaves_bevy_ids_alone() {
    let mut game = recorded(1);
    play(&mut game, 8);
    let mut replay = replay(&mut game);
    replay.step();
    let cart = replay.game_mut().entities()[0];
    let entity = replay.game().entity(cart);
    rest(&mut replay, |_| ());
    assert_eq!(replay.game().entity(cart), entity);
}

#[test]
fn seeking_crosses_the_changes() {
    let mut game = recorded(1);
    let played = play(&mut game, 150);
    let mut replay = replay(&mut game);
    for tick in [150, 3, 130, 64, 65, 1, 129, 128] {
        replay.seek(tick);
        assert_eq!(replay.game_mut().checksum(), played[tick as usize - 1].0);
        meddle(replay.game_mut());
    }
    assert_eq!(replay.divergence(), None);
}

#[test]
fn changes_after_a_restore_take_the_place_of_those_that_it_undid() {
    let mut game = recorded(1);
    let mut played = play(&mut game, 15);
    let snapshot = game.snapshot();
    play(&mut game, 10);
    game.resource_mut::<Books>().total = 0;
    game.restore(&snapshot);
    played.extend(play(&mut game, 20));
    assert_eq!(rest(&mut replay(&mut game), |_| ()), played);
}

#[test]
fn a_loop_repeats_the_changes_and_can_be_recorded() {
    let (mut game, mut rewind) = (recorded(1), Rewind::new(Duration::from_secs(1)));
    let mut checksums = vec![0];
    for _ in 0..100 {
        meddle(&mut game);
        rewind.step(&mut game);
        checksums.push(game.checksum());
    }
    rewind.start_loop(&mut game);
    for _ in 0..150 {
        game.resource_mut::<Books>().total = -1;
        rewind.step(&mut game);
        assert_eq!(game.checksum(), checksums[game.tick() as usize]);
    }
    let played = rest(&mut replay(&mut game), |_| ());
    assert_eq!(played.last().unwrap().0, game.checksum());
}

#[test]
fn a_change_costs_what_differs() {
    let size = |ticks| {
        let mut game = depot(0);
        let cart = game.spawn(Cart { at: vec2(0.0, 0.0) }).unwrap();
        game.get_mut::<Cargo>(cart).unwrap().items = (0..1000).collect();
        game.start_recording().unwrap();
        for tick in 0..ticks {
            game.get_mut::<Cargo>(cart).unwrap().items.make_mut()[tick] = -1;
            game.step();
        }
        game.recording().unwrap().to_bytes().unwrap().len()
    };
    assert!(size(100) - size(50) < 50 * 25);
}

#[test]
fn the_sample_of_version_2_replays_and_is_written_back_the_same() {
    let sample = std::fs::read(SAMPLE).unwrap();
    let recording = Recording::from_bytes(&sample).unwrap();
    assert_eq!((sample[12], recording.to_bytes().unwrap()), (2, sample));
    assert!(
        recording
            .to_test("it")
            .contains("The host changed the game (first in tick 1)")
    );
    let mut replay = Replay::new(depot(0), recording).unwrap();
    replay.seek(60);
    assert_eq!((replay.game().tick(), replay.divergence()), (60, None));
    assert_eq!(replay.game().resource::<Goal>().at, vec2(59.0, 1.0));
}

#[test]
fn observers_do_not_act_twice_on_the_first_state() {
    let mut game = depot(5);
    play(&mut game, 7);
    assert_eq!(game.resource::<Books>().guests, 1);
    game.start_recording().unwrap();
    let played = play(&mut game, 5);
    assert_eq!(rest(&mut replay(&mut game), |_| ()), played);
}

#[test]
fn no_altered_change_panics() {
    let mut game = recorded(1);
    play(&mut game, 14);
    let sound = game.recording().unwrap().to_bytes().unwrap();
    super::files::alter(&sound, 600, || depot(0));
}
