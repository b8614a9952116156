//! Loops over a query that skip the rounds in which nothing would happen.

use std::borrow::Cow;
use std::ops::Range;

use gamelang_builtins::Cause;
use gamelang_builtins::guess::Check;

use super::context::{Access, Context};
use super::program::Program;
use crate::simd::{self, Vectorised};
use crate::world::{CHUNK, Filter, Gathered, GatheredRow, Shared, Transposed};

/// Where a search finds a round sooner than this, it has not paid.
const NEAR: usize = 8;
const LONGEST_REST: usize = 1024;

/// The rounds of a loop that are still to come.
pub struct Rounds<'a, P, G: Gathered<P>> {
    rows: Shared<'a, GatheredRow<P, G>>,
    /// The same without the handles. Without this copy all rounds run.
    values: Option<Cow<'a, Transposed<G::Values>>>,
    next: usize,
    /// The rounds that the last search has passed over.
    skipped: Range<usize>,
    /// As the loop began, when all its entities were alive.
    census: Census,
    /// All rounds before this one run, and so many will the next time that a search has not paid.
    resting_until: usize,
    rest: usize,
}

/// What changes whenever an entity dies.
type Census = (usize, usize, u64);

/// Finds the first of the values, from a position on, that passes the test.
struct Search<'a, T, F>(&'a Transposed<T>, usize, F);

impl<'a, P: Program> Context<'a, P> {
    /// [`Self::gather`] for a loop that has a sieve.
    #[inline]
    pub fn rounds<G: Gathered<P>>(&mut self, filter: Filter) -> Rounds<'a, P, G> {
        let rows = self.gather::<G>(filter);
        let values = match self.access {
            _ if rows.len() < CHUNK => None,
            // Threads would contend for a reference count.
            Access::Frozen { state, .. } => state
                .storage
                .values::<P, G>(filter, &rows)
                .map(Cow::Borrowed),
            _ => (self.state().storage.values::<P, G>(filter, &rows))
                .map(|it| Cow::Owned(it.clone())),
        };
        Rounds {
            resting_until: 0,
            values,
            rows,
            next: 0,
            skipped: 0..0,
            census: self.census(),
            rest: NEAR,
        }
    }
}

impl<P: Program> Context<'_, P> {
    #[inline]
    fn census(&self) -> Census {
        let (state, registry) = (self.state(), &self.state().storage.registry);
        (
            state.queue.dead.len(),
            registry.population,
            registry.spawned,
        )
    }
}

impl<P: Program, G: Gathered<P>> Rounds<'_, P, G> {
    /// Pays what the skipped rounds would have, in a loop that pays round by round.
    #[inline]
    pub fn pay_for_skipped(&mut self, game: &mut Context<'_, P>, steps: i32) -> Result<(), Cause> {
        let skipped = &self.rows[std::mem::take(&mut self.skipped)];
        let count = match game.census() == self.census {
            true => skipped.len(),
            false => skipped.iter().filter(|row| game.is_alive(row.0)).count(),
        };
        game.turn
            .meter
            .pay_each(count as u64, steps.unsigned_abs().into())
    }

    /// The next round that may do something, with its position. `sieve` gives a test that is false
    /// only for the others. It is asked anew each time, since a round may change what it reads.
    #[inline(always)]
    pub fn next<F: Fn(G::Values, &Check) -> bool>(
        &mut self,
        sieve: impl FnOnce() -> Option<F>,
    ) -> Option<(i32, GatheredRow<P, G>)> {
        if let Some(values) = self
            .values
            .as_deref()
            .filter(|_| self.next >= self.resting_until)
        {
            let search = sieve().map(|test| Search(values, self.next, test));
            let found = search.map_or(Some(self.next), simd::widest);
            let found = found.unwrap_or(usize::MAX).min(self.rows.len());
            self.skipped = self.next..found;
            if found - self.next < NEAR {
                self.resting_until = found + self.rest;
                self.rest = LONGEST_REST.min(2 * self.rest);
            }
            self.next = found;
        }
        let row = *self.rows.get(self.next)?;
        self.next += 1;
        Some((self.next as i32 - 1, row))
    }
}

impl<T: Copy, F: Fn(T, &Check) -> bool> Vectorised for Search<'_, T, F> {
    type Output = Option<usize>;

    /// It looks for a chunk first, since a position costs more than a yes or a no.
    #[inline(always)]
    fn run<W>(self) -> Option<usize> {
        let Self(values, from, test) = self;
        let mut first = from / CHUNK * CHUNK;
        for chunk in values.chunks(from / CHUNK) {
            let mut any = false;
            for position in 0..CHUNK {
                any |= passes(&test, chunk.get(position));
            }
            if any {
                let mut bits = 0_u32;
                for position in 0..CHUNK {
                    bits |= u32::from(passes(&test, chunk.get(position))) << position;
                }
                bits &= u32::MAX << from.saturating_sub(first);
                if bits != 0 {
                    return Some(first + bits.trailing_zeros() as usize);
                }
            }
            first += CHUNK;
        }
        None
    }
}

#[inline(always)]
fn passes<T>(test: &impl Fn(T, &Check) -> bool, value: T) -> bool {
    let check = Check::default();
    test(value, &check) | check.has_failed()
}
