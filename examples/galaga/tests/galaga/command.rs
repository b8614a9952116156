use std::process::{Command, Output};

use gamelang_runtime::Recording;

/// Made by `galaga --headless --frames 3600 --seed 7 --record`.
const ROUND: &str = "tests/galaga/round.recording";

#[test]
fn the_autopilot_scores_and_a_seed_decides_the_game() {
    let play = |seed| last_line(&galaga(&["--headless", "--frames", "1500", "--seed", seed]));
    let line = play("1");
    let (totals, checksum) = line.split_once(" checksum=").unwrap();
    assert!(checksum.len() == 16 && u64::from_str_radix(checksum, 16).is_ok());
    let figures: Vec<(&str, u64)> = (totals.strip_prefix("galaga: ").unwrap().split(' '))
        .map(|figure| figure.split_once('=').unwrap())
        .map(|(name, value)| (name, value.parse().unwrap()))
        .collect();
    let [
        ("frames", 1500),
        ("score", score),
        ("alive", _),
        ("kills", kills),
        ("shots", shots),
        ("faults", 0),
    ] = figures[..]
    else {
        panic!("{line}");
    };
    assert!(
        kills >= 20 && score >= 50 * kills && shots >= kills,
        "{line}"
    );
    assert_eq!(play("1"), line);
    assert_ne!(play("2"), line);
}

#[test]
fn the_committed_recording_ends_on_its_checksum() {
    assert_eq!(Recording::load_from(ROUND).unwrap().checksum_period(), 1);
    let line = last_line(&galaga(&["--headless", "--replay", ROUND]));
    assert!(
        line.ends_with(" faults=0 checksum=d4de2655e321f529"),
        "{line}"
    );
}

#[test]
fn a_replay_ends_as_the_recorded_run_did() {
    let file = concat!(env!("CARGO_TARGET_TMPDIR"), "/short.recording");
    let play = |frames| ["--headless", "--seed", "3", "--frames", frames];
    let recorded = last_line(&galaga(&[&play("500")[..], &["--record", file]].concat()));
    assert_eq!(last_line(&galaga(&play("500"))), recorded);
    assert_eq!(
        last_line(&galaga(&["--headless", "--replay", file])),
        recorded
    );
    assert_eq!(
        last_line(&galaga(&[
            "--headless",
            "--replay",
            file,
            "--frames",
            "300"
        ])),
        last_line(&galaga(&play("300")))
    );
}

#[test]
fn a_file_that_cannot_be_used_is_named() {
    let calls = [
        ("--replay", "Cargo.toml", "not a GameLang recording"),
        ("--replay", "missing.recording", "os error"),
        ("--record", "missing/round.recording", "os error"),
    ];
    for (flag, file, cause) in calls {
        let output = galaga(&["--headless", "--frames", "1", flag, file]);
        let message = String::from_utf8_lossy(&output.stderr);
        assert_eq!(output.status.code(), Some(1));
        assert!(
            message.starts_with(&format!("error: {file}: ")),
            "{message}"
        );
        assert!(message.contains(cause), "{message}");
    }
}

#[test]
#[cfg(not(feature = "live"))]
fn a_script_needs_live_mode() {
    let output = galaga(&["--headless", "--script", "brains/meek"]);
    assert_eq!(output.status.code(), Some(2));
    assert!(String::from_utf8_lossy(&output.stderr).contains("--features live"));
}

#[test]
#[cfg(feature = "live")]
fn a_script_plays_in_place_of_the_compiled_program() {
    let call = ["--headless", "--frames", "600", "--script"];
    let play = |script| last_line(&galaga(&[&call[..], &[script]].concat()));
    let ordinary = last_line(&galaga(&call[..3]));
    assert_eq!(play("game"), ordinary);
    assert_ne!(play("brains/fierce"), ordinary);
}

#[test]
#[cfg(feature = "live")]
fn a_script_that_cannot_run_is_named_with_the_cause() {
    let scripts = [
        ("missing", "does not exist"),
        ("game/waves.gl", "--> game/waves.gl:3:"),
        ("game/field.gl", "rebuild needed"),
    ];
    for (script, cause) in scripts {
        let output = galaga(&["--headless", "--script", script]);
        let message = String::from_utf8_lossy(&output.stderr);
        assert_eq!(output.status.code(), Some(1));
        let start = format!("error: cannot run `{script}`");
        assert!(message.starts_with(&start), "{message}");
        assert!(message.contains(cause), "{message}");
    }
}

#[test]
fn a_wrong_call_exits_with_2() {
    let calls: [&[&str]; 7] = [
        &["--replay", ROUND, "--seed", "1"],
        &["--replay", ROUND, "--record", "unwritten.recording"],
        &["--fast"],
        &["--headless", "--frames", "many"],
        &["--headless", "--seed"],
        &["--screenshot", "unwritten.png"],
        &[
            "--headless",
            "--frames",
            "1",
            "--screenshot",
            "unwritten.png",
        ],
    ];
    for call in calls {
        let output = galaga(call);
        assert_eq!(output.status.code(), Some(2), "{call:?}");
        assert!(output.stderr.starts_with(b"error: "), "{call:?}");
    }
}

#[test]
#[cfg(target_os = "linux")]
fn without_a_display_it_says_so_and_plays_headless() {
    let output = galaga(&["--frames", "300"]);
    assert!(String::from_utf8_lossy(&output.stderr).contains("no display"));
    assert_eq!(
        last_line(&output),
        last_line(&galaga(&["--headless", "--frames", "300"]))
    );
}

#[test]
#[cfg(target_os = "linux")]
fn a_screenshot_needs_a_display() {
    let output = galaga(&["--frames", "1", "--screenshot", "unwritten.png"]);
    assert_eq!(output.status.code(), Some(1));
    assert!(String::from_utf8_lossy(&output.stderr).contains("needs a display"));
}

fn galaga(arguments: &[&str]) -> Output {
    let mut command = Command::new(env!("CARGO_BIN_EXE_galaga"));
    command
        .args(arguments)
        .env_remove("DISPLAY")
        .env_remove("WAYLAND_DISPLAY")
        .output()
        .unwrap()
}

fn last_line(output: &Output) -> String {
    assert!(
        output.status.success(),
        "{}",
        String::from_utf8_lossy(&output.stderr)
    );
    String::from_utf8_lossy(&output.stdout)
        .lines()
        .last()
        .unwrap()
        .to_owned()
}
