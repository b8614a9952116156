//! The command, run as a user would run it.

mod explain;
mod files;
mod fmt;
mod graph;
mod libraries;
mod limits;
mod lsp;
mod native;
mod new;
mod run;
mod tutorial;
mod watch;

use std::fs;
use std::path::Path;
use std::process::Command;

use tempfile::TempDir;

const FINE: &str = "component Health(Int)\nentity system heal(mut Health) { health += 1 }";
const BROKEN: &str = "event a\nconst LIVES = 3 and 4";
const WARNING: &str = "resource Speed { half: Float }\nsystem halve { Speed.half = 1 / 2 }";
const MIXED: &str = r#"test "adds" { assert 1 + 1 == 2 }
test "errs" { assert tick == 5 }
component Share(Int)
entity system divide(mut Share) { share = 1 / share }
test "leaves a fault" {
    spawn { Share(0) }
    step(3)
}"#;
const SUITES: [(&str, &str); 4] = [
    ("it's {one}.gl", MIXED),
    ("two/dice.gl", "test \"rolls\" { print(random()) }"),
    ("broken.gl", BROKEN),
    ("untested.gl", FINE),
];
const SUITE_PATHS: [&str; 4] = ["it's {one}.gl", "broken.gl", "untested.gl", "two"];

#[test]
fn check_shows_errors_in_each_format() {
    let folder = Folder::with(&[("game/a.gl", FINE), ("game/more/b.gl", BROKEN)]);
    assert_eq!(
        folder.run(&["check", "game/a.gl"]),
        (0, String::new(), String::new())
    );

    let (status, output, human) = folder.run(&["check", "game"]);
    assert_eq!((status, output.as_str()), (1, ""));
    assert!(
        human.contains("--> game/more/b.gl:2:17\n")
            && human
                .ends_with("`game` has 1 error\nTo learn more, run `gamelang explain E0001`.\n"),
        "{human}"
    );
    assert!(!human.contains('\u{1b}'));

    let (_, _, short) = folder.run(&["check", "game/", "--format", "short"]);
    assert_eq!(
        short,
        "game/more/b.gl:2:17: error[E0001]: GameLang has no `and`; help: write `&&`\n"
    );

    let (_, _, json) = folder.run(&["check", "game", "--format", "json"]);
    let expected = serde_json::json!({
        "severity": "error", "code": "E0001", "message": "GameLang has no `and`",
        "file": "game/more/b.gl", "line": 2, "column": 17, "end_line": 2, "end_column": 20,
        "label": null, "related": [], "notes": [], "help": "write `&&`",
        "fix": {
            "file": "game/more/b.gl", "line": 2, "column": 17, "end_line": 2, "end_column": 20,
            "replacement": "&&",
        },
    });
    assert_eq!(
        serde_json::from_str::<serde_json::Value>(&json).unwrap(),
        expected
    );
}

#[test]
fn warnings_fail_only_when_denied() {
    let folder = Folder::with(&[("a.gl", WARNING)]);
    let (status, _, errors) = folder.run(&["check", "a.gl"]);
    assert!(status == 0 && errors.starts_with("warning[W"), "{errors}");
    assert_eq!(folder.run(&["check", "a.gl", "--deny-warnings"]).0, 1);
}

#[test]
fn wrong_calls_have_status_two() {
    let folder = Folder::with(&[("a.gl", FINE), ("art/notes.txt", "")]);
    let calls: [&[&str]; 15] = [
        &[],
        &["run", "a.gl", "--watch", "--native"],
        &["run", "a.gl", "--watch", "--replay", "art/notes.txt"],
        &["test", "a.gl", "--vm", "--native"],
        &["run", "a.gl", "--vm", "--native"],
        &["check", "gone.gl"],
        &["check", "art"],
        &["test", "a.gl", "gone.gl"],
        &["test", "a.gl", "--seed", "many"],
        &["transpile", "a.gl", "-o", "a.gl"],
        &["run", "a.gl", "--ticks=-1"],
        &["run", "a.gl", "--as-test"],
        &["show", "art"],
        &["run", "a.gl", "--replay", "gone"],
        &["run", "a.gl", "--replay", "art/notes.txt", "--seed", "1"],
    ];
    for call in calls {
        let (status, _, errors) = folder.run(call);
        assert!(
            status == 2 && !errors.is_empty(),
            "{call:?}: {status} {errors}"
        );
    }
}

#[test]
fn transpile_gives_the_same_rust_from_any_folder() {
    let folder = Folder::with(&[
        ("one/a.gl", FINE),
        ("ánd two/deep/a.gl", FINE),
        ("broken.gl", BROKEN),
    ]);
    let (status, rust, _) = folder.run(&["transpile", "one"]);
    assert!(status == 0 && rust.contains("struct Health"), "{rust}");
    assert_eq!(
        folder.run(&["transpile", "ánd two/deep", "-o", "out.rs"]).0,
        0
    );
    assert_eq!(folder.run(&["transpile", "broken.gl", "-o", "out.rs"]).0, 1);
    assert_eq!(
        fs::read_to_string(folder.0.path().join("out.rs")).unwrap(),
        rust
    );
}

