//! Writes the cargo package that holds the tests.

use std::fs;
use std::path::{Path, PathBuf};

use super::{Suite, path_from};
use crate::Failure;

/// Leaves alone each file that is already right, so that cargo builds no more than it must.
pub fn write(package: &Path, suites: &[Suite]) -> Result<(), Failure> {
    let runtime = runtime_folder()?;
    update(&package.join("Cargo.toml"), &manifest(&runtime))?;
    update(&package.join("main.rs"), &main(suites))?;
    for (index, suite) in suites.iter().enumerate() {
        update(&package.join(format!("program{index}.rs")), &suite.rust)?;
    }
    // Start from the versions that the runtime was tested with. Cargo prunes its copy, so a second
    // one tells when they have changed.
    let seed = runtime
        .ancestors()
        .find_map(|folder| fs::read_to_string(folder.join("Cargo.lock")).ok());
    let (lock, last_seed) = (package.join("Cargo.lock"), package.join("seed.lock"));
    if let Some(seed) = seed.filter(|seed| !lock.exists() || !holds(&last_seed, seed)) {
        update(&lock, &seed)?;
        update(&last_seed, &seed)?;
    }
    Ok(())
}

fn runtime_folder() -> Result<PathBuf, Failure> {
    let built_with = || {
        Path::new(env!("CARGO_MANIFEST_DIR"))
            .ancestors()
            .nth(2)
            .map(|root| root.join("runtime"))
    };
    let folder = path_from("GAMELANG_RUNTIME")
        .or_else(built_with)
        .unwrap_or_default();
    if !folder.join("Cargo.toml").is_file() {
        let folder = folder.display();
        return Err(Failure::Error(format!(
            "gamelang-runtime is not in `{folder}`; set GAMELANG_RUNTIME to its folder"
        )));
    }
    Ok(folder)
}

/// The target is a test so that `cfg(test)` holds, and has no harness so that it has our `main`.
fn manifest(runtime: &Path) -> String {
    // A JSON string is a TOML string too.
    let runtime = serde_json::Value::from(runtime.to_string_lossy());
    format!(
        r#"[package]
name = "gamelang-tests"
edition = "2024"

[[test]]
name = "tests"
path = "main.rs"
harness = false

[dependencies]
gamelang-runtime.path = {runtime}

[profile.dev]
debug = false

[workspace]
"#
    )
}

fn main(suites: &[Suite]) -> String {
    let modules: String = (0..suites.len())
        .map(|index| format!("mod program{index};\n"))
        .collect();
    let runs = suites
        .iter()
        .enumerate()
        .map(|(index, Suite { label, .. })| {
            format!("        run_tests({label:?}, program{index}::tests::ALL, filter, seed),\n")
        });
    let runs: String = runs.collect();
    format!(
        r#"// There is no host here to use the rest of each program.
#![allow(dead_code, unused_imports)]

use gamelang_runtime::__private::run_tests;

{modules}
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

fn update(path: &Path, text: &str) -> Result<(), Failure> {
    if holds(path, text) {
        return Ok(());
    }
    fs::write(path, text).map_err(Failure::cannot("write", path))
}

fn holds(path: &Path, text: &str) -> bool {
    fs::read(path).is_ok_and(|bytes| bytes == text.as_bytes())
}
