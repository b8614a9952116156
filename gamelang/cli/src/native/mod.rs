//! Builds programs with cargo, in a folder that is reused from run to run.

mod package;

use std::env;
use std::ffi::OsStr;
use std::fs::{self, File, TryLockError};
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};

use tempfile::TempDir;

pub use self::package::Package;
use crate::origin::Origin;
use crate::{Failure, report};

/// One program that has tests.
pub struct Suite {
    pub label: String,
    pub rust: String,
}

/// A built package. It is a copy, so another run may build in the cache while this one runs.
pub struct Executable {
    path: PathBuf,
    _folder: TempDir,
}

pub fn build(package: &Package) -> Result<Executable, Failure> {
    let origin = Origin::find()?;
    let cache = cache_folder()?;
    let root = cache.join(package.name);
    fs::create_dir_all(&root).map_err(Failure::cannot("create", &root))?;
    let _lock = lock(&cache.join("build.lock"))?;
    package.write(&root, &origin)?;
    let built = cargo(package, &root, &cache.join("target"), &origin)?;
    let folder =
        TempDir::with_prefix_in("run-", &cache).map_err(Failure::cannot("write in", &cache))?;
    let path = folder
        .path()
        .join(package.name)
        .with_extension(env::consts::EXE_EXTENSION);
    fs::copy(&built, &path).map_err(Failure::cannot("copy", &built))?;
    Ok(Executable {
        path,
        _folder: folder,
    })
}

impl Executable {
    pub fn run(&self, arguments: impl IntoIterator<Item: AsRef<OsStr>>) -> Result<(), Failure> {
        let status = Command::new(&self.path).args(arguments).status();
        let status = status.map_err(Failure::cannot("run", &self.path))?;
        match status.code() {
            Some(0) => Ok(()),
            Some(1) => Err(Failure::Reported),
            _ => Err(Failure::Error(format!(
                "the program ended early ({status})"
            ))),
        }
    }
}

pub fn cache_folder() -> Result<PathBuf, Failure> {
    let users = || {
        let system = path_from("XDG_CACHE_HOME").or_else(|| path_from("LOCALAPPDATA"));
        Some(
            system
                .or_else(|| Some(env::home_dir()?.join(".cache")))?
                .join("gamelang"),
        )
    };
    let folder = path_from("GAMELANG_CACHE").or_else(users);
    folder.ok_or_else(|| {
        Failure::Error("there is no home folder to build in; set GAMELANG_CACHE".into())
    })
}

/// The whole path that an environment variable names, unless it is unset or empty.
fn path_from(variable: &str) -> Option<PathBuf> {
    std::path::absolute(env::var_os(variable)?).ok()
}

/// The lock is held until the file is dropped, or the process ends in any way.
fn lock(path: &Path) -> Result<File, Failure> {
    let file = File::create(path).map_err(Failure::cannot("create", path))?;
    let locked = file.try_lock().or_else(|error| match error {
        TryLockError::WouldBlock => {
            report::line("waiting for another `gamelang` to finish its build");
            file.lock()
        }
        TryLockError::Error(cause) => Err(cause),
    });
    locked.map_err(Failure::cannot("lock", path))?;
    Ok(file)
}

/// Builds the package's one target, with cargo's progress on standard error, and gives its path.
fn cargo(
    package: &Package,
    root: &Path,
    target: &Path,
    origin: &Origin,
) -> Result<PathBuf, Failure> {
    let output = Command::new(env::var_os("CARGO").unwrap_or_else(|| "cargo".into()))
        .args([
            "build",
            package.selector,
            package.name,
            "--message-format=json-render-diagnostics",
            "--target-dir",
        ])
        .arg(target)
        .current_dir(root)
        .stderr(Stdio::inherit())
        .output()
        .map_err(|cause| {
            Failure::Error(format!(
                "cannot run `cargo`, which a native build needs: {cause}"
            ))
        })?;
    let executable = String::from_utf8_lossy(&output.stdout)
        .lines()
        .rev()
        .find_map(|line| {
            let message: serde_json::Value = serde_json::from_str(line).ok()?;
            message["executable"].as_str().map(PathBuf::from)
        });
    let failure = || {
        Failure::Error(format!(
            "cargo could not build the package in `{}`{}",
            root.display(),
            origin.hint()
        ))
    };
    executable
        .filter(|_| output.status.success())
        .ok_or_else(failure)
}
