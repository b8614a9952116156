//! The period of an `every`, which need not be a whole number of ticks.

use crate::maths;

/// A fraction of ticks, at least 1, in one `Int`. A whole number stands for itself. Any other is
/// negative, and has its numerator above the ten bits of its denominator.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Period(pub i32);

const DENOMINATORS: i64 = 1 << 10;
const NUMERATORS: i64 = 1 << 21;
/// A few steps of a `Float`: how far off seconds may be and still mean whole ticks.
const TOLERANCE: f64 = 1.0 / (1 << 21) as f64;

impl Period {
    /// The simplest fraction of ticks that these seconds can mean: `0.1` is 6 ticks at 60 a second,
    /// though no `Float` is exactly a tenth.
    pub fn of_seconds(seconds: f32, tick_rate: i32) -> Self {
        let whole = || Self(maths::seconds_to_ticks(seconds, tick_rate));
        Self::fractional(f64::from(seconds) * f64::from(tick_rate)).unwrap_or_else(whole)
    }

    /// Whether these seconds are less than the shortest period.
    pub fn is_under_a_tick(seconds: f32, tick_rate: i32) -> bool {
        f64::from(seconds) * f64::from(tick_rate) < 1.0 - TOLERANCE
    }

    /// The same time where ticks come `factor` times as fast.
    pub fn scaled(self, factor: f64) -> Self {
        let (numerator, denominator) = self.fraction();
        let ticks = numerator as f64 / denominator as f64 * factor;
        Self::fractional(ticks).unwrap_or(Self(1.max((ticks + 0.5) as i32)))
    }

    /// Whether a period ends in the tick with this number, counting from 1.
    #[inline]
    pub fn is_due(self, count: i32) -> bool {
        if self.is_whole() {
            return count % self.0 == 0;
        }
        let (numerator, denominator) = self.fraction();
        (i64::from(count) * denominator).rem_euclid(numerator.max(1)) < denominator
    }

    /// The ticks to the next firing, and its phase, from one with this phase. The first has 0.
    pub fn next(self, phase: u16) -> (u32, u16) {
        let (numerator, denominator) = self.fraction();
        let (numerator, denominator) = (numerator as u32, denominator.max(1) as u32);
        // The phase is how late the firing came, in parts of a tick.
        let left = numerator.saturating_sub(u32::from(phase) % denominator);
        let ticks = left.div_ceil(denominator).max(1);
        (ticks, (ticks * denominator - left) as u16)
    }

    #[inline]
    pub fn is_whole(self) -> bool {
        self.0 > 0
    }

    /// Whether a game could hold it.
    pub fn is_valid(self) -> bool {
        let (numerator, denominator) = self.fraction();
        (1..=numerator).contains(&denominator)
    }

    #[inline]
    fn fraction(self) -> (i64, i64) {
        match i64::from(self.0) {
            whole @ 1.. => (whole, 1),
            packed => (-packed / DENOMINATORS, -packed % DENOMINATORS),
        }
    }

    /// The first convergent of the continued fraction that is near enough, unless that is whole.
    fn fractional(ticks: f64) -> Option<Self> {
        if !(1.0..NUMERATORS as f64).contains(&ticks) {
            return None;
        }
        let (mut before, mut best) = ((1, 0), (ticks as i64, 1));
        let mut rest = ticks - best.0 as f64;
        // Fractions lie close together, so one must be within a single step.
        let tolerance = |denominator| match denominator {
            1 => TOLERANCE,
            _ => f64::from(f32::EPSILON),
        };
        while (best.0 as f64 / best.1 as f64 - ticks).abs() > ticks * tolerance(best.1) {
            let term = ((1.0 / rest) as i64).min(DENOMINATORS);
            let next = (term * best.0 + before.0, term * best.1 + before.1);
            if next.0 >= NUMERATORS || next.1 >= DENOMINATORS {
                break;
            }
            (before, best, rest) = (best, next, 1.0 / rest - term as f64);
        }
        (best.1 > 1).then(|| Self(-(best.0 * DENOMINATORS + best.1) as i32))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn written_seconds_fire_exactly_as_often_as_they_say() {
        for rate in [25, 30, 60, 144] {
            for thousandths in 40..=1000 {
                let period = Period::of_seconds(thousandths as f32 / 1000.0, rate);
                assert!(period.is_valid());
                assert_eq!(period.is_whole(), thousandths * rate % 1000 == 0);
                let (mut tick, mut phase) = (0, 0);
                for _ in 0..1000 {
                    let ticks;
                    (ticks, phase) = period.next(phase);
                    tick += ticks as i32;
                    assert!(period.is_due(tick));
                }
                assert_eq!(tick, thousandths * rate, "{thousandths} ms at {rate}");
            }
        }
    }

    #[test]
    fn no_period_is_under_a_tick() {
        for seconds in [0.01, 0.0, -3.0, f32::NAN, 1.0 / 60.0] {
            assert_eq!(Period::of_seconds(seconds, 60), Period(1));
        }
        assert_eq!(Period::of_seconds(f32::INFINITY, 60), Period(i32::MAX));
        assert_eq!(Period(15).scaled(0.5), Period::of_seconds(0.125, 60));
        assert_eq!(Period(1).scaled(0.25), Period(1));
    }
}
