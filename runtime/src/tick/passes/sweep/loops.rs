//! A sweep's code: a list of loops, each with a list of passes that take their turns row by row.
//!
//! A list is `()`, or a pair of a list and one more. So the whole is one constant, and compiles to
//! one function.

#![expect(
    unsafe_code,
    reason = "references into table columns beside a shared world"
)]

use std::marker::PhantomData;
use std::ops::Range;

use bevy_ecs::entity::Entity;
use bevy_ecs::world::World;

use super::values::Swept;
use crate::simd::{self, Vectorised};
use crate::tick::context::{Context, Effect, State};
use crate::tick::fault::Outcome;
use crate::tick::passes::rows::{Loans, assert_apart};
use crate::tick::program::Program;
use crate::tick::state::{Addresses, FusedPass, Outbox, PassSet, Turn, Unit};
use crate::world::{Filter, Storage, Use};
use crate::{EntityId, Spawned};

/// With fewer, the wider vectors gain less than their call costs.
const MIN_WIDE_ROWS: usize = 64;

/// A table, for some of whose rows a sweep takes its turns.
pub struct Block<'a, P: Program> {
    pub(super) world: &'a World,
    pub(super) state: &'a State<P>,
    pub(super) entities: &'a [Entity],
    pub(super) addresses: &'a Addresses,
    /// Those that visit it.
    pub(super) passes: PassSet,
    /// The position of the sweep's last pass.
    pub(super) last: u8,
    pub(super) outbox: &'a mut Outbox<Effect<P>>,
}

/// A list of loops. No other crate can name this trait or those below, and so implement it.
pub trait Loops<P: Program>: Sync + 'static {
    /// How many passes they have.
    fn count(&self) -> u8;

    fn last_unit(&self) -> Option<Unit>;

    /// Lists the passes, and checks the types of their columns.
    fn describe(&self, storage: &Storage, passes: &mut Vec<FusedPass>);

    /// # Safety
    ///
    /// The loops must have been described to this game. The addresses must be fresh, and the table
    /// must have these rows and the columns that its passes borrow. Nothing else may be using those
    /// rows, and if a pass reaches the game then the written columns must have been lent.
    unsafe fn run(&self, block: &mut Block<'_, P>, rows: Range<usize>);

    /// [`Self::run`] as a function of its own.
    ///
    /// # Safety
    ///
    /// The same.
    unsafe fn run_apart(&self, block: &mut Block<'_, P>, rows: Range<usize>) {
        // SAFETY: Upheld by the caller.
        unsafe { self.run(block, rows) }
    }
}

/// The passes of one loop, or one pass.
pub trait Turns<P: Program>: Sync + 'static {
    const COUNT: u8;
    /// The loop is compiled for each width of vectors.
    const IS_WIDE: bool = false;

    /// What stays the same from row to row.
    type Start: Copy;

    fn last_unit(&self) -> Option<Unit>;

    fn describe(&self, storage: &Storage, passes: &mut Vec<FusedPass>);

    /// # Safety
    ///
    /// As for [`Loops::run`].
    unsafe fn start(&self, block: &Block<'_, P>) -> Option<Self::Start>;

    /// Takes a row's turn in each pass whose bit is set. The lowest bit is that of the first,
    /// which has this position in the sweep.
    ///
    /// # Safety
    ///
    /// As for [`Loops::run`], and the passes must be among the block's.
    unsafe fn take(
        &self,
        start: Self::Start,
        passes: (PassSet, u8),
        block: &mut Block<'_, P>,
        row: usize,
    );
}

impl<P: Program> Loops<P> for () {
    #[inline(always)]
    fn count(&self) -> u8 {
        0
    }

    fn last_unit(&self) -> Option<Unit> {
        None
    }

    fn describe(&self, _: &Storage, _: &mut Vec<FusedPass>) {}

