//! What only a real cargo can show.

use std::path::{Path, PathBuf};
use std::process::Command;
use std::{fs, str};

use crate::write;

const BUILD_SCRIPT: &str = r#"
fn main() {
    gamelang_build::compile("game");
    gamelang_build::Builder::new("menu.gl").name("second").deny_warnings(true).compile();
}"#;

const LIBRARY: &str = "
gamelang_runtime::include_program!(pub mod game);
gamelang_runtime::include_program!(pub mod second);";

const PLAYER: &str = r#"
fn main() {
    let mut game = gamelang_runtime::Game::<two_programs::game::Program>::new(0);
    println!("taken: {:?}", game.take_trace().map(|trace| trace.len()));
}"#;

const WARNING: &str = "resource Speed { half: Float }\nsystem halve { Speed.half = 1 / 2 }";

/// One test, because each step builds on the last.
#[test]
#[ignore = "cargo builds a game, which takes a minute; CI runs it"]
fn a_crate_with_two_programs_follows_its_files() {
    let game = Game::new();
    let tests = game.succeeds("test");
    assert!(tests.contains("2 passed"), "{tests}");
    game.succeeds("build");

    game.write("notes.txt", "outside the program");
    assert!(!game.succeeds("build").contains("Compiling"));

    let written = || {
        fs::metadata(game.output("second"))
            .unwrap()
            .modified()
            .unwrap()
    };
    let before = written();
    game.write("game/main.gl", "component Edited");
    game.succeeds("build");
    assert!(game.rust().contains("Edited"));
    assert_eq!(written(), before, "the unchanged program was written again");

    game.write("game/more/added.gl", WARNING);
    let place = format!(
        "{}:2:",
        game.root.join("game").join("more/added.gl").display()
    );
    let shown = game.succeeds("build");
    assert!(
        shown.contains("warning[W") && shown.contains(&place),
        "{shown}"
    );
    assert!(game.rust().contains("Speed"));

    fs::remove_file(game.root.join("game/more/added.gl")).unwrap();
    game.succeeds("build");
    assert!(!game.rust().contains("Speed"));

    let output = game.output("game");
    game.write("game/more/added.gl", "\nconst LIVES = (1 + )");
    for _ in 0..2 {
        let shown = game.fails("build");
        assert!(
            shown.contains("error[E0001]") && shown.contains(&place),
            "{shown}"
        );
        assert!(!output.exists());
    }

    game.write("game/more/added.gl", "");
    follows_the_trace_variable(&game);

    game.write("menu.gl", WARNING);
    assert!(game.fails("build").contains("`deny_warnings` is set"));
}

/// The build reads it to add tracing, and the game to print the trace.
fn follows_the_trace_variable(game: &Game) {
    game.write(
        "game/main.gl",
        "event Echo\nstartup system call { raise Echo }",
    );
    game.write("examples/play.rs", PLAYER);
    let run = |variable| printed(game.cargo("run").arg("--example=play"), variable);
    assert_eq!(run("0"), "taken: Err(NotTraced)\n");
    assert_eq!(
        run("1"),
        "[0] event Echo (main.gl:2)
[0] unheard Echo: no handler or machine listens (main.gl:1)
taken: Ok(2)
"
    );
    let built = nested().join("target/debug/examples/play");
    assert_eq!(printed(&mut Command::new(built), ""), "taken: Ok(2)\n");
    assert_eq!(run(""), "taken: Err(NotTraced)\n");
}

/// Its standard output, with `GAMELANG_TRACE` set to `variable`.
fn printed(command: &mut Command, variable: &str) -> String {
    let output = command.env("GAMELANG_TRACE", variable).output().unwrap();
    let errors = String::from_utf8_lossy(&output.stderr);
    assert!(output.status.success(), "{errors}");
    String::from_utf8(output.stdout).unwrap()
}

#[test]
fn builds_and_shipped_games_stay_light() {
    let build_script = dependencies("--edges=normal,build --package=gamelang-build");
    assert!(build_script.iter().any(|name| name == "pest"));
    for heavy in ["bevy", "clap", "glam", "lsp", "gamelang-runtime"] {
        assert!(
            !build_script.iter().any(|name| name.starts_with(heavy)),
            "a build script pulls in {heavy}"
        );
    }
    let game = dependencies("--edges=normal,build --package=gamelang-runtime");
    assert!(game.iter().any(|name| name == "bevy_ecs"));
    for tool in ["gamelang", "gamelang-build", "gamelang-vm", "pest"] {
        assert!(
            !game.iter().any(|name| name == tool),
            "a game pulls in {tool}"
        );
    }
}

#[test]
fn the_vm_needs_the_bytecode_and_not_the_compiler() {
    let own = |package: &str| {
        let mut all = dependencies(&format!("--edges=normal,build --package={package}"));
        all.retain(|name| name.starts_with("gamelang") && name != package);
        all.sort();
        all.dedup();
        all.join(" ")
    };
    assert_eq!(own("gamelang-bytecode"), "gamelang-builtins");
    assert_eq!(
        own("gamelang-vm"),
        "gamelang-builtins gamelang-bytecode gamelang-runtime"
    );
}

