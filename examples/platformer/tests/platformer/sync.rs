//! GGRS's sync test, which rolls back in every tick and compares the checksums.

use fastrand::Rng;
use gamelang_runtime::Input;
use gamelang_runtime::netplay::{self, Netplay};
use platformer::Platformer;
use platformer::game::{Event, Menu, MenuState};

#[test]
fn ten_thousand_ticks_survive_a_rollback_each() {
    let (mut game, mut plain) = (platformer::new_game(), platformer::new_game());
    // The least distance at which GGRS has two checksums of one tick to compare.
    let session = netplay::builder(&game).with_check_distance(2);
    let mut netplay: Netplay<_> =
        Netplay::new(&game, session.start_synctest_session().unwrap()).unwrap();
    let mut random = Rng::with_seed(5);
    let (mut leaps, mut deaths, mut pauses, mut rollbacks) = (0, 0, 0, 0);

    for _ in 0..10_000 {
        play(&mut plain, &mut random.clone());
        play(&mut game, &mut random);
        let report = netplay.step(&mut game).unwrap();
        plain.step();

        assert_eq!(game.events(), plain.events());
        assert_eq!(report.withdrawn_events, []);
        rollbacks += report.rollbacks;
        for raised in game.events() {
            leaps += u32::from(matches!(raised.event, Event::Leap(_)));
            deaths += u32::from(matches!(raised.event, Event::Died(_)));
            pauses += u32::from(matches!(raised.event, Event::Pause(_)));
        }
    }

    assert_eq!((game.tick(), game.checksum()), (10_000, plain.checksum()));
    assert_eq!((rollbacks, game.fault_count()), (9_997, 0));
    assert!(
        leaps > 100 && deaths > 3 && pauses > 3,
        "{leaps} leaps, {deaths} deaths, {pauses} pauses"
    );
}

/// Runs mostly to the right on the stick, jumps, talks, and now and then visits the menus.
pub fn play(game: &mut Platformer, random: &mut Rng) {
    let is_in_level = matches!(game.resource::<Menu>().state, MenuState::Gameplay(_));
    let controls = game.controls();
    match (is_in_level, random.u32(..600)) {
        (true, 0..30) => {
            let tilt = f32::from(random.i8(-2..=6)) / 4.0;
            controls.set_level(Input::CONTROLLER_LS_X_MINUS, -tilt);
            controls.set_level(Input::CONTROLLER_LS_X_PLUS, tilt);
        }
        (true, 30..80) => controls.press(Input::KEY_SPACE),
        (true, 80..110) => controls.release(Input::KEY_SPACE),
        (true, 110..120) => controls.tap(Input::CONTROLLER_X),
        (true, 120..123) | (false, 0..60) => controls.tap(Input::KEY_ESCAPE),
        (false, 60..100) => controls.tap(Input::KEY_ENTER),
        (false, 100..115) => controls.tap(Input::KEY_DOWN),
        _ => {}
    }
}
