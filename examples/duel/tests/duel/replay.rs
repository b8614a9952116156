//! A committed recording, which shows when a change alters how the game plays.

use duel::{Autopilot, Duel};
use gamelang_runtime::{Input, Recording, Replay};

const BOUT: &str = "tests/duel/bout.recording";
const TICKS: i32 = 1200;

#[test]
fn the_committed_recording_replays() {
    let recording = Recording::load_from(BOUT).unwrap();
    assert_eq!(recording.checksum_period(), 1);
    let mut replay = Replay::new(Duel::new(0), recording).unwrap();
    let mut events = 0;
    while replay.step() {
        events += replay.game().events().len();
    }
    assert_eq!((replay.game().tick(), replay.divergence()), (TICKS, None));
    assert!(events > 50, "{events}");
}

#[test]
#[ignore = "run it after a change to the rules, to record the file again"]
fn record_again() {
    let (mut game, mut autopilot) = (Duel::new(3), Autopilot::new(3));
    game.start_recording().unwrap();
    // The second player stands and fires.
    game.controls().set_level_for(Input::CONTROLLER_A, 1.0, 1);
    for _ in 0..TICKS {
        autopilot.play(game.controls());
        game.step();
    }
    game.stop_recording().unwrap().save_to(BOUT).unwrap();
}
