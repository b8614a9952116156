//! One player's input for one tick, as it travels.
//!
//! A tick's input is a list of changes, which does not work here: GGRS predicts by repeating the
//! last input, and drops those offered while it waits. So what travels is a state, each input's
//! level and a running count of its presses. Repeating it changes nothing, and skipping one loses
//! nothing.

use ggrs::Frame;
use serde::{Deserialize, Deserializer, Serialize};

use super::direct::{DirectEncoder, DirectInput};
use crate::input::{
    Action, Binding, Change, Device, Direct, Input, Level, Origin, TickInput, motion_changes,
};

/// Of all that peers exchange: this layout, the order of `Input::ALL`, and what a checksum holds.
pub(super) const VERSION: u8 = 2;

/// The steps from level 0 to level 1. Thresholds such as 0.3 and 0.5 fall exactly on one.
const STEPS: u8 = 200;

/// The longest array that serde derives for.
const ROW: usize = 32;

/// How many presses keep their order within a tick.
const RECENT: usize = 8;

/// What GGRS sends for one player and tick. It has a fixed size, and GGRS compresses away all that
/// did not change. The default is nothing held.
///
/// Its serialised form starts with a version, which peers must share. It is not to be stored.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct PlayerInput {
    /// GGRS ignores bytes that are left over, so this is read even if a later version sends more.
    pub(super) version: u8,
    slots: [[Slot; ROW]; Input::ALL.len().div_ceil(ROW)],
    #[serde(deserialize_with = "or_default")]
    pub(super) direct: DirectInput,
    /// The inputs last pressed, each as its index plus 1, with the latest at the end. It is kept
    /// only for a player who has a sequence, whose steps may fall in one tick.
    #[serde(deserialize_with = "or_default")]
    recent: [u8; RECENT],
}

