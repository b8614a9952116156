//! Sharing tasks among the threads of bevy's compute pool.

use std::sync::atomic::{AtomicUsize, Ordering};
use std::sync::{LazyLock, Mutex, PoisonError};
use std::thread::available_parallelism;

use bevy_tasks::{ComputeTaskPool, TaskPool, TaskPoolBuilder};

/// Without them a game never looks at the clock, which a browser does not have.
pub(crate) const ENABLED: bool = cfg!(all(feature = "threads", not(target_family = "wasm")));

/// How many threads can run at once, with the caller's. It starts none.
pub(crate) fn available() -> usize {
    static CORES: LazyLock<usize> =
        LazyLock::new(|| available_parallelism().map_or(1, usize::from));
    match ComputeTaskPool::try_get() {
        _ if !ENABLED => 1,
        Some(pool) => CORES.min(pool.thread_num() + 1),
        None => *CORES,
    }
}

/// Gives `work` of each task, in no order. The caller's thread is one of the `threads`, and each
/// takes the next task when it is free.
pub(crate) fn share<T: Sync, R: Send>(
    (threads, is_forced): (usize, bool),
    tasks: &[T],
    work: &(dyn Fn(&T) -> R + Sync),
) -> Vec<R> {
    let next = AtomicUsize::new(0);
    let take = || tasks.get(next.fetch_add(1, Ordering::Relaxed));
    let run_tasks = || Vec::from_iter(std::iter::from_fn(take).map(work));
    let helpers = threads.min(tasks.len()).saturating_sub(1);
    if helpers == 0 {
        return run_tasks();
    }
    let results = Mutex::new(Vec::new());
    run_together(helpers, is_forced, &|| {
        let mut own = run_tasks();
        (results.lock().unwrap_or_else(PoisonError::into_inner)).append(&mut own);
    });
    results.into_inner().unwrap_or_else(PoisonError::into_inner)
}

/// Runs the job here and on each helper. It is not generic, so no game compiles the executor again.
fn run_together(helpers: usize, is_forced: bool, job: &(dyn Fn() + Sync)) {
    // A test gets as many threads as it asks for, whatever the cores.
    static TEST_POOL: LazyLock<TaskPool> =
        LazyLock::new(|| TaskPoolBuilder::new().num_threads(7).build());
    let pool = if is_forced {
        &*TEST_POOL
    } else {
        ComputeTaskPool::get_or_init(TaskPool::new)
    };
    pool.scope(|scope| {
        for _ in 0..helpers {
            scope.spawn(async { job() });
        }
        job();
    });
}
