//! Writes the cargo package that holds the programs.

use std::fs;
use std::path::Path;

use super::Suite;
use crate::Failure;
use crate::origin::Origin;

/// One executable, made of programs and a `main` that calls the runtime.
pub struct Package<'a> {
    pub(super) name: &'static str,
    /// The manifest's table for it, without the name and the path.
    target: &'static str,
    /// Cargo's flag that builds that target alone, and not a test harness for it as well.
    pub(super) selector: &'static str,
    main: String,
    programs: Vec<&'a str>,
}

impl<'a> Package<'a> {
    /// Takes a filter, a seed, and a count of earlier failures to include in its total.
    pub fn tests(suites: &'a [Suite]) -> Self {
        Self {
            name: "tests",
            // It is a test so that `cfg(test)` holds, and has no harness so that it has our `main`.
            target: "[[test]]\nharness = false",
            selector: "--test",
            main: tests_main(suites),
            programs: suites.iter().map(|suite| suite.rust.as_str()).collect(),
        }
    }

    /// Takes the arguments of [`run_command`](crate::command::run_command).
    pub fn game(rust: &'a str, program_type: &str) -> Self {
        Self {
            name: "game",
            target: "[[bin]]",
            selector: "--bin",
            main: game_main(program_type),
            programs: vec![rust],
        }
    }

    /// Leaves alone each file that is already right, so that cargo builds no more than it must.
    pub(super) fn write(&self, folder: &Path, origin: &Origin) -> Result<(), Failure> {
        update(&folder.join("Cargo.toml"), &manifest(self, origin))?;
        update(&folder.join("command.rs"), include_str!("../command.rs"))?;
        let mut main = PREAMBLE.to_owned();
        for (index, rust) in self.programs.iter().enumerate() {
            update(&folder.join(format!("program{index}.rs")), rust)?;
            main += &format!("mod program{index};\n");
        }
        update(&folder.join("main.rs"), &(main + &self.main))?;
        seed_lock_file(folder, &origin.lock_file())
    }
}

const PREAMBLE: &str = "// There is no host here to use the rest of each program.
#![allow(dead_code, unused_imports)]

mod command;
";

/// Cargo prunes its copy, so a second one tells when the seed has changed.
fn seed_lock_file(package: &Path, seed: &str) -> Result<(), Failure> {
    let (lock, last_seed) = (package.join("Cargo.lock"), package.join("seed.lock"));
    if !lock.exists() || !holds(&last_seed, seed) {
        update(&lock, seed)?;
        update(&last_seed, seed)?;
    }
    Ok(())
}

fn manifest(Package { name, target, .. }: &Package, origin: &Origin) -> String {
    let runtime = origin.keys("gamelang-runtime");
    let patch = origin.patch(["gamelang-builtins", "gamelang-runtime"]);
    format!(
        r#"[package]
name = "gamelang-{name}"
edition = "2024"

{target}
name = "{name}"
path = "main.rs"

[dependencies]
gamelang-runtime = {{ {runtime} }}

# The features that gamelang-build turns on. With them a game's crate that is built in the same
# folder has the same bevy_ecs, whose macros use syn.
[build-dependencies]
syn = {{ version = "3", features = ["full", "visit-mut"] }}

[profile.dev]
debug = false

[workspace]
{patch}"#
    )
}

fn tests_main(suites: &[Suite]) -> String {
    let runs = suites
        .iter()
        .enumerate()
        .map(|(index, Suite { label, .. })| {
            format!("        run_tests({label:?}, program{index}::tests::ALL, filter, seed),\n")
        });
    let runs: String = runs.collect();
    format!(
        r#"
use gamelang_runtime::__private::{{Conditions, Program, Test}};

fn run_tests<P: Program>(label: &str, tests: &[Test<P>], filter: &str, seed: u64) -> (usize, usize) {{
    let conditions = Conditions {{ seed, ..Conditions::default() }};
    let chosen = tests.iter().filter(|test| test.name.contains(filter));
    command::report_tests(label, chosen.map(|test| (test.name, test.run(conditions))))
}}

fn main() {{
    let arguments: Vec<String> = std::env::args().collect();
    let filter = arguments[1].as_str();
    let seed: u64 = arguments[2].parse().expect("a seed");
    let mut failed: usize = arguments[3].parse().expect("a count");
    let mut passed = 0;
    for counts in [
{runs}    ] {{
        passed += counts.0;
        failed += counts.1;
    }}
    println!("{{passed}} passed, {{failed}} failed");
    std::process::exit(i32::from(failed > 0));
}}
"#
    )
}

fn game_main(program_type: &str) -> String {
    format!(
        "
fn main() -> std::process::ExitCode {{
    command::run_command::<program0::{program_type}>(None, std::env::args_os().skip(1))
}}
"
    )
}

fn update(path: &Path, text: &str) -> Result<(), Failure> {
    if holds(path, text) {
        return Ok(());
    }
    fs::write(path, text).map_err(Failure::cannot("write", path))
}

fn holds(path: &Path, text: &str) -> bool {
    fs::read(path).is_ok_and(|bytes| bytes == text.as_bytes())
}
