//! Two peers in one thread, where one that is stepped alone has to predict the other.

mod peers;
mod three;

use std::time::Duration;

use gamelang_runtime::bevy_ecs::{entity::Entity, query::With};
use gamelang_runtime::netplay::ggrs::SessionBuilder;
use gamelang_runtime::netplay::{Config, Netplay, NetplayError, PlayerInput, Session};
use gamelang_runtime::{Game, Input, Raised};
use peers::{End, Pair};
use probe::{Event, Seen};

gamelang_runtime::include_program!(mod probe);

type Probe = Game<probe::Program>;

#[test]
fn each_tap_is_heard_once_by_both_through_predictions_and_stalls() {
    for is_sparse in [false, true] {
        let mut pair = Pair::with([0; 2].map(Probe::new), |it| {
            it.with_sparse_saving_mode(is_sparse)
        });
        let mut random = fastrand::Rng::with_seed(3);
        let mut taps = 0;
        for _ in 0..40 {
            // Up to twice GGRS's window, so that it must sometimes wait.
            let side = random.usize(..2);
            for _ in 0..random.u8(..16) {
                for _ in 0..random.u8(..3) {
                    pair.ends[side].game.controls().tap(Input::KEY_P);
                    taps += 1;
                }
                pair.ends[side].step().unwrap();
            }
        }
        pair.run(30).unwrap();

        assert!(taps > 256, "the counts should wrap");
        for end in &pair.ends {
            assert_eq!(count(&end.confirmed, "Poke"), taps);
            assert_eq!(count(&end.heard, "Poke"), taps);
            assert_eq!(count(&end.heard, "Began"), 1);
            assert_eq!(end.withdrawn, []);
            assert!(end.rollbacks > 5);
        }
        let [one, other] = pair.ends.map(|end| format!("{:?}", end.confirmed));
        assert_eq!(one, other);
    }
}

#[test]
fn a_correction_withdraws_what_did_not_happen_and_adds_what_did() {
    let mut pair = Pair::new();
    pair.run(3).unwrap();
    let [attacker, defender] = &mut pair.ends;
    attacker.game.controls().tap(Input::KEY_P);
    attacker.step().unwrap();
    assert_eq!(
        names(attacker.game.events()),
        ["Poke", "Measured", "Struck"]
    );
    assert_eq!(attacker.game.fault_count(), 1);

    defender.game.controls().press(Input::KEY_G);
    defender.step().unwrap();
    let report = attacker.step().unwrap();
    assert_eq!((report.ticks, report.rollbacks), (1, 1));
    assert_eq!(names(attacker.game.events()), ["Parried"]);
    assert_eq!(attacker.game.events()[0].tick, 4);
    assert_eq!(names(&report.withdrawn_events), ["Struck"]);
    assert_eq!(
        names(&report.confirmed_events),
        ["Poke", "Measured", "Parried"]
    );
    assert_eq!(
        format!("{:?}", (report.returned, report.went)),
        "([#1], [#2])"
    );
    assert_eq!(attacker.game.faults(), []);
}

#[test]
fn a_handle_outlives_the_rollbacks_that_spawn_its_entity_again() {
    let mut end = End::alone();
    let mut sparks = end.game.query_filtered::<Entity, With<probe::Spark>>();
    for _ in 0..5 {
        end.step().unwrap();
    }
    end.game.controls().tap(Input::KEY_P);
    end.step().unwrap();
    let spark = sparks.single(end.game.world()).unwrap();
    let spark = end.game.handle(spark).unwrap();
    for is_spawned_again in [true, true, true, false] {
        let report = end.step().unwrap();
        assert_eq!(report.returned.contains(&spark), is_spawned_again);
        assert_eq!(report.went, []);
        assert_eq!(end.game.entity(spark), sparks.single(end.game.world()).ok());
    }
}

#[test]
fn a_fault_counts_once_however_often_its_tick_runs() {
    let mut end = End::alone();
    for _ in 0..5 {
        end.game.controls().tap(Input::KEY_B);
        end.step().unwrap();
        end.step().unwrap();
    }
    assert!(end.rollbacks > 5);
    assert_eq!((end.game.faults().len(), end.game.fault_count()), (1, 5));
}

