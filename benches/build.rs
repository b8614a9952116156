//! Compiles each file of `programs/` as a program of its own, and the C files of `peers/`.

use std::error::Error;
use std::fs::{self, File};
use std::io::Write;
use std::path::{Path, PathBuf};
use std::time::SystemTime;

/// A line of a program that starts like this names a file to compile with it: an example's, or
/// another program if the name starts with `./`.
const WITH: &str = "// with: ";

fn main() -> Result<(), Box<dyn Error>> {
    for program in files("programs", "gl")? {
        gamelang_build::Builder::new(join_examples(&program)?)
            .deny_warnings(true)
            .compile();
    }
    cc::Build::new()
        .files(files("peers", "c")?)
        .opt_level(2)
        .warnings(true)
        .extra_warnings(true)
        .warnings_into_errors(true)
        .try_compile("peers")?;
    Ok(())
}

fn files(folder: &str, extension: &str) -> std::io::Result<Vec<PathBuf>> {
    println!("cargo::rerun-if-changed={folder}");
    let paths = fs::read_dir(folder)?.map(|entry| Ok(entry?.path()));
    let mut paths = paths.collect::<std::io::Result<Vec<_>>>()?;
    paths.retain(|path| path.extension().is_some_and(|found| found == extension));
    paths.sort();
    Ok(paths)
}

/// The program itself, or a copy that is followed by the files that it names.
fn join_examples(program: &Path) -> Result<PathBuf, Box<dyn Error>> {
    let driver = fs::read_to_string(program)?;
    let mut joined = driver.clone();
    for name in driver.lines().filter_map(|line| line.strip_prefix(WITH)) {
        let path = match name.strip_prefix("./") {
            Some(name) => format!("programs/{name}"),
            None => format!("../examples/{name}"),
        };
        println!("cargo::rerun-if-changed={path}");
        joined += "\n";
        joined += &fs::read_to_string(&path).map_err(|error| format!("{path}: {error}"))?;
    }
    if joined == driver {
        return Ok(program.to_owned());
    }
    let path = Path::new(&std::env::var("OUT_DIR")?).join(program.strip_prefix("programs")?);
    let mut file = File::create(&path)?;
    file.write_all(joined.as_bytes())?;
    // Cargo watches the copy too, and would take a fresh one for an edit.
    file.set_modified(SystemTime::UNIX_EPOCH)?;
    Ok(path)
}
