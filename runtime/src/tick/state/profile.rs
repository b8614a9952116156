//! Where a game's time goes, and how many threads it may use.

use std::fmt;
use std::time::Duration;

use crate::{Game, Program, Text};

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

impl<P: Program> Game<P> {
    /// Starts to time each unit, from zero. A live edit starts it from zero again.
    ///
    /// That reads the clock once for each run, and so for each event that a handler hears.
    /// It panics where the standard library has no clock, as in a browser.
    pub fn start_profile(&mut self) {
        self.state.profiler = Some(Box::default());
    }

    /// The times since [`start_profile`](Self::start_profile), unless it has been stopped.
    pub fn profile(&self) -> Option<Profile> {
        self.state.profile()
    }

    /// Stops timing, and forgets the times.
    pub fn stop_profile(&mut self) {
        self.state.profiler = None;
    }

    /// Sets the most threads that a tick may use, the caller's among them. The default is one for
    /// each core. The game takes more than one only where that pays, and no result depends on it.
    pub fn set_thread_limit(&mut self, threads: usize) {
        self.state.thread_policy.thread_limit = threads;
    }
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
