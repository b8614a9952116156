//! Finding out what the host does to a game between two ticks, and doing it again.
//!
//! The host may have the whole world, so only a comparison can tell. The game takes a snapshot when
//! the host first reaches for it after a tick, and a host that only reads costs nothing.

use crate::data::{Change, EventImage, Image, Patcher};
use crate::history::capture::Capture;
use crate::tick::{Engine, State};
use crate::{Game, Program, Raised, Snapshot};

/// Lasts from one tick to the next.
#[derive(Default)]
pub(crate) struct Watch {
    /// The game as the last tick left it, once the host has reached for it.
    pub(crate) before: Option<Capture>,
    /// The events that the host's spawns and despawns have set off.
    delivered: Vec<EventImage>,
    /// How many of the game's own list of deliveries are accounted for.
    seen: usize,
}

impl Watch {
    pub(crate) fn begin<P: Program>(&mut self, game: &mut Game<P>) {
        if self.before.is_none() {
            self.seen = game.state.delivered.len();
            let mut before = game.context().snapshot();
            before.inbox.clear();
            self.before = Some(before);
        }
    }

    /// Comes before the game's list of deliveries is emptied.
    fn take_deliveries<E: Program>(&mut self, delivered: &[Raised<E::Event>]) {
        if self.before.is_some() {
            let unseen = delivered.iter().skip(std::mem::take(&mut self.seen));
            self.delivered.extend(unseen.map(|raised| {
                let (event, value) = E::event_to_value(&raised.event);
                EventImage {
                    event,
                    value,
                    target: raised.target,
                }
            }));
        }
    }

    /// What the host has done. `is_for_file` takes long strings and extern values apart.
    pub(crate) fn end<P: Program>(mut self, game: &mut Game<P>, is_for_file: bool) -> Vec<Change> {
        let Some((before, now)) = self.images(game) else {
            return Vec::new();
        };
        self.take_deliveries::<Engine<P>>(&game.state.delivered);
        let patcher = Patcher {
            splices_bytes: is_for_file,
            ..patcher(&game.state)
        };
        let mut changes = patcher.changes(&before, &now);
        changes.extend(self.delivered.into_iter().map(Change::Delivered));
        changes
    }

    /// The game before the host reached for it, and now.
    fn images<P: Program>(&mut self, game: &mut Game<P>) -> Option<(Image, Image)> {
        let before = self.before.as_ref()?;
        let mut game = game.context();
        if std::sync::Arc::ptr_eq(&before.outline, &game.state().outline) {
            return Some((before.image(), game.snapshot().image()));
        }
        // The events are those of the program before the edit.
        self.delivered.clear();
        Some((
            game.carry_over(before).ok()?.0.image(),
            game.snapshot().image(),
        ))
    }
}

impl<P: Program> Game<P> {
    /// Comes before whatever lets the host change an entity or a resource.
    #[inline]
    pub(crate) fn admit_host(&mut self) {
        if self.watch.is_some() || self.state.recorder.is_some() {
            self.begin_watches();
        }
    }

    #[cold]
    fn begin_watches(&mut self) {
        // An app takes its world back even from the middle of a tick.
        if std::thread::panicking() {
            return;
        }
        if let Some(mut watch) = self.watch.take() {
            watch.begin(self);
            self.watch = Some(watch);
        }
        if let Some(mut recorder) = self.state.recorder.take() {
            recorder.admit_host(self);
            self.state.recorder = Some(recorder);
        }
    }

    /// For a frame without ticks, which hands the events so far to the host.
    pub(crate) fn watch_deliveries(&mut self) {
        let State {
            recorder,
            delivered,
            ..
        } = &mut self.state;
        let recorded = recorder.as_mut().map(|it| &mut it.watch);
        for watch in recorded.into_iter().chain(&mut self.watch) {
            watch.take_deliveries::<Engine<P>>(delivered);
        }
    }

    /// A restore, without what the host's observers do to the game on hearing of it.
    pub(crate) fn restore_exactly(&mut self, snapshot: &Snapshot<P>) {
        self.restore(snapshot);
        // All is in place now, so they do not hear of this one.
        self.restore(snapshot);
    }

    /// Undoes what the host has done since the last tick, and makes these changes in its place.
    pub(crate) fn redo(&mut self, changes: &[Change]) {
        let images = self.watch.take().and_then(|mut it| it.images(self));
        let (mut goal, undoing) = match images {
            Some((before, now)) => {
                let undoing = patcher(&self.state).changes(&now, &before);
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
            None => (self.context().snapshot().image(), Vec::new()),
        };
        patcher(&self.state).apply_changes(changes, &mut goal);
        if goal.entities.len() > self.state.settings.max_entities as usize {
            return;
        }

        // To a recording under way, this is the host's doing and no restore.
        self.admit_host();
        let recorder = self.state.recorder.take();
        self.change(|game| game.take_on(&goal));
        // The host's observers have heard of it, but what they did then is among the changes.
        if changes.iter().chain(&undoing).any(Change::may_be_observed) {
            self.change(|game| game.take_on(&goal));
        }
        self.state.recorder = recorder;

        let tick = self.state.tick;
        let delivered = changes.iter().filter_map(|change| match change {
            Change::Delivered(it) => Some(Raised {
                event: Engine::<P>::event_from_value(it.event, &it.value)?,
                target: it.target,
                tick,
                is_from_host: false,
            }),
            _ => None,
        });
        self.state.delivered.extend(delivered);
    }
}

fn patcher<P: Program>(state: &State<P>) -> Patcher<'_> {
    Patcher::new(&state.schema, &state.codecs)
}
