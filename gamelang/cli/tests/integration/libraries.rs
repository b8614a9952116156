//! Libraries that crates ship, through cargo and through the command.

use std::fs;
use std::path::Path;
use std::process::Command;

use crate::Folder;

const SHIP: &str = "fn main() { gamelang_build::library(\"library\"); }";

const HIT_POINTS: &str = r#"use base
use "../parts/limits.gl"
pub component Health { points: Int = MOST }
extern pure fn halve(n: Int) -> Int = "crate::halve"
entity system wither(mut Health) { health.points = halve(health.points) + EXTRA }
fn untidy() { let unused = 1 }
test "is not the game's" { assert false }"#;

const GAME: &str = r#"use hit_points
use "../rules"
archetype Hero { Health, hit_points::Health }
component Health { name: String = NAME }
test "has both" { assert (spawn { hit_points::Health })[hit_points::Health].points == 10 }"#;

const HOST: &str = r#"gamelang_runtime::include_program!(mod game);
fn main() {
    let mut game = gamelang_runtime::Game::<game::Program>::new(0);
    let hero = game.spawn(game::archetypes::Hero).unwrap();
    assert_eq!(game.get::<game::hit_points::Health>(hero).unwrap().points, 10);
    game.step();
    let both = game.components(hero);
    println!("{} {}", both[0], both[1]);
}"#;

fn manifest(name: &str, more: &str) -> String {
    format!(
        "[workspace]\n[package]\nname = \"{name}\"\nversion = \"1.0.0\"\nedition = \"2024\"\n{more}"
    )
}

/// With the profile of the other nested builds, whose work it so shares.
#[track_caller]
fn cargo(folder: &Path, arguments: &[&str]) -> String {
    let output = Command::new(env!("CARGO"))
        .args(arguments)
        .args([
            "--offline",
            "--quiet",
            "--config",
            "profile.dev.debug=false",
        ])
        .env(
            "CARGO_TARGET_DIR",
            Path::new(env!("CARGO_TARGET_TMPDIR")).join("nested/target"),
        )
        .current_dir(folder)
        .output()
        .unwrap();
    let errors = String::from_utf8_lossy(&output.stderr);
    assert!(output.status.success(), "{errors}");
    String::from_utf8(output.stdout).unwrap()
}

/// Gives the command's standard output and standard error.
fn with_cargo(folder: &Folder, arguments: &[&str]) -> (String, String) {
    let output = folder
        .command(arguments)
        .env("CARGO", env!("CARGO"))
        .output()
        .unwrap();
    [output.stdout, output.stderr]
        .map(|it| String::from_utf8(it).unwrap())
        .into()
}