#[test]
fn levels_arrive_and_keep_their_side_of_a_threshold() {
    let mut end = End::alone();
    let mut see = |input, levels: &[f32]| {
        for &level in levels {
            end.game.controls().set_level_for(input, level, 1);
        }
        end.step().unwrap();
        let seen = end.game.resource::<Seen>();
        (seen.throttle, seen.guards)
    };
    let (throttle, guard) = (Input::CONTROLLER_LT, Input::CONTROLLER_RT);
    assert_eq!(see(throttle, &[0.37]).0, 0.37);
    assert_eq!(see(throttle, &[]).0, 0.37);
    assert_eq!(see(throttle, &[0.1234]).0, 0.125);
    assert_eq!(see(throttle, &[0.0]).0, 0.0);
    assert_eq!(see(throttle, &[0.4, 0.8, 0.0]).0, 0.8);
    assert_eq!(see(throttle, &[0.2, 0.0]).0, 0.2);
    assert_eq!(see(throttle, &[]).0, 0.0);
    assert!(!see(guard, &[0.3]).1);
    assert!(see(guard, &[0.3001]).1);
    assert!(!see(guard, &[0.1]).1);
    assert!(see(guard, &[0.4, 0.1]).1);
}

#[test]
fn a_trembling_trigger_is_one_press() {
    let mut end = End::alone();
    for level in [0.52, 0.48].repeat(5) {
        end.game.controls().set_level(Input::CONTROLLER_RB, level);
        end.step().unwrap();
    }
    assert_eq!(count(&end.heard, "Poke"), 1);
}

#[test]
fn scrolling_chords_and_remapped_keys_arrive() {
    let mut end = End::alone();
    end.netplay.remap(0, Input::KEY_X, Input::KEY_2);
    end.game.controls().scroll(2.0);
    end.game.controls().press(Input::KEY_X);
    end.step().unwrap();
    // Rolling from one key to the other is no chord.
    end.game.controls().release(Input::KEY_X);
    end.game.controls().press(Input::KEY_1);
    end.step().unwrap();
    assert_eq!(names(&end.heard), ["Began", "Notch", "Notch"]);
    end.game.controls().tap(Input::KEY_X);
    end.step().unwrap();
    assert_eq!(names(end.game.events()), ["Both"]);
}

#[test]
fn a_player_who_leaves_lets_go_and_presses_nothing() {
    let mut pair = Pair::new();
    pair.ends[1].game.controls().press(Input::KEY_G);
    pair.ends[1].game.controls().tap(Input::KEY_P);
    pair.run(3).unwrap();
    let end = &mut pair.ends[0];
    for _ in 0..3 {
        end.step().unwrap();
    }
    assert!(end.game.resource::<Seen>().guards);
    let Session::Peers(session) = end.netplay.session() else {
        unreachable!()
    };
    session.disconnect_player(1).unwrap();
    end.step().unwrap();
    assert!(!end.game.resource::<Seen>().guards);
    assert_eq!(count(&end.heard, "Poke"), 1);
}

#[test]
fn a_player_can_be_disconnected_however_far_ahead_or_behind() {
    for ticks in [[0, 0], [3, 3], [3, 4], [4, 3], [12, 3]] {
        let mut pair = Pair::new();
        for side in [1, 0] {
            for _ in 0..ticks[side] {
                pair.ends[side].step().unwrap();
            }
        }
        let end = &mut pair.ends[0];
        let Session::Peers(session) = end.netplay.session() else {
            unreachable!()
        };
        session.disconnect_player(1).unwrap();
        end.game.controls().tap(Input::KEY_P);
        let ticks = (0..20).map(|_| end.step().unwrap().ticks).sum::<u32>();
        assert_eq!((ticks, count(&end.confirmed, "Poke")), (20, 1));
    }
}