    #[inline(always)]
    unsafe fn run(&self, _: &mut Block<'_, P>, _: Range<usize>) {}
}

impl<P: Program, A: Loops<P>, B: Turns<P>> Loops<P> for (A, B) {
    #[inline(always)]
    fn count(&self) -> u8 {
        self.0.count() + B::COUNT
    }

    #[inline(always)]
    fn last_unit(&self) -> Option<Unit> {
        self.1.last_unit()
    }

    fn describe(&self, storage: &Storage, passes: &mut Vec<FusedPass>) {
        self.0.describe(storage, passes);
        self.1.describe(storage, passes);
    }

    #[inline(always)]
    unsafe fn run(&self, block: &mut Block<'_, P>, rows: Range<usize>) {
        // SAFETY: Upheld by the caller.
        unsafe {
            self.0.run(block, rows.clone());
            let first = self.0.count();
            let passes = block.passes >> first & PassSet::MAX >> (32 - B::COUNT);
            if passes != 0 {
                let is_long = rows.len() >= MIN_WIDE_ROWS;
                let one = Loop::new(&self.1, (passes, first), block, rows);
                match B::IS_WIDE {
                    true => simd::widest_if(is_long, one),
                    false => one.run::<()>(),
                }
            }
        }
    }
}

/// One loop, ready to run over some rows.
struct Loop<'a, 'b, P: Program, T> {
    turns: &'a T,
    passes: (PassSet, u8),
    block: &'a mut Block<'b, P>,
    rows: Range<usize>,
}

impl<'a, 'b, P: Program, T> Loop<'a, 'b, P, T> {
    /// # Safety
    ///
    /// As for [`Turns::take`], with each of the rows.
    #[inline(always)]
    unsafe fn new(
        turns: &'a T,
        passes: (PassSet, u8),
        block: &'a mut Block<'b, P>,
        rows: Range<usize>,
    ) -> Self {
        Self {
            turns,
            passes,
            block,
            rows,
        }
    }
}

impl<P: Program, T: Turns<P>> Vectorised for Loop<'_, '_, P, T> {
    type Output = ();

    #[inline(always)]
    fn run<W>(self) {
        // A loop of one pass runs only if that does.
        let passes = if T::COUNT == 1 { 1 } else { self.passes.0 };
        // SAFETY: Upheld by the caller of `new`.
        unsafe {
            if let Some(start) = self.turns.start(self.block) {
                for row in self.rows {
                    (self.turns).take(start, (passes, self.passes.1), self.block, row);
                }
            }
        }
    }
}

impl<P: Program> Turns<P> for () {
    const COUNT: u8 = 0;

    type Start = ();

    fn last_unit(&self) -> Option<Unit> {
        None
    }

    fn describe(&self, _: &Storage, _: &mut Vec<FusedPass>) {}

    #[inline(always)]
    unsafe fn start(&self, _: &Block<'_, P>) -> Option<()> {
        Some(())
    }

    #[inline(always)]
    unsafe fn take(&self, (): (), _: (PassSet, u8), _: &mut Block<'_, P>, _: usize) {}
}

impl<P: Program, A: Turns<P>, R: Swept<P>, T: TakeTurn<P, R>> Turns<P> for (A, Pass<R, T>) {
    const COUNT: u8 = A::COUNT + 1;
    const IS_WIDE: bool = A::COUNT == 0 && T::IS_WIDE;

    type Start = (A::Start, R::Start, T::Start);

    #[inline(always)]
    fn last_unit(&self) -> Option<Unit> {
        Some(self.1.unit)
    }

    fn describe(&self, storage: &Storage, passes: &mut Vec<FusedPass>) {
        self.0.describe(storage, passes);
        assert_apart::<P, R>(Use::Read);
        R::keys(storage);
        let mut loans = Vec::new();
        R::loans(&mut |loan| loans.push(loan));
        passes.push(FusedPass {
            unit: self.1.unit,
            filter: self.1.filter,
            loans,
            reaches_game: T::REACHES_GAME,
        });
    }

