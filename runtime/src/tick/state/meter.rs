//! The budget: what the turns of one run, or of one draining of the queue, may spend together.
//!
//! Each turn has an allowance of its own, and beyond that draws on a reserve that they share in
//! spawn order. So many endless loops together end soon, and short turns lose nothing to them.

use gamelang_builtins::Cause;

/// The `budget` setting counts thousands of steps.
const STEPS_IN_SETTING: u64 = 1000;
/// The allowances of a run add up to this part of the budget,
const SHARED_PART: u64 = 4;
/// unless the game has more entities than this.
const MAX_SHARING_TURNS: usize = 100_000;
/// What a turn in a broadcast costs the queue, besides what it spends.
const TURN: u64 = 64;
const BYTES_MOVED_IN_A_STEP: u64 = 64;
/// The steps for each byte that is kept.
const KEPT: u64 = 4;
/// Start-up makes whole worlds, and nobody waits for its frame. It gets more time than memory.
const START_UP: u64 = 24;
const KEPT_AT_START_UP: u64 = 12;
const ACCUMULATED_AT_START_UP: u64 = 72;
/// What a `defer` may spend although nothing is left.
const OVERDRAFT: u64 = 10_000;
/// A test's own code spans many ticks, so a small setting does not bind it.
const MIN_OUTSIDE: u64 = START_UP * 1_000_000_000;

/// The steps that one run may spend.
#[derive(Clone, Copy)]
pub(crate) struct Budget(u64);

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
    has_overdraft: bool,
}

impl Budget {
    #[inline]
    pub(crate) fn new(setting: u32, tick: i32) -> Self {
        Self(u64::from(setting) * STEPS_IN_SETTING * if tick == 0 { START_UP } else { 1 })
    }

    /// The meter for a run that may take this many turns.
    #[inline]
    pub(crate) fn for_run(self, turns: usize) -> Meter {
        Meter::new(
            self.0,
            self.0 / (SHARED_PART * turns.clamp(1, MAX_SHARING_TURNS) as u64),
        )
    }

    /// The meter for the queue's turns, whose number is not known yet.
    #[inline]
    pub(crate) fn for_queue(self) -> Meter {
        self.for_run(MAX_SHARING_TURNS)
    }

    /// The meter for the host's or a test's own code.
    pub(crate) fn for_outside(self) -> Meter {
        Meter::new(self.0.max(MIN_OUTSIDE), 0)
    }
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

    /// For a turn of a run in which none spends more than this one, so that all can have as much.
    #[inline]
    pub(crate) fn with_share_of_reserve(&self, turns: usize) -> Self {
        Self::new(
            (self.full - self.allowance) / turns.max(1) as u64,
            self.allowance,
        )
    }

    /// How many rounds of so many steps the turn can still pay for.
    #[inline]
    pub(crate) fn rounds(&self, steps: u32) -> i32 {
        (self.left / u64::from(steps.max(1)))
            .try_into()
            .unwrap_or(i32::MAX)
    }

    #[inline(always)]
    pub(crate) fn pay(&mut self, steps: u64) -> Result<(), Cause> {
        let Some(left) = self.left.checked_sub(steps) else {
            std::hint::cold_path();
            self.was_refused = true;
            return Err(Cause::OverBudget);
        };
        self.left = left;
        Ok(())
    }

    /// As so many calls of [`Self::pay`], up to the first that fails.
    #[inline]
    pub(crate) fn pay_each(&mut self, count: u64, steps: u64) -> Result<(), Cause> {
        self.pay(count * steps).inspect_err(|_| self.left %= steps)
    }

    #[inline(always)]
    pub(crate) fn copy(&mut self, bytes: u64) -> Result<(), Cause> {
        self.pay(bytes / BYTES_MOVED_IN_A_STEP)
    }

    #[inline]
    pub(crate) fn keep(&mut self, bytes: u64, tick: i32) -> Result<(), Cause> {
        let price = if tick == 0 { KEPT_AT_START_UP } else { KEPT };
        self.pay(bytes.saturating_mul(price))
    }

    #[inline]
    pub(crate) fn accumulate(&mut self, bytes: u64, tick: i32) -> Result<(), Cause> {
        let price = if tick == 0 {
            ACCUMULATED_AT_START_UP
        } else {
            KEPT
        };
        self.pay(bytes.saturating_mul(price))
    }

    /// Adds some steps unless that has been done, and gives how many.
    #[inline]
    pub(crate) fn grant_overdraft(&mut self, tick: i32) -> u64 {
        if std::mem::replace(&mut self.has_overdraft, true) {
            return 0;
        }
        let steps = OVERDRAFT * if tick == 0 { START_UP } else { 1 };
        self.left += steps;
        self.full += steps;
        steps
    }

    #[inline]
    pub(crate) fn repay_overdraft(&mut self, steps: u64) -> Result<(), Cause> {
        self.has_overdraft &= steps == 0;
        self.full = self.full.saturating_sub(steps);
        self.pay(steps).inspect_err(|_| self.left = 0)
    }

    /// Whether the turns so far, short as each may be, have taken too long together.
    #[inline]
    pub(crate) fn exceeds(&self, budget: Budget) -> bool {
        self.load > budget.0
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
