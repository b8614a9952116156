//! What a search has found, as a bit for each point of the list that it has looked at.

/// The most words that need no allocation.
const FEW: usize = 4;
pub(super) const BITS: usize = u64::BITS as usize;

#[derive(Default)]
pub(crate) struct Hits {
    length: usize,
    few: [u64; FEW],
    /// In their place, if there are more.
    many: Vec<u64>,
}

impl Hits {
    /// All of so many points.
    pub(crate) fn all(count: usize) -> Self {
        let mut hits = Self::default();
        for (word, first) in hits.room(count).iter_mut().zip((0..count).step_by(BITS)) {
            *word = lowest(count - first);
        }
        hits
    }

    /// The words for so many points, to be written over.
    #[inline(always)]
    pub(super) fn room(&mut self, count: usize) -> &mut [u64] {
        self.length = count.div_ceil(BITS);
        if self.length > FEW {
            self.many.resize(self.length, 0);
        }
        self.words_mut()
    }

    /// Rising. An empty list stands for all ranks.
    #[inline(always)]
    pub(crate) fn ranks<'a>(&'a self, list: &'a [u32]) -> impl Iterator<Item = usize> {
        let mut words = self.few.get(..self.length).unwrap_or(&self.many).iter();
        let (mut word, mut first) = (words.next().copied().unwrap_or(0), 0);
        std::iter::from_fn(move || {
            while word == 0 {
                (word, first) = (*words.next()?, first + BITS);
            }
            let position = first + word.trailing_zeros() as usize;
            word &= word - 1;
            Some(list.get(position).map_or(position, |rank| *rank as usize))
        })
    }

    pub(crate) fn count(&self) -> usize {
        let words = self.few.get(..self.length).unwrap_or(&self.many);
        words.iter().map(|it| it.count_ones() as usize).sum()
    }

    /// Keeps those whose ranks pass the test.
    pub(super) fn retain(&mut self, list: &[u32], keeps: impl Fn(usize) -> bool) {
        for position in Vec::from_iter(self.ranks(&[])) {
            if !keeps(list.get(position).map_or(position, |rank| *rank as usize)) {
                self.words_mut()[position / BITS] &= !(1 << (position % BITS));
            }
        }
    }

    #[inline(always)]
    fn words_mut(&mut self) -> &mut [u64] {
        self.few.get_mut(..self.length).unwrap_or(&mut self.many)
    }
}

/// A word with so many of its lowest bits set, which are not none.
#[inline(always)]
pub(super) fn lowest(count: usize) -> u64 {
    u64::MAX >> (BITS - count.min(BITS))
}
