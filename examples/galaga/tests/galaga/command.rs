use std::process::{Command, Output};

#[test]
fn the_autopilot_scores_and_a_seed_decides_the_game() {
    let play = |seed| last_line(&galaga(&["--headless", "--frames", "1500", "--seed", seed]));
    let line = play("1");
    let figures: Vec<(&str, u64)> = (line.strip_prefix("galaga: ").unwrap().split(' '))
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
fn a_wrong_call_exits_with_2() {
    let calls: [&[&str]; 5] = [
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
