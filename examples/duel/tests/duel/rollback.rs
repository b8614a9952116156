//! The duel in a sync test, which rolls back in every tick and compares the checksums.

use duel::Duel;
use duel::game::{Owner, Stance};
use gamelang_runtime::Input;
use gamelang_runtime::netplay::{self, Netplay};

#[test]
fn a_gesture_and_its_script_survive_rollbacks() {
    let (mut game, mut plain) = (Duel::new(5), Duel::new(5));
    let session = netplay::builder(&game)
        .with_check_distance(7)
        .with_input_delay(0);
    let session = session.start_synctest_session().unwrap();
    let mut netplay: Netplay<_> = Netplay::new(&game, session).unwrap();
    let mut ships = game.query::<(&Owner, &Stance)>();
    let (mut busy_ticks, mut rollbacks) = ([0; 2], 0);
    for tick in 0..170 {
        // One player takes longer than a rollback between steps, and the other a single tick for all.
        let taps: &[_] = match tick {
            62 => &[(Input::KEY_S, 0)],
            72 => &[(Input::KEY_W, 0)],
            82 => &[(Input::KEY_SPACE, 0)],
            84 => &[
                (Input::KEY_DOWN, 1),
                (Input::KEY_UP, 1),
                (Input::KEY_SPACE, 1),
            ],
            _ => &[],
        };
        for &(input, player) in taps {
            game.controls().tap_for(input, player);
            plain.controls().tap_for(input, player);
        }
        let report = netplay.step(&mut game).unwrap();
        plain.step();
        assert_eq!(game.checksum(), plain.checksum(), "tick {tick}");
        for (owner, stance) in ships.iter(game.world()) {
            if stance.is_busy {
                busy_ticks[owner.0 as usize] += 1;
                rollbacks += report.rollbacks;
            }
        }
    }
    assert_eq!((busy_ticks, game.fault_count()), ([78; 2], 0));
    assert!(rollbacks >= 78, "{rollbacks}");
}
