//! Column loops whose turns run in groups, and in [lanes](super::lane) where a group has a kernel.
//!
//! A kernel changes a row only in its last stage, and only if nothing rare has come up. So any row
//! can still take the plain turn instead. The benchmarks `enemies` and `nested-entity` gain from it.

#![expect(
    unsafe_code,
    reason = "references into table columns beside a shared world"
)]

use std::marker::PhantomData;

use bevy_ecs::entity::Entity;

use super::grouping::{BLOCK, Lists};
use super::lane::{Lane, WIDTH, Words};
use super::rows::{Loans, Row};
use crate::simd::{self, Vectorised};
use crate::tick::context::{Context, Effect, Slice};
use crate::tick::fault::Outcome;
use crate::tick::program::Program;
use crate::tick::state::{Outbox, Unit};
use crate::world::{Crowd, Filter, Searcher, Spawned};
use crate::{EntityId, Vec3};

/// Fewer rows take their turns one by one.
const MIN_ROWS: usize = 8;
const MIN_LANES: usize = 2;
/// With fewer rows, the branch predictor learns their states, and groups alone gain nothing.
const MIN_GROUPED_ROWS: usize = 2 * BLOCK;

/// Enough that the small tables of different passes seldom share one.
const KEPT_LISTS: usize = 16;

/// What one turn of the pass borrows.
pub type Item<'a, K> = <<K as Kernels>::Row as Row<<K as Kernels>::Program>>::Item<'a>;

/// How the compiler has divided the turns of a pass.
pub trait Kernels: Sized + 'static {
    type Program: Program;
    type Row: Row<Self::Program>;

    /// How many groups [`Self::group`] tells apart. With one, it is not asked.
    const GROUPS: usize = 1;
    /// The groups that have a kernel, as bits.
    const KERNELS: u32 = 0;
    /// No turn pays more from the budget than the one kernel does.
    const SPENDS_ALIKE: bool = false;
    /// Its kernels search, and need the rows in the order of their tiles.
    const IS_TILED: bool = false;

    /// Calls [`Lanes::group`], or gives nothing if all must take the plain turn.
    #[inline(always)]
    fn group<W>(_: &mut Lanes<'_, Self, W>, _: &Context<'_, Self::Program>) -> Option<()> {
        None
    }

    /// Runs a group's kernel. That gives nothing, before it changes any row, if all must take the plain turn.
    #[inline(always)]
    fn run<W>(_: usize, _: &mut Lanes<'_, Self, W>, _: &Context<'_, Self::Program>) -> Option<()> {
        None
    }
}

/// The rows of one group, as its kernel sees them.
pub struct Lanes<'a, K: Kernels, W> {
    pub(super) table: Table<'a, K>,
    pub(super) crowd: Option<&'a Crowd>,
    /// The block's first row, and the group's counted from there.
    pub(super) first: usize,
    pub(super) rows: &'a [u8],
    pub(super) words: &'a Words,
    /// Until the rows have groups.
    lists: Option<&'a mut Lists>,
    exceptions: &'a mut Exceptions,
    game: Context<'a, K::Program>,
    width: PhantomData<W>,
}

/// The rows of a block that take the plain turn.
struct Exceptions {
    rows: [u8; 256],
    length: u8,
}

/// What a thread keeps for its next pass.
pub(super) struct Scratch {
    pub(super) words: Words,
    lists: [Lists; KEPT_LISTS],
    exceptions: Exceptions,
}

pub(super) struct Table<'a, K: Kernels> {
    start: <K::Row as Row<K::Program>>::Start,
    entities: &'a [Entity],
    marks: &'a [Spawned],
    /// If the pass is tiled, its rows in the order in which they are taken.
    pub(super) searchers: &'a [Searcher],
}

/// The work on one slice.
struct Run<'a, K: Kernels> {
    slice: &'a Slice<'a, K::Program>,
    outbox: &'a mut Outbox<Effect<K::Program>>,
    plain: &'a PlainTurns<'a, K::Program>,
    crowd: Option<&'a Crowd>,
    searchers: &'a [Searcher],
    scratch: &'a mut Scratch,
}

