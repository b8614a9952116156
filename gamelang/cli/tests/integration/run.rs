//! `gamelang run` and `show`. `guard.recording` is ten ticks of `guard.gl` with seed 7: space goes
//! down in tick 3, the host raises `Say` in tick 6, and space comes up in tick 10. `guard.save` is
//! the game at its end.

use std::fs;
use std::io::Read;
use std::process::Stdio;

use crate::Folder;

const GUARD: &str = include_str!("guard.gl");
const RECORDING: &[u8] = include_bytes!("guard.recording");
const SAVE: &[u8] = include_bytes!("guard.save");
const MANUAL: &str = include_str!("../../../../docs/command-line.md");

/// What follows the manual's lines.
const LATER_TRACE: &str = r#"[6] event Say(two\nlines) (the host)
[6] transition Menu.Title -> Menu.Game.Early over 1 ticks (guard.gl:15)
[6] transition Menu -> Menu.Game.Early (guard.gl:14)
[7] transition Menu.Game.Early -> Menu.Pause (guard.gl:16)
paused
[8] transition Menu.Pause -> Menu.Game.Early (guard.gl:19)
[9] transition Menu.Game.Early -> Menu.Title (guard.gl:22)
[10] input KEY_SPACE = 0.0 for shout (guard.gl:1)
"#;

pub fn folder() -> Folder {
    let changed = format!("{GUARD}system cheat if tick == 5 {{ Program.share = 1 }}");
    let folder = Folder::with(&[("guard.gl", GUARD), ("changed.gl", &changed)]);
    fs::write(folder.0.path().join("bug"), RECORDING).unwrap();
    fs::write(folder.0.path().join("cut"), &RECORDING[..60]).unwrap();
    folder
}

#[test]
fn replays_and_traces() {
    let folder = folder();
    let test = succeed(&folder, "--replay bug --as-test");
    assert!(
        test.starts_with("test \"bug\" {") && test.contains("step(2)\n    press(KEY_SPACE)\n"),
        "{test}"
    );

    let plain = succeed(&folder, "--replay bug --checksums");
    assert_eq!(checksums(&plain).len(), 10);
    for ticks in [4, 12] {
        let output = succeed(
            &folder,
            &format!("--replay bug --checksums --ticks {ticks}"),
        );
        assert_eq!(checksums(&output).len(), ticks);
        assert!(plain.starts_with(&output) || output.starts_with(&plain));
    }
    let traced = succeed(&folder, "--replay bug --checksums --trace");
    assert_eq!(checksums(&traced), checksums(&plain));
    let (_, tracing) = MANUAL.split_once("## Tracing").unwrap();
    assert!(GUARD.starts_with(block(tracing, "gl")));
    assert_eq!(
        succeed(&folder, "--replay bug --trace"),
        [block(tracing, "text"), LATER_TRACE].concat()
    );

    let (status, _, errors) = folder.run(&["run", "changed.gl", "--replay", "bug"]);
    assert!(status == 1 && errors.ends_with("at tick 5\n"), "{errors}");
}

/// The host of the first also has an extern resource that its ticks change.
#[test]
fn replays_what_a_host_did() {
    let root = concat!(env!("CARGO_MANIFEST_DIR"), "/../..");
    for (program, recording, ticks) in [
        (
            "spec/cases/host/depot.gl",
            "docs/samples/depot-v2.recording",
            60,
        ),
        (
            "examples/platformer/game",
            "examples/platformer/tests/platformer/walk.recording",
            1800,
        ),
    ] {
        let [program, recording] = [program, recording].map(|path| format!("{root}/{path}"));
        let (status, output, errors) =
            folder().run(&["run", &program, "--replay", &recording, "--checksums"]);
        assert_eq!((status, checksums(&output).len()), (0, ticks), "{errors}");
    }
}

