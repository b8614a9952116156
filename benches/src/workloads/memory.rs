//! The memory that a million of `integrate`'s bodies take, against the same components in bevy.

use std::hint::black_box;

use super::integrate::{bevy, compiled, with_for};
use crate::Report;
use crate::harness::verdict;
use crate::process::{resident_bytes, sample_apart};
use crate::simulation::Simulation;

pub const NAME: &str = "memory";
/// The argument with which this program runs itself, so that no sample reuses another's memory.
pub const SAMPLE: &str = "--memory-sample";

const BODIES: usize = 1_000_000;
const GOAL: f64 = 1.3;

/// A Markdown table.
pub fn measure() -> Report {
    if resident_bytes().is_none() {
        return Ok(format!("`{NAME}` is skipped: it needs Linux's `/proc`."));
    }
    let [own] = sample_apart(&[SAMPLE, "gamelang"])?;
    let [peer] = sample_apart(&[SAMPLE, "bevy"])?;
    let ratio = own / peer;
    let verdict = verdict(ratio, GOAL);
    Ok(format!(
        "Resident bytes for each of {BODIES} entities with two `Vec2`s.\n\n\
         | GameLang | bevy  | Ratio | Goal | Verdict |\n\
         | -------- | ----- | ----- | ---- | ------- |\n\
         | {own:<8.1} | {peer:<5.1} | {ratio:<5.2} | {GOAL:<4.2} | {verdict:7} |"
    ))
}

/// Fills one world in this process, and gives the bytes for each entity.
pub fn sample(variant: &str) -> Report {
    let bytes = match variant {
        "gamelang" => bytes_each(compiled),
        "bevy" => bytes_each(|count| bevy(count, with_for)),
        _ => return Err(format!("there is no variant `{variant}`").into()),
    };
    Ok(bytes.ok_or("the resident size is not known")?.to_string())
}

fn bytes_each<S: Simulation>(fill: fn(usize) -> S) -> Option<f64> {
    // Code is no part of the figure, so a first run brings it into memory.
    black_box(fill(10).after(2));
    let before = resident_bytes()?;
    let _world = black_box(fill(BODIES).after(2));
    Some((resident_bytes()? - before) / BODIES as f64)
}
