//! Programs whose host is wrong or missing, given straight to rustc.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};
use std::process::Command;
use std::{env, fs};

use gamelang::source::Sources;

const PROGRAM: &str = include_str!("../../../cases/host/mismatches.gl");
const HOST: &str = include_str!("../../../cases/host/mismatches.rs");

#[test]
fn each_wrong_declaration_is_named_where_the_build_fails() {
    let mut sources = Sources::new();
    sources.add("game.gl", PROGRAM);
    let compiled = gamelang::compile(&sources).program.unwrap();
    let rust = compiled.rust(&sources);
    let flags = ["--crate-type=lib", "--emit=metadata"];
    let (_, errors) = build("mismatches", HOST, &rust, &flags);
    let lines: Vec<_> = rust.lines().collect();
    let blamed: BTreeSet<_> = (errors.lines())
        .filter_map(|error| error.strip_prefix("game.rs:")?.split_once(':'))
        .filter_map(|(line, _)| lines[line.parse::<usize>().unwrap() - 1].rsplit_once(" // "))
        .map(|(_, blame)| blame.to_owned())
        .collect();
    let marked: BTreeSet<_> = ((1..).zip(PROGRAM.lines()))
        .filter_map(|(line, text)| Some((line, text.split_once(" //~ ")?.1)))
        .map(|(line, name)| format!("game.gl:{line}: extern {name}"))
        .collect();
    assert_eq!(blamed, marked, "{errors}");
}

#[test]
fn without_a_host_a_program_builds_and_its_externs_are_faults() {
    let mut sources = Sources::new();
    sources.add("game.gl", include_str!("../../../cases/host/unplugged.gl"));
    let compiled = gamelang::compile(&sources).program.unwrap();
    let rust = compiled.without_host().unwrap().rust(&sources);
    let (folder, errors) = build("unplugged", "mod game;", &rust, &["--test"]);
    assert_eq!(errors, "");
    let output = Command::new(folder.join("lib")).output().unwrap();
    let report = String::from_utf8_lossy(&output.stdout);
    assert!(report.contains("ok. 1 passed"), "{report}");
}

/// Builds a crate with the module `game`. Gives its folder, and rustc's errors one to a line.
fn build(name: &str, root: &str, module: &str, flags: &[&str]) -> (PathBuf, String) {
    let folder = Path::new(env!("CARGO_TARGET_TMPDIR")).join(name);
    fs::create_dir_all(&folder).unwrap();
    fs::write(folder.join("lib.rs"), root).unwrap();
    fs::write(folder.join("game.rs"), module).unwrap();
    let libraries = env::current_exe().unwrap().parent().unwrap().to_owned();
    let runtime = newest_runtime(&libraries);
    let output = Command::new(env::var_os("RUSTC").unwrap_or("rustc".into()))
        .current_dir(&folder)
        // Bevy's derives read the manifest.
        .env("CARGO_MANIFEST_DIR", env!("CARGO_MANIFEST_DIR"))
        .args([
            "lib.rs",
            "--edition=2024",
            "--error-format=short",
            "-Awarnings",
        ])
        .args(flags)
        .arg(format!("--extern=gamelang_runtime={}", runtime.display()))
        .arg("-L")
        .arg(libraries)
        .output()
        .unwrap();
    (folder, String::from_utf8(output.stderr).unwrap())
}

/// Older builds of the runtime may lie beside the one that cargo has just brought up to date.
fn newest_runtime(libraries: &Path) -> PathBuf {
    (fs::read_dir(libraries).unwrap().map(Result::unwrap))
        .filter(|entry| {
            let name = entry.file_name().to_string_lossy().into_owned();
            name.starts_with("libgamelang_runtime-") && name.ends_with(".rlib")
        })
        .max_by_key(|entry| entry.metadata().unwrap().modified().unwrap())
        .expect("the runtime is built before its tests")
        .path()
}
