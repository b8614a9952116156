//! Wrong declarations fail the build, and rustc's own output names them.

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
    let errors = check(&rust);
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

/// rustc's errors for the host with this module, one to a line.
fn check(module: &str) -> String {
    let folder = Path::new(env!("CARGO_TARGET_TMPDIR")).join("mismatches");
    fs::create_dir_all(&folder).unwrap();
    fs::write(folder.join("lib.rs"), HOST).unwrap();
    fs::write(folder.join("game.rs"), module).unwrap();
    let libraries = env::current_exe().unwrap().parent().unwrap().to_owned();
    let runtime = newest_runtime(&libraries);
    let output = Command::new(env::var_os("RUSTC").unwrap_or("rustc".into()))
        .current_dir(folder)
        // Bevy's derives read the manifest.
        .env("CARGO_MANIFEST_DIR", env!("CARGO_MANIFEST_DIR"))
        .args(["lib.rs", "--crate-type=lib", "--edition=2024"])
        .args(["--emit=metadata", "--error-format=short", "-Awarnings"])
        .arg(format!("--extern=gamelang_runtime={}", runtime.display()))
        .arg("-L")
        .arg(libraries)
        .output()
        .unwrap();
    String::from_utf8(output.stderr).unwrap()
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
