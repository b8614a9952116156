//! Replays the committed recording and gives its last checksum, for `scripts/same-bits` to compare
//! between builds.

use galaga::Galaga;
use gamelang_runtime::{Recording, Replay};

fn main() {
    println!("{:016x}", checksum());
}

/// On wasm32 nothing can be printed, so the embedder calls this.
// SAFETY: no other symbol of the program has this name.
#[cfg_attr(
    target_family = "wasm",
    allow(unsafe_code),
    unsafe(export_name = "galaga_checksum")
)]
extern "C" fn checksum() -> u64 {
    let bytes = include_bytes!("../tests/galaga/round.recording");
    let recording = Recording::from_bytes(bytes).expect("the recording is sound");
    let mut replay = Replay::new(Galaga::new(0), recording).expect("the recording fits the game");
    while replay.step() {}
    assert_eq!(replay.divergence(), None);
    replay.game_mut().checksum()
}
