//! Any bytes are refused with the game left as it was, or give a game that plays and saves, and does
//! so alike on both back ends.

#![no_main]

use gamelang_fuzz::games::{KEYS, native, on_vm, save_and_load, sound_save};
use gamelang_fuzz::mutation::mutate;
use gamelang_runtime::{Game, Program, save_to_json};
use libfuzzer_sys::{fuzz_mutator, fuzz_target};

fuzz_mutator!(
    |buffer: &mut [u8], length: usize, limit: usize, seed: u32| {
        mutate(&mut buffer[..limit], length, seed, sound_save)
    }
);

fuzz_target!(|file: &[u8]| {
    match save_to_json(file) {
        Ok(_) => assert_eq!(play(native(0), file), play(on_vm(0), file)),
        Err(error) => assert!(!error.to_string().is_empty()),
    }
});

/// The checksum after the load and after each tick, or the refusal.
fn play<P: Program>(mut game: Game<P>, file: &[u8]) -> Result<Vec<u64>, String> {
    let before = game.snapshot();
    if let Err(error) = game.load_lossy(file) {
        assert_eq!(game.checksum(), before.checksum(), "{error}");
        return Err(error.to_string());
    }
    let mut checksums = vec![game.checksum()];
    let differences = before.diff(&game.snapshot());
    assert!(differences.iter().all(|it| !it.to_string().is_empty()));
    // The file picks the keys, and stays a plain save.
    for choice in &file[file.len() - 4..] {
        if let Some(key) = KEYS.get(usize::from(choice % 8)) {
            game.controls().tap(*key);
        }
        game.step();
        checksums.push(game.checksum());
    }
    save_and_load(&mut game);
    Ok(checksums)
}
