//! The rising lists of ranks that a search gives.

/// The most that need no allocation.
const FEW: usize = 64;

pub(crate) struct Ranks {
    length: usize,
    few: [u32; FEW],
    /// All of them, if there are more than `FEW`.
    many: Vec<u32>,
}

impl Ranks {
    #[inline]
    pub(crate) fn as_slice(&self) -> &[u32] {
        self.few.get(..self.length).unwrap_or(&self.many)
    }

    /// Adds the candidates whose bits are set.
    #[inline(always)]
    pub(super) fn extend(&mut self, candidates: &[u32], mut chosen: u64) {
        let mut length = self.length;
        while chosen != 0 {
            let rank = candidates[chosen.trailing_zeros() as usize];
            match self.few.get_mut(length) {
                Some(place) => *place = rank,
                None => self.spill(rank),
            }
            (length, chosen) = (length + 1, chosen & (chosen - 1));
        }
        self.length = length;
    }

    #[inline]
    pub(crate) fn push(&mut self, rank: u32) {
        self.extend(&[rank], 1);
    }

    #[inline]
    fn spill(&mut self, rank: u32) {
        if self.many.is_empty() {
            self.many.reserve(4 * FEW);
            self.many.extend(self.few);
        }
        self.many.push(rank);
    }
}

impl Default for Ranks {
    #[inline]
    fn default() -> Self {
        Self {
            length: 0,
            few: [0; FEW],
            many: Vec::new(),
        }
    }
}