#[test]
fn a_game_takes_a_library_from_a_packaged_crate() {
    let workspace = Path::new(env!("CARGO_MANIFEST_DIR"))
        .ancestors()
        .nth(2)
        .unwrap();
    let (runtime, helper) = (workspace.join("runtime"), workspace.join("gamelang-build"));
    let version = env!("CARGO_PKG_VERSION");
    let tool = format!(
        "[build-dependencies]\ngamelang-build = {{ path = {helper:?}, version = \"{version}\" }}"
    );
    let packaged = format!(
        "links = \"hp\"\n[dependencies]\nbase = {{ path = \"../base\", version = \"1\" }}\n{tool}"
    );
    let own = format!(
        "[dependencies]\nhit-points = \"1\"\ngamelang-runtime.path = {runtime:?}\n{tool}
        [patch.crates-io]
        gamelang-build.path = {helper:?}\nbase.path = \"../base\"\nhit-points.path = \"../hit-points-1.0.0\""
    );
    let folder = Folder::with(&[
        (
            "base/Cargo.toml",
            &manifest("base", &format!("links = \"base\"\n{tool}")),
        ),
        ("base/build.rs", SHIP),
        ("base/src/lib.rs", ""),
        ("base/library/a.gl", "pub const EXTRA = 1"),
        ("source/Cargo.toml", &manifest("hit-points", &packaged)),
        ("source/build.rs", SHIP),
        ("source/src/lib.rs", "pub fn halve(n: i32) -> i32 { n / 2 }"),
        ("source/library/health.gl", HIT_POINTS),
        ("source/parts/limits.gl", "pub const MOST = 10"),
        ("user/Cargo.toml", &manifest("library-user", &own)),
        (
            "user/Cargo.lock",
            &fs::read_to_string(workspace.join("Cargo.lock")).unwrap(),
        ),
        (
            "user/build.rs",
            "fn main() { gamelang_build::Builder::new(\"game\").deny_warnings(true).compile(); }",
        ),
        ("user/src/main.rs", HOST),
        ("user/game/main.gl", GAME),
        ("user/rules.gl", "pub const NAME = \"Ann\""),
    ]);
    let path = |name| folder.0.path().join(name);
    cargo(
        &path("source"),
        &["package", "--no-verify", "--exclude-lockfile"],
    );
    let archive =
        Path::new(env!("CARGO_TARGET_TMPDIR")).join("nested/target/package/hit-points-1.0.0.crate");
    let unpacked = Command::new("tar")
        .arg("-xzf")
        .arg(archive)
        .current_dir(path("."))
        .status();
    assert!(unpacked.unwrap().success());
    fs::remove_dir_all(path("source")).unwrap();

    let shown = |name| format!("hit_points::Health(points = 6) Health(name = {name})\n");
    assert_eq!(cargo(&path("user"), &["run"]), shown("Ann"));
    fs::write(path("user/rules.gl"), "pub const NAME = \"Bo\"").unwrap();
    assert_eq!(cargo(&path("user"), &["run"]), shown("Bo"));

    let (results, errors) = with_cargo(&folder, &["test", "user/game"]);
    assert!(
        results.ends_with("1 passed, 0 failed\n") && errors.is_empty(),
        "{results}{errors}"
    );
    let (rust, _) = with_cargo(&folder, &["transpile", "user/game"]);
    assert!(
        rust.contains("hit_points/health.gl")
            && !rust.contains(path("user").parent().unwrap().to_str().unwrap())
    );
    fs::write(path("user/rules.gl"), "use base\npub const NAME = \"\"").unwrap();
    let (_, errors) = with_cargo(&folder, &["check", "user/game"]);
    assert!(
        errors.contains("there is no library named `base`"),
        "{errors}"
    );
}

#[test]
fn a_library_for_another_version_is_refused() {
    let folder = Folder::with(&[
        (
            "tool/Cargo.toml",
            &manifest("gamelang-build", "").replace("1.0.0", "99.1.0"),
        ),
        ("tool/src/lib.rs", ""),
        (
            "new/Cargo.toml",
            &manifest(
                "new",
                "links = \"new\"\n[build-dependencies]\ngamelang-build.path = \"../tool\"",
            ),
        ),
        ("new/build.rs", SHIP),
        ("new/src/lib.rs", ""),
        (
            "user/Cargo.toml",
            &manifest("user", "[dependencies]\nnew.path = \"../new\""),
        ),
        ("user/src/lib.rs", ""),
        ("user/main.gl", "use new"),
    ]);
    let (_, errors) = with_cargo(&folder, &["check", "user/main.gl"]);
    assert!(
        errors.contains("`new` is written for GameLang 99.1.0"),
        "{errors}"
    );

    let mut untrusted = folder.command(&["check", "user/main.gl"]);
    let errors = untrusted
        .env("GAMELANG_UNTRUSTED", "1")
        .output()
        .unwrap()
        .stderr;
    assert!(String::from_utf8_lossy(&errors).contains("cargo is not run"));
}

#[test]
fn a_standard_library_needs_no_cargo_and_its_name_is_a_path() {
    let folder = Folder::with(&[("Cargo.toml", "not read"), ("main.gl", "use grid")]);
    assert_eq!(folder.run(&["check", "main.gl"]).0, 0);
    let (status, page, _) = folder.run(&["doc", "collections"]);
    assert!(
        status == 0 && page.starts_with("# collections\n") && page.contains("\nstruct Heap["),
        "{page}"
    );
}

#[test]
fn a_fault_in_a_standard_library_is_reported_at_the_call() {
    let program = "use grid
fn make(n: Int) -> Grid[Int] {
    filledGrid(
        ivec2(n, 1), 0)
}
startup system a { print(make(-1).size) }
startup system b { print([2147483647, 1].sum()) }
startup system c { print([1].find(n =>
    n / (n - 1) > 0)) }";
    let folder = Folder::with(&[("a.gl", program)]);
    let (_, _, faults) = folder.run(&["run", "a.gl", "--ticks", "0"]);
    let places = faults
        .lines()
        .filter_map(|it| it.strip_prefix("fault: ")?.split(' ').next());
    assert_eq!(
        Vec::from_iter(places),
        ["a.gl:3:", "a.gl:7:", "a.gl:9:"],
        "{faults}"
    );
}