    #[inline(always)]
    unsafe fn start(&self, block: &Block<'_, P>) -> Option<Self::Start> {
        let (world, state) = (block.world, block.state);
        // SAFETY: Upheld by the caller.
        unsafe {
            let values = R::start_at(block.addresses, world, &state.storage)?;
            Some((self.0.start(block)?, values, T::start(self.1.unit, block)))
        }
    }

    #[inline(always)]
    unsafe fn take(
        &self,
        (earlier, values, own): Self::Start,
        (passes, first): (PassSet, u8),
        block: &mut Block<'_, P>,
        row: usize,
    ) {
        // SAFETY: Upheld by the caller. Each turn's item is gone before the next is made.
        unsafe {
            self.0.take(earlier, (passes, first), block, row);
            if passes >> A::COUNT & 1 != 0 {
                (self.1.turn).take((values, own), first + A::COUNT, block, row);
            }
        }
    }
}

/// Makes the passes of a sweep, as `run!` asks for them.
pub struct Passes<P>(PhantomData<fn() -> P>);

pub struct Pass<R, T> {
    unit: Unit,
    filter: Filter,
    turn: T,
    loans: PhantomData<fn() -> R>,
}

pub struct Wide<F>(F);

pub struct Plain<F>(F);

pub struct InContext<F>(F);

impl<P: Program> Passes<P> {
    pub(super) const fn new() -> Self {
        Self(PhantomData)
    }

    /// A pass whose turns are a little arithmetic on what they borrow.
    pub const fn wide<R: Swept<P>, F: Fn(R::Item<'_>)>(
        &self,
        unit: Unit,
        filter: Filter,
        _: Loans<R>,
        turn: F,
    ) -> Pass<R, Wide<F>> {
        Pass::new(unit, filter, Wide(turn))
    }

    /// A pass whose turns need only their entity and what they borrow.
    pub const fn plain<R: Swept<P>, F: Fn(R::Item<'_>, EntityId) -> Outcome>(
        &self,
        unit: Unit,
        filter: Filter,
        _: Loans<R>,
        turn: F,
    ) -> Pass<R, Plain<F>> {
        Pass::new(unit, filter, Plain(turn))
    }

    /// A pass whose turns get a frozen context, and spend nothing from the budget.
    pub const fn turns<
        R: Swept<P>,
        F: Fn(R::Item<'_>, EntityId, &mut Context<'_, P>) -> Outcome,
    >(
        &self,
        unit: Unit,
        filter: Filter,
        _: Loans<R>,
        turn: F,
    ) -> Pass<R, InContext<F>> {
        Pass::new(unit, filter, InContext(turn))
    }
}

impl<R, T> Pass<R, T> {
    const fn new(unit: Unit, filter: Filter, turn: T) -> Self {
        Self {
            unit,
            filter,
            turn,
            loans: PhantomData,
        }
    }
}

/// How the turns of one pass are taken.
pub trait TakeTurn<P: Program, R: Swept<P>>: Sync + 'static {
    const REACHES_GAME: bool = false;
    const IS_WIDE: bool = false;

    type Start: Copy;

