//! Finding out what the host does to a game between two ticks, and doing it again.
//!
//! The host may have the whole world, so only a comparison can tell. The game takes a snapshot when
//! the host first reaches for it after a tick, and a host that only reads costs nothing.

use crate::data::{Change, EventImage, Image, Patcher};
use crate::history::capture::Capture;
use crate::history::reload::carry_over;
use crate::tick::{Engine, Simulation};
use crate::{Program, Raised};

/// Lasts from one tick to the next.
#[derive(Default)]
pub(crate) struct ChangeWatch {
    /// The game as the last tick left it, once the host has reached for it.
    pub(crate) before: Option<Capture>,
    /// The events that the host's spawns and despawns have set off.
    delivered: Vec<EventImage>,
    /// How many of the game's own list of deliveries are accounted for.
    seen: usize,
}

impl ChangeWatch {
    pub(crate) fn begin<P: Program>(&mut self, sim: &mut Simulation<P>) {
        if self.before.is_none() {
            self.seen = sim.state.mailbox.delivered.len();
            let mut before = Capture::of(&mut sim.context());
            before.inbox.clear();
            self.before = Some(before);
        }
    }

    /// Comes before the game's list of deliveries is emptied.
    pub(crate) fn take_deliveries<E: Program>(&mut self, delivered: &[Raised<E::Event>]) {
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
    pub(crate) fn end<P: Program>(
        mut self,
        sim: &mut Simulation<P>,
        is_for_file: bool,
    ) -> Vec<Change> {
        let Some((before, now)) = self.images(sim) else {
            return Vec::new();
        };
        self.take_deliveries::<Engine<P>>(&sim.state.mailbox.delivered);
        let patcher = Patcher {
            splices_bytes: is_for_file,
            ..sim.state.declarations.patcher()
        };
        let mut changes = patcher.changes(&before, &now);
        changes.extend(self.delivered.into_iter().map(Change::Delivered));
        changes
    }

    /// The game before the host reached for it, and now.
    pub(crate) fn images<P: Program>(&mut self, sim: &mut Simulation<P>) -> Option<(Image, Image)> {
        let before = self.before.as_ref()?;
        let mut game = sim.context();
        if std::sync::Arc::ptr_eq(&before.outline, &game.state().declarations.outline) {
            return Some((before.image(), Capture::of(&mut game).image()));
        }
        // The events are those of the program before the edit.
        self.delivered.clear();
        Some((
            carry_over(&mut game, before).ok()?.0.image(),
            Capture::of(&mut game).image(),
        ))
    }
}
