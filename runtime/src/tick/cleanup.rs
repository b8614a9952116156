//! Running a `defer`, after code that may have faulted or used the budget up.

use gamelang_builtins::Cause;

use super::context::Context;
use super::fault::{Outcome, Stop};
use super::program::Program;
use crate::Text;

/// The steps that a cleanup may spend beyond the budget. One that runs inside another gets no more.
pub struct Overdraft(u64);

/// Runs code whose fault must wait for a cleanup.
#[inline(always)]
pub fn attempt<T, E>(code: impl FnOnce() -> Result<T, E>) -> Result<T, E> {
    code()
}

impl<P: Program> Context<'_, P> {
    /// Runs the cleanup at this line, after code that had this outcome.
    #[inline]
    pub fn clean_up<T>(
        &mut self,
        outcome: Outcome<T>,
        file: &'static str,
        line: u32,
        cleanup: impl FnOnce(&mut Self) -> Outcome,
    ) -> Outcome<T> {
        let overdraft = self.begin_cleanup();
        let own = cleanup(self);
        let stop = |cause| Stop::new(cause, Text::literal(file), line);
        self.end_cleanup(overdraft, outcome, own, stop)
    }

    #[inline]
    pub fn begin_cleanup(&mut self) -> Overdraft {
        let tick = self.tick();
        Overdraft(self.turn.meter.grant_overdraft(tick))
    }

    /// Of two faults the later goes on. Having overdrawn is one, unless there is another.
    #[inline]
    pub fn end_cleanup<T>(
        &mut self,
        Overdraft(steps): Overdraft,
        outcome: Outcome<T>,
        own: Outcome,
        stop: impl FnOnce(Cause) -> Stop,
    ) -> Outcome<T> {
        let repaid = self.turn.meter.repay_overdraft(steps);
        match (outcome, own) {
            (Ok(value), Ok(())) => repaid.map(|()| value).map_err(stop),
            (Err(only), Ok(())) | (Ok(_), Err(only)) => Err(only),
            (Err(earlier), Err(later)) => {
                self.report(earlier);
                Err(later)
            }
        }
    }
}
