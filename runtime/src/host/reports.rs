//! The host's side of traces and profiles.

use super::game::Game;
use crate::tick::{Engine, NotTraced, Profile, Program, TraceEntry};

impl<P: Program> Game<P> {
    /// The trace since the last call, or since the game started. Only the last 10,000 entries
    /// or 16 MiB wait, after one that says how many were [lost](crate::TraceKind::Lost).
    ///
    /// # Errors
    ///
    /// Unless the program was built with `gamelang_build::Builder::trace` or `GAMELANG_TRACE=1`.
    pub fn take_trace(&mut self) -> Result<Vec<TraceEntry>, NotTraced> {
        if Engine::<P>::is_traced(&self.context()) {
            Ok(self.sim.state.reports.trace.take())
        } else {
            Err(NotTraced)
        }
    }

    /// Runs a tick, which is left out of the trace if it has been traced before.
    pub(super) fn step_with_trace_muted(&mut self, is_muted: bool) {
        self.sim.state.reports.trace.is_muted = is_muted;
        self.run_ticks(1);
        self.sim.state.reports.trace.is_muted = false;
    }

    /// Starts to time each unit, from zero. A live edit starts it from zero again.
    ///
    /// That reads the clock once for each run, and so for each event that a handler hears.
    /// It panics where the standard library has no clock, as in a browser.
    pub fn start_profile(&mut self) {
        self.sim.state.scheduler.profiler.start();
    }

    /// The times since [`start_profile`](Self::start_profile), unless it has been stopped.
    pub fn profile(&self) -> Option<Profile> {
        self.sim
            .state
            .scheduler
            .profiler
            .profile(&self.sim.state.units)
    }

    /// Stops timing, and forgets the times.
    pub fn stop_profile(&mut self) {
        self.sim.state.scheduler.profiler.stop();
    }

    /// Sets the most threads that a tick may use, the caller's among them. The default is one for
    /// each core. The game takes more than one only where that pays, and no result depends on it.
    pub fn set_thread_limit(&mut self, threads: usize) {
        self.sim.state.scheduler.thread_policy.thread_limit = threads;
    }
}
