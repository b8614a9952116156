//! Recording a game, and replaying it.

mod changes;
mod files;
mod test_blocks;

use std::time::Duration;

use gamelang_runtime::bevy_ecs::prelude::{Add, On, ResMut};
use gamelang_runtime::{EntityId, Game, Input, Recording, Replay, vec2};

use self::relay::{Bell, Charge, Event, Log, Point, Poke};

gamelang_runtime::include_program!(mod relay);
gamelang_runtime::include_program!(mod relay_bare);
gamelang_runtime::include_program!(mod relay_later);

type Relay = Game<relay::Program>;

/// Plays with every kind of input, and gives the checksum after each tick.
fn play(game: &mut Relay, ticks: usize) -> Vec<u64> {
    let mut play_tick = || {
        let tick = game.tick();
        let controls = game.controls();
        controls.set_level(Input::KEY_UP, f32::from(tick % 7 < 3));
        match tick % 40 {
            1 => controls.tap(Input::KEY_X),
            5 => controls.set_level_for(Input::CONTROLLER_LT, tick as f32 / 999.0, 1),
            9 => controls.set_pointer(vec2(tick as f32, 4.0)),
            11 => controls.move_pointer(vec2(-3.0, 8.0)),
            13 => controls.type_text("é\r"),
            15 => controls.scroll(2.0),
            17 => controls.rebind("climb", 0, 0, Input::KEY_W).unwrap(),
            31 => controls.reset_bindings(0),
            _ => {}
        }
        if let (8, Some(entity)) = (tick % 40, oldest(game)) {
            game.raise_to(Poke { by: tick % 11 }, entity);
            game.raise(Point { at: entity });
            game.raise(Bell);
        }
        game.step();
        game.checksum()
    };
    (0..ticks).map(|_| play_tick()).collect()
}

fn oldest(game: &mut Relay) -> Option<EntityId> {
    let mut charged = game.query::<(gamelang_runtime::bevy_ecs::entity::Entity, &Charge)>();
    let entities = charged.iter(game.world());
    entities.filter_map(|(entity, _)| game.handle(entity)).min()
}

fn recorded(seed: u64) -> Relay {
    let mut game = Relay::new(seed);
    game.start_recording().unwrap();
    game
}

/// Goes through bytes, into a game with another seed.
fn replay(recording: Option<Recording>) -> Replay<relay::Program> {
    let bytes = recording.unwrap().to_bytes().unwrap();
    Replay::new(Relay::new(999), Recording::from_bytes(&bytes).unwrap()).unwrap()
}

/// Plays the rest, and gives the checksum after each tick.
fn checksums(replay: &mut Replay<relay::Program>) -> Vec<u64> {
    std::iter::from_fn(|| replay.step().then(|| replay.game_mut().checksum())).collect()
}

#[test]
fn a_replay_repeats_every_tick_and_recording_changes_nothing() {
    let mut game = recorded(5);
    let played = play(&mut game, 200);
    assert_eq!(play(&mut Relay::new(5), 200), played);
    let mut replay = replay(game.stop_recording());
    replay.game_mut().controls().tap(Input::KEY_X);
    replay.game_mut().raise(Bell);
    assert_eq!(checksums(&mut replay), played);
    assert_eq!((replay.divergence(), replay.is_finished()), (None, true));
    assert_eq!(replay.recording().checksum(), played[199]);
    assert!(game.recording().is_none());
}

#[test]
fn a_recording_begins_at_any_tick_with_what_is_held_bound_and_raised() {
    let mut game = Relay::new(5);
    play(&mut game, 58);
    game.raise(Bell);
    game.controls().press(Input::KEY_W);
    game.start_recording().unwrap();
    let played = play(&mut game, 50);
    let mut replay = replay(game.recording());
    assert_eq!((replay.game().tick(), replay.recording().seed()), (58, 5));
    assert_eq!(checksums(&mut replay), played);
    assert_eq!(replay.divergence(), None);
}

#[test]
fn seeking_lands_on_the_recorded_state_and_hands_over_no_events() {
    let mut game = recorded(5);
    let start = game.checksum();
    let played = [vec![start], play(&mut game, 300)].concat();
    let mut replay = replay(game.stop_recording());
    for tick in [2, 249, 20, 64, 63, i32::MAX, 140, 138, i32::MIN, 129] {
        replay.seek(tick);
        assert_eq!(
            replay.game_mut().checksum(),
            played[tick.clamp(0, 300) as usize],
            "{tick}"
        );
        assert!(replay.game().events().is_empty());
    }
    for tick in (0..129).rev() {
        assert!(replay.step_back());
        assert_eq!(replay.game_mut().checksum(), played[tick]);
    }
    assert!(!replay.step_back());
    assert_eq!(checksums(&mut replay), played[1..]);
}