/// Takes the plain turns of some rows, which are counted from a first.
type PlainTurns<'a, P> = dyn Fn(usize, &[u8], &mut Outbox<Effect<P>>) + 'a;

/// All the rows of a block.
const IN_TURN: [u8; BLOCK] = {
    let (mut order, mut row) = ([0; BLOCK], 0);
    while row < BLOCK {
        order[row] = row as u8;
        row += 1;
    }
    order
};

impl<P: Program> Context<'_, P> {
    /// [`Self::columns`] for a pass that has kernels, or groups.
    #[inline]
    pub fn lanes<K: Kernels<Program = P>>(
        &mut self,
        unit: Unit,
        filter: Filter,
        _: Loans<K::Row>,
        _: K,
        turn: impl Fn(Item<'_, K>, EntityId, &mut Context<'_, P>) -> Outcome + Send + Sync + 'static,
    ) {
        self.run_columns::<K::Row>(unit, filter, move |slice, outbox| {
            // SAFETY: `run_columns` takes the loans, and hands out each row once.
            unsafe { slice.run_lanes::<K>(None, outbox, &turn) };
        });
    }
}

impl<P: Program> Slice<'_, P> {
    /// With a crowd, the slice's rows stand for positions in that.
    ///
    /// # Safety
    ///
    /// The loans of `K` must have been taken, and nothing else may be using those rows under them.
    #[inline(always)]
    pub(super) unsafe fn run_lanes<K: Kernels<Program = P>>(
        &self,
        crowd: Option<&Crowd>,
        outbox: &mut Outbox<Effect<P>>,
        turn: &impl Fn(Item<'_, K>, EntityId, &mut Context<'_, P>) -> Outcome,
    ) {
        let (slice, is_tiled) = (self, K::IS_TILED && crowd.is_some());
        let searchers = crowd.map_or(&[][..], |it| it.searchers(slice.table.entities()));
        // SAFETY: The loans are taken, and each row is taken once: here or by a kernel.
        let plain: &PlainTurns<'_, P> = &|first, rows, outbox| unsafe {
            let rows = rows.iter().map(|row| first + usize::from(*row));
            let rows = rows.map(|row| {
                if is_tiled {
                    searchers[row].row as usize
                } else {
                    row
                }
            });
            slice.take_turns::<K::Row>(rows, outbox, turn);
        };
        let fewest = match K::KERNELS {
            _ if slice.state.scheduler.thread_policy.is_forced => 0,
            0 => MIN_GROUPED_ROWS,
            _ => MIN_ROWS,
        };
        // A turn that is taken again needs the budget's reserve, which no kernel has.
        if slice.rows.len() < fewest || slice.budget.is_some() || K::IS_TILED != is_tiled {
            return slice
                .blocks()
                .for_each(|(first, count)| plain(first, &IN_TURN[..count], outbox));
        }
        let mut scratch = Scratch::take();
        let run = Run::<K> {
            slice,
            outbox,
            plain,
            crowd,
            searchers,
            scratch: &mut scratch,
        };
        match K::KERNELS {
            0 => run.run::<()>(),
            _ => simd::widest(run),
        }
        scratch.put_back();
    }

    /// The first row of each block, and how many it has.
    #[inline(always)]
    fn blocks(&self) -> impl Iterator<Item = (usize, usize)> + use<P> {
        let mut rest = self.rows.clone();
        std::iter::from_fn(move || {
            let (first, count) = (rest.start, BLOCK.min(rest.len()));
            rest.start += count;
            (count > 0).then_some((first, count))
        })
    }
}

thread_local!(static SPARE: std::cell::Cell<Option<Box<Scratch>>> = const { std::cell::Cell::new(None) });

impl Scratch {
    /// Clearing a new one would take longer than a small pass.
    #[inline]
    pub(super) fn take() -> Box<Self> {
        SPARE.take().unwrap_or_else(Self::new)
    }

    #[inline]
    pub(super) fn put_back(self: Box<Self>) {
        SPARE.set(Some(self));
    }

    #[cold]
    #[inline(never)]
    fn new() -> Box<Self> {
        Box::new(Self {
            words: Words::new(),
            lists: [Lists::EMPTY; _],
            exceptions: Exceptions {
                rows: [0; 256],
                length: 0,
            },
        })
    }
}

