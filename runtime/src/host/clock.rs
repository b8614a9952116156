//! The fixed timestep: from real time to whole ticks and a remainder.

use std::time::Duration;

const NANOSECONDS: u128 = 1_000_000_000;

/// Counts in integers, so that how time is cut into frames never changes how many ticks it holds.
pub(crate) struct Clock {
    pub(crate) tick_rate: u32,
    /// The time not yet spent, in billionths of a tick.
    remainder: u128,
    /// The host's choice, if it has made one.
    pub(super) catch_up_limit: Option<u32>,
}

impl Clock {
    pub(crate) fn new(tick_rate: u32) -> Self {
        Self {
            tick_rate,
            remainder: 0,
            catch_up_limit: None,
        }
    }

    /// The ticks that are due. Those beyond the limit are dropped, or a slow machine would fall
    /// further behind with each frame.
    pub(crate) fn advance(&mut self, elapsed: Duration) -> u32 {
        // An eighth of a second: a hitch is made up for, and a breakpoint is not.
        let limit = (self.catch_up_limit).unwrap_or(self.tick_rate.div_ceil(8).max(2));
        let total = self.remainder + elapsed.as_nanos() * u128::from(self.tick_rate);
        self.remainder = total % NANOSECONDS;
        (total / NANOSECONDS).min(limit.into()) as u32
    }

    pub(crate) fn alpha(&self) -> f32 {
        (self.remainder as f64 / NANOSECONDS as f64) as f32
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_rest_of_a_frame_becomes_alpha() {
        let mut clock = Clock::new(50);
        assert_eq!(clock.advance(Duration::from_millis(45)), 2);
        assert_eq!(clock.alpha(), 0.25);
        assert_eq!(clock.advance(Duration::from_millis(15)), 1);
        assert_eq!(clock.alpha(), 0.0);
    }

    #[test]
    fn a_long_stall_is_not_made_up_for() {
        let mut clock = Clock::new(60);
        assert_eq!(clock.advance(Duration::MAX), 8);
        assert!(clock.advance(Duration::ZERO) == 0 && clock.alpha() <= 1.0);
    }
}
