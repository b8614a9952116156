//! A committed recording, which shows when a change alters how the game plays.

use fastrand::Rng;
use gamelang_runtime::{Recording, Replay};
use platformer::game::Event;

const WALK: &str = "tests/platformer/walk.recording";
const TICKS: i32 = 1800;

#[test]
fn the_committed_recording_replays() {
    let recording = Recording::load_from(WALK).unwrap();
    assert_eq!(recording.checksum_period(), 1);
    let mut replay = Replay::new(platformer::new_game(), recording).unwrap();
    let mut leaps = 0;
    while replay.step() {
        let events = replay.game().events().iter();
        leaps += events
            .filter(|it| matches!(it.event, Event::Leap(_)))
            .count();
    }
    assert_eq!((replay.game().tick(), replay.divergence()), (TICKS, None));
    assert!(leaps > 10, "{leaps}");
}

#[test]
#[ignore = "run it after a change to the rules, to record the file again"]
fn record_again() {
    let (mut game, mut random) = (platformer::new_game(), Rng::with_seed(5));
    game.start_recording().unwrap();
    for _ in 0..TICKS {
        crate::sync::play(&mut game, &mut random);
        game.step();
    }
    game.stop_recording().unwrap().save_to(WALK).unwrap();
}
