//! Random choices.

use std::cell::RefCell;

/// It rolls through a shared reference, so that a choice can be made from the generator's own lists.
pub struct Dice(RefCell<fastrand::Rng>);

impl Dice {
    pub fn new(seed: u64) -> Self {
        Self(RefCell::new(fastrand::Rng::with_seed(seed)))
    }

    /// The same on every platform, which a `usize` would not be.
    pub fn below(&self, bound: usize) -> usize {
        self.0.borrow_mut().u32(..bound as u32) as usize
    }

    /// With both ends.
    pub fn between(&self, low: usize, high: usize) -> usize {
        low + self.below(high - low + 1)
    }

    pub fn percent(&self, chance: usize) -> bool {
        self.below(100) < chance
    }

    pub fn word(&self, words: &[&'static str]) -> &'static str {
        words[self.below(words.len())]
    }

    /// The text, that often, or else nothing.
    pub fn maybe(&self, chance: usize, text: &'static str) -> &'static str {
        if self.percent(chance) { text } else { "" }
    }

    pub fn pick<'a, T: Clone + 'a>(&self, all: impl IntoIterator<Item = &'a T>) -> Option<T> {
        let all: Vec<_> = all.into_iter().collect();
        (!all.is_empty()).then(|| all[self.below(all.len())].clone())
    }

    pub fn shuffle<T>(&self, all: &mut [T]) {
        for last in (1..all.len()).rev() {
            all.swap(last, self.below(last + 1));
        }
    }
}