#[test]
fn keys_that_were_down_before_a_match_do_not_stick() {
    let mut games = [0; 2].map(Probe::new);
    for game in &mut games {
        game.controls().press_for(Input::KEY_G, 1);
        game.step();
    }
    let mut pair = Pair::with(games, |it| it);
    pair.run(30).unwrap();
    assert!(!pair.ends[0].game.resource::<Seen>().guards);
}

#[test]
fn what_the_program_does_not_read_is_not_sent() {
    let mut pair = Pair::new();
    for _ in 0..5 {
        let controls = pair.ends[1].game.controls();
        controls.type_text("secret");
        controls.set_pointer([1.0, 2.0].into());
        pair.run(1).unwrap();
    }
    assert_eq!(pair.ends[0].rollbacks, 0);
}

#[test]
fn time_becomes_ticks_and_alpha_and_a_waiting_game_stands_still() {
    let mut pair = Pair::new();
    let End { game, netplay, .. } = &mut pair.ends[0];
    let report = netplay.advance(game, Duration::from_millis(25)).unwrap();
    assert_eq!((report.ticks, game.tick(), game.alpha()), (1, 1, 0.5));
    for _ in 0..3 {
        netplay.advance(game, Duration::from_millis(100)).unwrap();
    }
    assert_eq!((game.tick(), game.alpha()), (8, 1.0));
}

#[test]
fn peers_that_differ_are_found_out() {
    let mut pair = Pair::new();
    pair.run(13).unwrap();
    pair.ends[0].game.resource_mut::<Seen>().zero = 1;
    let error = pair.run(30).unwrap_err();
    assert!(
        matches!(error, NetplayError::Desync { tick: 20, .. }),
        "{error}"
    );

    let mut games = [0; 2].map(Probe::new);
    games[0]
        .controls()
        .rebind("poke", 0, 0, Input::KEY_O)
        .unwrap();
    assert_eq!(
        Pair::with(games, |it| it).run(30),
        Err(NetplayError::Bindings)
    );
}

#[test]
fn a_peer_of_a_later_version_is_refused() {
    let mut pair = Pair::new();
    pair.run(3).unwrap();
    let mut bytes = postcard::to_allocvec(&PlayerInput::default()).unwrap();
    bytes[0] += 1;
    let [end, later] = &mut pair.ends;
    let Session::Peers(session) = later.netplay.session() else {
        unreachable!()
    };
    let input = postcard::from_bytes(&bytes).unwrap();
    session.add_local_input(1, input).unwrap();
    session.advance_frame().unwrap();
    for _ in 0..2 {
        let message = end.step().unwrap_err().to_string();
        assert!(
            message.contains("version 3, and this game's has version 2"),
            "{message}"
        );
    }
}

#[test]
fn a_sync_test_finds_a_change_from_outside() {
    let mut end = End::alone();
    let error = (0..10).find_map(|_| {
        end.game.resource_mut::<Seen>().zero += 1;
        end.step().err()
    });
    assert!(
        matches!(error, Some(NetplayError::Unrepeatable { .. })),
        "{error:?}"
    );
}

#[test]
fn a_host_that_goes_behind_the_peers_backs_is_told() {
    let mut end = End::alone();
    end.step().unwrap();
    end.game.raise(probe::Struck);
    assert_eq!(end.step(), Err(NetplayError::HostEvent));
    end.step().unwrap();
    assert_eq!(count(&end.heard, "Struck"), 0);

    end.game.step();
    let message = end.step().unwrap_err().to_string();
    assert_eq!(
        message,
        "the game is at tick 3, but the match left it at tick 2"
    );

    let three = SessionBuilder::<Config>::new().with_num_players(3).unwrap();
    let refused = Netplay::new(&end.game, three.start_synctest_session().unwrap());
    let message = refused.err().unwrap().to_string();
    assert_eq!(message, "the game has `players = 2`, but the session has 3");
}

fn names(events: &[Raised<Event>]) -> Vec<String> {
    let texts = events.iter().map(|raised| format!("{:?}", raised.event));
    (texts.map(|text| text.split('(').next().unwrap().to_owned())).collect()
}

fn count(events: &[Raised<Event>], name: &str) -> usize {
    names(events).iter().filter(|other| *other == name).count()
}
