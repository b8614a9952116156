//! Saves as bytes and on disk, damaged ones too.

use std::fs;

use gamelang_builtins::random::absorb;
use gamelang_runtime::{Input, Problem, save_to_json};
use tempfile::TempDir;

use super::{New, Old, SAMPLE, played};
use crate::frame::sealed;

#[test]
fn each_kind_of_bad_file_has_its_message() {
    let altered = |at: usize, byte| {
        let mut file = SAMPLE.to_vec();
        file[at] = byte;
        file
    };
    for (file, words) in [
        (b"{\"tick\": 1}".to_vec(), "not a GameLang save"),
        (altered(8, b'R'), "not a GameLang save"),
        (
            altered(12, 3),
            "version 3, and this game reads up to version 2",
        ),
        (altered(22, 1), "over the limit"),
        (altered(40, 0xFF), "checksum"),
        (SAMPLE[..100].to_vec(), "cut short: it has 100 bytes"),
        ([SAMPLE, &[0]].concat(), "goes on past"),
    ] {
        let message = Old::new(0).load(&file).unwrap_err().to_string();
        assert!(message.contains(words), "{message}");
    }
}

#[test]
fn no_cut_or_altered_file_does_harm() {
    let (mut old, mut new) = (played(), New::new(0));
    let before = old.checksum();
    for length in 0..SAMPLE.len() {
        assert!(matches!(
            old.load(&SAMPLE[..length]).unwrap_err().problem(),
            Problem::Cut { .. }
        ));
    }
    let (mut seed, mut loaded) = (4, 0);
    let mut below = |limit: usize| {
        seed = absorb(seed, 1);
        (seed % limit as u64) as usize
    };
    for _ in 0..3000 {
        let mut file = SAMPLE.to_vec();
        for _ in 0..=below(3) {
            // Half of the damage goes to the game itself, which is the smaller part.
            let at = file.len()
                - 1
                - if below(2) == 0 {
                    below(file.len())
                } else {
                    below(200)
                };
            match below(5) {
                0 => _ = file.remove(at),
                1 => file.insert(at, below(256) as u8),
                2 => file[at] = below(4) as u8,
                _ => file[at] ^= 1 << below(8),
            }
        }
        assert!(file == SAMPLE || old.load(&file).is_err());
        let file = sealed(&file[..file.len() - 8]);
        let (is_sound, untouched) = (save_to_json(&file).is_ok(), new.checksum());
        if new.load_lossy(&file).is_ok() {
            assert!(is_sound);
            loaded += 1;
            new.controls().tap(Input::KEY_P);
            new.step();
            let again = new.save().unwrap();
            new.load(&again).unwrap();
        } else {
            assert_eq!(new.checksum(), untouched);
        }
    }
    assert!(
        loaded > 100,
        "only {loaded} repaired files reached the game"
    );
    assert_eq!(old.checksum(), before);
}

#[test]
fn a_file_is_replaced_whole_and_errors_name_it() {
    let (parent, mut game) = (TempDir::new().unwrap(), played());
    let folder = parent.path().join("saves");
    fs::create_dir(&folder).unwrap();
    let path = folder.join("slot.save");
    fs::write(&path, "older").unwrap();
    game.save_to(&path).unwrap();
    assert!(game.save_to(&folder).is_err());
    assert_eq!(fs::read_dir(&folder).unwrap().count(), 1);
    let mut loaded = Old::new(0);
    loaded.load_from(&path).unwrap();
    assert_eq!(loaded.checksum(), game.checksum());

    fs::File::options()
        .write(true)
        .open(&path)
        .unwrap()
        .set_len(1 << 20)
        .unwrap();
    let message = loaded.load_from(&path).unwrap_err().to_string();
    assert!(
        message.contains("slot.save: the file is corrupt"),
        "{message}"
    );
    let missing = loaded.load_lossy_from(folder.join("none")).unwrap_err();
    assert!(matches!(missing.problem(), Problem::Io(_)));
}
