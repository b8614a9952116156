//! Galaga's build script against rustc's share of the same rebuild. In cargo's default profile the
//! script, and so the compiler, is not optimized.

use std::fs;
use std::io::{BufRead, BufReader};
use std::process::Stdio;
use std::time::{Duration, Instant};

use super::project::{Profiles, Project, TUNING};
use super::typical;
use crate::Fallible;
use crate::harness::verdict;

pub const NAME: &str = "build-script";

const GOAL: f64 = 0.25;
const EDITS: usize = 9;

/// Gives a line with both times, their ratio and the verdict.
pub fn measure() -> Fallible<String> {
    let project = Project::new(Profiles::Default)?;
    project.prepare(&[])?;

    let (mut scripts, mut compilers) = (Vec::new(), Vec::new());
    for edit in 1..=EDITS {
        fs::write(project.folder.join(TUNING), project.edited(edit))?;
        let (script, rustc) = rebuild(&project)?;
        scripts.push(script);
        compilers.push(rustc);
    }

    let [script, rustc] = [scripts, compilers].map(typical);
    let ratio = script / rustc;
    Ok(format!(
        "{NAME}: {script:.0} ms against {rustc:.0} ms for rustc and the linker; \
         ratio {ratio:.3}, goal {GOAL:.2}, {}",
        verdict(ratio, GOAL)
    ))
}

/// The times of the script and of rustc, taken from when cargo announces each step.
fn rebuild(project: &Project) -> Fallible<(Duration, Duration)> {
    let mut build = project.build();
    build.args(["--verbose", "--color=never"]);
    let mut cargo = build.stderr(Stdio::piped()).spawn()?;
    let messages = cargo.stderr.take().ok_or("cargo's messages are lost")?;
    let (mut log, mut steps) = (String::new(), Vec::new());
    for line in BufReader::new(messages).lines() {
        let line = line?;
        let word = line.split_whitespace().next();
        if matches!(word, Some("Running" | "Finished")) {
            steps.push((Instant::now(), line.contains("build-script-build")));
        }
        log += &(line + "\n");
    }
    match (cargo.wait()?.success(), &steps[..]) {
        (true, &[(script, true), (library, false), _binary, (end, _)]) => {
            Ok((library - script, end - library))
        }
        _ => Err(format!("cargo did not build the script's output alone\n{log}").into()),
    }
}
