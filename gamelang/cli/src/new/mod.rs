//! `gamelang new`: a small game, from the files in `templates/`.

mod name;

use std::path::{Path, PathBuf};
use std::{fs, io};

use crate::origin::{CRATES, Origin};
use crate::{Failure, print};

#[derive(clap::Args)]
pub struct Options {
    /// The folder to make. The package is named after its last part
    name: PathBuf,
    /// Draw with the Bevy engine, instead of macroquad
    #[arg(long)]
    bevy: bool,
}

pub fn run(Options { name: folder, bevy }: &Options) -> Result<(), Failure> {
    let shown = folder.display();
    if folder.symlink_metadata().is_ok() {
        return Err(Failure::WrongCall(format!(
            "`{shown}` already exists; name a folder that does not"
        )));
    }
    let last = folder.file_name().unwrap_or_default().to_string_lossy();
    let name = name::package_name(&last);
    let engine = if *bevy { BEVY } else { MACROQUAD };
    create(folder, &files(&name, &engine, &Origin::find()?))?;

    let package = if name == last {
        String::new()
    } else {
        format!(", as the package `{name}`")
    };
    print(&format!(
        "Made a game in `{shown}`{package}. Its rules are in game/main.gl. In that folder:

    cargo run                    # play: the arrows move
    cargo run --features live    # play, and see each save of a .gl file at once
    gamelang test game           # run the tests, with no build
"
    ))
}

macro_rules! template {
    ($path:literal) => {
        include_str!(concat!("../../templates/", $path))
    };
}

struct Engine {
    manifest: &'static str,
    main: &'static str,
    /// The other engine's crate.
    unused: &'static str,
}

const MACROQUAD: Engine = Engine {
    // `cargo package` would leave out a folder that holds a `Cargo.toml`.
    manifest: template!("macroquad/Cargo.toml.in"),
    main: template!("macroquad/src/main.rs"),
    unused: "gamelang-bevy",
};

const BEVY: Engine = Engine {
    manifest: template!("bevy/Cargo.toml.in"),
    main: template!("bevy/src/main.rs"),
    unused: "gamelang-macroquad",
};

fn files(name: &str, engine: &Engine, origin: &Origin) -> [(&'static str, String); 7] {
    let fill = |template| {
        filled(template, |hole| match hole {
            "name" => name.into(),
            dependency => origin.keys(dependency),
        })
    };
    let crates = CRATES.into_iter().map(|(name, _)| name);
    let patch = origin.patch(crates.filter(|name| *name != engine.unused));
    [
        (".gitignore", template!("common/gitignore").into()),
        ("Cargo.lock", origin.lock_file()),
        ("Cargo.toml", fill(engine.manifest) + &patch),
        ("README.md", fill(template!("common/README.md"))),
        ("build.rs", template!("common/build.rs").into()),
        ("game/main.gl", template!("common/game/main.gl").into()),
        ("src/main.rs", engine.main.into()),
    ]
}

/// Replaces each `{{hole}}` in one pass, so that a value is never taken for a hole.
fn filled(template: &str, value: impl Fn(&str) -> String) -> String {
    let pieces = template.split("{{").map(|piece| {
        (piece.split_once("}}")).map_or(piece.into(), |(hole, rest)| value(hole) + rest)
    });
    pieces.collect()
}

/// Making the folder claims it, so all that is removed after a failure is our own.
fn create(folder: &Path, files: &[(&str, String)]) -> Result<(), Failure> {
    fs::create_dir(folder).map_err(Failure::cannot("create", folder))?;
    let write = |(name, text): &(&str, String)| -> io::Result<()> {
        let path = folder.join(name);
        fs::create_dir_all(path.parent().unwrap_or(folder))?;
        fs::write(path, text)
    };
    let written = files.iter().try_for_each(write);
    written
        .inspect_err(|_| _ = fs::remove_dir_all(folder))
        .map_err(Failure::cannot("write in", folder))
}

#[cfg(test)]
mod tests {
    #[test]
    fn a_failure_leaves_nothing_behind() {
        let parent = tempfile::tempdir().unwrap();
        let folder = parent.path().join("game");
        let files = [("file", String::new()), ("file/inner", String::new())];
        assert!(super::create(&folder, &files).is_err());
        assert!(!folder.exists());
    }
}
