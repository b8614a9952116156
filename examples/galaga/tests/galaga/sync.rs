//! GGRS's sync test, which rolls back in every tick and compares the checksums.

use galaga::game::Event;
use galaga::{Autopilot, Galaga};
use gamelang_runtime::Input;
use gamelang_runtime::netplay::{self, Netplay};

#[test]
fn ten_thousand_ticks_survive_a_rollback_each() {
    let [mut game, mut plain] = [11; 2].map(Galaga::new);
    let mut pilots = [&mut game, &mut plain].map(Autopilot::new);
    // The least distance at which GGRS has two checksums of one tick to compare.
    let session = netplay::builder(&game).with_check_distance(2);
    let mut netplay: Netplay<_> =
        Netplay::new(&game, session.start_synctest_session().unwrap()).unwrap();
    let mut random = fastrand::Rng::with_seed(11);
    let (mut kills, mut pauses, mut rollbacks, mut returned) = (0, 0, 0, 0);
    let mut resume_at = None;

    for tick in 1..=10_000 {
        if resume_at.is_none() && random.u32(..500) == 0 {
            resume_at = Some(tick + 10);
        }
        let is_toggling = resume_at.is_some_and(|at| at == tick + 10 || at == tick);
        resume_at = resume_at.filter(|&at| at > tick);
        for (pilot, game) in pilots.iter_mut().zip([&mut game, &mut plain]) {
            if is_toggling {
                game.controls().tap(Input::KEY_P);
            } else {
                pilot.play(game);
            }
        }
        let report = netplay.step(&mut game).unwrap();
        plain.step();

        assert_eq!(game.events(), plain.events());
        assert_eq!(report.withdrawn_events, []);
        rollbacks += report.rollbacks;
        returned += report.returned.len();
        for raised in game.events() {
            kills += u32::from(matches!(raised.event, Event::Kill(_)));
            pauses += u32::from(matches!(raised.event, Event::Pause(_)));
        }
    }

    assert_eq!((game.tick(), game.checksum()), (10_000, plain.checksum()));
    assert_eq!((rollbacks, game.fault_count()), (9_997, 0));
    assert!(kills > 100 && pauses > 10, "{kills} kills, {pauses} pauses");
    assert!(returned > 100, "{returned} entities came back");
}
