//! Loops over `near` in lanes. The rows take their turns tile by tile, and those of one tile walk
//! its list together. A lane is a searcher and not a neighbour, so each still meets its own in spawn
//! order. The benchmarks `near` and `boids` gain from it.

#![expect(
    unsafe_code,
    reason = "references into table columns beside a shared world"
)]

use std::any::TypeId;
use std::hint::{black_box, select_unpredictable};
use std::sync::Arc;

use super::grouping::BLOCK;
use super::lane::{Lane, WIDTH};
use super::lanes::{Item, Kernels, Lanes, Scratch};
use super::rows::{Loans, Row, assert_apart};
use super::walkers::Walkers;
use crate::tick::context::{Context, Slice};
use crate::tick::fault::Outcome;
use crate::tick::program::{Program, Stored};
use crate::tick::state::{Outbox, Unit};
use crate::world::{
    Crowd, Filter, Gathered, Grid, PLAIN_RADII, Point, Points, Searcher, Storage, Use,
};
use crate::{EntityId, Vec3};

/// Fewer searches are not worth a crowd, nor are fewer than one for so many points.
const MIN_SEARCHES: usize = 64;
const MAX_POINTS_FOR_A_SEARCH: usize = 3;
/// A search that is more than this many times as wide as the usual one goes alone.
const MAX_SPREAD: f32 = 3.0;
const CACHE_LINE: usize = 64;

/// What the kernels of a pass search for.
pub trait Searches: Kernels {
    const FILTER: Filter;
    /// The one that wraps the vector.
    type Component: Stored<Self::Program> + Copy;
    type Vector: Point;
    /// What the loops read of each neighbour.
    type Others: Gathered<Self::Program>;
    /// One for each loop.
    type Radii: AsRef<[f32]>;

    fn vector(component: &Self::Component) -> Self::Vector;

    /// Where a row searches from and how far, unless it does not. This must not change the row.
    fn search(
        row: Item<'_, Self>,
        lane: &Lane<'_>,
        game: &Context<'_, Self::Program>,
    ) -> Option<(Self::Vector, Self::Radii)>;
}

type Values<K> = <<K as Searches>::Others as Gathered<<K as Kernels>::Program>>::Values;

/// A point's slot and components. Few loops need the rest of its handle.
type Other<K> = (u32, Values<K>);

