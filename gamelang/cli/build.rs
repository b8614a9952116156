//! Notes where the command is built from, so that the packages it writes can use the same crates.

#[path = "src/origin/detect.rs"]
mod detect;

use std::path::PathBuf;
use std::{env, fs, io};

fn main() -> io::Result<()> {
    let folder = |name| PathBuf::from(env::var_os(name).expect("cargo sets it"));
    let (package, output) = (folder("CARGO_MANIFEST_DIR"), folder("OUT_DIR"));
    let origin = detect::origin(&package).unwrap_or_default();
    fs::write(output.join("origin"), origin)?;

    // A package has its own lock file, and a checkout has the workspace's. By its whole path,
    // cargo also runs this again when the checkout has moved.
    let mut locks = package.ancestors().map(|it| it.join("Cargo.lock"));
    let mut versions = String::new();
    if let Some(lock) = locks.find(|it| it.is_file()) {
        println!("cargo::rerun-if-changed={}", lock.display());
        versions = fs::read_to_string(lock)?;
    }
    fs::write(output.join("versions.lock"), versions)
}
