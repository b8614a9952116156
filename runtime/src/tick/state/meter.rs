//! The budget: what the turns of one run, or of one working-off of the queue, may spend together.
//!
//! Each turn has an allowance of its own, and beyond that draws on a reserve that they share in
//! spawn order. So a crowd of endless loops ends soon, and short turns lose nothing to them.

use std::ops::Range;

use gamelang_builtins::Cause;

use crate::tick::context::Context;
use crate::tick::program::Program;

/// The `budget` setting counts thousands of steps.
const STEPS_IN_SETTING: u64 = 1000;
/// The allowances of a run add up to this part of the budget,
const SHARED_PART: u64 = 4;
/// unless the game has more entities than this.
const LARGEST_CROWD: usize = 100_000;
/// What a turn in a broadcast costs the queue, besides what it spends.
const TURN: u64 = 64;
const BYTES_MOVED_IN_A_STEP: u64 = 64;
/// The steps for each byte that is kept.
const KEPT: u64 = 4;
/// Start-up makes whole worlds, and nobody waits for its frame. It gets more time than memory.
const START_UP: u64 = 24;
const KEPT_AT_START_UP: u64 = 12;
const ACCUMULATED_AT_START_UP: u64 = 72;
/// A test's own code spans many ticks, so a small setting does not bind it.
const LEAST_OUTSIDE: u64 = START_UP * 1_000_000_000;

#[derive(Clone, Copy, Default)]
pub(crate) struct Meter {
    /// What the turn at hand may still spend.
    left: u64,
    /// What it began with: its allowance and the reserve.
    full: u64,
    allowance: u64,
    /// What turns have spent of their allowances.
    load: u64,
    /// The turn at hand has asked for more than was left.
    pub(crate) was_refused: bool,
}

impl Meter {
    #[inline]
    fn new(reserve: u64, allowance: u64) -> Self {
        Self {
            left: reserve + allowance,
            full: reserve + allowance,
            allowance,
            ..Self::default()
        }
    }

    /// For a turn that runs out of order, and so cannot know what is left of the reserve.
    #[inline]
    pub(crate) fn without_reserve(&self) -> Self {
        Self::new(0, self.allowance)
    }

    /// Makes it ready for the next turn.
    #[inline(always)]
    pub(crate) fn end_turn(&mut self) {
        if self.left != self.full {
            let spent = self.full - self.left;
            self.load += spent.min(self.allowance);
            self.full -= spent.saturating_sub(self.allowance);
            self.left = self.full;
        }
    }

    #[inline]
    pub(crate) fn count_turns(&mut self, turns: usize) {
        self.load += turns as u64 * TURN;
    }
}

impl<P: Program> Context<'_, P> {
    #[inline]
    pub fn spend(&mut self, steps: i32) -> Result<(), Cause> {
        self.spend_each(0..1, steps)
    }

    #[inline]
    pub fn spend_each(&mut self, rounds: Range<i32>, steps: i32) -> Result<(), Cause> {
        self.pay(total(rounds, steps))
    }

    /// Pays for a round of a `while`.
    #[inline]
    pub fn round(&mut self, steps: i32) -> Result<(), Cause> {
        self.burn_fuel()?;
        self.spend(steps)
    }

    /// Pays for copying memory.
    #[inline]
    pub fn copy_each(&mut self, elements: Range<i32>, bytes: i32) -> Result<(), Cause> {
        self.pay(total(elements, bytes) / BYTES_MOVED_IN_A_STEP)
    }

    /// Pays for memory that may outlast the turn.
    #[inline]
    pub fn keep(&mut self, bytes: i32) -> Result<(), Cause> {
        self.keep_each(0..1, bytes)
    }

    #[inline]
    pub fn keep_each(&mut self, elements: Range<i32>, bytes: i32) -> Result<(), Cause> {
        self.pay_for_memory(total(elements, bytes), KEPT_AT_START_UP)
    }

    /// The same in a `while` or a recursion.
    #[inline]
    pub fn accumulate(&mut self, bytes: i32) -> Result<(), Cause> {
        self.accumulate_each(0..1, bytes)
    }

    #[inline]
    pub fn accumulate_each(&mut self, elements: Range<i32>, bytes: i32) -> Result<(), Cause> {
        self.pay_for_memory(total(elements, bytes), ACCUMULATED_AT_START_UP)
    }

    #[inline]
    fn pay_for_memory(&mut self, bytes: u64, at_start_up: u64) -> Result<(), Cause> {
        let price = if self.tick() == 0 { at_start_up } else { KEPT };
        self.pay(bytes.saturating_mul(price))
    }

    #[inline(always)]
    fn pay(&mut self, steps: u64) -> Result<(), Cause> {
        let meter = &mut self.turn.meter;
        let Some(left) = meter.left.checked_sub(steps) else {
            std::hint::cold_path();
            meter.was_refused = true;
            return Err(Cause::OverBudget);
        };
        meter.left = left;
        Ok(())
    }

    #[inline]
    fn budget(&self) -> u64 {
        let steps = u64::from(self.state().settings.budget) * STEPS_IN_SETTING;
        steps * if self.tick() == 0 { START_UP } else { 1 }
    }

    #[inline]
    fn allowance(&self, turns: usize) -> u64 {
        self.budget() / (SHARED_PART * turns.clamp(1, LARGEST_CROWD) as u64)
    }

    /// Gives a system's run a budget of its own.
    #[inline]
    pub(crate) fn open_budget(&mut self) {
        let allowance = self.allowance(self.state().registry.population);
        self.turn.meter = Meter::new(self.budget(), allowance);
    }

    /// The same for turns whose number nobody knows yet.
    #[inline]
    pub(crate) fn open_queue_budget(&mut self) {
        self.turn.meter = Meter::new(self.budget(), self.allowance(LARGEST_CROWD));
    }

    /// The same for the host's or a test's own code.
    pub(crate) fn open_outside_budget(&mut self) {
        self.turn.meter = Meter::new(self.budget().max(LEAST_OUTSIDE), 0);
    }

    /// Whether the queue's turns, short as each may be, have taken too long together.
    #[inline]
    pub(crate) fn is_queue_over_budget(&self) -> bool {
        self.turn.meter.load > self.budget()
    }
}

#[inline(always)]
fn total(rounds: Range<i32>, each: i32) -> u64 {
    rounds.len() as u64 * u64::from(each.unsigned_abs())
}
