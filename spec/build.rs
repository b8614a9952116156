//! Compiles each program of `cases/run` as a module of the one test crate.

use std::path::PathBuf;
use std::{env, fs, io};

const CASES: &str = "cases/run";

fn main() -> io::Result<()> {
    println!("cargo::rerun-if-changed={CASES}");
    gamelang_build::compile("cases/host/arena.gl");
    let mut names = Vec::new();
    for entry in fs::read_dir(CASES)? {
        let path = entry?.path();
        if path.is_dir() || path.extension().is_some_and(|extension| extension == "gl") {
            gamelang_build::Builder::new(&path)
                .deny_warnings(true)
                .compile();
            names.extend(
                path.file_stem()
                    .map(|name| name.to_string_lossy().into_owned()),
            );
        }
    }
    names.sort();
    let out = PathBuf::from(env::var_os("OUT_DIR").expect("cargo sets OUT_DIR"));
    fs::write(
        out.join("cases.rs"),
        format!("cases!({});\n", names.join(", ")),
    )
}
