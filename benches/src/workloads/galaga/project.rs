//! A workspace with only Galaga in it.

use std::env::consts::EXE_SUFFIX;
use std::fs;
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};

use crate::Fallible;

/// The file that an edit changes.
pub const TUNING: &str = "galaga/game/tuning.gl";
/// Each edit puts other digits after this.
const CONSTANT: &str = "DIVE_RATE = 0.";

/// Whose `[profile]` settings the copy has.
#[derive(Clone, Copy, PartialEq)]
pub enum Profiles {
    /// This workspace's, which make a build quicker.
    Ours,
    /// None, as in a new project.
    Default,
}

pub struct Project {
    pub folder: PathBuf,
    tuning: String,
}

impl Project {
    /// The copy lies in the target folder, and keeps its build from one run to the next.
    pub fn new(profiles: Profiles) -> Fallible<Self> {
        let root = Path::new(env!("CARGO_MANIFEST_DIR"))
            .join("..")
            .canonicalize()?;
        let folder = std::env::current_exe()?.with_file_name(match profiles {
            Profiles::Ours => "galaga-copy-our-profiles",
            Profiles::Default => "galaga-copy",
        });
        if folder.join("galaga").exists() {
            fs::remove_dir_all(folder.join("galaga"))?;
        }
        copy_folder(&root.join("examples/galaga"), &folder.join("galaga"))?;
        fs::copy(root.join("Cargo.lock"), folder.join("Cargo.lock"))?;

        let mut manifest: toml::Table = fs::read_to_string(root.join("Cargo.toml"))?.parse()?;
        if profiles == Profiles::Default {
            manifest.remove("profile");
        }
        let workspace = &mut manifest["workspace"];
        workspace["members"] = vec!["galaga"].into();
        let dependencies = workspace["dependencies"].as_table_mut();
        for (_, dependency) in dependencies.into_iter().flatten() {
            if let Some(toml::Value::String(path)) = dependency.get_mut("path") {
                *path = root.join(&path).to_string_lossy().into_owned();
            }
        }
        fs::write(folder.join("Cargo.toml"), manifest.to_string())?;
        let tuning = fs::read_to_string(folder.join(TUNING))?;
        if !tuning.contains(CONSTANT) {
            return Err(format!("{TUNING} has no `{CONSTANT}` to edit").into());
        }
        Ok(Self { folder, tuning })
    }

    /// A text for [`TUNING`] that differs from that of every other edit.
    pub fn edited(&self, edit: usize) -> String {
        self.tuning.replace(CONSTANT, &format!("{CONSTANT}0{edit}"))
    }

    pub fn build(&self) -> Command {
        let mut cargo = Command::new(env!("CARGO"));
        cargo.current_dir(&self.folder);
        cargo.args(["build", "--target-dir=target"]);
        cargo.env("CARGO_INCREMENTAL", "1");
        cargo
    }

    /// A first build takes minutes, so it shows its progress.
    pub fn prepare(&self, options: &[&str]) -> Fallible<()> {
        run(self.build().args(options).stderr(Stdio::inherit())).map(drop)
    }

    /// An example that has been built. `profile` is `debug` or `release`.
    pub fn example(&self, profile: &str, name: &str) -> Command {
        let path = format!("target/{profile}/examples/{name}{EXE_SUFFIX}");
        let mut example = Command::new(self.folder.join(path));
        example.current_dir(&self.folder);
        example
    }
}

/// Gives what it has printed.
pub fn run(command: &mut Command) -> Fallible<String> {
    let output = command.output()?;
    if !output.status.success() {
        let cause = String::from_utf8_lossy(&output.stderr);
        return Err(format!("{} failed\n{cause}", command.get_program().display()).into());
    }
    Ok(String::from_utf8(output.stdout)?)
}

fn copy_folder(from: &Path, to: &Path) -> std::io::Result<()> {
    fs::create_dir_all(to)?;
    for entry in fs::read_dir(from)? {
        let name = entry?.file_name();
        let (from, to) = (from.join(&name), to.join(&name));
        if from.is_dir() {
            copy_folder(&from, &to)?;
        } else {
            fs::copy(from, to)?;
        }
    }
    Ok(())
}
