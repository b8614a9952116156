//! The host's side of recordings, and watching what it does between two ticks.

use crate::data::{Change, Image};
use crate::history::{Capture, MAX_PERIOD, Recorder, Recording, restore_image};
use crate::tick::Engine;
use crate::{FileError, Game, Program, Raised, Snapshot};

impl<P: Program> Game<P> {
    /// Begins to record the input, the bindings and all that the host raises, writes, spawns and
    /// despawns, in place of any recording under way. It takes a checksum after every tick.
    ///
    /// A restore or load that goes back to a state in the recording cuts off what came after that
    /// state. Any other begins the recording afresh.
    ///
    /// # Errors
    ///
    /// A recording begins with a save, so this fails where [`save`](Self::save) does, or would once
    /// the game had one of its extern components or resources.
    pub fn start_recording(&mut self) -> Result<(), FileError> {
        self.start_recording_with_period(1)
    }

    /// [`start_recording`](Self::start_recording) with one checksum in `period` ticks, from 1 to 600,
    /// for a game too large to take one in each.
    ///
    /// # Errors
    ///
    /// As for [`start_recording`](Self::start_recording).
    pub fn start_recording_with_period(&mut self, period: u32) -> Result<(), FileError> {
        let recorder = Recorder::new(&mut self.sim, period.clamp(1, MAX_PERIOD))?;
        self.recorder = Some(Box::new(recorder));
        self.sim.state.history.is_recorded = true;
        Ok(())
    }

    /// A copy of the recording so far, which goes on.
    pub fn recording(&mut self) -> Option<Recording> {
        let recorder = self.recorder.as_mut()?;
        recorder.seal(&mut self.sim);
        Some(recorder.recording.clone())
    }

    /// Ends the recording, and gives it.
    pub fn stop_recording(&mut self) -> Option<Recording> {
        let mut recorder = self.recorder.take()?;
        self.sim.state.history.is_recorded = false;
        recorder.seal(&mut self.sim);
        Some(recorder.recording)
    }

    /// Comes before whatever lets the host change an entity or a resource.
    #[inline]
    pub(crate) fn before_host_change(&mut self) {
        if self.watch.is_some() || self.recorder.is_some() {
            self.begin_watches();
        }
    }

    #[cold]
    fn begin_watches(&mut self) {
        // An app takes its world back even from the middle of a tick.
        if std::thread::panicking() {
            return;
        }
        if let Some(watch) = &mut self.watch {
            watch.begin(&mut self.sim);
        }
        if let Some(recorder) = &mut self.recorder {
            recorder.before_host_change(&mut self.sim);
        }
    }

    /// For a frame without ticks, which hands the events so far to the host.
    pub(super) fn watch_deliveries(&mut self) {
        let recorded = self.recorder.as_mut().map(|it| &mut it.watch);
        for watch in recorded.into_iter().chain(&mut self.watch) {
            watch.take_deliveries::<Engine<P>>(&self.sim.state.mailbox.delivered);
        }
    }

    /// A restore, without what the host's observers do to the game on hearing of it.
    pub(super) fn restore_exactly(&mut self, snapshot: &Snapshot<P>) {
        self.restore(snapshot);
        // All is in place now, so they do not hear of this one.
        self.restore(snapshot);
    }

    /// Undoes what the host has done since the last tick, and makes these changes in its place.
    pub(super) fn redo(&mut self, changes: &[Change]) {
        let images = self
            .watch
            .take()
            .and_then(|mut it| it.images(&mut self.sim));
        let (mut goal, undoing) = match images {
            Some((before, now)) => {
                let undoing = self.sim.state.declarations.patcher().changes(&now, &before);
                if undoing.is_empty() && changes.is_empty() {
                    return;
                }
                let (entities, resources) = (before.entities, before.resources);
                (
                    Image {
                        entities,
                        resources,
                        spawned: before.spawned,
                        ..now
                    },
                    undoing,
                )
            }
            None if changes.is_empty() => return,
            None => (Capture::of(&mut self.context()).image(), Vec::new()),
        };
        self.sim
            .state
            .declarations
            .patcher()
            .apply_changes(changes, &mut goal);
        if goal.entities.len() > self.sim.state.declarations.settings.max_entities as usize {
            return;
        }

        // To a recording under way, this is the host's doing and no restore.
        self.before_host_change();
        let was_restored = self.sim.state.history.was_restored;
        self.sim.change(|game| restore_image(game, &goal));
        // The host's observers have heard of it, but what they did then is among the changes.
        if changes.iter().chain(&undoing).any(Change::may_be_observed) {
            self.sim.change(|game| restore_image(game, &goal));
        }
        self.sim.state.history.was_restored = was_restored;

        let tick = self.sim.state.tick;
        let delivered = changes.iter().filter_map(|change| match change {
            Change::Delivered(it) => Some(Raised {
                event: Engine::<P>::event_from_value(it.event, &it.value)?,
                target: it.target,
                tick,
                is_from_host: false,
            }),
            _ => None,
        });
        self.sim.state.mailbox.delivered.extend(delivered);
    }
}
