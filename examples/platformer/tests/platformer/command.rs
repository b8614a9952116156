use std::process::{Command, Output};

#[test]
fn a_screenshot_and_its_frames_need_each_other() {
    for call in [["--screenshot", "unwritten.png"], ["--frames", "3"]] {
        assert_eq!(platformer(&call).status.code(), Some(2), "{call:?}");
    }
}

#[test]
#[cfg(target_os = "linux")]
fn without_a_display_it_says_so() {
    let output = platformer(&[]);
    assert_eq!(output.status.code(), Some(1));
    assert!(String::from_utf8_lossy(&output.stderr).contains("needs a display"));
}

fn platformer(arguments: &[&str]) -> Output {
    let mut command = Command::new(env!("CARGO_BIN_EXE_platformer"));
    command
        .args(arguments)
        .env_remove("DISPLAY")
        .output()
        .unwrap()
}
