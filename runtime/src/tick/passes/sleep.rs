//! Passes whose entities mostly sleep. Their turns begin with `if count > 0 { count -= 1; return }`,
//! and no other turn reaches that count. So all counts go down in vectors, and only the entities
//! that are awake take their turns. The benchmark `sleepers` measures the gain.

#![expect(unsafe_code, reason = "the walk of an ordered pass")]

use super::rows::{Loans, Row};
use crate::simd::{self, Vectorised};
use crate::tick::context::Context;
use crate::tick::fault::Outcome;
use crate::tick::program::{Program, Stored};
use crate::tick::state::Unit;
use crate::world::Filter;
use crate::{EntityId, List};

/// If more than one in so many is awake, listing them costs more than the others' turns.
const AWAKE_PART: usize = 16;
/// How many counts are tested at once.
const BLOCK: usize = 64;

impl<P: Program> Context<'_, P> {
    /// As [`Self::each`]. If it `is_paused`, each turn would return before it came to its count.
    #[inline]
    pub fn awake<T: Stored<P> + Copy>(
        &mut self,
        unit: Unit,
        filter: Filter,
        is_paused: bool,
        count: impl Fn(&mut T) -> &mut i32,
        turn: impl Fn(EntityId, &mut Self) -> Outcome,
    ) {
        self.begin_run(unit);
        let awake = self.count_down(filter, is_paused, &count);
        for entity in awake.unwrap_or_else(|| self.query(filter)).iter() {
            if self.is_alive(*entity) {
                self.take_turn(*entity, |game| turn(*entity, game));
            }
        }
        self.end_run();
    }

    /// The same for turns that borrow. Their components are hidden, so none is marked as changed.
    #[inline]
    pub fn awake_with<R: Row<P>, T: Stored<P> + Copy>(
        &mut self,
        unit: Unit,
        filter: Filter,
        _: Loans<R>,
        is_paused: bool,
        count: impl Fn(&mut T) -> &mut i32,
        turn: impl Fn(R::Item<'_>, EntityId, &mut Context<'_, P>) -> Outcome,
    ) {
        self.begin_run(unit);
        let awake = self.count_down(filter, is_paused, &count);
        let entities = awake.unwrap_or_else(|| self.query(filter));
        // SAFETY: `lending` takes the loans.
        self.lending::<R>(None, |game| unsafe { game.walk::<R>(&entities, &turn) });
        self.end_run();
    }

    /// Takes the sleepers' turns and gives the others in spawn order, or does nothing if those are many.
    fn count_down<T: Stored<P> + Copy>(
        &mut self,
        filter: Filter,
        is_paused: bool,
        count: &impl Fn(&mut T) -> &mut i32,
    ) -> Option<List<EntityId>> {
        if is_paused {
            return Some(List::default());
        }
        let (world, state) = self.parts_mut();
        let (storage, awake) = (&state.storage, state.awake.make_mut());
        let index = storage.indexes.get(filter);
        let most = index.rows(world).map(<[_]>::len).sum::<usize>() / AWAKE_PART;
        awake.clear();
        for &id in &index.tables {
            let table = &world.storages().tables[id];
            let (marks, entities) = (storage.registry.marks(table), table.entities());
            let is_few = simd::widest(ForAwake(
                storage.slice(T::COLUMN, table)?,
                count,
                |row: usize| {
                    awake.push(marks[row].handle(entities[row]));
                    awake.len() <= most
                },
            ));
            if !is_few {
                return None;
            }
        }
        for &id in &index.tables {
            simd::widest(CountDown(storage.slice_mut(T::COLUMN, world, id)?, count));
        }
        awake.sort_unstable();
        Some(state.awake.clone())
    }
}

/// Visits the rows that are awake while that gives `true`, and tells whether it always has.
struct ForAwake<'a, T, F, V>(&'a [T], &'a F, V);

impl<T: Copy, F: Fn(&mut T) -> &mut i32, V: FnMut(usize) -> bool> Vectorised
    for ForAwake<'_, T, F, V>
{
    type Output = bool;

    #[inline(always)]
    fn run<W>(self) -> bool {
        let Self(values, count, mut visit) = self;
        let count = |mut value: T| *count(&mut value);
        let mut search = |start: usize, block: &[T]| {
            let mut awake = (start..).zip(block).filter(|(_, it)| count(**it) <= 0);
            awake.all(|(row, _)| visit(row))
        };
        let (blocks, rest) = values.as_chunks::<BLOCK>();
        for (index, block) in blocks.iter().enumerate() {
            let least = block.iter().fold(1, |least, it| least.min(count(*it)));
            if least <= 0 && !search(index * BLOCK, block) {
                return false;
            }
        }
        search(blocks.len() * BLOCK, rest)
    }
}

struct CountDown<'a, T, F>(&'a mut [T], &'a F);

impl<T, F: Fn(&mut T) -> &mut i32> Vectorised for CountDown<'_, T, F> {
    type Output = ();

    #[inline(always)]
    fn run<W>(self) {
        for count in self.0.iter_mut().map(self.1) {
            *count -= i32::from(*count > 0);
        }
    }
}
