//! The host's side of snapshots.

use std::any::TypeId;
use std::sync::Arc;

use serde::Serialize;
use serde::de::DeserializeOwned;

use crate::history::{
    Capture, Restored, Snapshot, present_unstorable_externs, restore_any_version,
};
use crate::{Game, Global, Program, Stored, output};

impl<P: Program> Game<P> {
    /// The seed of the game's random numbers.
    pub fn seed(&self) -> u64 {
        self.sim.state.seed
    }

    /// Copies all that decides the game's future. It is quick enough to do after every tick.
    pub fn snapshot(&mut self) -> Snapshot<P> {
        Snapshot::new(Capture::of(&mut self.context()))
    }

    /// Takes a [`snapshot`](Self::snapshot), reusing the memory of a snapshot that is no longer
    /// needed.
    pub fn snapshot_into(&mut self, snapshot: &mut Snapshot<P>) {
        let spare = std::mem::take(&mut snapshot.capture.groups);
        snapshot.capture = Capture::reusing(&mut self.context(), spare);
    }

    /// Puts the game back as it was. An entity that was there then and is there now keeps its bevy
    /// id and the host's own components, provided that the snapshot is of this `Game`.
    ///
    /// Input that no tick has seen yet, the bindings, the faults and the clock stay as they are. The
    /// next tick releases the keys that were down then, and that nobody holds now.
    /// In live mode, a snapshot from before an edit is carried over as the game itself was.
    pub fn restore(&mut self, snapshot: &Snapshot<P>) -> Restored {
        let restored = self.roll_back(snapshot);
        self.is_input_stale = true;
        restored
    }

    /// A [`restore`](Self::restore) after which the keys that were down stay down, for a host that
    /// gives the same input again.
    pub fn roll_back(&mut self, snapshot: &Snapshot<P>) -> Restored {
        self.is_input_stale = false;
        let mut restored = self.go_to(&snapshot.capture);
        let unfit = present_unstorable_externs(&mut self.context(), false);
        if !unfit.is_empty() && !std::mem::replace(&mut self.has_warned_of_left_out, true) {
            for unfit in &unfit {
                let message = format_args!("the game went back without {}", unfit.advice);
                output::log(log::Level::Error, message);
            }
        }
        restored.left_out = unfit.into_iter().map(|it| it.name).collect();
        restored
    }

    pub(super) fn go_to(&mut self, capture: &Capture) -> Restored {
        self.watch = None;
        self.sim.change(|game| restore_any_version(game, capture))
    }

    /// After a load or a restore, lets go of the keys of that moment. It waits for the next tick,
    /// so that a host which reports its keys in each frame presses none of them anew.
    #[inline]
    pub(super) fn release_stale_input(&mut self) {
        if std::mem::take(&mut self.is_input_stale) {
            self.sim.state.controls.resync();
        }
    }

    /// The [checksum](Snapshot::checksum) of the game as it is now.
    pub fn checksum(&mut self) -> u64 {
        self.snapshot().checksum()
    }

    /// Counts an extern type or enum in the checksums of version 1 recordings, whose game made this
    /// call. Saves and all other checksums hold its values either way.
    pub fn keep_type<T: Serialize + DeserializeOwned + Send + Sync + 'static>(&mut self) {
        Arc::make_mut(&mut self.sim.state.declarations.codecs).choose_type(TypeId::of::<T>());
    }

    /// Makes an extern component part of snapshots, save files and checksums, even if no tick uses
    /// it or it is `@transient`.
    pub fn keep_component<T: Stored<P> + Clone + Serialize + DeserializeOwned>(&mut self) {
        Arc::make_mut(&mut self.sim.state.declarations.codecs).choose_state(TypeId::of::<T>());
        self.sim.state.storage.keep_component::<T>();
    }

    /// Does for an extern resource what [`keep_component`](Self::keep_component) does.
    pub fn keep_resource<R: Global<P> + Clone + Serialize + DeserializeOwned>(&mut self) {
        Arc::make_mut(&mut self.sim.state.declarations.codecs).choose_state(TypeId::of::<R>());
        self.sim.state.storage.keep_resource::<R>();
    }
}
