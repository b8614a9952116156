//! Galaga's ticks in a plain debug build, as shares of the time that a tick may take.

use super::project::{Profiles, Project, run};
use crate::Fallible;
use crate::harness::verdict;

pub const NAME: &str = "debug";

/// The slowest tick leaves half of its time for drawing.
const GOAL: f64 = 0.5;
const TICKS: usize = 10_000;
const RUNS: usize = 3;
const MILLISECONDS_A_TICK: f64 = 1e3 / 60.0;

/// Gives a line with the mean tick, the slowest and the verdict.
pub fn measure() -> Fallible<String> {
    let project = Project::new(Profiles::Default)?;
    project.prepare(&["--example=ticks"])?;

    // Every run plays the same game, so a tick's least time is what it takes when left alone.
    let mut times = vec![f64::INFINITY; TICKS];
    for _ in 0..RUNS {
        let printed = run(project.example("debug", "ticks").arg(TICKS.to_string()))?;
        for (time, nanoseconds) in times.iter_mut().zip(printed.lines()) {
            *time = time.min(nanoseconds.parse::<f64>()? / 1e6);
        }
    }

    let mean = times.iter().sum::<f64>() / TICKS as f64;
    let slowest = times.into_iter().fold(0.0, f64::max);
    let [mean_share, slowest_share] = [mean, slowest].map(|time| time / MILLISECONDS_A_TICK);
    Ok(format!(
        "{NAME}: the mean tick takes {mean:.2} ms, {mean_share:.3} of 1/60 s, and the slowest \
         {slowest:.2} ms, {slowest_share:.3}; goal {GOAL:.2}, {}",
        verdict(slowest_share, GOAL)
    ))
}
