//! How a crate's build script tells those of its users about its library.
//!
//! It writes a note, whose path cargo passes on as `links` metadata. A note's lines are the
//! language's version, the crate's name, the library's path, and the paths of the notes of the
//! crate's own dependencies. The first two stay so in every version.

use std::path::Path;
use std::{env, fs};

use super::libraries::{Crates, Shipped, VERSION};

const KEY: &str = "GAMELANG_LIBRARY";

/// The libraries that cargo has told this build script of.
pub(crate) struct Notes;

impl Crates for Notes {
    fn find(&mut self, name: &str, user: Option<&Shipped>) -> Result<Option<Shipped>, String> {
        let notes = match user {
            Some(user) => lines(&user.id)?.into_iter().skip(3).collect(),
            None => of_dependencies(),
        };
        for id in notes {
            let mut lines = lines(&id)?.into_iter();
            let [version, own, root] = [(); 3].map(|()| lines.next().unwrap_or_default());
            if own == name {
                let (name, root) = (own, root.into());
                return Ok(Some(Shipped {
                    name,
                    version,
                    root,
                    id,
                }));
            }
        }
        Ok(None)
    }
}

/// Writes the note for the library at this whole path, and gives the metadata for cargo.
pub(crate) fn announce(root: &Path) -> Result<String, String> {
    let (Ok(package), Some(out)) = (env::var("CARGO_PKG_NAME"), env::var_os("OUT_DIR")) else {
        return Err("`OUT_DIR` is not set: call gamelang-build from a build script".to_owned());
    };
    if env::var_os("CARGO_MANIFEST_LINKS").is_none() {
        return Err(format!(
            "cargo passes a library on only from a package with `links`: add `links = \"{package}\"` to `[package]`"
        ));
    }
    let name = gamelang::source::library_name(&package);
    if gamelang::source::LibraryId::standard(&name).is_some() {
        return Err(format!(
            "`use {name}` means the standard library: give the package another name"
        ));
    }
    let mut lines = vec![
        VERSION.to_owned(),
        name,
        root.to_string_lossy().into_owned(),
    ];
    lines.extend(of_dependencies());
    let note = Path::new(&out).join("gamelang-library.txt");
    fs::write(&note, lines.join("\n"))
        .map_err(|cause| format!("cannot write {}: {cause}", note.display()))?;
    Ok(format!("{KEY}={}", note.display()))
}

fn of_dependencies() -> Vec<String> {
    let notes = env::vars_os().filter_map(|(key, value)| {
        let is_note = key.to_str()?.strip_prefix("DEP_")?.ends_with(KEY);
        is_note.then(|| value.to_string_lossy().into_owned())
    });
    notes.collect()
}

fn lines(note: &str) -> Result<Vec<String>, String> {
    let text =
        fs::read_to_string(note).map_err(|cause| format!("cannot read `{note}`: {cause}"))?;
    Ok(text.lines().map(str::to_owned).collect())
}
