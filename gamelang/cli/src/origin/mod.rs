//! Where GameLang's crates come from, for the cargo packages that the command writes.

#[cfg(test)]
mod detect;
#[cfg(test)]
mod tests;

use std::env;
use std::path::{self, Path, PathBuf};

use crate::Failure;

/// The crates that a game may need, each with its folder in a checkout.
pub const CRATES: [(&str, &str); 9] = [
    ("gamelang", "gamelang"),
    ("gamelang-bevy", "runtime/bevy"),
    ("gamelang-build", "gamelang-build"),
    ("gamelang-builtins", "runtime/builtins"),
    ("gamelang-bytecode", "runtime/bytecode"),
    ("gamelang-live", "runtime/live"),
    ("gamelang-macroquad", "runtime/macroquad"),
    ("gamelang-runtime", "runtime"),
    ("gamelang-vm", "runtime/vm"),
];

const VARIABLE: &str = "GAMELANG_CRATES";
const VERSION: &str = env!("CARGO_PKG_VERSION");
const BUILT_FROM: &str = include_str!(concat!(env!("OUT_DIR"), "/origin"));
const BUILT_WITH: &str = include_str!(concat!(env!("OUT_DIR"), "/versions.lock"));

#[derive(Debug, PartialEq)]
pub enum Origin {
    Checkout(PathBuf),
    Git {
        url: String,
        revision: String,
    },
    /// The folder in which the archives of `cargo package` were unpacked.
    Unpacked(PathBuf),
    Registry,
}

impl Origin {
    /// What the environment names, or else what the command was built from.
    pub fn find() -> Result<Self, Failure> {
        let named = env::var_os(VARIABLE).filter(|value| !value.is_empty());
        let named = named.as_deref().map(|value| value.to_string_lossy());
        Self::parse(named.as_deref().unwrap_or(BUILT_FROM)).map_err(|cause| {
            Failure::Error(format!(
                "{cause}; set {VARIABLE} to a checkout, a folder of unpacked crates, \
                 or `git+URL#REVISION`"
            ))
        })
    }

    /// The keys by which a manifest depends on one of [`CRATES`].
    pub fn keys(&self, name: &str) -> String {
        match self {
            Self::Checkout(root) => {
                let folders = CRATES.iter().filter(|(known, _)| *known == name);
                let parts = folders.flat_map(|(_, folder)| folder.split('/'));
                path_key(&root.join(PathBuf::from_iter(parts)))
            }
            Self::Git { url, revision } => {
                format!("git = {}, rev = {}", quoted(url), quoted(revision))
            }
            Self::Unpacked(_) | Self::Registry => format!("version = \"={VERSION}\""),
        }
    }

    /// The end of a manifest that uses these crates, directly or not. Cargo warns of any other.
    pub fn patch<'a>(&self, names: impl IntoIterator<Item = &'a str>) -> String {
        let Self::Unpacked(folder) = self else {
            return String::new();
        };
        let line = |name| format!("{name} = {{ {} }}\n", path_key(&unpacked(folder, name)));
        "\n[patch.crates-io]\n".to_owned() + &String::from_iter(names.into_iter().map(line))
    }

    /// A lock file to start from, with the versions that the crates were tested with. Cargo drops
    /// what a package does not use.
    pub fn lock_file(&self) -> String {
        self.with_sources(BUILT_WITH)
    }

    /// The end of an error from cargo, which alone can tell that a repository has gone.
    pub fn hint(&self) -> String {
        match self {
            Self::Git { url, .. } => format!("; if `{url}` has moved, set {VARIABLE}"),
            _ => String::new(),
        }
    }

    fn parse(text: &str) -> Result<Self, String> {
        if text.is_empty() {
            return Err("this build of `gamelang` does not know where its crates are".into());
        }
        if text == "registry" {
            return Ok(Self::Registry);
        }
        if let Some(git) = text.strip_prefix("git+") {
            let parts = git.rsplit_once('#').filter(|(_, it)| !it.is_empty());
            let (url, revision) = parts.ok_or(format!("`{text}` names no revision"))?;
            let (url, revision) = (url.into(), revision.into());
            return Ok(Self::Git { url, revision });
        }
        let folder = path::absolute(text).map_err(|cause| format!("`{text}`: {cause}"))?;
        let is_package = |folder: PathBuf| folder.join("Cargo.toml").is_file();
        if CRATES.iter().all(|(_, it)| is_package(folder.join(it))) {
            return Ok(Self::Checkout(folder));
        }
        let missing = (CRATES.iter()).filter(|(name, _)| !is_package(unpacked(&folder, name)));
        match Vec::from_iter(missing)[..] {
            [] => Ok(Self::Unpacked(folder)),
            ref all if all.len() == CRATES.len() => Err(format!(
                "GameLang's crates are not in `{}`",
                folder.display()
            )),
            [(name, _), ..] => Err(format!(
                "`{name}-{VERSION}` is not in `{}`",
                folder.display()
            )),
        }
    }

    /// Cargo does not fetch a locked commit that it has already, so a git install goes on working
    /// when its repository is out of reach.
    fn with_sources(&self, lock: &str) -> String {
        let source = match self {
            Self::Git { url, revision } if is_commit(revision) => {
                let source = quoted(&format!("git+{url}?rev={revision}#{revision}"));
                format!("source = {source}\n")
            }
            _ => String::new(),
        };
        let (mut result, mut is_ours) = (String::new(), false);
        for line in lock.lines() {
            match line.split_once(" = ") {
                Some(("name", name)) => is_ours = CRATES.iter().any(|it| quoted(it.0) == name),
                Some(("source" | "checksum", _)) if is_ours => continue,
                _ => {}
            }
            result.extend([line, "\n"]);
            if is_ours && line.starts_with("version = ") {
                result += &source;
            }
        }
        result
    }
}

fn is_commit(revision: &str) -> bool {
    revision.len() >= 40 && revision.bytes().all(|it| it.is_ascii_hexdigit())
}

fn unpacked(folder: &Path, name: &str) -> PathBuf {
    folder.join(format!("{name}-{VERSION}"))
}

fn path_key(folder: &Path) -> String {
    format!("path = {}", quoted(&folder.to_string_lossy()))
}

/// A JSON string is a TOML string too.
fn quoted(text: &str) -> String {
    serde_json::Value::from(text).to_string()
}
