//! A capture as the host holds it, with its program's type.

use std::fmt;
use std::marker::PhantomData;

use super::capture::Capture;
use crate::tick::Program;

/// All that decides a game's future, as it was between two ticks.
///
/// Lists, maps and strings are shared with the game until it changes them, so a snapshot costs
/// about one copy of the components themselves.
pub struct Snapshot<P: Program> {
    pub(crate) capture: Capture,
    program: PhantomData<fn() -> P>,
}

impl<P: Program> Snapshot<P> {
    /// The number of the last tick before it.
    pub fn tick(&self) -> i32 {
        self.capture.tick
    }

    /// A hash of the state, which is the same on every platform and in every build of the program.
    /// It leaves out previous values, and the extern values that have no bytes.
    pub fn checksum(&self) -> u64 {
        self.capture.checksum()
    }

    pub(crate) fn new(capture: Capture) -> Self {
        let program = PhantomData;
        Self { capture, program }
    }
}

impl<P: Program> Clone for Snapshot<P> {
    fn clone(&self) -> Self {
        Self::new(self.capture.clone())
    }
}

impl<P: Program> fmt::Debug for Snapshot<P> {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        out.debug_struct("Snapshot")
            .field("tick", &self.tick())
            .finish_non_exhaustive()
    }
}
