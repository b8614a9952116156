//! Finds and reads a program's files. The `gamelang` command shares this; it is no public interface.

mod libraries;
mod listing;
pub(crate) mod shipping;

use std::path::Path;

pub use libraries::{Crates, Disk, Program, Shipped, read_with};
pub use listing::*;

/// Reads one `.gl` file, or all those under a folder, and their libraries as a build script finds them.
pub fn read(path: &Path) -> Result<Program, Error> {
    read_among(path, &mut shipping::Notes)
}

/// The same with other crates.
pub fn read_among(path: &Path, crates: &mut dyn Crates) -> Result<Program, Error> {
    read_with(path, crates, |sources, disk| {
        gamelang::load::load(sources, disk)
    })
}
