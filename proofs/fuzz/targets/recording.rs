//! Any bytes are refused, or give a recording that can be written again, and that replays and seeks
//! alike on both back ends.

#![no_main]

use gamelang_fuzz::games::{native, on_vm, save_and_load, sound_recording};
use gamelang_fuzz::mutation::mutate;
use gamelang_runtime::{Game, Program, Recording, Replay};
use libfuzzer_sys::{fuzz_mutator, fuzz_target};

/// A small file can claim millions of ticks.
const MOST_TICKS: usize = 20;

fuzz_mutator!(
    |buffer: &mut [u8], length: usize, limit: usize, seed: u32| {
        mutate(&mut buffer[..limit], length, seed, sound_recording)
    }
);

fuzz_target!(|file: &[u8]| {
    match Recording::from_bytes(file) {
        Ok(recording) => {
            assert!(recording.to_test("found").ends_with("}\n"));
            let bytes = recording.to_bytes().expect("what was read can be written");
            let again = Recording::from_bytes(&bytes).expect("what was written can be read");
            assert_eq!(replay(native(0), recording), replay(on_vm(0), again));
        }
        Err(error) => assert!(!error.to_string().is_empty()),
    }
});

/// The checksum at the start and after each tick, or the refusal.
fn replay<P: Program>(game: Game<P>, recording: Recording) -> Result<Vec<u64>, String> {
    let mut replay = Replay::new(game, recording).map_err(|error| error.to_string())?;
    let mut checksums = vec![replay.game_mut().checksum()];
    while checksums.len() <= MOST_TICKS && replay.step() {
        checksums.push(replay.game_mut().checksum());
    }
    assert!(
        replay
            .divergence()
            .is_none_or(|it| !it.to_string().is_empty())
    );

    let middle = checksums.len() / 2;
    replay.seek(replay.recording().first_tick() + middle as i32);
    assert_eq!(
        replay.game_mut().checksum(),
        checksums[middle],
        "after a seek"
    );
    save_and_load(&mut replay.into_game());
    Ok(checksums)
}
