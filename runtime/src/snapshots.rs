//! The host's side of snapshots.

use std::fmt;
use std::marker::PhantomData;

use serde::Serialize;
use serde::de::DeserializeOwned;

use crate::engine::{Capture, Restored};
use crate::{Game, Global, Program, Stored};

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
    /// It leaves out previous values, and extern state that the host has not opted in.
    pub fn checksum(&self) -> u64 {
        self.capture.checksum()
    }

    fn new(capture: Capture) -> Self {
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

impl<P: Program> Game<P> {
    /// The seed of the game's random numbers.
    pub fn seed(&self) -> u64 {
        self.state.seed
    }

    /// Copies all that decides the game's future. It is quick enough to do after every tick.
    pub fn snapshot(&mut self) -> Snapshot<P> {
        Snapshot::new(self.context().snapshot())
    }

    /// The same, using the memory of a snapshot that is no longer needed.
    pub fn snapshot_into(&mut self, snapshot: &mut Snapshot<P>) {
        self.context().snapshot_into(&mut snapshot.capture);
    }

    /// Puts the game back as it was. An entity that was there then and is there now keeps its bevy
    /// id and the host's own components, provided that the snapshot is of this `Game`.
    ///
    /// Input that no tick has seen yet, the bindings, the faults and the clock stay as they are.
    /// In live mode, a snapshot from before an edit is carried over as the game itself was.
    pub fn restore(&mut self, snapshot: &Snapshot<P>) -> Restored {
        self.change(|game| game.restore_any_version(&snapshot.capture))
    }

    /// The [checksum](Snapshot::checksum) of the game as it is now.
    pub fn checksum(&mut self) -> u64 {
        self.snapshot().checksum()
    }

    /// Lets values of an extern type or enum into save files and checksums. Snapshots in memory
    /// hold them either way.
    pub fn keep_type<T: Serialize + DeserializeOwned + Send + Sync + 'static>(&mut self) {
        self.state.keep_type::<T>();
    }

    /// Makes an extern component part of snapshots, save files and checksums.
    pub fn keep_component<T: Stored<P> + Clone + Serialize + DeserializeOwned>(&mut self) {
        self.state.keep_type::<T>();
        self.state.keep_component::<T>();
    }

    /// Makes an extern resource part of snapshots, save files and checksums.
    pub fn keep_resource<R: Global<P> + Clone + Serialize + DeserializeOwned>(&mut self) {
        self.state.keep_type::<R>();
        self.state.keep_resource::<R>();
    }
}
