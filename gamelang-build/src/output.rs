//! The generated files.
//!
//! Each run of the build script starts by setting all earlier output aside. So a program that has
//! failed, or that the script no longer compiles, leaves nothing to be included by mistake. A file
//! that comes out the same is moved back, with its old time.

use std::path::{Path, PathBuf};
use std::sync::{Mutex, PoisonError};
use std::{env, fs, io};

const CURRENT: &str = "gamelang";
const SET_ASIDE: &str = "gamelang-previous";

/// The names given out in this run, in lower case since some file systems ignore case.
static CLAIMED: Mutex<Vec<String>> = Mutex::new(Vec::new());

/// Where one program goes.
pub(crate) struct Output {
    current: PathBuf,
    set_aside: PathBuf,
}

pub(crate) fn claim(name: &str) -> Result<Output, String> {
    let out_dir = env::var_os("OUT_DIR").map(PathBuf::from);
    let out_dir = out_dir.ok_or("`OUT_DIR` is not set: call gamelang-build from a build script")?;
    let mut claimed = CLAIMED.lock().unwrap_or_else(PoisonError::into_inner);
    if claimed.is_empty() {
        set_aside(&out_dir)
            .map_err(|cause| format!("cannot prepare {}: {cause}", out_dir.display()))?;
    }
    if name.is_empty()
        || !name
            .chars()
            .all(|character| character.is_alphanumeric() || character == '_')
    {
        return Err(format!(
            "{name:?} cannot name a module: give the program another name with `Builder::name`"
        ));
    }
    if claimed.contains(&name.to_lowercase()) {
        return Err(format!(
            "two programs are named `{name}`: give one another name with `Builder::name`"
        ));
    }
    claimed.push(name.to_lowercase());
    let file = format!("{name}.rs");
    Ok(Output {
        current: out_dir.join(CURRENT).join(&file),
        set_aside: out_dir.join(SET_ASIDE).join(&file),
    })
}

impl Output {
    pub(crate) fn write(&self, rust: &str) -> Result<(), String> {
        let result = if fs::read(&self.set_aside).is_ok_and(|old| old == rust.as_bytes()) {
            fs::rename(&self.set_aside, &self.current)
        } else {
            fs::write(&self.current, rust)
        };
        result.map_err(|cause| format!("cannot write {}: {cause}", self.current.display()))
    }
}

fn set_aside(out_dir: &Path) -> io::Result<()> {
    let (current, set_aside) = (out_dir.join(CURRENT), out_dir.join(SET_ASIDE));
    if current.exists() {
        if set_aside.exists() {
            fs::remove_dir_all(&set_aside)?;
        }
        fs::rename(&current, &set_aside)?;
    }
    fs::create_dir_all(&current)
}