impl Exceptions {
    #[inline(always)]
    fn push(&mut self, row: u8) {
        self.rows[usize::from(self.length)] = row;
        self.length += 1;
    }

    #[inline(always)]
    fn rows(&self) -> &[u8] {
        &self.rows[..self.length.into()]
    }
}

impl<K: Kernels> Vectorised for Run<'_, K> {
    type Output = ();

    #[inline(always)]
    fn run<W>(self) {
        let (slice, outbox, plain) = (self.slice, self.outbox, self.plain);
        let (world, state, mut run) = (slice.world, slice.state, *slice.run);
        let words = &self.scratch.words;
        let table_number = std::ptr::from_ref(slice.table).addr() / size_of_val(slice.table);
        let lists = &mut self.scratch.lists[(5 * run.unit.0 + table_number) % KEPT_LISTS];
        let (keys, exceptions) = (K::Row::keys(&state.storage), &mut self.scratch.exceptions);
        let Some(start) = K::Row::start(keys, slice.table, world, &state.storage) else {
            return;
        };
        let table = Table::<K> {
            start,
            entities: slice.table.entities(),
            marks: state.storage.registry.marks(slice.table),
            searchers: self.searchers,
        };
        assert!(
            slice.rows.end <= table.marks.len(),
            "a filter passes only the game's tables"
        );
        run.meter = match K::SPENDS_ALIKE {
            true => run
                .meter
                .with_share_of_reserve(state.storage.registry.population),
            false => run.meter.without_reserve(),
        };
        // Nothing can be posted through a shared reference.
        let mut unused = Outbox::default();
        let game = &Context::frozen(world, state, &mut unused, run);
        let min_lanes = if state.scheduler.thread_policy.is_forced {
            1
        } else {
            MIN_LANES
        };
        let mut kernels = K::KERNELS;
        for (first, count) in slice.blocks() {
            macro_rules! lanes {
                ($rows:expr, $lists:expr) => {
                    &mut Lanes::<K, W> {
                        table: Table { ..table },
                        crowd: self.crowd,
                        first,
                        rows: $rows,
                        words,
                        lists: $lists,
                        exceptions,
                        game: Context::frozen(world, state, outbox, run),
                        width: PhantomData,
                    }
                };
            }
            let all = &IN_TURN[..count];
            if K::GROUPS > 1 && K::group(lanes!(all, Some(lists)), game).is_none() {
                plain(first, all, outbox);
                continue;
            }
            exceptions.length = 0;
            let groups = if K::GROUPS > 1 { lists.len() } else { 1 };
            for position in 0..groups {
                let (group, rows) = if K::GROUPS > 1 {
                    lists.get(position)
                } else {
                    (0, all)
                };
                if kernels >> group & 1 == 1 && rows.len() >= min_lanes {
                    let before = exceptions.length;
                    if K::run(group, lanes!(rows, None), game).is_some() {
                        // What is not rare here is unlikely to be so in the next block.
                        let is_wasted =
                            usize::from(exceptions.length - before) > 8 + rows.len() / 2;
                        kernels &= !(u32::from(is_wasted) << group);
                        continue;
                    }
                    words.clear_exceptions(0..BLOCK);
                }
                match rows.len() {
                    ..MIN_ROWS => rows.iter().for_each(|row| exceptions.push(*row)),
                    _ => plain(first, rows, outbox),
                }
            }
            if exceptions.length != 0 {
                plain(first, exceptions.rows(), outbox);
            }
        }
    }
}

impl<K: Kernels> Table<'_, K> {
    /// # Safety
    ///
    /// The row must be one of the slice's, whose loans hold, and no other item of it may be alive.
    #[inline(always)]
    unsafe fn row<'a>(&self, row: usize) -> (Item<'a, K>, EntityId, Vec3) {
        let searcher = K::IS_TILED.then(|| self.searchers[row]);
        let row = searcher.map_or(row, |it| it.row as usize);
        // SAFETY: Upheld by the caller.
        unsafe {
            let (mark, entity) = (
                self.marks.get_unchecked(row),
                self.entities.get_unchecked(row),
            );
            let mut entity = mark.handle(*entity);
            entity.slot = searcher.map_or(entity.slot, |it| it.slot);
            let centre = searcher.unwrap_or_default().centre;
            (K::Row::item(self.start, row), entity, centre)
        }
    }
}

