//! The host's side of snapshots.

use serde::Serialize;
use serde::de::DeserializeOwned;

use crate::engine::{Restored, Snapshot};
use crate::{Game, Global, Program, Stored};

impl<P: Program> Game<P> {
    /// The seed of the game's random numbers.
    pub fn seed(&self) -> u64 {
        self.state.seed
    }

    /// Copies all that decides the game's future. It is quick enough to do after every tick.
    pub fn snapshot(&mut self) -> Snapshot<P> {
        self.context().snapshot()
    }

    /// The same, using the memory of a snapshot that is no longer needed.
    pub fn snapshot_into(&mut self, snapshot: &mut Snapshot<P>) {
        self.context().snapshot_into(snapshot);
    }

    /// Puts the game back as it was. An entity that was there then and is there now keeps its bevy
    /// id and the host's own components, provided that the snapshot is of this `Game`.
    ///
    /// Input that no tick has seen yet, the bindings, the faults and the clock stay as they are.
    pub fn restore(&mut self, snapshot: &Snapshot<P>) -> Restored {
        self.context().restore(snapshot)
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
