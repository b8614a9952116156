//! Slow passes, timed and run on several threads where that pays: a column loop in slices, and
//! passes that cannot see each other side by side.

use std::cmp::Reverse;
use std::ops::Range;
use std::time::{Duration, Instant};

use bevy_ecs::storage::TableId;
use bevy_ecs::world::World;

use super::columns::{Slice, retake_undone};
use super::rows::Row;
use crate::tick::context::Context;
use crate::tick::description::{Filter, Unit};
use crate::tick::program::Program;
use crate::tick::state::{Outbox, State, threads};
use crate::tick::turns::Turn;
use crate::world::Loan;

/// Enough that a thread which comes late or runs slowly holds nobody up for long.
const SLICES_FOR_EACH_THREAD: usize = 16;

/// The passes that have begun their runs, and wait to take their turns together.
pub(crate) struct Batch<P: Program> {
    /// The passes that come cannot see each other, and each can run frozen.
    pub(crate) is_open: bool,
    passes: Vec<Pass<P>>,
}

struct Pass<P: Program> {
    run: Turn,
    loans: Vec<Loan>,
    work: Work<P>,
}

/// A pass's turns. They may run only under its loans, and only once for each row.
pub(crate) enum Work<P: Program> {
    Columns(Filter, Box<SliceTurns<P>>),
    InOrder(Box<AllTurns<P>>),
}

type SliceTurns<P> = dyn Fn(Slice<'_, P>, &mut Outbox<P>) + Send + Sync;
type AllTurns<P> = dyn Fn(&mut Context<'_, P>) + Send + Sync;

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
        self.state_mut().batch.is_open = true;
        passes(self);
        let batch = &mut self.state_mut().batch;
        batch.is_open = false;
        if !batch.passes.is_empty() {
            self.run_batch();
        }
    }

    /// Takes over the run that has just begun.
    #[cold]
    pub(crate) fn join_batch<R: Row<P>>(&mut self, work: Work<P>) {
        let (run, mut loans) = (self.turn, Vec::new());
        R::loans(&mut |loan| loans.push(loan));
        let batch = &mut self.state_mut().batch;
        batch.passes.push(Pass { run, loans, work });
        if !batch.is_open {
            self.run_batch();
        }
    }

    #[inline(never)]
    fn run_batch(&mut self) {
        let (world, state) = self.parts_mut();
        state.profile_switch(None);
        let passes = std::mem::take(&mut state.batch.passes);
        let loans = || passes.iter().flat_map(|pass| pass.loans.iter().copied());
        loans().for_each(|loan| state.lend(world, loan));
        let threads = state.threads_for(&passes);
        let tasks = state.tasks(world, &passes, threads);
        let started = Instant::now();
        let mut results =
            threads::share((threads, state.thread_policy.is_forced), &tasks, &|task| {
                let started = Instant::now();
                let outbox = passes[task.pass].perform(task, world, state);
                (
                    (task.pass, task.table.as_u32(), task.rows.start),
                    outbox,
                    started.elapsed(),
                )
            });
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
                retake_undone((world, state, &pass.run), outbox, turns);
            }
        }
        loans().for_each(|loan| state.take_back(loan, None));
        let costs = || (passes.iter().zip(&sums)).map(|(pass, (_, cost))| (pass.run.unit, *cost));
        costs().for_each(|(unit, cost)| state.units[unit.0].cost = cost);
        state.profile_share(costs());
        if threads > 1 {
            state
                .thread_policy
                .judge(costs().map(|(_, cost)| cost).sum(), time);
        }
        for (pass, (mut outbox, _)) in passes.iter().zip(sums) {
            self.turn = pass.run;
            self.empty_outbox(&mut outbox);
        }
    }
}

impl<P: Program> State<P> {
    /// Once one pass waits, those after it must too, for their prints and faults to stay in order.
    #[inline]
    pub(crate) fn wants_in_batch(&self, unit: Unit) -> bool {
        self.thread_policy.is_watching()
            && (!self.batch.passes.is_empty() || self.thread_policy.times(self.units[unit.0].cost))
    }

    fn cost(&self, pass: &Pass<P>) -> Duration {
        self.units[pass.run.unit.0].cost
    }

    fn threads_for(&self, passes: &[Pass<P>]) -> usize {
        let in_order = passes
            .iter()
            .filter(|it| matches!(it.work, Work::InOrder(_)));
        self.thread_policy.threads_for(
            passes.iter().map(|it| self.cost(it)).sum(),
            in_order.map(|it| self.cost(it)).max().unwrap_or_default(),
        )
    }

    /// What cannot be divided comes first, from the longest down, and slices fill the gaps.
    fn tasks(&self, world: &World, passes: &[Pass<P>], threads: usize) -> Vec<Task> {
        let (mut wholes, mut slices) = (Vec::new(), Vec::new());
        let total: Duration = passes.iter().map(|it| self.cost(it)).sum();
        for (pass, waiting) in passes.iter().enumerate() {
            let Work::Columns(filter, _) = waiting.work else {
                let (table, rows) = (TableId::empty(), 0..0);
                wholes.push(Task { pass, table, rows });
                continue;
            };
            let index = self.indexes.get(filter);
            let population: usize = index.rows(world).map(<[_]>::len).sum();
            let count = match threads {
                _ if self.thread_policy.is_forced => population,
                1 => 1,
                _ => {
                    let share = self.cost(waiting).div_duration_f32(total);
                    (share * (threads * SLICES_FOR_EACH_THREAD) as f32) as usize
                }
            };
            let length = population.div_ceil(count.max(1)).max(1);
            for (&table, entities) in index.tables.iter().zip(index.rows(world)) {
                slices.extend((0..entities.len()).step_by(length).map(|start| Task {
                    pass,
                    table,
                    rows: start..entities.len().min(start + length),
                }));
            }
        }
        wholes.sort_by_key(|task| Reverse(self.cost(&passes[task.pass])));
        wholes.append(&mut slices);
        if self.thread_policy.is_forced {
            // One thread may well get through a test's tasks before another wakes.
            wholes.sort_by_key(|task| Reverse((task.pass, task.rows.start)));
        }
        wholes
    }
}

impl<P: Program> Pass<P> {
    fn perform(&self, task: &Task, world: &World, state: &State<P>) -> Outbox<P> {
        let mut outbox = Outbox::default();
        match &self.work {
            Work::Columns(_, turns) => {
                let slice = Slice {
                    world,
                    state,
                    run: &self.run,
                    table: &world.storages().tables[task.table],
                    rows: task.rows.clone(),
                    budget: None,
                };
                turns(slice, &mut outbox);
            }
            Work::InOrder(turns) => {
                turns(&mut Context::frozen(world, state, &mut outbox, self.run))
            }
        }
        outbox
    }
}

impl<P: Program> Default for Batch<P> {
    fn default() -> Self {
        Self {
            is_open: false,
            passes: Vec::new(),
        }
    }
}
