//! Room for the compiler's recursion, whatever thread it is called on.

/// The compiler walks trees by recursion. At the limits of nesting an unoptimized build of it needs
/// several MiB, and a thread may have only one. Memory is spent only on the part that is used.
const SIZE: usize = 64 << 20;

/// Runs `work` on this thread, but on a stack that is deep enough for any program within the limits.
pub fn with_room<T>(work: impl FnOnce() -> T) -> T {
    stacker::maybe_grow(SIZE - (1 << 20), SIZE, work)
}

/// The same, for a few dozen more levels of a recursion that a program's own decides.
pub fn with_more_room<T>(work: impl FnOnce() -> T) -> T {
    stacker::maybe_grow(SIZE / 16, SIZE / 4, work)
}
