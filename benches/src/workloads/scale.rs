//! How the cost of an entity changes with their number.

use std::time::Duration;

use super::{churn, events, integrate, near, ordered};
use crate::Report;
use crate::harness::{Sampler, within};
use crate::simulation::Simulation;

pub const NAME: &str = "scale";

const COUNTS: [usize; 3] = [10_000, 100_000, 1_000_000];
/// For the samples of one figure.
const BUDGET: Duration = Duration::from_millis(500);
const ROUNDS: usize = 200;

type SetUp = fn(usize) -> Sampler;

const ROWS: [(&str, SetUp); 5] = [
    ("integrate", |count| integrate::compiled(count).sampler(1)),
    ("ordered", |count| ordered::compiled(count).sampler(1)),
    ("near", |count| near::compiled(count).sampler(1)),
    ("events", |count| events::compiled(count).sampler(1)),
    ("churn", |count| churn::compiled(count).sampler(1)),
];

/// A Markdown table.
pub fn measure() -> Report {
    let [few, more, most] = COUNTS;
    let mut table = format!(
        "Nanoseconds for each entity in the quickest tick, by the number of entities.\n\n\
         | Workload  | {few:<7} | {more:<7} | {most:<7} |\n\
         | --------- | ------- | ------- | ------- |"
    );
    for (name, set_up) in ROWS {
        table += &format!("\n| {name:9} |");
        for count in COUNTS {
            let mut sample = set_up(count);
            let least = within(BUDGET, ROUNDS).fold(Duration::MAX, |least, _| least.min(sample()));
            table += &format!(" {:<7.2} |", least.as_secs_f64() * 1e9 / count as f64);
        }
    }
    Ok(table)
}
