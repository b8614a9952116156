//! How running code pays from [the budget](super::state::Budget).

use std::ops::Range;

use gamelang_builtins::Cause;

use super::context::Context;
use super::program::Program;

impl<P: Program> Context<'_, P> {
    #[inline]
    pub fn spend(&mut self, steps: i32) -> Result<(), Cause> {
        self.spend_each(0..1, steps)
    }

    #[inline]
    pub fn spend_each(&mut self, rounds: Range<i32>, steps: i32) -> Result<(), Cause> {
        self.turn.meter.pay(total(rounds, steps))
    }

    /// Pays for a round of a `while`.
    #[inline]
    pub fn round(&mut self, steps: i32) -> Result<(), Cause> {
        self.turn.burn_fuel()?;
        self.spend(steps)
    }

    /// Pays for copying memory.
    #[inline]
    pub fn copy_each(&mut self, elements: Range<i32>, bytes: i32) -> Result<(), Cause> {
        self.turn.meter.copy(total(elements, bytes))
    }

    /// Pays for memory that may outlast the turn.
    #[inline]
    pub fn keep(&mut self, bytes: i32) -> Result<(), Cause> {
        self.keep_each(0..1, bytes)
    }

    #[inline]
    pub fn keep_each(&mut self, elements: Range<i32>, bytes: i32) -> Result<(), Cause> {
        self.turn.meter.keep(total(elements, bytes), self.tick())
    }

    /// Pays for such memory in a `while` or a recursion.
    #[inline]
    pub fn accumulate(&mut self, bytes: i32) -> Result<(), Cause> {
        self.accumulate_each(0..1, bytes)
    }

    #[inline]
    pub fn accumulate_each(&mut self, elements: Range<i32>, bytes: i32) -> Result<(), Cause> {
        self.turn
            .meter
            .accumulate(total(elements, bytes), self.tick())
    }
}

#[inline(always)]
fn total(rounds: Range<i32>, each: i32) -> u64 {
    rounds.len() as u64 * u64::from(each.unsigned_abs())
}
