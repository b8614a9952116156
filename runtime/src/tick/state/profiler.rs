//! Counting each unit's time. Runs never nest, so one stopwatch goes from each to the next.

use std::time::{Duration, Instant};

use super::State;
use super::profile::{Profile, UnitTime};
use crate::tick::description::Unit;
use crate::tick::program::Program;

#[derive(Default)]
pub(crate) struct Profiler {
    ticks: u64,
    /// The runs and the time of each unit, as far as any has run.
    units: Vec<(u64, Duration)>,
    upkeep: Duration,
    /// Whose time it is, and since when. It is nobody's between ticks.
    lap: Option<(Option<Unit>, Instant)>,
}

impl Profiler {
    /// Gives the time since the last lap, and whose it was.
    fn start_lap(&mut self, unit: Option<Unit>) -> Option<(Option<Unit>, Duration)> {
        let (last, since) = self.lap?;
        let now = Instant::now();
        self.lap = Some((unit, now));
        Some((last, now - since))
    }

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

impl<P: Program> State<P> {
    #[inline]
    pub(crate) fn profile_begin(&mut self) {
        if let Some(profiler) = &mut self.profiler {
            profiler.lap = Some((None, Instant::now()));
        }
    }

    /// A run of this unit begins, or without one, the runtime's own work.
    #[inline(always)]
    pub(crate) fn profile_switch(&mut self, unit: Option<Unit>) {
        if let Some(profiler) = &mut self.profiler {
            profiler.switch(unit);
        }
    }

    /// Divides the lap among units that ran together, by their processor times.
    pub(crate) fn profile_share(&mut self, costs: impl Iterator<Item = (Unit, Duration)> + Clone) {
        if let Some(profiler) = &mut self.profiler
            && let Some((_, time)) = profiler.start_lap(None)
        {
            let total: Duration = costs.clone().map(|(_, cost)| cost).sum();
            for (unit, cost) in costs.filter(|(_, cost)| !cost.is_zero()) {
                profiler.entry(unit).1 += time.mul_f64(cost.div_duration_f64(total));
            }
        }
    }

    #[inline]
    pub(crate) fn profile_end(&mut self, ticks: u64) {
        if let Some(profiler) = &mut self.profiler {
            profiler.switch(None);
            profiler.ticks += ticks;
            profiler.lap = None;
        }
    }

    pub(crate) fn profile(&self) -> Option<Profile> {
        let profiler = self.profiler.as_ref()?;
        let ran = (self.units.iter().zip(&profiler.units)).filter(|(_, (runs, _))| *runs > 0);
        let mut units = Vec::from_iter(ran.map(|(unit, &(runs, time))| UnitTime {
            name: unit.name.clone(),
            file: unit.file.clone(),
            line: unit.line,
            runs,
            time,
        }));
        units.sort_by_key(|unit| std::cmp::Reverse(unit.time));
        Some(Profile {
            ticks: profiler.ticks,
            units,
            upkeep: profiler.upkeep,
        })
    }
}
