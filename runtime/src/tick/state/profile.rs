//! Where a game's time goes, and how many threads it may use.

use std::fmt;
use std::time::Duration;

use crate::Text;

/// The time of each system, machine and handler. It displays as a table.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Profile {
    /// How many ticks it covers.
    pub ticks: u64,
    /// The units that have run, the slowest first.
    pub units: Vec<UnitTime>,
    /// The runtime's own work: previous values, input, and removing the dead.
    pub upkeep: Duration,
}

/// One row of a [`Profile`].
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct UnitTime {
    /// As a [`Fault`](crate::Fault) has it: `travel`, `machine Brain`, `on Hit 1`.
    pub name: Text,
    /// The file that declares it.
    pub file: Text,
    /// The line there, from 1.
    pub line: u32,
    /// How often it has run. One run covers all its entities.
    pub runs: u64,
    /// By the clock, over all runs. It includes the unit's `add`s and `remove`s, but not the
    /// handlers of what it raises.
    pub time: Duration,
}

impl Profile {
    /// The time of all units, and the upkeep.
    pub fn total(&self) -> Duration {
        self.upkeep + self.units.iter().map(|unit| unit.time).sum()
    }
}

impl fmt::Display for Profile {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        let total = self.total().max(Duration::from_nanos(1));
        let figures = |time: Duration| {
            let microseconds = time.as_secs_f64() * 1e6 / self.ticks.max(1) as f64;
            format!(
                "{microseconds:10.2} {:5.1}%",
                100.0 * time.div_duration_f64(total)
            )
        };
        writeln!(out, " µs a tick  share       runs  unit")?;
        for unit in &self.units {
            let place = format!("{}:{}", unit.file, unit.line).replace(char::is_control, " ");
            writeln!(
                out,
                "{} {:10}  {} ({place})",
                figures(unit.time),
                unit.runs,
                unit.name
            )?;
        }
        writeln!(
            out,
            "{} {:10}  the runtime's upkeep",
            figures(self.upkeep),
            ""
        )?;
        write!(out, "{} {:10}  ticks in all", figures(total), self.ticks)
    }
}