    fn start(unit: Unit, block: &Block<'_, P>) -> Self::Start;

    /// # Safety
    ///
    /// As for [`Turns::take`].
    unsafe fn take(
        &self,
        start: (R::Start, Self::Start),
        position: u8,
        block: &mut Block<'_, P>,
        row: usize,
    );
}

impl<P: Program, R: Swept<P>, F: Fn(R::Item<'_>) + Sync + 'static> TakeTurn<P, R> for Wide<F> {
    const IS_WIDE: bool = true;

    type Start = ();

    #[inline(always)]
    fn start(_: Unit, _: &Block<'_, P>) {}

    #[inline(always)]
    unsafe fn take(&self, (start, ()): (R::Start, ()), _: u8, _: &mut Block<'_, P>, row: usize) {
        // SAFETY: Upheld by the caller.
        unsafe {
            let mut held = R::hold(start, row);
            self.0(R::lend(start, row, &mut held));
            R::put_back(start, row, held);
        }
    }
}

/// What the turns of a run have in common.
#[derive(Clone, Copy)]
pub struct Run {
    unit: Unit,
    key: u64,
    fuel: u32,
    marks: *const Spawned,
}

impl<P: Program, R: Swept<P>, F> TakeTurn<P, R> for Plain<F>
where
    F: Fn(R::Item<'_>, EntityId) -> Outcome + Sync + 'static,
{
    type Start = Run;

    #[inline(always)]
    fn start(unit: Unit, block: &Block<'_, P>) -> Run {
        Run::new(unit, block)
    }

    #[inline(always)]
    unsafe fn take(
        &self,
        (start, run): (R::Start, Run),
        position: u8,
        block: &mut Block<'_, P>,
        row: usize,
    ) {
        // SAFETY: Upheld by the caller.
        unsafe {
            let mut held = R::hold(start, row);
            let outcome = self.0(R::lend(start, row, &mut held), run.entity(block, row));
            R::put_back(start, row, held);
            if let Err(stop) = outcome {
                run.context(position, block, row).report(stop);
            }
        }
    }
}

impl<P: Program, R: Swept<P>, F> TakeTurn<P, R> for InContext<F>
where
    F: Fn(R::Item<'_>, EntityId, &mut Context<'_, P>) -> Outcome + Sync + 'static,
{
    const REACHES_GAME: bool = true;

    type Start = Run;

    #[inline(always)]
    fn start(unit: Unit, block: &Block<'_, P>) -> Run {
        Run::new(unit, block)
    }

    #[inline(always)]
    unsafe fn take(
        &self,
        (start, run): (R::Start, Run),
        position: u8,
        block: &mut Block<'_, P>,
        row: usize,
    ) {
        // SAFETY: Upheld by the caller. The frozen context writes nothing in the world, and refuses
        // to read a column that is lent to be written.
        unsafe {
            let (mut held, mut game) = (R::hold(start, row), run.context(position, block, row));
            let outcome = self.0(R::lend(start, row, &mut held), game.turn.entity, &mut game);
            R::put_back(start, row, held);
            if let Err(stop) = outcome {
                // Another one, so that the first stays in registers where the turn is inlined.
                run.context(position, block, row).report(stop);
            }
        }
    }
}

impl Run {
    #[inline(always)]
    fn new<P: Program>(unit: Unit, block: &Block<'_, P>) -> Self {
        Self {
            unit,
            key: (block.state.units.entries.get(unit.0)).map_or(0, |it| it.key),
            fuel: block.state.declarations.settings.fuel,
            marks: block.addresses.marks(),
        }
    }

    /// # Safety
    ///
    /// The run must have been made for this block, which must have the row.
    #[inline(always)]
    unsafe fn entity<P: Program>(self, block: &Block<'_, P>, row: usize) -> EntityId {
        // SAFETY: Upheld by the caller, and marks change only where the world is not shared.
        unsafe { (*self.marks.add(row)).handle(*block.entities.get_unchecked(row)) }
    }

    /// # Safety
    ///
    /// As for [`Self::entity`].
    #[inline(always)]
    unsafe fn context<'a, P: Program>(
        self,
        position: u8,
        block: &'a mut Block<'_, P>,
        row: usize,
    ) -> Context<'a, P> {
        let mut turn = Turn::new(self.unit);
        // SAFETY: Upheld by the caller.
        turn.begin(unsafe { self.entity(block, row) }, self.fuel);
        (turn.key, turn.fused_ahead) = (self.key, (position < block.last).then_some(position));
        Context::frozen(block.world, block.state, block.outbox, turn)
    }
}