impl<P: Program> Context<'_, P> {
    /// [`Self::lanes`] for a pass whose kernels search.
    #[inline]
    pub fn tiles<K: Searches<Program = P>>(
        &mut self,
        unit: Unit,
        filter: Filter,
        _: Loans<K::Row>,
        _: K,
        turn: impl Fn(Item<'_, K>, EntityId, &mut Context<'_, P>) -> Outcome + Send + Sync + 'static,
    ) {
        self.begin_run(unit);
        let crowd = self.crowd::<K>(filter);
        self.finish_columns::<K::Row>(unit, filter, move |slice, outbox| {
            // A turn that is taken again comes by its row.
            let crowd = crowd.as_deref().filter(|_| slice.budget.is_none());
            // SAFETY: `finish_columns` takes the loans. The slices hand out each position of a
            // table once, and the crowd has each of its rows at one.
            unsafe { slice.run_lanes::<K>(crowd, outbox, &turn) };
        });
    }

    /// Nothing if the rows are better off searching one by one.
    #[inline(never)]
    fn crowd<K: Searches<Program = P>>(&mut self, filter: Filter) -> Option<Arc<Crowd>> {
        let (fewest, column) = (
            self.fewest_searches(filter, K::FILTER)?,
            K::Component::COLUMN,
        );
        let kept = &mut self.grid_mut(K::FILTER, column).crowds;
        let last = kept.extract_if(.., |it| it.0 == TypeId::of::<K>()).next();
        let mut crowd = (last.and_then(|it| Arc::into_inner(it.1))).unwrap_or_default();
        let is_filled = self.fill_crowd::<K>(&mut crowd, filter, fewest).is_some();
        let (crowd, kept) = (
            Arc::new(crowd),
            &mut self.grid_mut(K::FILTER, column).crowds,
        );
        kept.push((TypeId::of::<K>(), Arc::clone(&crowd)));
        is_filled.then_some(crowd)
    }

    /// How many of a pass's rows must search for a crowd to pay, unless there can be none.
    fn fewest_searches(&self, pass: Filter, searched: Filter) -> Option<usize> {
        let (world, state) = self.parts();
        let indexes = &state.storage.indexes;
        let count = |filter| {
            indexes
                .get(filter)
                .rows(world)
                .map(<[_]>::len)
                .sum::<usize>()
        };
        let fewest = match state.scheduler.thread_policy.is_forced {
            true => 1,
            false => MIN_SEARCHES.max(count(searched) / MAX_POINTS_FOR_A_SEARCH),
        };
        let is_whole = |it: Slice<'_, P>| {
            indexes.runs(pass, it.table, it.rows.clone()).next() == Some(it.rows)
        };
        (count(pass) >= fewest && self.slices(pass).all(is_whole)).then_some(fewest)
    }

    fn fill_crowd<K: Searches<Program = P>>(
        &mut self,
        crowd: &mut Crowd,
        filter: Filter,
        fewest: usize,
    ) -> Option<()> {
        let radii = self.find_centres::<K>(filter, f32::INFINITY, &mut crowd.centres);
        if radii.count < fewest {
            return None;
        }
        self.read_exactly(K::FILTER, K::vector);
        let reach = crowd.begin(radii.for_tiles(), searched_points::<K>(self.storage().1));
        if radii.widest > reach.to_bits() {
            self.find_centres::<K>(filter, reach, &mut crowd.centres);
        }
        (self.slices(filter)).for_each(|it| crowd.add_table(it.table.entities()));
        // They are read at random, so they come last and are still in the cache.
        let (world, storage) = self.storage();
        let is_whole = crowd.add_others::<Other<K>>(|all| {
            let entities = &searched_points::<K>(storage).entities;
            let other = |(entity, values): (EntityId, _)| (entity.slot, values);
            storage.read_all::<P, K::Others, _>(world, K::FILTER, entities, all, other)
        });
        is_whole.then_some(())
    }

    /// Lists where each row searches from, if it does so with plain radii within the reach.
    #[inline(never)]
    fn find_centres<K: Searches<Program = P>>(
        &mut self,
        filter: Filter,
        reach: f32,
        centres: &mut Vec<Vec3>,
    ) -> Radii {
        assert_apart::<P, K::Row>(Use::Read);
        centres.resize(self.slices(filter).map(|it| it.rows.len()).sum(), Vec3::NAN);
        let ((world, state), scratch) = (self.parts_mut(), Scratch::take());
        K::Row::loans(&mut |loan| state.storage.lend(world, loan));
        // Nothing can be posted through a shared reference.
        let (mut radii, mut unused, mut rest) =
            (Radii::default(), Outbox::default(), &mut centres[..]);
        let suitable = *PLAIN_RADII.start()..=PLAIN_RADII.end().min(reach);
        for slice in self.slices(filter) {
            let (table, storage) = (slice.table, &slice.state.storage);
            let game = Context::frozen(slice.world, slice.state, &mut unused, self.turn);
            let places = rest.split_off_mut(..slice.rows.len()).unwrap_or_default();
            let Some(start) = K::Row::start(K::Row::keys(storage), table, slice.world, storage)
            else {
                continue;
            };
            for (row, (place, entity)) in places
                .iter_mut()
                .zip(storage.registry.handles(table))
                .enumerate()
            {
                // SAFETY: The loans are taken, the row is the table's, and no other item is alive.
                let item = unsafe { K::Row::item(start, row) };
                let lane = Lane::new(&scratch.words, 0, entity, game.turn.key);
                *place = match K::search(item, &lane, &game) {
                    Some((centre, all)) if all.as_ref().iter().all(|it| suitable.contains(it)) => {
                        radii.add(
                            all.as_ref()
                                .iter()
                                .fold(0, |most, it| it.to_bits().max(most)),
                        );
                        centre.in_space()
                    }
                    _ => Vec3::NAN,
                };
            }
        }
        let state = self.state_mut();
        K::Row::loans(&mut |loan| state.storage.take_back(loan, None));
        scratch.put_back();
        radii
    }
}