#[test]
fn the_bevy_plugin_needs_only_small_crates() {
    let mut plugin = dependencies("--edges=normal,build --package=gamelang-bevy");
    plugin.retain(|name| name.starts_with("bevy") || name.starts_with("gamelang"));
    plugin.sort();
    plugin.dedup();
    let expected = "bevy_app bevy_derive bevy_ecs bevy_ecs_macro_logic bevy_ecs_macros bevy_input \
        bevy_macro_utils bevy_math bevy_platform bevy_ptr bevy_tasks bevy_time bevy_utils \
        bevy_window gamelang-bevy gamelang-builtins gamelang-runtime";
    assert_eq!(plugin.join(" "), expected);
}

#[test]
fn only_the_game_decides_on_threads() {
    let has_threads = |package: &str| {
        // Each line begins with a package's features.
        let flags = format!("--edges=normal --format={{f}} --package={package}");
        let lines = dependencies(&flags);
        let mut features = lines.iter().flat_map(|line| line.split(','));
        features.any(|feature| matches!(feature, "threads" | "multi_threaded"))
    };
    assert!(has_threads("gamelang-runtime"));
    for beside in ["bevy", "live", "macroquad", "vm"] {
        assert!(!has_threads(&format!("gamelang-{beside}")), "{beside}");
    }
}

#[test]
fn only_the_feature_live_puts_a_compiler_into_a_game() {
    for game in ["duel", "galaga", "platformer"] {
        let [shipped, live] = ["", "live"].map(|features| {
            dependencies(&format!(
                "--edges=normal --package={game} --features={features}"
            ))
        });
        for tool in ["gamelang", "gamelang-live", "gamelang-vm", "notify", "pest"] {
            let has = |tree: &[String]| tree.iter().any(|name| name == tool);
            assert!(!has(&shipped) && has(&live), "{tool} in {game}");
        }
    }
}

struct Game {
    root: PathBuf,
}

impl Game {
    /// Always in the same folder, so that cargo reuses its work from the last run.
    fn new() -> Self {
        let game = Self {
            root: nested().join("two programs"),
        };
        if game.root.exists() {
            fs::remove_dir_all(&game.root).unwrap();
        }
        let (runtime, helper) = (
            workspace().join("runtime"),
            workspace().join("gamelang-build"),
        );
        let manifest = format!(
            r#"
            [package]
            name = "two-programs"
            edition = "2024"

            [lib]
            doctest = false

            [dependencies]
            gamelang-runtime.path = {runtime:?}

            [build-dependencies]
            gamelang-build.path = {helper:?}

            [profile.dev]
            debug = false

            [workspace]
            "#
        );
        game.write("Cargo.toml", &manifest);
        game.write(
            "Cargo.lock",
            &fs::read_to_string(workspace().join("Cargo.lock")).unwrap(),
        );
        game.write("build.rs", BUILD_SCRIPT);
        game.write("src/lib.rs", LIBRARY);
        game.write(
            "game/main.gl",
            "const A = 1\ntest \"first\" { assert A == 1 }",
        );
        game.write("menu.gl", "const A = 2\ntest \"second\" { assert A == 2 }");
        game
    }

    fn write(&self, name: &str, text: &str) {
        write(&self.root, name, text);
    }

    #[track_caller]
    fn succeeds(&self, command: &str) -> String {
        let (success, shown) = self.outcome(command);
        assert!(success, "{shown}");
        shown
    }

    #[track_caller]
    fn fails(&self, command: &str) -> String {
        let (success, shown) = self.outcome(command);
        assert!(!success, "{shown}");
        shown
    }

    fn cargo(&self, command: &str) -> Command {
        let mut cargo = Command::new(env!("CARGO"));
        cargo
            .args([command, "--offline", "--color=never", "--target-dir"])
            .arg(nested().join("target"))
            .current_dir(&self.root);
        cargo
    }

    fn outcome(&self, command: &str) -> (bool, String) {
        let output = self.cargo(command).output().unwrap();
        (
            output.status.success(),
            String::from_utf8([output.stderr, output.stdout].concat()).unwrap(),
        )
    }

    fn rust(&self) -> String {
        fs::read_to_string(self.output("game")).unwrap()
    }

    /// A program's generated file, in the `OUT_DIR` that was used last.
    fn output(&self, name: &str) -> PathBuf {
        let builds = fs::read_dir(nested().join("target/debug/build")).unwrap();
        let folders = builds
            .map(|build| build.unwrap().path().join("out/gamelang"))
            .filter(|folder| folder.exists());
        let newest = folders.max_by_key(|folder| folder.metadata().unwrap().modified().unwrap());
        newest.unwrap().join(format!("{name}.rs"))
    }
}

fn dependencies(flags: &str) -> Vec<String> {
    let mut cargo = Command::new(env!("CARGO"));
    cargo
        .args(["tree", "--offline", "--prefix=none"])
        .args(flags.split(' '));
    let output = cargo.current_dir(workspace()).output().unwrap();
    assert!(
        output.status.success(),
        "{}",
        String::from_utf8_lossy(&output.stderr)
    );
    let lines = str::from_utf8(&output.stdout).unwrap().lines();
    lines
        .filter_map(|line| line.split(' ').next())
        .map(String::from)
        .collect()
}

fn workspace() -> &'static Path {
    Path::new(env!("CARGO_MANIFEST_DIR")).parent().unwrap()
}

/// The command's tests have their cache here too, so they share what they can.
fn nested() -> PathBuf {
    Path::new(env!("CARGO_TARGET_TMPDIR")).join("nested")
}
