//! Recordings as bytes.

use gamelang_builtins::random::absorb;
use gamelang_runtime::{Game, Input, Program, Recording, Replay};

use super::{Relay, checksums, play, recorded, replay};
use crate::frame::sealed;

const SAMPLE: &str = "../docs/samples/relay-v1.recording";

#[test]
fn the_sample_of_version_1_replays() {
    let recording = Recording::load_from(SAMPLE).unwrap();
    assert_eq!((recording.seed(), recording.last_tick()), (5, 100));
    let mut replay = replay(Some(recording));
    assert_eq!(checksums(&mut replay), play(&mut Relay::new(5), 100));
    assert_eq!(replay.divergence(), None);
}

/// Other bytes need another version, so that an older game refuses them.
#[test]
fn the_sample_is_written_back_the_same() {
    let sample = std::fs::read(SAMPLE).unwrap();
    let recording = Recording::from_bytes(&sample).unwrap();
    assert_eq!(recording.to_bytes().unwrap(), sample);
}

#[test]
fn an_idle_tick_costs_only_its_check() {
    let size = |period, ticks| {
        let mut game = Relay::new(0);
        game.start_recording_with_period(period).unwrap();
        for _ in 0..ticks {
            // As a host that polls does.
            game.controls().press(Input::KEY_UP);
            game.controls()
                .set_pointer(gamelang_runtime::vec2(1.0, 2.0));
            game.step();
        }
        game.recording().unwrap().to_bytes().unwrap().len()
    };
    assert_eq!(size(1, 1200) - size(1, 600), 2 * 600);
    assert_eq!(size(600, 1200) - size(600, 600), 2);
}

#[test]
fn a_bad_file_says_what_is_wrong_with_it() {
    let sound = std::fs::read(SAMPLE).unwrap();
    let with = |at: usize, byte| [&sound[..at], &[byte], &sound[at + 1..]].concat();
    let cases = [
        (sound[..100].to_vec(), "cut short"),
        (Relay::new(0).save().unwrap(), "not a GameLang recording"),
        (with(12, 3), "has version 3"),
        (with(23, 1), "over the limit"),
        (with(200, !sound[200]), "corrupt"),
    ];
    for (bytes, expected) in cases {
        let message = Recording::from_bytes(&bytes).unwrap_err().to_string();
        assert!(message.contains(expected), "{message}");
    }
}

#[test]
fn no_cut_or_altered_file_panics() {
    let mut game = recorded(5);
    play(&mut game, 45);
    let sound = game.stop_recording().unwrap().to_bytes().unwrap();
    alter(&sound, 3000, || Relay::new(0));
}

/// With the frame mended, so that the damage reaches the decoder and the replay.
pub(super) fn alter<P: Program>(sound: &[u8], rounds: u64, game: fn() -> Game<P>) {
    let content = &sound[..sound.len() - 8];
    for length in 0..sound.len() {
        assert!(Recording::from_bytes(&sound[..length]).is_err());
    }
    for length in 24..content.len() {
        assert!(Recording::from_bytes(&sealed(&content[..length])).is_err());
    }

    let (mut refused, mut played) = (0, 0);
    for round in 0..rounds {
        let mut altered = content.to_vec();
        for change in 0..=round % 3 {
            let bits = absorb(absorb(1, round), change);
            let byte = &mut altered[24 + (bits >> 16) as usize % (content.len() - 24)];
            *byte = [bits as u8, 0, 0xFF, byte.wrapping_add(1)][(bits >> 8) as usize % 4];
        }
        let opened = Recording::from_bytes(&sealed(&altered)).and_then(|recording| {
            assert!(recording.to_test("altered").ends_with("}\n"));
            Replay::new(game(), recording)
        });
        if let Ok(mut replay) = opened {
            replay.seek(i32::MAX);
            replay.step_back();
            played += 1;
        } else {
            refused += 1;
        }
    }
    assert!(
        refused > rounds / 3 && played > rounds / 60,
        "{refused} and {played}"
    );
}
