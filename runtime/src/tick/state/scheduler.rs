//! Where and when passes run: their times, and those that wait to run on several threads.

use std::time::Instant;

use super::meter::{Budget, Meter};
use super::profiler::Profiler;
use super::sweeps::Sweeps;
use super::thread_policy::ThreadPolicy;
use super::turn::Turn;
use super::units::{Unit, Units};
use crate::world::Loan;

/// `W` is the work of a pass.
pub(crate) struct Scheduler<W> {
    pub(crate) thread_policy: ThreadPolicy,
    pub(crate) profiler: Profiler,
    /// This tick times its passes, for the thread policy or for the profiler.
    pub(crate) is_timed: bool,
    /// The passes that come cannot see each other, and each can run frozen.
    pub(crate) is_batch_open: bool,
    /// The passes that have begun their runs, and wait to take their turns together.
    pub(crate) batch: Vec<Pass<W>>,
    pub(crate) sweeps: Sweeps,
    pub(crate) run_meter: RunMeter,
}

pub(crate) struct Pass<W> {
    pub(crate) run: Turn,
    pub(crate) loans: Vec<Loan>,
    pub(crate) work: W,
}

/// The meter with which the last run began, and what it was made for. Its division would be much of
/// a small run's cost.
#[derive(Default)]
pub(crate) struct RunMeter(Option<(bool, usize)>, Meter);

impl RunMeter {
    #[inline(always)]
    pub(crate) fn get(&mut self, budget: u32, tick: i32, turns: usize) -> &Meter {
        if self.0 != Some((tick == 0, turns)) {
            self.renew(budget, tick, turns);
        }
        &self.1
    }

    #[cold]
    #[inline(never)]
    fn renew(&mut self, budget: u32, tick: i32, turns: usize) {
        let meter = Budget::new(budget, tick).for_run(turns);
        *self = Self(Some((tick == 0, turns)), meter);
    }
}

impl<W> Scheduler<W> {
    /// Gives the time, if the tick is to be timed.
    #[inline]
    pub(crate) fn begin_tick(&mut self) -> Option<Instant> {
        let started = self.thread_policy.begin_tick();
        self.is_timed = self.thread_policy.is_watching() || self.profiler.is_on();
        self.profiler.begin();
        started
    }

    #[inline]
    pub(crate) fn end_tick(&mut self, started: Option<Instant>) {
        self.profiler.end(1);
        if let Some(started) = started {
            self.thread_policy.end_tick(started.elapsed());
        }
    }

    /// Once one pass waits, those after it must too, for their prints and faults to stay in order.
    #[inline]
    pub(crate) fn wants_in_batch(&self, units: &Units, unit: Unit) -> bool {
        self.thread_policy.is_watching() && {
            std::hint::cold_path();
            !self.batch.is_empty() || self.thread_policy.times(units[unit].cost)
        }
    }

    /// Takes over the host's choices. The units are other ones now, so the profile starts afresh.
    pub(crate) fn inherit(&mut self, old: &Self) {
        self.thread_policy = old.thread_policy;
        if old.profiler.is_on() {
            self.profiler.start();
        }
    }
}

impl<W> Default for Scheduler<W> {
    fn default() -> Self {
        Self {
            thread_policy: ThreadPolicy::default(),
            profiler: Profiler::default(),
            is_timed: false,
            is_batch_open: false,
            batch: Vec::new(),
            sweeps: Sweeps::default(),
            run_meter: RunMeter::default(),
        }
    }
}
