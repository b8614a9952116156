//! Room for native recursion, whose frames are as large as the values in them.

/// With less than this in use, any thread has room for another frame.
const SHALLOW: usize = 32 << 10;
const SPARE: usize = 256 << 10;
const MAX_RESERVED: usize = 16 << 20;
/// Memory is spent only on the part that is used.
const SEGMENT: usize = 4 * MAX_RESERVED;

/// Makes a recursive call, on a new stack if this one may be too short. `base` is the address of
/// something on the stack from before the turn.
#[inline(always)]
pub(crate) fn with_room<T>(base: usize, call: impl FnOnce() -> T) -> T {
    let here = 0_u8;
    // The next frame is most likely no larger than all of the turn's so far.
    let used = base.abs_diff((&raw const here).addr());
    if used < SHALLOW {
        return call();
    }
    deep(used, call)
}

#[cold]
#[inline(never)]
fn deep<T>(used: usize, call: impl FnOnce() -> T) -> T {
    stacker::maybe_grow(SPARE + used.min(MAX_RESERVED), SEGMENT, call)
}
