//! The column plan: turns that cannot see each other run over table slices, in storage order.
//!
//! A turn gets references into the columns while it reads the rest of the world, which bevy's safe
//! queries cannot express.

#![expect(
    unsafe_code,
    reason = "references into table columns beside a shared world"
)]

use std::cell::Cell;

use bevy_ecs::world::World;

use super::rows::{Loans, Row, assert_apart};
use crate::EntityId;
use crate::tick::context::{Context, Effect, Slice, State, Work};
use crate::tick::fault::Outcome;
use crate::tick::program::Program;
use crate::tick::state::{Outbox, Turn, Unit};
use crate::world::{Filter, Loan, Use};

type SliceWork<'a, P> = dyn Fn(&Slice<'_, P>, &mut Outbox<Effect<P>>) + 'a;

/// Takes the turns again that the outbox has as undone. The pass's loans must still hold.
#[cold]
pub(crate) fn retry_undone<P: Program>(
    (world, state, run): (&World, &State<P>, &Turn),
    outbox: &mut Outbox<Effect<P>>,
    work: &SliceWork<'_, P>,
) {
    let (mut undone, budget) = (std::mem::take(&mut outbox.undone), Cell::new(run.meter));
    undone.sort_by_key(|(entity, ..)| *entity);
    for (_, table, row) in undone {
        let slice = Slice {
            world,
            state,
            run,
            table: &world.storages().tables[table],
            rows: row..row + 1,
            budget: Some(&budget),
        };
        work(&slice, outbox);
    }
}

impl<P: Program> Context<'_, P> {
    /// Runs a unit whose turns cannot tell in which order they run.
    #[inline]
    pub fn columns<R: Row<P>>(
        &mut self,
        unit: Unit,
        filter: Filter,
        _: Loans<R>,
        turn: impl Fn(R::Item<'_>, EntityId, &mut Context<'_, P>) -> Outcome + Send + Sync + 'static,
    ) {
        // SAFETY: `run_columns` takes the loans, and hands out each row once.
        self.run_columns::<R>(unit, filter, move |slice, outbox| unsafe {
            slice.take_turns::<R>(slice.rows.clone(), outbox, &turn);
        });
    }

    /// Runs a unit whose turns each move some `counters` by at most `step`, and could tell their
    /// order only from an overflow.
    #[inline]
    pub fn counting<R: Row<P>>(
        &mut self,
        unit: Unit,
        filter: Filter,
        loans: Loans<R>,
        counters: &[i32],
        step: u32,
        turn: impl Fn(R::Item<'_>, EntityId, &mut Context<'_, P>) -> Outcome + Send + Sync + 'static,
    ) {
        let most = self.state().storage.registry.population as i64 * i64::from(step);
        let may_overflow = |value: &i32| i64::from(*value).abs() + most > i64::from(i32::MAX);
        if counters.iter().any(may_overflow) || self.state().wants_in_batch(unit) {
            return self.each_with(unit, filter, loans, turn);
        }
        assert_apart::<P, R>(Use::Write);
        self.mark_pass::<R>(filter);
        self.begin_run(unit);
        self.run_here::<R>(filter, |slice, outbox| {
            // SAFETY: `run_here` takes the loans, and hands out the rows one after another.
            slice.filter_packed(filter, |slice| unsafe {
                slice.take_turns::<R>(slice.rows.clone(), outbox, &turn);
            });
        });
    }

    /// Takes the loans of `R`, and has `work` done for each row of the filter: now, or in a batch.
    #[inline(always)]
    pub(super) fn run_columns<R: Row<P>>(
        &mut self,
        unit: Unit,
        filter: Filter,
        work: impl Fn(&Slice<'_, P>, &mut Outbox<Effect<P>>) + Send + Sync + 'static,
    ) {
        self.begin_run(unit);
        self.finish_columns::<R>(unit, filter, work);
    }

    /// The same for a run that has begun.
    #[inline(always)]
    pub(super) fn finish_columns<R: Row<P>>(
        &mut self,
        unit: Unit,
        filter: Filter,
        work: impl Fn(&Slice<'_, P>, &mut Outbox<Effect<P>>) + Send + Sync + 'static,
    ) {
        assert_apart::<P, R>(Use::Read);
        let work = move |slice: &Slice<'_, P>, outbox: &mut Outbox<Effect<P>>| {
            slice.filter_packed(filter, |slice| work(slice, outbox));
        };
        self.mark_pass::<R>(filter);
        if self.state().wants_in_batch(unit) {
            let tables = self.state().storage.indexes.get(filter).tables.clone();
            return self.join_batch::<R>(Work::Columns(tables, Box::new(work)));
        }
        self.run_here::<R>(filter, work);
    }

    /// The rest of a run that stays on this thread.
    #[inline(always)]
    fn run_here<R: Row<P>>(
        &mut self,
        filter: Filter,
        work: impl Fn(&Slice<'_, P>, &mut Outbox<Effect<P>>),
    ) {
        let (world, state) = self.parts_mut();
        let mut outbox = state.spare_outbox.take().unwrap_or_default();
        // A frozen context writes nothing, so only what is written needs to be kept from it.
        written_loans::<P, R>(
            #[inline(always)]
            |loan| state.storage.lend(world, loan),
        );
        for slice in self.slices(filter) {
            work(&slice, &mut outbox);
        }
        if R::IS_METERED && !outbox.undone.is_empty() {
            let (world, state) = self.parts();
            retry_undone((world, state, &self.turn), &mut outbox, &work);
        }
        let state = self.state_mut();
        written_loans::<P, R>(
            #[inline(always)]
            |loan| state.storage.take_back(loan, None),
        );
        if !outbox.is_empty() {
            self.empty_outbox(&mut outbox);
        }
        self.state_mut().spare_outbox = Some(outbox);
    }

    #[inline(always)]
    pub(super) fn slices(&self, filter: Filter) -> impl Iterator<Item = Slice<'_, P>> {
        let (world, state) = self.parts();
        (state.storage.indexes.get(filter).tables.iter())
            .map(|table| &world.storages().tables[*table])
            .filter(|table| !table.is_empty())
            .map(move |table| Slice {
                world,
                state,
                run: &self.turn,
                table,
                rows: 0..table.entities().len(),
                budget: None,
            })
    }
}

