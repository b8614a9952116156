//! Whether to use threads. No result depends on that, so the clock may decide.
//!
//! A game times one tick in a while. Only after a slow one does it time its passes too.

use std::time::{Duration, Instant};

use super::threads;

/// A quicker tick has nothing to gain from threads.
const SLOW_TICK: Duration = Duration::from_micros(150);
/// A quicker pass is not worth timing in each tick.
const SLOW_PASS: Duration = Duration::from_micros(20);
/// What threads must be expected to save, since waking them takes time too.
const MIN_GAIN: Duration = Duration::from_micros(80);
const TICKS_BETWEEN_REVIEWS: u32 = 32;
/// After so many batches in a row that threads did not speed up, they are not used until the next
/// review.
const MAX_MISSES: u32 = 4;

#[derive(Clone, Copy)]
pub(crate) struct ThreadPolicy {
    /// The most threads that the host allows.
    pub(crate) thread_limit: usize,
    /// A test's: all that can go to threads does, in the smallest pieces.
    pub(crate) is_forced: bool,
    /// This tick is timed, and so are its slow passes.
    is_watching: bool,
    /// This tick is timed, and if it is watched then so are all its passes.
    is_review: bool,
    has_used_threads: bool,
    until_review: u32,
    misses: u32,
}

impl ThreadPolicy {
    pub(crate) fn force(&mut self, threads: usize) {
        (self.thread_limit, self.is_forced, self.is_watching) = (threads, true, true);
    }

    /// Gives the time, if the tick is to be timed.
    #[inline]
    pub(crate) fn begin_tick(&mut self) -> Option<Instant> {
        self.until_review = self.until_review.saturating_sub(1);
        self.is_review = self.until_review == 0;
        (threads::ENABLED && (self.is_review || self.is_watching)).then(Instant::now)
    }

    pub(crate) fn end_tick(&mut self, time: Duration) {
        if self.is_review {
            (self.until_review, self.misses) = (TICKS_BETWEEN_REVIEWS, 0);
        }
        let is_slow = std::mem::take(&mut self.has_used_threads) || time >= SLOW_TICK;
        let was_watching = self.is_watching;
        self.is_watching = self.is_forced || (is_slow && self.threads() > 1);
        if self.is_watching && !was_watching {
            self.until_review = 0;
        }
    }

    #[inline]
    pub(crate) fn is_watching(&self) -> bool {
        self.is_watching
    }

    /// Whether a watched tick times a pass that last took this long.
    pub(crate) fn times(&self, cost: Duration) -> bool {
        self.is_review || self.is_forced || cost >= SLOW_PASS
    }

    /// How many threads should share `total` work, of which `longest` cannot be divided.
    pub(crate) fn threads_for(&self, total: Duration, longest: Duration) -> usize {
        if self.is_forced {
            return self.thread_limit;
        }
        let threads = (total.as_nanos() / MIN_GAIN.as_nanos()).max(1);
        let threads = self.threads().min(threads.try_into().unwrap_or(usize::MAX));
        let gain = total - longest.max(total / threads as u32);
        if gain >= MIN_GAIN && self.misses < MAX_MISSES {
            threads
        } else {
            1
        }
    }

    /// Takes note that threads did `work` in `time`. Other programs may be using the cores.
    pub(crate) fn record_batch(&mut self, work: Duration, time: Duration) {
        self.has_used_threads = true;
        self.misses = if time < work {
            0
        } else {
            self.misses.saturating_add(1)
        };
    }

    fn threads(&self) -> usize {
        match self.thread_limit {
            0 | 1 => 1,
            limit => limit.min(threads::available()),
        }
    }
}

impl Default for ThreadPolicy {
    fn default() -> Self {
        Self {
            thread_limit: usize::MAX,
            is_forced: false,
            is_watching: false,
            is_review: false,
            has_used_threads: false,
            until_review: 0,
            misses: 0,
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    const MILLISECOND: Duration = Duration::from_millis(1);

    #[test]
    fn a_quick_game_times_few_ticks_and_no_pass() {
        let (mut thread_policy, mut timed) = (ThreadPolicy::default(), 0);
        for _ in 0..10 * TICKS_BETWEEN_REVIEWS {
            if thread_policy.begin_tick().is_some() {
                timed += 1;
                thread_policy.end_tick(SLOW_TICK / 2);
            }
            assert!(!thread_policy.is_watching());
        }
        assert_eq!(timed, if threads::ENABLED { 10 } else { 0 });
    }

    #[test]
    fn threads_are_used_only_where_they_gain() {
        let mut thread_policy = ThreadPolicy {
            thread_limit: 2,
            ..ThreadPolicy::default()
        };
        let two = thread_policy.threads();
        assert_eq!(thread_policy.threads_for(MILLISECOND, Duration::ZERO), two);
        assert_eq!(thread_policy.threads_for(MILLISECOND, MILLISECOND / 2), two);
        assert_eq!(thread_policy.threads_for(MILLISECOND, MILLISECOND), 1);
        assert_eq!(thread_policy.threads_for(MIN_GAIN, Duration::ZERO), 1);
        (0..MAX_MISSES).for_each(|_| thread_policy.record_batch(MILLISECOND, 2 * MILLISECOND));
        assert_eq!(thread_policy.threads_for(MILLISECOND, Duration::ZERO), 1);
    }
}
