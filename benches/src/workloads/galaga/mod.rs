//! Reports on a copy of Galaga, built as a user would build it. Each sample is a process of its
//! own, so they do not go through the harness.

pub mod build_script;
pub mod debug;
mod project;
pub mod reload;
pub mod steady;

use std::error::Error;
use std::time::Duration;

type Fallible<T> = Result<T, Box<dyn Error>>;

/// The lower quartile in milliseconds, since other work on the machine can only add time.
fn typical(mut times: Vec<Duration>) -> f64 {
    times.sort();
    times[times.len() / 4].as_secs_f64() * 1e3
}

fn verdict(figure: f64, goal: f64) -> &'static str {
    if figure <= goal { "met" } else { "missed" }
}