impl<'a, K: Kernels, W> Lanes<'a, K, W> {
    /// For queries and the budget.
    #[inline(always)]
    pub fn game(&mut self) -> &mut Context<'a, K::Program> {
        &mut self.game
    }

    /// Tells each row's group, where nothing stands for 0. It must not change the row.
    #[inline(always)]
    pub fn group(&mut self, group: impl Fn(Item<'_, K>, &Lane<'_>) -> Option<u8>) -> Option<()> {
        let lists = self.lists.take()?;
        lists.fill(self.rows.len(), K::GROUPS, |row| {
            // SAFETY: Before there are groups, the rows are a whole block of the slice.
            let (item, entity, _) = unsafe { self.table.row(self.first + row) };
            group(item, &Lane::new(self.words, 0, entity, self.game.turn.key)).unwrap_or(0)
        });
        Some(())
    }

    /// A stage that reads each row, and must not change it. Where it gives nothing, the row is an
    /// exception.
    #[inline(always)]
    pub fn gather(&mut self, stage: impl Fn(Item<'_, K>, &Lane<'_>) -> Option<()>) {
        for position in 0..self.rows.len().min(BLOCK) {
            if self.visit(position, &stage).is_none() {
                std::hint::cold_path();
                self.words.exceptions[position].set(1);
            }
        }
    }

    /// A stage of arithmetic. It fills its last vector with stale lanes, which costs less than
    /// taking the rest one by one.
    #[inline(always)]
    pub fn compute(&mut self, stage: impl Fn(&Lane<'_>)) {
        self.in_vectors(0, stage);
    }

    /// The same for a round of a loop, which puts values where it took them. If rustc could see that
    /// some stay as they are it would use masked stores, and those take AMD's processors very long.
    #[inline(always)]
    pub fn update(&mut self, stage: impl Fn(&Lane<'_>)) {
        self.in_vectors(std::hint::black_box(0), stage);
    }

    #[inline(always)]
    fn in_vectors(&mut self, zero: u32, stage: impl Fn(&Lane<'_>)) {
        // From a mask rustc always sees that no index is too high. Where it does not, it takes the
        // last vector's lanes one by one.
        for position in 0..(self.rows.len() + WIDTH - 1) & (256 - WIDTH) {
            let mut lane = Lane::new(self.words, position, EntityId::NONE, 0);
            lane.zero = zero;
            stage(&lane);
            let flag = &self.words.exceptions[position];
            flag.set(flag.get() | u32::from(lane.has_failed()));
        }
    }

    /// The last stage, which changes each row that is no exception, or gives nothing before it does.
    #[inline(always)]
    pub fn scatter(&mut self, stage: impl Fn(Item<'_, K>, &Lane<'_>) -> Option<()>) -> Option<()> {
        let count = self.rows.len().min(BLOCK);
        for position in 0..count {
            let flag = &self.words.exceptions[position];
            if flag.get() != 0 || self.visit(position, &stage).is_none() {
                std::hint::cold_path();
                flag.set(0);
                self.exceptions.push(self.rows[position]);
            }
        }
        self.words.clear_exceptions(count..count + WIDTH);
        Some(())
    }

    #[inline(always)]
    fn visit(
        &self,
        position: usize,
        stage: &impl Fn(Item<'_, K>, &Lane<'_>) -> Option<()>,
    ) -> Option<()> {
        // Without groups rustc can see that the rows follow each other.
        let row = if K::GROUPS > 1 {
            self.rows[position].into()
        } else {
            position
        };
        // SAFETY: The row is the slice's, and the item cannot outlive the call.
        let (item, entity, centre) = unsafe { self.table.row(self.first + row) };
        let mut lane = Lane::new(self.words, position, entity, self.game.turn.key);
        lane.centre = centre;
        stage(item, &lane)
    }
}
