//! Finds the names that a package's own Rust uses.
//!
//! `World::get` gives a game no sign that the host wants a component, so the source has to.

use std::collections::HashSet;
use std::path::Path;

use crate::{files, tell_cargo};

/// Where cargo looks for a package's targets.
const FOLDERS: [&str; 4] = ["src", "tests", "examples", "benches"];

/// Every word in the package's Rust files. Cargo runs the build script again when they change.
pub fn words() -> HashSet<String> {
    let mut words = HashSet::new();
    for folder in FOLDERS.into_iter().filter(|it| Path::new(it).is_dir()) {
        tell_cargo("rerun-if-changed", folder);
        let is_rust = |path: &Path| path.extension().is_some_and(|it| it == "rs");
        // What cannot be read is rustc's to report.
        for (_, path) in files::walk(Path::new(folder), is_rust).unwrap_or_default() {
            let text = std::fs::read_to_string(path).unwrap_or_default();
            let found = text.split(|it: char| !it.is_alphanumeric() && it != '_');
            words.extend(found.map(str::to_owned));
        }
    }
    words
}