/// The radii of a pass's searches, by their bits. The mean of those is about that of the logarithms.
#[derive(Default)]
struct Radii {
    count: usize,
    sum: u64,
    widest: u32,
}

impl Radii {
    #[inline(always)]
    fn add(&mut self, bits: u32) {
        self.count += 1;
        self.sum += u64::from(bits);
        self.widest = self.widest.max(bits);
    }

    /// The radius of tiles that serve most of them, if there are any.
    fn for_tiles(&self) -> f32 {
        let usual = f32::from_bits((self.sum / self.count as u64) as u32);
        f32::from_bits(self.widest).min(MAX_SPREAD * usual)
    }
}

#[inline]
fn searched_points<K: Searches>(storage: &Storage) -> &Points {
    let grid = storage.indexes.get(K::FILTER).grid(K::Component::COLUMN);
    grid.and_then(Grid::exact_points)
        .expect("the pass has read them, and cannot change them")
}

impl<K: Searches, W> Lanes<'_, K, W> {
    /// A loop over `near`, which changes `N` words from `FIRST` on. `round` gets each entity that
    /// may be near some of the walkers, and gives nothing if they must take the plain turn. A round
    /// of each of the kernel's loops together costs at most `steps`.
    #[inline(always)]
    pub fn near<const FIRST: usize, const N: usize>(
        &mut self,
        steps: u32,
        round: impl Fn((EntityId, Values<K>), Walkers<'_, W, FIRST, N>) -> Option<()>,
    ) {
        let (crowd, words, rows) = (
            self.crowd.expect("it is a tiled pass"),
            self.words,
            self.rows,
        );
        let (others, all) = (crowd.others::<Other<K>>(), self.table.searchers);
        let (searchers, before) = (&all[self.first..], &all[self.first.saturating_sub(1)]);
        let ahead =
            &others[crowd.new_places(before, &searchers[usize::from(rows[rows.len() - 1])])];
        let lines = ahead
            .iter()
            .step_by((CACHE_LINE / size_of::<Other<K>>()).max(1));
        black_box(lines.fold(0, |all, other| all | other.0));

        let most_rounds = self.game().turn.meter.rounds(steps);
        let entities = &*searched_points::<K>(self.game().storage().1).entities;
        let mut starts = [0; BLOCK + 1];
        for ends in vectors(searchers, rows, &mut starts).windows(2) {
            let list = crowd.list(&searchers[usize::from(rows[usize::from(ends[0])])]);
            Walkers::walk(
                words,
                ends[0]..ends[1],
                most_rounds,
                list,
                #[inline(always)]
                |place, walkers| {
                    let (slot, values) = others[place as usize];
                    // It cannot panic, so rustc drops it from a loop that has no use for it.
                    let number = entities.get(crowd.rank(place)).map_or(0, |it| it.number);
                    round((EntityId { number, slot }, values), walkers)
                },
            );
        }
    }
}

/// Cuts the lanes into vectors, each of one tile. Gives where each starts, and where the last ends.
fn vectors<'a>(searchers: &[Searcher], rows: &[u8], starts: &'a mut [u8; BLOCK + 1]) -> &'a [u8] {
    let (mut count, mut start, mut last) = (0, 0, None);
    for (position, row) in rows.iter().enumerate() {
        let tile = Some(searchers[usize::from(*row)].tile);
        let is_new = (tile != last) | (position == start + WIDTH);
        start = select_unpredictable(is_new, position, start);
        (starts[count], last) = (position as u8, tile);
        count += usize::from(is_new);
    }
    starts[count] = rows.len() as u8;
    &starts[..=count]
}
