//! Room for the compiler's recursion. The `gamelang` command shares this; it is no public interface.

use std::{panic, thread};

/// The compiler walks trees by recursion. At the limits of nesting an unoptimized build of it needs
/// several MiB, and a main thread may have only one. Memory is spent only on the part that is used.
const SIZE: usize = 64 << 20;

/// Runs `work` on a thread whose stack is deep enough for any program that parses.
pub fn with_room<T: Send>(work: impl FnOnce() -> T + Send) -> T {
    thread::scope(|scope| {
        let builder = thread::Builder::new()
            .name("gamelang".into())
            .stack_size(SIZE);
        let thread = builder
            .spawn_scoped(scope, work)
            .expect("the system has room for one more thread");
        thread
            .join()
            .unwrap_or_else(|payload| panic::resume_unwind(payload))
    })
}
