//! A reload of Galaga against an incremental `cargo build` of the same edit, both in the debug
//! profile.

use std::time::{Duration, Instant};

use super::project::{Profiles, Project, TUNING, run};
use super::typical;
use crate::Fallible;
use crate::harness::verdict;

pub const NAME: &str = "reload";

const GOAL: f64 = 0.1;
const EDITS: usize = 9;

/// Gives a line with both times, their ratio and the verdict.
pub fn measure() -> Fallible<String> {
    let project = Project::new(Profiles::Ours)?;
    project.prepare(&["--features=live", "--example=reload"])?;
    project.prepare(&[])?;

    let (mut reloads, mut builds) = (Vec::new(), Vec::new());
    for edit in 1..=EDITS {
        let arguments = ["galaga/game", TUNING, &project.edited(edit)];
        let nanoseconds = run(project.example("debug", "reload").args(arguments))?;
        reloads.push(Duration::from_nanos(nanoseconds.trim().parse()?));

        let start = Instant::now();
        run(&mut project.build())?;
        builds.push(start.elapsed());
    }

    let [reload, build] = [reloads, builds].map(typical);
    let ratio = reload / build;
    Ok(format!(
        "{NAME}: {reload:.0} ms against {build:.0} ms for `cargo build`; \
         ratio {ratio:.3}, goal {GOAL:.2}, {}",
        verdict(ratio, GOAL)
    ))
}
