//! The snapshots that a replay seeks from.

/// The most that are spread over all that has been played.
const MAX_SPREAD: usize = 48;
/// The most that are kept from the ends of seeks.
const MAX_RECENT: usize = 16;
/// The ticks between spread ones, until there are too many.
const FIRST_INTERVAL: u32 = 64;

/// A bounded number of snapshots, each with its position.
pub(super) struct Keyframes<S> {
    /// One at each multiple of `interval` that has been reached.
    spread: Vec<S>,
    interval: u32,
    /// Ever closer together toward the goal of a seek, so that stepping back from there is cheap
    /// however long the interval has grown. The oldest is first.
    recent: Vec<(u32, S)>,
}

impl<S> Keyframes<S> {
    pub(super) fn new(start: S) -> Self {
        Self {
            spread: vec![start],
            interval: FIRST_INTERVAL,
            recent: Vec::new(),
        }
    }

    /// The last one that is not after a position.
    pub(super) fn before(&self, position: u32) -> (u32, &S) {
        let index = ((position / self.interval) as usize).min(self.spread.len() - 1);
        let spread = (index as u32 * self.interval, &self.spread[index]);
        let recent = self.recent.iter().map(|(at, snapshot)| (*at, snapshot));
        let nearer = recent.filter(|(at, _)| (spread.0..=position).contains(at));
        nearer.max_by_key(|(at, _)| *at).unwrap_or(spread)
    }

    /// Hears of each position that is reached, and how many ticks a seek has still to go.
    pub(super) fn pass(&mut self, position: u32, to_go: u32, take: impl FnOnce() -> S) {
        if u64::from(position) == self.spread.len() as u64 * u64::from(self.interval) {
            self.spread.push(take());
            if self.spread.len() > MAX_SPREAD {
                self.spread = self.spread.drain(..).step_by(2).collect();
                self.interval *= 2;
            }
        } else if to_go.is_power_of_two() && (4..self.interval).contains(&to_go) {
            if self.recent.len() == MAX_RECENT {
                // Those ahead go first: a step back has no use for them.
                let ahead = self
                    .recent
                    .iter()
                    .position(|(at, _)| *at > position + to_go);
                self.recent.remove(ahead.unwrap_or(0));
            }
            self.recent.push((position, take()));
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn hours_of_play_keep_few_snapshots_and_stepping_back_stays_cheap() {
        const END: u32 = 1_000_000;
        let mut keyframes = Keyframes::new(0);
        for position in 1..=END {
            keyframes.pass(position, 0, || position);
        }
        let mut ticks = 0;
        for goal in (END - 50_000..END).rev() {
            let (from, &snapshot) = keyframes.before(goal);
            assert!(snapshot == from && from <= goal);
            for position in from + 1..=goal {
                keyframes.pass(position, goal - position, || position);
            }
            ticks += goal - from;
            assert!(keyframes.spread.len() + keyframes.recent.len() <= 64);
        }
        assert!(ticks < 50_000 * 20, "{ticks}");
    }
}
