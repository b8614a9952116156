//! Counting each unit's time. Runs never nest, so one stopwatch goes from each to the next.

use std::time::{Duration, Instant};

use super::profile::{Profile, UnitTime};
use super::units::{Unit, Units};

#[derive(Default)]
pub(crate) struct Profiler(Option<Box<Times>>);

#[derive(Default)]
struct Times {
    ticks: u64,
    /// The runs and the time of each unit, as far as any has run.
    units: Vec<(u64, Duration)>,
    upkeep: Duration,
    /// The unit being timed, and since when. `None` between ticks.
    lap: Option<(Option<Unit>, Instant)>,
}

impl Profiler {
    /// Starts from zero.
    pub(crate) fn start(&mut self) {
        self.0 = Some(Box::default());
    }

    pub(crate) fn stop(&mut self) {
        self.0 = None;
    }

    #[inline]
    pub(crate) fn is_on(&self) -> bool {
        self.0.is_some()
    }

    #[inline]
    pub(crate) fn begin(&mut self) {
        if let Some(times) = &mut self.0 {
            times.lap = Some((None, Instant::now()));
        }
    }

    /// A run of this unit begins, or without one, the runtime's own work.
    #[inline(always)]
    pub(crate) fn switch(&mut self, unit: Option<Unit>) {
        if let Some(times) = &mut self.0 {
            times.switch(unit);
        }
    }

    /// Divides the lap among units that ran together, by their processor times.
    pub(crate) fn share(&mut self, costs: impl Iterator<Item = (Unit, Duration)> + Clone) {
        if let Some(times) = &mut self.0
            && let Some((_, time)) = times.start_lap(None)
        {
            let total: Duration = costs.clone().map(|(_, cost)| cost).sum();
            for (unit, cost) in costs.filter(|(_, cost)| !cost.is_zero()) {
                times.entry(unit).1 += time.mul_f64(cost.div_duration_f64(total));
            }
        }
    }

    #[inline]
    pub(crate) fn end(&mut self, ticks: u64) {
        if let Some(times) = &mut self.0 {
            times.switch(None);
            times.ticks += ticks;
            times.lap = None;
        }
    }

    pub(crate) fn profile(&self, units: &Units) -> Option<Profile> {
        let times = self.0.as_ref()?;
        let ran = (units.entries.iter().zip(&times.units)).filter(|(_, (runs, _))| *runs > 0);
        let mut units = Vec::from_iter(ran.map(|(unit, &(runs, time))| UnitTime {
            name: unit.name.clone(),
            file: unit.file.clone(),
            line: unit.line,
            runs,
            time,
        }));
        units.sort_by_key(|unit| std::cmp::Reverse(unit.time));
        Some(Profile {
            ticks: times.ticks,
            units,
            upkeep: times.upkeep,
        })
    }
}

impl Times {
    /// Gives the time since the last lap, and whose it was.
    fn start_lap(&mut self, unit: Option<Unit>) -> Option<(Option<Unit>, Duration)> {
        let (last, since) = self.lap?;
        let now = Instant::now();
        self.lap = Some((unit, now));
        Some((last, now - since))
    }

    #[cold]
    #[inline(never)]
    fn switch(&mut self, unit: Option<Unit>) {
        match self.start_lap(unit) {
            Some((Some(last), time)) => self.entry(last).1 += time,
            Some((None, time)) => self.upkeep += time,
            None => return,
        }
        if let Some(unit) = unit {
            self.entry(unit).0 += 1;
        }
    }

    fn entry(&mut self, unit: Unit) -> &mut (u64, Duration) {
        if self.units.len() <= unit.0 {
            self.units.resize(unit.0 + 1, (0, Duration::ZERO));
        }
        &mut self.units[unit.0]
    }
}
