//! A reload of Galaga against an incremental `cargo build` of the same edit, both in the debug
//! profile. Each sample is a process of its own, so it does not go through the harness.

use std::env::consts::EXE_SUFFIX;
use std::error::Error;
use std::fs;
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};
use std::time::{Duration, Instant};

pub const NAME: &str = "reload";

const GOAL: f64 = 0.1;
const EDITS: usize = 9;
const FILE: &str = "galaga/game/tuning.gl";
/// Each edit puts other digits after this.
const CONSTANT: &str = "DIVE_RATE = 0.";

type Fallible<T> = Result<T, Box<dyn Error>>;

/// Gives a line with both times, their ratio and the verdict.
pub fn measure() -> Fallible<String> {
    let copy = copy_galaga()?;
    let tuning = fs::read_to_string(copy.join(FILE))?;
    // The first builds take minutes, so they show their progress.
    let probe = ["--features=live", "--example=reload"];
    run(build(&copy).args(probe).stderr(Stdio::inherit()))?;
    run(build(&copy).stderr(Stdio::inherit()))?;

    let (mut reloads, mut builds) = (Vec::new(), Vec::new());
    for edit in 1..=EDITS {
        let edited = tuning.replace(CONSTANT, &format!("{CONSTANT}0{edit}"));
        let probe = copy.join(format!("target/debug/examples/reload{EXE_SUFFIX}"));
        let arguments = ["galaga/game", FILE, &edited];
        let nanoseconds = run(Command::new(probe).current_dir(&copy).args(arguments))?;
        reloads.push(Duration::from_nanos(nanoseconds.trim().parse()?));

        let start = Instant::now();
        run(&mut build(&copy))?;
        builds.push(start.elapsed());
    }

    let [reload, build] = [reloads, builds].map(|mut times| {
        times.sort();
        times[EDITS / 4].as_secs_f64() * 1e3
    });
    let ratio = reload / build;
    let verdict = if ratio <= GOAL { "met" } else { "missed" };
    Ok(format!(
        "{NAME}: {reload:.0} ms against {build:.0} ms for `cargo build`; \
         ratio {ratio:.3}, goal {GOAL:.2}, {verdict}"
    ))
}

/// Makes a workspace with this one's settings and only Galaga. It lies in the target folder, and
/// keeps its build from one run to the next.
fn copy_galaga() -> Fallible<PathBuf> {
    let root = Path::new(env!("CARGO_MANIFEST_DIR"))
        .join("..")
        .canonicalize()?;
    let copy = std::env::current_exe()?.with_file_name("galaga-copy");
    if copy.join("galaga").exists() {
        fs::remove_dir_all(copy.join("galaga"))?;
    }
    copy_folder(&root.join("examples/galaga"), &copy.join("galaga"))?;
    fs::copy(root.join("Cargo.lock"), copy.join("Cargo.lock"))?;

    let mut manifest: toml::Table = fs::read_to_string(root.join("Cargo.toml"))?.parse()?;
    let workspace = &mut manifest["workspace"];
    workspace["members"] = vec!["galaga"].into();
    let dependencies = workspace["dependencies"].as_table_mut();
    for (_, dependency) in dependencies.into_iter().flatten() {
        if let Some(toml::Value::String(path)) = dependency.get_mut("path") {
            *path = root.join(&path).to_string_lossy().into_owned();
        }
    }
    fs::write(copy.join("Cargo.toml"), manifest.to_string())?;
    Ok(copy)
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

fn build(copy: &Path) -> Command {
    let mut cargo = Command::new(env!("CARGO"));
    cargo.current_dir(copy).env("CARGO_INCREMENTAL", "1");
    cargo.args(["build", "--target-dir=target"]);
    cargo
}

/// Gives what it has printed.
fn run(command: &mut Command) -> Fallible<String> {
    let output = command.output()?;
    if !output.status.success() {
        let cause = String::from_utf8_lossy(&output.stderr);
        return Err(format!("{} failed\n{cause}", command.get_program().display()).into());
    }
    Ok(String::from_utf8(output.stdout)?)
}
