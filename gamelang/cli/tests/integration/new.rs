//! `gamelang new`, and the game that it makes.

use std::fs;
use std::path::Path;
use std::process::Command;

use crate::Folder;

#[test]
#[ignore = "cargo builds a game, which takes a minute; CI runs it"]
fn the_game_builds_and_passes_its_test_inside_another_workspace() {
    // Always the same folder, so that cargo reuses its work from the last run.
    let nested = Path::new(env!("CARGO_TARGET_TMPDIR")).join("nested");
    let (outer, game) = (nested.join("outer"), nested.join("outer/My Game"));
    _ = fs::remove_dir_all(&outer);
    fs::create_dir_all(&outer).unwrap();
    fs::write(outer.join("Cargo.toml"), "[workspace]").unwrap();
    let (status, output, _) = Folder::with(&[]).run(&["new", game.to_str().unwrap()]);
    assert!(status == 0 && output.contains("`my-game`"), "{output}");

    // With the profile of the other builds in that folder.
    let output = Command::new(env!("CARGO"))
        .args(["test", "--offline", "--color=never"])
        .args(["--config", "profile.dev.debug=false"])
        .args([
            "--config",
            "profile.dev.package.gamelang-runtime.opt-level=0",
        ])
        .env("CARGO_TARGET_DIR", nested.join("target"))
        .current_dir(game)
        .output()
        .unwrap();
    let shown = String::from_utf8([output.stderr, output.stdout].concat()).unwrap();
    assert!(
        output.status.success() && shown.contains("1 passed") && !shown.contains("warning"),
        "{shown}"
    );
}

#[test]
fn each_engine_gets_the_same_rules_and_its_own_crates() {
    let folder = Folder::with(&[]);
    for (call, engine, other) in [
        (&["new", "a"][..], "macroquad", "bevy"),
        (&["new", "b", "--bevy"], "bevy", "macroquad"),
    ] {
        assert_eq!(folder.run(call).0, 0);
        let tested = folder.run(&["test", &format!("{}/game", call[1])]);
        assert!(tested.1.ends_with("1 passed, 0 failed\n") && tested.2.is_empty());

        // Cargo reads the manifest, and knows each feature that it names. To resolve them takes only
        // the index, where a build or `cargo tree` would need the engine's crates.
        let game = folder.0.path().join(call[1]);
        let resolved = Command::new(env!("CARGO"))
            .args(["update", "--workspace", "--offline"])
            .current_dir(&game)
            .output()
            .unwrap();
        assert!(resolved.status.success(), "{resolved:?}");
        let lock = fs::read_to_string(game.join("Cargo.lock")).unwrap();
        let has = |name: &str| lock.contains(&format!("name = \"gamelang-{name}\""));
        assert!(has(engine) && has("live") && !has(other), "{lock}");
    }
}

#[test]
fn nothing_is_overwritten() {
    let folder = Folder::with(&[("game/README.md", "mine"), ("file", "mine")]);
    for name in ["game", "game/", "file", ".", "game/.."] {
        let (status, _, errors) = folder.run(&["new", name]);
        assert!(status == 2 && errors.contains("already exists"), "{errors}");
    }
    for name in ["file/", "file/game", "no/such/folder"] {
        let (status, _, errors) = folder.run(&["new", name]);
        assert!(status == 1 && errors.contains(name), "{errors}");
    }
    let path = |name| folder.0.path().join(name);
    let counts = [".", "game"].map(|name| fs::read_dir(path(name)).unwrap().count());
    let texts = ["file", "game/README.md"].map(|name| fs::read(path(name)).unwrap());
    assert!(counts == [2, 1] && texts == [b"mine"; 2]);
}

#[test]
fn the_environment_can_name_the_crates() {
    let folder = Folder::with(&[("a.gl", "test \"a\" { assert tick == 0 }")]);
    let run = |call: &[&str], origin| {
        let mut command = folder.command(call);
        // A cache of its own, so that no other test has to build again.
        command.env("GAMELANG_CACHE", folder.0.path().join("cache"));
        command.env("GAMELANG_CRATES", origin).output().unwrap()
    };
    for call in [&["new", "game"][..], &["test", "a.gl", "--native"]] {
        let output = run(call, "moved");
        let errors = String::from_utf8(output.stderr).unwrap();
        assert_eq!(output.status.code(), Some(1));
        assert!(errors.contains("moved`; set GAMELANG_CRATES"), "{errors}");
    }
    let gone = run(&["test", "a.gl", "--native"], "git+file:///gone#v1");
    let errors = String::from_utf8(gone.stderr).unwrap();
    assert!(errors.contains("if `file:///gone` has moved"), "{errors}");
    assert!(
        run(&["new", "game"], "git+file:///{{name}}#v1")
            .status
            .success()
    );
    let manifest = fs::read_to_string(folder.0.path().join("game/Cargo.toml")).unwrap();
    assert!(manifest.contains(r#"gamelang-build = { git = "file:///{{name}}", rev = "v1" }"#));
}