#[test]
fn real_time_runs_a_replay_and_gives_the_events_of_all_its_ticks() {
    let mut game = recorded(5);
    play(&mut game, 10);
    let mut replay = replay(game.stop_recording());
    assert_eq!(replay.advance(Duration::from_millis(75)), 4);
    assert_eq!(replay.game().alpha(), 0.5);
    let [raised] = replay.game().events() else {
        panic!("{:?}", replay.game().events());
    };
    assert!(matches!(raised.event, Event::Shout(_)) && raised.tick == 2);
    assert_eq!(replay.advance(Duration::from_secs(1)), 6);
    assert_eq!(replay.advance(Duration::from_secs(1)), 0);
    assert!(replay.game().events().is_empty());
}

#[test]
fn a_divergence_says_at_which_tick() {
    let cases = [
        (1, 37, "at tick 38"),
        (10, 37, "in one of the ticks 31 to 40"),
        (10, 51, "in one of the ticks 51 to 55"),
    ];
    for (period, sound_ticks, place) in cases {
        let mut game = Relay::new(5);
        game.start_recording_with_period(period).unwrap();
        play(&mut game, sound_ticks);
        // An observer that the replaying game lacks.
        let cheat = |_: On<Add, Charge>, mut log: ResMut<Log>| log.height += 1;
        game.world_mut().add_observer(cheat);
        game.raise(relay::Shout { player: 0 });
        play(&mut game, 55 - sound_ticks);
        let mut replay = replay(game.stop_recording());
        replay.seek(sound_ticks as i32);
        assert_eq!(replay.divergence(), None);
        replay.seek(55);
        let expected = format!("the replay diverges from the recording {place}");
        assert_eq!(replay.divergence().unwrap().to_string(), expected);
    }
}

#[test]
fn going_back_within_a_recording_cuts_off_what_came_after() {
    let mut game = recorded(5);
    let mut played = play(&mut game, 15);
    let (snapshot, save) = (game.snapshot(), game.save().unwrap());
    play(&mut game, 10);
    game.restore(&snapshot);
    assert_eq!(game.recording().unwrap().last_tick(), 15);
    play(&mut game, 10);
    game.load(&save).unwrap();
    played.extend(play(&mut game, 30));
    assert_eq!(checksums(&mut replay(game.stop_recording())), played);
}

#[test]
fn loading_another_game_begins_the_recording_afresh() {
    let mut other = Relay::new(6);
    play(&mut other, 15);
    let mut game = recorded(5);
    play(&mut game, 15);
    game.load(&other.save().unwrap()).unwrap();
    let played = play(&mut game, 30);
    let mut replay = replay(game.stop_recording());
    assert_eq!(
        (replay.recording().first_tick(), replay.recording().seed()),
        (15, 6)
    );
    assert_eq!(checksums(&mut replay), played);
}

#[test]
fn a_later_build_gets_events_by_name_and_the_recorded_bindings() {
    let later = |game: &mut Relay| {
        Replay::new(
            Game::<relay_later::Program>::new(0),
            game.recording().unwrap(),
        )
    };
    let mut game = recorded(5);
    game.controls().press(Input::KEY_UP);
    game.raise(Poke { by: 4 });
    game.step();
    let mut replay = later(&mut game).unwrap();
    replay.step();
    let log = replay.game().resource::<relay_later::Log>();
    assert_eq!((log.height, log.heard[0].as_str()), (1, "4 true"));
    assert!(replay.divergence().is_some());

    play(&mut game, 10);
    let refusal = later(&mut game).err().unwrap().to_string();
    assert!(refusal.contains("`Point`"), "{refusal}");
}

/// The Bevy plugin plays on with the game after a refusal.
#[test]
fn a_recording_that_is_refused_leaves_the_bindings_alone() {
    let (mut game, mut bare) = (recorded(0), Game::<relay_bare::Program>::new(0));
    game.step();
    let before = bare.controls().bindings_to_toml();
    let error = Replay::prepare(&mut bare, game.stop_recording().unwrap()).err();
    assert!(error.unwrap().to_string().contains("`Log`"));
    assert_eq!(bare.controls().bindings_to_toml(), before);
}
