//! Finds what has no name in a later program by what it says, as a diff finds a line.

use gamelang_builtins::schema::Wording;

/// What something in the new program continues.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Source {
    /// The old one at this position.
    Old(usize),
    Nothing,
    /// Perhaps one of the old ones that are left over.
    Unclear,
}

/// For each new one, the old one that it continues. No old one is used twice.
///
/// What is unchanged is found first, wherever it has moved. What has kept its head or its body is
/// found next, if nothing else has as good a claim, or if it still stands in the same place among
/// as many changed neighbours.
pub(super) fn align(old: &[Wording], new: &[Wording]) -> Vec<Source> {
    let is_similar = |o: usize, n: usize| old[o].head == new[n].head || old[o].body == new[n].body;
    let mut pairs = Pairing::new(old.len(), new.len());
    pairs.join_in_order(|o, n| old[o] == new[n]);

    let (olds, news) = pairs.left_over();
    for &n in &news {
        if let Some(o) = only(olds.iter().filter(|o| is_similar(**o, n)))
            && only(news.iter().filter(|n| is_similar(*o, **n))).is_some()
        {
            pairs.join(*o, n);
        }
    }

    // Those that are left lie in gaps, each known by the old position of the pair above it.
    let (olds, news) = pairs.left_over();
    let mut unclear = Vec::new();
    for gap in [None]
        .into_iter()
        .chain(pairs.sources.clone().into_iter().flatten().map(Some))
    {
        let (olds, news) = pairs.gap(gap, &olds, &news);
        let facing = || olds.iter().copied().zip(news.iter().copied());
        if olds.len() == news.len() && facing().all(|(o, n)| is_similar(o, n)) {
            facing().for_each(|(o, n)| pairs.join(o, n));
        } else if !olds.is_empty() {
            unclear.extend(news);
        }
    }
    let (olds, _) = pairs.left_over();
    pairs.finish(|n| unclear.contains(&n) || olds.iter().any(|o| is_similar(*o, n)))
}

/// Pairs of an old and a new position, as far as they are known.
pub(super) struct Pairing {
    sources: Vec<Option<usize>>,
    is_taken: Vec<bool>,
}

impl Pairing {
    pub(super) fn new(old: usize, new: usize) -> Self {
        Self {
            sources: vec![None; new],
            is_taken: vec![false; old],
        }
    }

    /// Gives each new one that is left the first old one left that fits it.
    pub(super) fn join_in_order(&mut self, fits: impl Fn(usize, usize) -> bool) {
        for new in self.left_over().1 {
            let is_it = |old: &usize| !self.is_taken[*old] && fits(*old, new);
            if let Some(old) = (0..self.is_taken.len()).find(is_it) {
                self.join(old, new);
            }
        }
    }

    /// The old positions without a pair, and the new ones.
    pub(super) fn left_over(&self) -> (Vec<usize>, Vec<usize>) {
        let old = (0..self.is_taken.len()).filter(|it| !self.is_taken[*it]);
        let new = (0..self.sources.len()).filter(|it| self.sources[*it].is_none());
        (old.collect(), new.collect())
    }

    pub(super) fn finish(self, is_unclear: impl Fn(usize) -> bool) -> Vec<Source> {
        let source = |(new, source)| match source {
            Some(old) => Source::Old(old),
            None if is_unclear(new) => Source::Unclear,
            None => Source::Nothing,
        };
        self.sources.into_iter().enumerate().map(source).collect()
    }

    fn join(&mut self, old: usize, new: usize) {
        (self.sources[new], self.is_taken[old]) = (Some(old), true);
    }

    /// On each side, those of `olds` and `news` that directly follow the pair of the old one `above`.
    fn gap(
        &self,
        above: Option<usize>,
        olds: &[usize],
        news: &[usize],
    ) -> (Vec<usize>, Vec<usize>) {
        let run = |above: Option<usize>, left: &[usize]| {
            let first = above.map_or(0, |above| above + 1);
            Vec::from_iter((first..).take_while(|it| left.binary_search(it).is_ok()))
        };
        let partner = above.and_then(|_| self.sources.iter().position(|it| *it == above));
        (run(above, olds), run(partner, news))
    }
}

fn only<T>(mut items: impl Iterator<Item = T>) -> Option<T> {
    items.next().filter(|_| items.next().is_none())
}

#[cfg(test)]
mod tests {
    use super::*;

    /// A word is a head and a body. The result has a position, `-` for nothing or `?` for unclear.
    fn aligned(old: &str, new: &str) -> String {
        let wordings = |text: &str| {
            let wording = |word: &str| Wording {
                head: word.as_bytes()[0].into(),
                body: word.as_bytes()[1].into(),
            };
            Vec::from_iter(text.split_whitespace().map(wording))
        };
        let shown = |source| match source {
            Source::Old(position) => position.to_string(),
            Source::Nothing => "-".to_owned(),
            Source::Unclear => "?".to_owned(),
        };
        String::from_iter(align(&wordings(old), &wordings(new)).into_iter().map(shown))
    }

    #[test]
    fn what_is_unchanged_is_found_wherever_it_stands() {
        assert_eq!(aligned("1a 2b", "2b"), "1");
        assert_eq!(aligned("1a", "2b 1a"), "-0");
        assert_eq!(aligned("1a", "2a 1a 1b"), "-0-");
        assert_eq!(aligned("1a 2b 1a", "2b 1a 1a"), "102");
        assert_eq!(aligned("1a 2b", "2b 3c"), "1-");
    }

    #[test]
    fn half_of_it_may_change() {
        assert_eq!(aligned("1a 2b", "2c 3a"), "10");
        assert_eq!(aligned("1a", "2b 3a"), "-0");
        assert_eq!(aligned("1a 2a 5x 6a", "3a 4a 5x 7a"), "0123");
    }

    #[test]
    fn a_guess_is_never_made() {
        assert_eq!(aligned("1a 2b", "2a"), "?");
        assert_eq!(aligned("1a", "1b 2a"), "??");
        assert_eq!(aligned("1a 2b", "1a 3c"), "0?");
    }
}