#[inline(always)]
fn written_loans<P: Program, R: Row<P>>(mut visit: impl FnMut(Loan)) {
    R::loans(&mut std::convert::identity(
        #[inline(always)]
        |loan| {
            if let Loan::Column(_, Use::Write) | Loan::Resource(_, Use::Write) = loan {
                visit(loan);
            }
        },
    ));
}

impl<P: Program> Slice<'_, P> {
    /// Leaves out the rows whose packs do not pass the filter.
    #[inline(always)]
    fn filter_packed(&self, filter: Filter, mut visit: impl FnMut(&Self)) {
        if P::PACKED.is_empty() {
            return visit(self);
        }
        for rows in (self.state.storage.indexes).runs(filter, self.table, self.rows.clone()) {
            visit(&Self { rows, ..*self });
        }
    }

    /// # Safety
    ///
    /// `R`'s loans must have been taken. `rows` must be some of the slice's, none twice, and
    /// nothing else may be using those under the loans.
    #[inline(always)]
    pub(super) unsafe fn take_turns<R: Row<P>>(
        &self,
        rows: impl Iterator<Item = usize>,
        outbox: &mut Outbox<Effect<P>>,
        turn: &impl Fn(R::Item<'_>, EntityId, &mut Context<'_, P>) -> Outcome,
    ) {
        let (world, state, run, table) = (self.world, self.state, *self.run, self.table);
        let Some(start) = R::start(R::keys(&state.storage), table, world, &state.storage) else {
            return;
        };
        let (fuel, marks) = (
            state.declarations.settings.fuel,
            state.storage.registry.marks(table),
        );
        assert!(
            self.rows.end <= marks.len(),
            "a filter passes only the game's tables"
        );
        let budget = self.budget.filter(|_| R::IS_METERED);
        let take_all = std::convert::identity(
            #[inline(always)]
            |start| {
                for row in rows {
                    // SAFETY: The rows are the table's.
                    let (stored, mark) = unsafe {
                        (
                            *table.entities().get_unchecked(row),
                            marks.get_unchecked(row),
                        )
                    };
                    let (entity, posted) = (mark.handle(stored), outbox.len());
                    let turn = |item: R::Item<'_>| {
                        // A context of its own, which stays in registers where the turn is inlined.
                        let mut game = Context::frozen(world, state, outbox, run);
                        game.turn.begin(entity, fuel);
                        game.turn.meter = budget.map_or(run.meter.without_reserve(), Cell::get);
                        let (outcome, mut meter) = (turn(item, entity, &mut game), game.turn.meter);
                        if let Some(budget) = budget {
                            meter.end_turn();
                            budget.set(meter);
                        } else if R::IS_METERED && meter.was_refused {
                            let at = world.entities().get_spawned(stored);
                            outbox.undo(posted, (entity, at.expect("it has a row").table_id, row));
                            return false;
                        }
                        if let Err(stop) = outcome {
                            let mut game = Context::frozen(world, state, outbox, run);
                            game.turn.entity = entity;
                            game.report(stop);
                        }
                        true
                    };
                    // SAFETY: Upheld by the caller. The frozen context writes nothing in the world, and
                    // refuses to read a column that is lent to be written.
                    unsafe { R::attempt(start, row, turn) };
                }
            },
        );
        // SAFETY: Upheld by the caller, and no item outlives its turn.
        unsafe { R::at_hand(start, take_all) };
    }
}