#[test]
fn the_manual_shows_why_nothing_happened() {
    let (_, section) = MANUAL.split_once("### Why did nothing happen?").unwrap();
    let folder = Folder::with(&[("brawl.gl", block(section, "gl"))]);
    let (_, output, errors) = folder.run(&["run", "brawl.gl", "--trace", "--ticks", "1"]);
    assert_eq!(output, block(section, "text"), "{errors}");
}

#[test]
fn plays() {
    let folder = folder();
    let (status, output, errors) = folder.run(&["run", "guard.gl", "--checksums"]);
    assert!(
        status == 0 && errors.ends_with("\n590 faults\n"),
        "{errors}"
    );
    assert_eq!(errors.matches("fault: guard.gl:27: ").count(), 1);
    let lines = checksums(&output);
    assert!(lines.len() == 600 && lines[0].starts_with("1 ") && lines[599].starts_with("600 "));
    assert!(output.starts_with(&succeed(&folder, "--checksums --ticks 3")));
    assert!(!output.starts_with(&succeed(&folder, "--checksums --ticks 3 --seed 1")));
}

#[test]
fn stops_at_a_closed_pipe() {
    let folder = folder();
    let mut command = folder.command(&["run", "guard.gl", "--checksums", "--ticks", "100000"]);
    let mut child = command
        .stdout(Stdio::piped())
        .stderr(Stdio::piped())
        .spawn()
        .unwrap();
    child.stdout.take().unwrap().read_exact(&mut [0]).unwrap();
    let ended = child.wait_with_output().unwrap();
    let errors = String::from_utf8_lossy(&ended.stderr);
    assert!(
        ended.status.success() && !errors.contains("faults"),
        "{errors}"
    );
}

#[test]
fn refuses_bad_recordings() {
    let folder = folder();
    for (file, cause) in [
        ("guard.gl", "this is not a"),
        ("cut", "the file is cut short"),
    ] {
        let (status, _, errors) = folder.run(&["run", "guard.gl", "--replay", file]);
        assert!(
            status == 1 && errors.contains(&format!("error: {file}: {cause}")),
            "{errors}"
        );
    }
}

#[test]
fn shows_a_save() {
    let folder = folder();
    fs::write(folder.0.path().join("slot"), SAVE).unwrap();
    let (status, json, errors) = folder.run(&["show", "slot"]);
    assert_eq!(status, 0, "{errors}");
    let save: serde_json::Value = serde_json::from_str(&json).unwrap();
    assert_eq!(save["tick"], 10);
    let (status, _, errors) = folder.run(&["show", "bug"]);
    assert!(
        status == 1 && errors.contains("error: bug: this is not a"),
        "{errors}"
    );
}

/// The standard output of a run of `guard.gl`.
fn succeed(folder: &Folder, options: &str) -> String {
    let call = Vec::from_iter(["run", "guard.gl"].into_iter().chain(options.split(' ')));
    let (status, output, errors) = folder.run(&call);
    assert_eq!(status, 0, "{errors}");
    output
}

fn checksums(output: &str) -> Vec<&str> {
    let is_checksum = |line: &&str| line.starts_with(|first: char| first.is_ascii_digit());
    output.lines().filter(is_checksum).collect()
}

/// A text's first block in this language.
fn block<'a>(text: &'a str, language: &str) -> &'a str {
    let (_, rest) = text.split_once(&format!("```{language}\n")).unwrap();
    rest.split_once("```").unwrap().0
}

#[test]
fn a_profile_follows_the_output_on_standard_error() {
    let program = "system idle { }\nsystem rare every 5 ticks { print(tick) }";
    let folder = Folder::with(&[("a.gl", program)]);
    let (status, output, errors) = folder.run(&["run", "a.gl", "--ticks", "10", "--profile"]);
    assert_eq!((status, &*output), (0, "5\n10\n"));
    for row in ["10  idle (a.gl:1)", " 2  rare (a.gl:2)", "10  ticks in all"] {
        assert!(errors.lines().any(|line| line.ends_with(row)), "{errors}");
    }
}
