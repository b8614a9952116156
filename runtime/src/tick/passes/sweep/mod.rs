//! Sweeps: neighbouring column passes, fused into one walk over their tables.
//!
//! Each block of rows goes through all the passes while it is in the cache, and what it costs to
//! begin a run is paid once. The compiler fuses only passes in which a turn reaches nothing that
//! they write but its own row, and only the last may leave work behind. The others' prints and
//! faults are put back in order afterwards.

#![expect(
    unsafe_code,
    reason = "references into table columns beside a shared world"
)]

mod loops;
mod values;

use std::any::TypeId;

use self::loops::{Block, Loops, Passes};
use crate::tick::context::{Context, Effect, Slice, Work};
use crate::tick::program::Program;
use crate::tick::state::{Outbox, PassSet, SweepPlan, Turn, Unit};
use crate::world::{Loan, Use};

/// The rows that go through all the passes together. They fit in a core's own cache.
const BLOCK: usize = 2048;

impl<P: Program> Context<'_, P> {
    /// Makes the passes of a sweep.
    pub const PASSES: Passes<P> = Passes::new();

    /// Runs those of the loops' passes whose gates are open.
    #[inline(always)]
    pub fn sweep<L: Loops<P>, const N: usize>(&mut self, gates: [bool; N], loops: &'static L) {
        let open = (gates.iter().rev()).fold(0, |open, it| open << 1 | PassSet::from(*it));
        if let Some(last) = loops.last_unit().filter(|_| open != 0) {
            self.run_sweep(last, const { &TypeId::of::<L>() }, loops, open);
        }
    }

    #[inline(never)]
    fn run_sweep(&mut self, last: Unit, ty: &TypeId, loops: &'static dyn Loops<P>, open: PassSet) {
        let (world, state) = self.parts_mut();
        let sweeps = &mut state.scheduler.sweeps;
        let mut plan = sweeps.take(last, *ty).unwrap_or_else(|| {
            let mut passes = Vec::new();
            loops.describe(&state.storage, &mut passes);
            sweeps.plan(*ty, passes, &state.units)
        });
        plan.see_tables(world, &state.storage);
        if state.storage.host.is_watching {
            for pass in plan.among(open) {
                for column in pass.written() {
                    state.storage.mark_column(world, column, pass.filter);
                }
            }
        }
        if state.scheduler.is_timed {
            self.sweep_timed(&plan, loops, open);
        } else {
            for pass in plan.among(open & plan.drawing) {
                state.units.count_run(pass.unit, state.seed, state.tick);
            }
            self.sweep_here(&plan, loops, open);
        }
        self.state_mut().scheduler.sweeps.put_back(last, plan);
    }

    /// A profile has a time for each pass, so it takes them one by one.
    #[cold]
    fn sweep_timed(&mut self, plan: &SweepPlan, loops: &'static dyn Loops<P>, mut open: PassSet) {
        while open != 0 {
            let chosen = match self.state().scheduler.profiler.is_on() {
                true => 1 << open.trailing_zeros(),
                false => open,
            };
            open ^= chosen;
            plan.among(chosen).for_each(|it| self.begin_run(it.unit));
            if !self.state().wants_in_batch(self.turn.unit) {
                self.sweep_here(plan, loops, chosen);
                continue;
            }
            let work = self.work_in_slices(plan, loops, chosen);
            self.join_batch_with(plan.loans(chosen), work);
            // The rest can see these.
            if open != 0 && !self.state().scheduler.batch.is_empty() {
                self.run_batch();
            }
        }
    }

    #[inline(always)]
    fn sweep_here(&mut self, plan: &SweepPlan, loops: &dyn Loops<P>, chosen: PassSet) {
        let (world, state) = self.parts_mut();
        let mut outbox = state.spare_outbox.take().unwrap_or_default();
        // A frozen context writes nothing, so only what is written needs to be kept from it.
        let lends = plan.reaching_game & chosen != 0;
        if lends {
            for column in plan.written(chosen) {
                state.storage.lend(world, Loan::Column(column, Use::Write));
            }
        }
        for &(id, visitors) in &plan.tables {
            let (table, passes) = (&world.storages().tables[id], visitors & chosen);
            if passes == 0 || table.is_empty() {
                continue;
            }
            state.scheduler.sweeps.refresh(id, table, &state.storage);
            let mut block = Block {
                world,
                state,
                entities: table.entities(),
                addresses: &state.scheduler.sweeps.addresses[id.as_usize()],
                passes,
                last: plan.passes.len() as u8 - 1,
                outbox: &mut outbox,
            };
            // SAFETY: We have exclusive access to the world, and the plan is that of these loops.
            unsafe { take_blocks(loops, &mut block, 0..table.entities().len()) };
        }
        if lends {
            for column in plan.written(chosen) {
                (state.storage).take_back(Loan::Column(column, Use::Write), None);
            }
        } else if state.storage.has_copies {
            for column in plan.written(chosen) {
                state.storage.note_write(column, None);
            }
        }
        if !outbox.is_empty() {
            let last = plan.among(chosen).last().expect("a pass has run").unit;
            let (key, population) = (state.units[last].key, state.storage.registry.population);
            let meter = state.budget().for_run(population);
            (self.turn, self.turn.key, self.turn.meter) = (Turn::new(last), key, meter);
            self.empty_outbox(&mut outbox);
        }
        self.state_mut().spare_outbox = Some(outbox);
    }

    /// The turns of these passes, for a batch.
    fn work_in_slices(
        &mut self,
        plan: &SweepPlan,
        loops: &'static dyn Loops<P>,
        chosen: PassSet,
    ) -> Work<P> {
        let (world, state) = self.parts_mut();
        let mut tables = plan.tables.clone();
        tables.retain(|&(id, visitors)| {
            visitors & chosen != 0 && !world.storages().tables[id].is_empty()
        });
        for &(id, _) in &tables {
            let table = &world.storages().tables[id];
            state.scheduler.sweeps.refresh(id, table, &state.storage);
        }
        let ids = Vec::from_iter(tables.iter().map(|(id, _)| *id));
        let last = plan.passes.len() as u8 - 1;
        let work = move |slice: &Slice<'_, P>, outbox: &mut Outbox<Effect<P>>| {
            let (world, state, entities) = (slice.world, slice.state, slice.table.entities());
            let at = world.entities().get_spawned(entities[0]);
            let id = at.expect("it has a row").table_id.as_usize();
            let position = tables.partition_point(|(it, _)| it.as_usize() < id);
            let mut block = Block {
                world,
                state,
                entities,
                addresses: &state.scheduler.sweeps.addresses[id],
                passes: tables[position].1 & chosen,
                last,
                outbox,
            };
            // SAFETY: A batch takes the loans, moves no storage before its turns are over, and hands
            // out each row of these tables once. The plan is that of these loops.
            unsafe { take_blocks(loops, &mut block, slice.rows.clone()) };
        };
        Work::Columns(ids, Box::new(work))
    }
}

/// # Safety
///
/// As for [`Loops::run`].
#[inline(always)]
unsafe fn take_blocks<P: Program>(
    loops: &dyn Loops<P>,
    block: &mut Block<'_, P>,
    mut rows: std::ops::Range<usize>,
) {
    while !rows.is_empty() {
        let end = rows.end.min(rows.start + BLOCK);
        // SAFETY: Upheld by the caller.
        unsafe { loops.run_apart(block, rows.start..end) };
        rows.start = end;
    }
}
