//! The build helper, as a game's author meets it.

mod cargo;
mod files;
mod generated;
mod libraries;

use std::fs;
use std::path::Path;

fn write(root: &Path, name: &str, contents: impl AsRef<[u8]>) {
    let path = root.join(name);
    fs::create_dir_all(path.parent().unwrap()).unwrap();
    fs::write(path, contents).unwrap();
}
