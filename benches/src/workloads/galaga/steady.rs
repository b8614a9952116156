//! Galaga's memory early and late in a long run of one game after another.

use super::project::{Profiles, Project, run};
use crate::Fallible;
use crate::harness::verdict;

pub const NAME: &str = "steady";

/// Leaves room for a late game that has more on its field than any early one.
const GOAL: f64 = 1.05;
const EARLY: u32 = 100_000;
const LATE: u32 = 1_000_000;

/// Gives a line with both sizes, their ratio and the verdict.
pub fn measure() -> Fallible<String> {
    let project = Project::new(Profiles::Default)?;
    project.prepare(&["--release", "--no-default-features", "--example=memory"])?;

    let ticks = [EARLY, LATE].map(|ticks| ticks.to_string());
    let printed = run(project.example("release", "memory").args(ticks))?;
    let figures = printed.split_whitespace().map(str::parse);
    let [early, early_games, late, late_games] = figures.collect::<Result<Vec<f64>, _>>()?[..]
    else {
        return Err(format!("the example printed {printed:?}").into());
    };
    if late_games == early_games {
        return Err("no game began between the two readings".into());
    }
    let ratio = late / early;
    Ok(format!(
        "{NAME}: {early} KiB after {EARLY} ticks and {early_games} games, {late} KiB after {LATE} \
         and {late_games}; ratio {ratio:.3}, goal {GOAL:.2}, {}",
        verdict(ratio, GOAL)
    ))
}
