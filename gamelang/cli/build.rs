//! Notes where the command is built from, so that the packages it writes can use the same crates.

#[path = "src/origin/detect.rs"]
mod detect;

use std::path::{Path, PathBuf};
use std::{env, fs, io};

fn main() -> io::Result<()> {
    let folder = |name| PathBuf::from(env::var_os(name).expect("cargo sets it"));
    let (package, output) = (folder("CARGO_MANIFEST_DIR"), folder("OUT_DIR"));
    let origin = detect::origin(&package).unwrap_or_default();
    fs::write(output.join("origin"), origin)?;

    // A package has its own lock file, and a checkout has the workspace's.
    let locks = ["Cargo.lock", "../../Cargo.lock"];
    let lock = locks.into_iter().find(|it| Path::new(it).is_file());
    println!("cargo::rerun-if-changed={}", lock.unwrap_or("build.rs"));
    let versions = lock.map(fs::read_to_string).transpose()?;
    fs::write(output.join("versions.lock"), versions.unwrap_or_default())
}