/// Version 1 ends before these. GGRS would drop that peer's input in silence, version and all.
fn or_default<'de, D: Deserializer<'de>, T: Deserialize<'de> + Default>(
    from: D,
) -> Result<T, D::Error> {
    Ok(T::deserialize(from).unwrap_or_default())
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
struct Slot {
    level: u8,
    /// The presses so far. It wraps.
    presses: u8,
    /// The highest level in the last tick that had a press.
    peak: u8,
}

impl PlayerInput {
    /// Adds the changes that lead here from the input of the tick before.
    pub(super) fn changes_since(&self, before: &Self, player: usize, changes: &mut Vec<Change>) {
        let slots = self
            .slots
            .as_flattened()
            .iter()
            .zip(before.slots.as_flattened());
        let moved = Input::ALL.iter().zip(slots);
        let moved = moved.filter(|(_, (now, before))| now != before);
        let mut set = |input, step| {
            changes.push(Change {
                player,
                input,
                level: level_of(step),
            });
        };
        // Releases go first, or rolling from one key to another would make a chord of them.
        for (&input, (now, before)) in moved.clone() {
            if now.presses != before.presses {
                set(input, 0);
            } else if now.level < before.level {
                set(input, now.level);
            }
        }
        // Where the order is not known, what stays down goes before the taps, which it may modify.
        let mut moved = Vec::from_iter(moved);
        moved.sort_by_key(|(input, (now, before))| {
            let is_pressed =
                |it: &u8| usize::from(*it) == input.index() + 1 && now.presses != before.presses;
            (self.recent.iter().position(is_pressed), now.level == 0)
        });
        for (&input, (now, before)) in moved {
            let presses = now.presses.wrapping_sub(before.presses);
            for press in 1..=presses {
                set(input, now.peak);
                set(input, if press < presses { 0 } else { now.level });
            }
            if presses == 0 && now.level > before.level {
                set(input, now.level);
            }
        }
    }

    /// Whether a button of the mouse is down, or has been since the input of the tick before.
    pub(super) fn clicks_since(&self, before: &Self) -> bool {
        let is_button = |it: &&Input| it.device() == Device::Mouse && !it.is_momentary();
        Input::ALL.iter().filter(is_button).any(|button| {
            let [now, before] = [self, before].map(|it| it.slots.as_flattened()[button.index()]);
            now.level > 0 || now != before
        })
    }

    /// This input with everything released and nothing pressed.
    pub(super) fn released(mut self) -> Self {
        for slot in self.slots.as_flattened_mut() {
            slot.level = 0;
        }
        self
    }
}

impl Default for PlayerInput {
    fn default() -> Self {
        Self {
            version: VERSION,
            slots: Default::default(),
            direct: DirectInput::default(),
            recent: [0; RECENT],
        }
    }
}

/// Turns what the host says of one local player into [`PlayerInput`]s.
pub(super) struct Encoder {
    handle: usize,
    input: PlayerInput,
    /// These two have an entry for each input.
    meanings: Vec<Input>,
    trackers: Vec<Option<InputTracker>>,
    direct: DirectEncoder,
    has_sequences: bool,
    /// The frame that the last input was for.
    offered: Option<Frame>,
}

/// A bound input since the last tick. Others are not sent: they would cause needless rollbacks, and
/// what a player types is private.
#[derive(Clone, Copy)]
struct InputTracker {
    /// The lowest of its bindings' thresholds.
    threshold: f32,
    level: Level,
    presses: u8,
    peak: u8,
    left_rest: bool,
}

impl Encoder {
    pub(super) fn new(handle: usize, actions: &[Action], direct: Vec<Direct>) -> Self {
        let mut trackers = vec![None::<InputTracker>; Input::ALL.len()];
        let bindings = actions.iter().flat_map(|action| &action.bindings);
        let mut parts = bindings.clone().flat_map(|binding| &binding.parts);
        for source in bindings.flat_map(Binding::sources) {
            if let Origin::Input(input) = source.origin {
                let tracker = trackers[input.index()].get_or_insert(InputTracker::new(1.0));
                tracker.threshold = tracker.threshold.min(source.threshold.unwrap_or(0.5));
            }
        }
        Self {
            handle,
            input: PlayerInput::default(),
            meanings: Input::ALL.to_vec(),
            trackers,
            direct: DirectEncoder::new(direct),
            has_sequences: parts.any(|part| part.lead.is_some()),
            offered: None,
        }
    }

    pub(super) fn remap(&mut self, used: Input, meant: Input) {
        // If it is held, its release will go elsewhere.
        self.set(used, 0.0);
        self.meanings[used.index()] = meant;
    }

    /// Takes in what the host said of its player `local`.
    pub(super) fn observe(&mut self, pending: &TickInput, local: usize) {
        self.direct.observe(pending);
        // The tick makes these taps itself of any motion that it is sent.
        let taps = motion_changes(pending.motion).filter(|_| !self.direct.sends(Direct::Motion));
        let changes = Vec::from_iter(pending.changes.iter().copied().chain(taps));
        for change in changes {
            if change.player == local {
                self.set(change.input, change.level);
            }
        }
    }

    /// Keeps only what is held, so that taps made before a match do not all land in its first tick.
    pub(super) fn forget(&mut self) {
        self.direct.forget();
        self.forget_presses();
    }

    fn forget_presses(&mut self) {
        for tracker in self.trackers.iter_mut().flatten() {
            *tracker = InputTracker {
                level: tracker.level,
                ..InputTracker::new(tracker.threshold)
            };
        }
    }

    /// The player's handle, and their input for a frame.
    pub(super) fn take(&mut self, frame: Frame) -> (usize, PlayerInput) {
        // While GGRS waits it keeps the first offer, so what has come since is for the next frame.
        if self.offered.replace(frame) != Some(frame) {
            self.input.direct = self.direct.take();
        }
        let slots = self.input.slots.as_flattened_mut();
        for (slot, tracker) in slots.iter_mut().zip(&self.trackers) {
            let Some(tracker) = tracker else { continue };
            // A nudge too light to be a press still gives an axis its peak.
            let presses = (tracker.presses).max((tracker.left_rest && slot.level == 0).into());
            if presses > 0 {
                slot.presses = slot.presses.wrapping_add(presses);
                slot.peak = tracker.peak;
            }
        }
        self.forget_presses();
        (self.handle, self.input)
    }

    fn set(&mut self, used: Input, level: f32) {
        let index = self.meanings[used.index()].index();
        let Some(tracker) = &mut self.trackers[index] else {
            return;
        };
        let (slot, step) = (
            &mut self.input.slots.as_flattened_mut()[index],
            step_of(level),
        );
        let moved = tracker.level.moved_to(level_of(step));
        if moved.steady > tracker.threshold && tracker.level.steady <= tracker.threshold {
            tracker.presses = tracker.presses.saturating_add(1);
            if self.has_sequences {
                let (recent, number) = (&mut self.input.recent, index as u8 + 1);
                let old = recent.iter().position(|it| *it == number);
                recent[old.unwrap_or(0)..].rotate_left(1);
                recent[RECENT - 1] = number;
            }
        }
        tracker.left_rest |= slot.level == 0 && step > 0;
        tracker.peak = tracker.peak.max(step);
        let lasts = !used.is_momentary() && !Input::ALL[index].is_momentary();
        (slot.level, tracker.level) = if lasts {
            (step, moved)
        } else {
            Default::default()
        };
    }
}

impl InputTracker {
    fn new(threshold: f32) -> Self {
        Self {
            threshold,
            level: Level::default(),
            presses: 0,
            peak: 0,
            left_rest: false,
        }
    }
}

fn level_of(step: u8) -> f32 {
    f32::from(step.min(STEPS)) / f32::from(STEPS)
}

/// Rounds up, so that a level stays on its side of any threshold that is a step.
fn step_of(level: f32) -> u8 {
    let nearest = (level.min(1.0) * f32::from(STEPS)).round() as u8;
    nearest + u8::from(nearest < STEPS && level_of(nearest) < level)
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::input::Kind;

    #[test]
    fn the_steps_of_a_sequence_keep_their_order_within_a_tick() {
        let [a, b, c] = [Input::KEY_A, Input::KEY_B, Input::KEY_C];
        let sequence = c.then(a).then(b).within(crate::input::Time::Ticks(5));
        let action = Action::new("act", Kind::Event).bind(sequence);
        let mut encoder = Encoder::new(0, &[action], Vec::new());
        let mut before = PlayerInput::default();
        for (frame, order) in (0..).zip([[c, a, b], [b, c, a], [a, b, c]]) {
            for input in order {
                encoder.set(input, 0.0);
                encoder.set(input, 1.0);
            }
            encoder.set(order[0], 0.0);
            let (now, mut changes) = (encoder.take(frame).1, Vec::new());
            now.changes_since(&std::mem::replace(&mut before, now), 0, &mut changes);
            changes.retain(|it| it.level > 0.0);
            changes.dedup();
            assert_eq!(Vec::from_iter(changes.iter().map(|it| it.input)), order);
        }
    }

    /// Other bytes need another version, so that an older peer refuses them.
    #[test]
    fn version_2_adds_59_bytes_to_those_of_version_1() {
        for (&input, line) in Input::ALL.iter().zip(include_str!("input-v1.txt").lines()) {
            let action = Action::new("act", Kind::Button).bind(input);
            let mut encoder = Encoder::new(0, &[action], Vec::new());
            encoder.set(input, 0.9);
            encoder.set(input, 0.75);
            let mut bytes = postcard::to_allocvec(&encoder.take(0).1).unwrap();
            // postcard writes each of the four floats' zeros in one byte, where GGRS takes four.
            assert_eq!((bytes[0], bytes.split_off(481)), (2, vec![0; 59 - 12]));
            bytes[0] = 1;
            let used = bytes.iter().enumerate().filter(|(_, byte)| **byte != 0);
            let used = String::from_iter(used.map(|(at, byte)| format!(" {at}={byte}")));
            assert_eq!(format!("{input}{used} of {}", bytes.len()), line);
            let old: PlayerInput = postcard::from_bytes(&bytes).unwrap();
            assert_eq!(old.version, 1);
        }
    }
}
