//! One vector of lanes on its way through a list. What the loop changes stays in registers.
//!
//! rustc makes vectors of these loops only while each array is a local of its own, and each load of
//! one comes before its first store. Check the benchmark `boids` after a change.

#![expect(
    clippy::needless_range_loop,
    reason = "a lane has a place in several arrays"
)]

use std::array::from_fn;
use std::cell::Cell;
use std::marker::PhantomData;
use std::ops::{Deref, Range};

use gamelang_builtins::guess::Check;

use super::lane::{InLane, WIDTH, Words};

type Vector = [u32; WIDTH];

/// The lanes in one round of a loop that changes `N` words, from `FIRST` on.
pub struct Walkers<'a, W, const FIRST: usize, const N: usize> {
    words: &'a Words,
    first_lane: usize,
    carried: &'a mut [Vector; N],
    /// How many rounds the plain loop has had so far.
    rounds: &'a mut [i32; WIDTH],
    failures: &'a mut Vector,
    width: PhantomData<W>,
}

/// One lane's part of that.
pub struct Walker<'a, const FIRST: usize, const N: usize> {
    words: &'a Words,
    position: usize,
    carried: [Cell<u32>; N],
    check: Check,
}

impl<W, const FIRST: usize, const N: usize> Walkers<'_, W, FIRST, N> {
    /// Takes at most `WIDTH` lanes through the list. They are exceptions if there is none, and so
    /// is each that counts more than `most_rounds`.
    #[inline(always)]
    pub(super) fn walk(
        words: &Words,
        lanes: Range<u8>,
        most_rounds: i32,
        list: Option<&[u32]>,
        round: impl Fn(u32, Walkers<'_, W, FIRST, N>) -> Option<()>,
    ) {
        let (first_lane, count) = (usize::from(lanes.start), lanes.len());
        let cells = |word: usize| &words.values[FIRST + word][first_lane..][..WIDTH];
        let (mut carried, mut rounds, mut failures) = ([[0; WIDTH]; N], [0; WIDTH], [0; WIDTH]);
        for word in 0..N {
            carried[word] = load(cells(word));
        }
        let mut has_failed = list.is_none();
        for &element in list.unwrap_or_default() {
            let walkers = Walkers {
                words,
                first_lane,
                carried: &mut carried,
                rounds: &mut rounds,
                failures: &mut failures,
                width: PhantomData,
            };
            has_failed |= round(element, walkers).is_none();
        }
        let flags = &words.exceptions[first_lane..][..WIDTH];
        let old = load(flags);
        for lane in 0..WIDTH {
            failures[lane] |= old[lane] | u32::from(has_failed | (rounds[lane] > most_rounds));
        }
        store(flags, failures, count);
        for word in 0..N {
            store(cells(word), carried[word], count);
        }
    }

    /// The arithmetic of the round. It gives whether the plain loop has this round.
    #[inline(always)]
    pub fn compute(self, stage: impl Fn(&Walker<'_, FIRST, N>) -> bool) -> Option<()> {
        let mut next = [[0; WIDTH]; N];
        for lane in 0..WIDTH {
            let walker = Walker {
                words: self.words,
                position: self.first_lane + lane,
                carried: from_fn(|word| Cell::new(self.carried[word][lane])),
                check: Check::default(),
            };
            self.rounds[lane] += i32::from(stage(&walker));
            self.failures[lane] |= u32::from(walker.has_failed());
            for word in 0..N {
                next[word][lane] = walker.carried[word].get();
            }
        }
        // Stores in place would become masked ones, which are slow.
        *self.carried = next;
        Some(())
    }
}

impl<const FIRST: usize, const N: usize> Walker<'_, FIRST, N> {
    #[inline(always)]
    pub fn take<T: InLane>(&self, word: usize) -> T {
        T::join(
            #[inline(always)]
            |offset| self.word(word + offset).get(),
        )
    }

    #[inline(always)]
    pub fn put<T: InLane>(&self, word: usize, value: T) {
        value.split(
            #[inline(always)]
            |offset, bits| self.word(word + offset).set(bits),
        );
    }

    #[inline(always)]
    fn word(&self, word: usize) -> &Cell<u32> {
        match self.carried.get(word.wrapping_sub(FIRST)) {
            Some(carried) => carried,
            None => &self.words.values[word][self.position],
        }
    }
}

/// If the check fails, the row takes the plain turn.
impl<const FIRST: usize, const N: usize> Deref for Walker<'_, FIRST, N> {
    type Target = Check;

    #[inline(always)]
    fn deref(&self) -> &Check {
        &self.check
    }
}

#[inline(always)]
fn load(cells: &[Cell<u32>]) -> Vector {
    let mut vector = [0; WIDTH];
    for lane in 0..WIDTH {
        vector[lane] = cells[lane].get();
    }
    vector
}

/// Stores the first `count` lanes. The others are the next vector's.
#[inline(always)]
fn store(cells: &[Cell<u32>], mut new: Vector, count: usize) {
    static MASKS: [Vector; 2] = [[u32::MAX; WIDTH], [0; WIDTH]];
    let (old, own) = (
        load(cells),
        &MASKS.as_flattened()[WIDTH - count.min(WIDTH)..][..WIDTH],
    );
    for lane in 0..WIDTH {
        new[lane] = new[lane] & own[lane] | old[lane] & !own[lane];
    }
    for lane in 0..WIDTH {
        cells[lane].set(new[lane]);
    }
}
