//! The column plan: turns that cannot see each other run over table slices, in storage order.
//!
//! A turn gets references into the columns while it reads the rest of the world, which bevy's safe
//! queries cannot express. `docs/performance.md` has the gain over them.

#![expect(
    unsafe_code,
    reason = "references into table columns beside a shared world"
)]

use std::ops::Range;

use bevy_ecs::storage::Table;
use bevy_ecs::world::World;

use super::batch::Work;
use super::context::Context;
use super::description::{Filter, Unit};
use super::loans::{Loan, Use};
use super::outbox::Outbox;
use super::rows::{Row, mark_changes};
use super::state::State;
use super::turns::Turn;
use crate::EntityId;
use crate::fault::Outcome;
use crate::previous::{KeepsPrevious, Previous};
use crate::program::Program;

/// Rows of one table, for which a frozen pass takes its turns.
pub(super) struct Slice<'a, P: Program> {
    pub(super) world: &'a World,
    pub(super) state: &'a State<P>,
    pub(super) run: &'a Turn,
    pub(super) table: &'a Table,
    pub(super) rows: Range<usize>,
}

impl<P: Program> Context<'_, P> {
    /// Runs a unit whose turns need nothing but what they borrow.
    #[inline]
    pub fn plain_columns<R: Row<P>>(
        &mut self,
        unit: Unit,
        filter: Filter,
        turn: impl Fn(R::Item<'_>) + Send + Sync + 'static,
    ) {
        self.columns::<R>(unit, filter, move |row, _, _| {
            turn(row);
            Ok(())
        });
    }

    /// Runs a unit whose turns cannot tell in which order they run.
    #[inline]
    pub fn columns<R: Row<P>>(
        &mut self,
        unit: Unit,
        filter: Filter,
        turn: impl Fn(R::Item<'_>, EntityId, &mut Context<'_, P>) -> Outcome + Send + Sync + 'static,
    ) {
        R::loans(&mut |loan| {
            let is_shared = !matches!(loan, Loan::Resource(_, Use::Write));
            assert!(is_shared, "turns in any order write no resource");
        });
        // SAFETY: Both ways below take `R`'s loans, and hand out each row once.
        let work = move |slice: Slice<'_, P>, outbox: &mut Outbox<P>| unsafe {
            slice.take_turns::<R>(outbox, &turn);
        };
        self.begin_run(unit);
        if self.state().wants_in_batch(unit) {
            return self.join_batch::<R>(Work::Columns(filter, Box::new(work)));
        }
        let mut outbox = self.state_mut().spare_outbox.take().unwrap_or_default();
        self.for_each_table::<R>(filter, |slice| work(slice, &mut outbox));
        if !outbox.is_empty() {
            self.empty_outbox(&mut outbox);
        }
        self.state_mut().spare_outbox = Some(outbox);
    }

    pub(super) fn copy_previous<T: KeepsPrevious<P>>(&mut self, paired: Filter) {
        type Pair<T, P> = (&'static T, &'static mut Previous<T, P>);
        // SAFETY: `for_each_table` has taken the loans, and hands out each row once.
        self.for_each_table::<Pair<T, P>>(paired, |slice| unsafe {
            slice.visit::<Pair<T, P>>(|(current, previous), _| previous.0.clone_from(current));
        });
    }

    /// Takes the loans of `R` while `work` runs for each table of the filter.
    #[inline(always)]
    fn for_each_table<R: Row<P>>(&mut self, filter: Filter, mut work: impl FnMut(Slice<'_, P>)) {
        let (world, state) = self.parts_mut();
        R::loans(&mut |loan| state.lend(world, loan));
        let (world, state) = self.parts();
        for table in &state.indexes.get(filter).tables {
            let table = &world.storages().tables[*table];
            if !table.is_empty() {
                work(Slice {
                    world,
                    state,
                    run: &self.turn,
                    table,
                    rows: 0..table.entities().len(),
                });
            }
        }
        let state = self.state_mut();
        R::loans(&mut |loan| state.take_back(loan, None));
    }
}

impl<P: Program> Slice<'_, P> {
    /// # Safety
    ///
    /// As for [`Self::visit`].
    #[inline(always)]
    unsafe fn take_turns<R: Row<P>>(
        &self,
        outbox: &mut Outbox<P>,
        turn: &impl Fn(R::Item<'_>, EntityId, &mut Context<'_, P>) -> Outcome,
    ) {
        let (world, state, run) = (self.world, self.state, *self.run);
        let fuel = state.settings.fuel;
        let take_turn = |row: R::Item<'_>, entity| {
            // A context of its own, which stays in registers where the turn is inlined.
            let mut game = Context::frozen(world, state, outbox, run);
            game.turn.begin(entity, fuel);
            if let Err(stop) = turn(row, entity, &mut game) {
                let mut game = Context::frozen(world, state, outbox, run);
                game.turn.entity = entity;
                game.report(stop);
            }
        };
        // SAFETY: The caller's promise. The frozen context writes nothing in the world, and
        // refuses to read a column that is lent to be written.
        unsafe { self.visit::<R>(take_turn) }
    }

    /// # Safety
    ///
    /// `R`'s loans must have been taken, and nothing else may be using these rows under them.
    #[inline(always)]
    unsafe fn visit<R: Row<P>>(&self, mut visit: impl FnMut(R::Item<'_>, EntityId)) {
        let Some(start) = R::start(self.table, self.world, self.state) else {
            return;
        };
        let entities = &self.table.entities()[self.rows.clone()];
        // SAFETY: The caller's promise.
        unsafe { mark_changes::<P, R>(self.table, self.rows.clone(), self.world, self.state) };
        for (row, entity) in entities.iter().enumerate() {
            // SAFETY: The caller's promise, and the row is in the table.
            let item = unsafe { R::item(start, self.rows.start + row) };
            visit(item, self.state.registry.handle_of_own(*entity));
        }
    }
}
