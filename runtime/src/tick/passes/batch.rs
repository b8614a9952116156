//! Slow passes, timed and run on several threads where that pays: a column loop in slices, and
//! passes that cannot see each other side by side.

use std::cmp::Reverse;
use std::ops::Range;
use std::time::{Duration, Instant};

use bevy_ecs::storage::TableId;
use bevy_ecs::world::World;

use super::columns::retry_undone;
use super::rows::Row;
use crate::tick::context::{Context, Effect, Slice, State, Work};
use crate::tick::program::Program;
use crate::tick::state::{Outbox, Pass, threads};
use crate::world::Loan;

/// Enough that a thread which comes late or runs slowly holds nobody up for long.
const SLICES_FOR_EACH_THREAD: usize = 16;

/// What one thread does in one go: some rows of a column loop, or all of another pass.
struct Task {
    pass: usize,
    table: TableId,
    rows: Range<usize>,
}

impl<P: Program> Context<'_, P> {
    /// Runs passes that cannot see each other. Only the last may queue or change entities.
    #[inline(always)]
    pub fn side_by_side(&mut self, passes: impl FnOnce(&mut Self)) {
        self.state_mut().scheduler.is_batch_open = true;
        passes(self);
        let scheduler = &mut self.state_mut().scheduler;
        scheduler.is_batch_open = false;
        if !scheduler.batch.is_empty() {
            self.run_batch();
        }
    }

    /// Takes over the run that has just begun.
    #[cold]
    pub(super) fn join_batch<R: Row<P>>(&mut self, work: Work<P>) {
        let mut loans = Vec::new();
        R::loans(&mut |loan| loans.push(loan));
        self.join_batch_with(loans, work);
    }

    #[cold]
    pub(super) fn join_batch_with(&mut self, loans: Vec<Loan>, work: Work<P>) {
        let run = self.turn;
        let scheduler = &mut self.state_mut().scheduler;
        scheduler.batch.push(Pass { run, loans, work });
        if !scheduler.is_batch_open {
            self.run_batch();
        }
    }

    #[inline(never)]
    pub(super) fn run_batch(&mut self) {
        let (world, state) = self.parts_mut();
        state.scheduler.profiler.switch(None);
        let passes = std::mem::take(&mut state.scheduler.batch);
        let loans = || passes.iter().flat_map(|pass| pass.loans.iter().copied());
        loans().for_each(|loan| state.storage.lend(world, loan));
        let threads = threads_for(state, &passes);
        let tasks = tasks(state, world, &passes, threads);
        let started = Instant::now();
        let mut results = threads::share(
            (threads, state.scheduler.thread_policy.is_forced),
            &tasks,
            &|task| {
                let started = Instant::now();
                let outbox = perform(&passes[task.pass], task, world, state);
                (
                    (task.pass, task.table.as_u32(), task.rows.start),
                    outbox,
                    started.elapsed(),
                )
            },
        );
        let time = started.elapsed();

        // Storage order is mostly spawn order, which makes the outboxes quick to sort.
        results.sort_by_key(|(place, ..)| *place);
        let mut sums = Vec::from_iter(passes.iter().map(|_| (Outbox::default(), Duration::ZERO)));
        for ((pass, ..), outbox, cost) in results {
            sums[pass].0.append(outbox);
            sums[pass].1 += cost;
        }
        for (pass, (outbox, _)) in passes.iter().zip(&mut sums) {
            if let Work::Columns(_, turns) = &pass.work {
                retry_undone((world, state, &pass.run), outbox, turns);
            }
        }
        loans().for_each(|loan| state.storage.take_back(loan, None));
        let costs = || (passes.iter().zip(&sums)).map(|(pass, (_, cost))| (pass.run.unit, *cost));
        costs().for_each(|(unit, cost)| state.units.entries[unit.0].cost = cost);
        state.scheduler.profiler.share(costs());
        if threads > 1 {
            state
                .scheduler
                .thread_policy
                .record_batch(costs().map(|(_, cost)| cost).sum(), time);
        }
        for (pass, (mut outbox, _)) in passes.iter().zip(sums) {
            self.turn = pass.run;
            self.empty_outbox(&mut outbox);
        }
    }
}

fn last_cost<P: Program>(state: &State<P>, pass: &Pass<Work<P>>) -> Duration {
    state.units[pass.run.unit].cost
}

fn threads_for<P: Program>(state: &State<P>, passes: &[Pass<Work<P>>]) -> usize {
    let in_order = passes
        .iter()
        .filter(|it| matches!(it.work, Work::InOrder(_)));
    state.scheduler.thread_policy.threads_for(
        passes.iter().map(|it| last_cost(state, it)).sum(),
        in_order
            .map(|it| last_cost(state, it))
            .max()
            .unwrap_or_default(),
    )
}

/// What cannot be divided comes first, from the longest down, and slices fill the gaps.
fn tasks<P: Program>(
    state: &State<P>,
    world: &World,
    passes: &[Pass<Work<P>>],
    threads: usize,
) -> Vec<Task> {
    let (mut wholes, mut slices) = (Vec::new(), Vec::new());
    let total: Duration = passes.iter().map(|it| last_cost(state, it)).sum();
    for (pass, waiting) in passes.iter().enumerate() {
        let Work::Columns(tables, _) = &waiting.work else {
            let (table, rows) = (TableId::empty(), 0..0);
            wholes.push(Task { pass, table, rows });
            continue;
        };
        let rows_in = |table: &TableId| world.storages().tables[*table].entities().len();
        let population: usize = tables.iter().map(rows_in).sum();
        let count = match threads {
            _ if state.scheduler.thread_policy.is_forced => population,
            1 => 1,
            _ => {
                let share = last_cost(state, waiting).div_duration_f32(total);
                (share * (threads * SLICES_FOR_EACH_THREAD) as f32) as usize
            }
        };
        let length = population.div_ceil(count.max(1)).max(1);
        for &table in tables {
            let rows = rows_in(&table);
            slices.extend((0..rows).step_by(length).map(|start| Task {
                pass,
                table,
                rows: start..rows.min(start + length),
            }));
        }
    }
    wholes.sort_by_key(|task| Reverse(last_cost(state, &passes[task.pass])));
    wholes.append(&mut slices);
    if state.scheduler.thread_policy.is_forced {
        // One thread may well get through a test's tasks before another wakes.
        wholes.sort_by_key(|task| Reverse((task.pass, task.rows.start)));
    }
    wholes
}

fn perform<P: Program>(
    pass: &Pass<Work<P>>,
    task: &Task,
    world: &World,
    state: &State<P>,
) -> Outbox<Effect<P>> {
    let mut outbox = Outbox::default();
    match &pass.work {
        Work::Columns(_, turns) => {
            let slice = Slice {
                world,
                state,
                run: &pass.run,
                table: &world.storages().tables[task.table],
                rows: task.rows.clone(),
                budget: None,
            };
            turns(&slice, &mut outbox);
        }
        Work::InOrder(turns) => turns(&mut Context::frozen(world, state, &mut outbox, pass.run)),
    }
    outbox
}