#[test]
fn code_near_the_limits_of_nesting_transpiles() {
    let sum = format!("a{}", " + a".repeat(800));
    let body = format!(
        "{}{sum}{}",
        "if a > 0 { ".repeat(127),
        " } else { 1 }".repeat(127)
    );
    let folder = Folder::with(&[("a.gl", &format!("fn deep(a: Int) -> Int {{ {body} }}"))]);
    let (status, _, errors) = folder.run(&["transpile", "a.gl"]);
    assert_eq!(status, 0, "{errors}");
}

#[test]
fn inspect_lists_the_systems() {
    let (status, output, _) = Folder::with(&[("a.gl", FINE)]).run(&["inspect", "a.gl"]);
    assert!(
        status == 0 && output.contains("heal") && output.contains("Health"),
        "{output}"
    );
}

#[test]
fn the_bytecode_is_listed_with_names_and_lines() {
    let program = r#"component Body { mass: Float, trail: List[Vec2] }
event Hit(force: Float)
resource Log { last: String }
on Hit { Log.last = "hit\nby {hit.force}" }
entity system fall(mut Body) {
    body.mass = 1.5
    body.trail[0].y += sqrt(body.mass)
}
extern fn beep() = "crate::beep"
system sound { beep() }"#;
    let folder = Folder::with(&[("a.gl", program)]);
    let (status, listing, errors) = folder.run(&["inspect", "a.gl", "--bytecode"]);
    assert_eq!(status, 0, "{errors}");
    for part in [
        "beep()",
        "s0.force",
        r#""hit\nby {}" with s"#,
        "Log.last = s",
        "  a.gl:6\n",
        "self[Body].mass = 1.5\n",
        " = self[Body].mass\n",
        "self[Body].trail[w",
    ] {
        assert!(listing.contains(part), "{part} is not in\n{listing}");
    }
}

#[test]
fn test_runs_the_programs_that_compile() {
    let folder = Folder::with(&SUITES);
    let (status, output, errors) = folder.run(&[&["test"], &SUITE_PATHS[..]].concat());
    assert!(
        status == 1 && output.ends_with("2 passed, 3 failed\n"),
        "{output}"
    );
    assert!(output.contains("it's {one}.gl: errs") && errors.contains("broken.gl:2:17"));

    let dice = folder.run(&["test", "two"]);
    assert!(
        dice.0 == 0 && dice.1.ends_with("1 passed, 0 failed\n"),
        "{dice:?}"
    );
    assert_eq!(folder.run(&["test", "two", "--vm"]), dice);
    assert_ne!(folder.run(&["test", "two", "--seed", "7"]).1, dice.1);
    let (status, output, _) = folder.run(&["test", "it's {one}.gl", "--filter", "add"]);
    assert!(
        status == 0 && output.ends_with("1 passed, 0 failed\n"),
        "{output}"
    );
    let (status, _, errors) = folder.run(&["test", "two", "--filter", "typo"]);
    assert!(
        status == 1 && errors.contains("no test's name contains `typo`"),
        "{errors}"
    );
    assert_eq!(
        folder.run(&["test", "untested.gl"]).1,
        "0 passed, 0 failed\n"
    );
}

struct Folder(TempDir);

impl Folder {
    fn with(files: &[(&str, &str)]) -> Self {
        let folder = TempDir::new().unwrap();
        for (name, text) in files {
            let path = folder.path().join(name);
            fs::create_dir_all(path.parent().unwrap()).unwrap();
            fs::write(path, text).unwrap();
        }
        Self(folder)
    }

    fn command(&self, arguments: &[&str]) -> Command {
        let mut command = Command::new(env!("CARGO_BIN_EXE_gamelang"));
        command
            .args(arguments)
            .current_dir(self.0.path())
            // The build helper's tests build here too, so they share what they can.
            .env(
                "GAMELANG_CACHE",
                Path::new(env!("CARGO_TARGET_TMPDIR")).join("nested"),
            )
            .env("CARGO_NET_OFFLINE", "true")
            .env("NO_COLOR", "1");
        if !arguments.contains(&"--native") {
            command.env("CARGO", "nothing else may need cargo");
        }
        command
    }

    /// Gives the exit status, standard output and standard error.
    fn run(&self, arguments: &[&str]) -> (i32, String, String) {
        let output = self.command(arguments).output().unwrap();
        let text = |bytes| String::from_utf8(bytes).unwrap();
        (
            output.status.code().unwrap(),
            text(output.stdout),
            text(output.stderr),
        )
    }
}
