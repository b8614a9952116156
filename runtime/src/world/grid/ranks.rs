//! The short, sorted lists of positions that a search of the grid gives.

/// The most that need no allocation.
const FEW: usize = 32;
/// The most that are sorted without a branch.
const COUNTED: usize = 12;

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

    pub(crate) fn set_to_all(&mut self, length: usize) {
        *self = Self::default();
        (0..length as u32).for_each(|rank| self.push(rank));
    }

    /// Fills the empty list with the candidates whose bits are set, sorted.
    #[inline(always)]
    pub(super) fn set_to_chosen(&mut self, candidates: &[u32; 32], mut chosen: u32) {
        let length = chosen.count_ones() as usize;
        let mut take = || {
            let rank = candidates[chosen.trailing_zeros() as usize % 32];
            chosen &= chosen.wrapping_sub(1);
            rank
        };
        self.length = length;
        if length > COUNTED {
            self.few[..length].fill_with(take);
            return self.sort();
        }
        // A rank's place is the number of smaller ones, which needs no branch.
        let mut ranks = [0; COUNTED];
        for (position, rank) in ranks.iter_mut().enumerate() {
            let padding = if position < length { 0 } else { i32::MAX };
            *rank = take().cast_signed() | padding;
        }
        let mut places = [0_u32; COUNTED];
        for other in ranks {
            for (place, rank) in places.iter_mut().zip(ranks) {
                *place += u32::from(other < rank);
            }
        }
        for (place, rank) in places.into_iter().zip(ranks) {
            self.few[place as usize % FEW] = rank.cast_unsigned();
        }
    }

    pub(crate) fn push(&mut self, rank: u32) {
        if self.length == FEW {
            self.many.extend(self.few);
        }
        match self.few.get_mut(self.length) {
            Some(place) => *place = rank,
            None => self.many.push(rank),
        }
        self.length += 1;
    }

    pub(crate) fn sort(&mut self) {
        (self.few.get_mut(..self.length).unwrap_or(&mut self.many)).sort_unstable();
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
