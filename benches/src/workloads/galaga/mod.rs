//! Reports on a copy of Galaga, built as a user would build it. Each sample is a process of its
//! own, so they do not go through the harness.

pub mod build_script;
pub mod debug;
mod project;
pub mod reload;
pub mod steady;

use std::time::Duration;

use crate::harness::lower_quartile;

/// In milliseconds.
fn typical(times: Vec<Duration>) -> f64 {
    lower_quartile(times).as_secs_f64() * 1e3
}
