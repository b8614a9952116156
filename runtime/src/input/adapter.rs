//! What the adapters for macroquad and Bevy share, so that a game feels the same under both.

use super::{Controls, Input};

/// How far a stick or trigger may be from rest and still read as zero. gilrs can filter too, but
/// takes the size from the driver, and many report none.
const DEAD_ZONE: f32 = 0.1;

/// Each player's controller.
pub struct Seats<Pad>(Vec<Option<Pad>>);

impl<Pad: Copy + PartialEq> Seats<Pad> {
    /// The controller's player. A new one takes the first free seat.
    pub fn player(&mut self, pad: Pad) -> usize {
        let find = |wanted| self.0.iter().position(|&seat| seat == wanted);
        let player = find(Some(pad))
            .or_else(|| find(None))
            .unwrap_or(self.0.len());
        if player == self.0.len() {
            self.0.push(None);
        }
        self.0[player] = Some(pad);
        player
    }

    /// Frees the controller's seat, and gives its player.
    pub fn unplug(&mut self, pad: Pad) -> usize {
        let player = self.player(pad);
        self.0[player] = None;
        player
    }

    pub fn pad(&self, player: usize) -> Option<Pad> {
        *self.0.get(player)?
    }
}

impl<Pad> Default for Seats<Pad> {
    fn default() -> Self {
        Self(Vec::new())
    }
}

impl<Pad> FromIterator<Pad> for Seats<Pad> {
    fn from_iter<I: IntoIterator<Item = Pad>>(pads: I) -> Self {
        Self(pads.into_iter().map(Some).collect())
    }
}

/// Sets both halves of one axis of a stick, from its raw value.
pub fn set_stick(controls: &mut Controls, [minus, plus]: [Input; 2], value: f32, player: usize) {
    // The side that is left goes first, so that both are never down at once.
    let (left, entered) = if value < 0.0 {
        (plus, minus)
    } else {
        (minus, plus)
    };
    controls.release_for(left, player);
    controls.set_level_for(entered, past_dead_zone(value.abs()), player);
}

/// Stretches what lies beyond the dead zone over 0 to 1.
pub fn past_dead_zone(level: f32) -> f32 {
    ((level - DEAD_ZONE) / (1.0 - DEAD_ZONE)).max(0.0)
}

/// Whether a character that was typed with these modifiers belongs in `Keyboard.text`.
pub fn is_text(character: char, [control, alt, logo]: [bool; 3]) -> bool {
    // Windows reports AltGr as Control with Alt, and macOS its arrow and function keys as
    // private-use characters.
    let is_shortcut = logo || (control && !alt);
    let is_function_key = ('\u{f700}'..='\u{f7ff}').contains(&character);
    !(is_shortcut || is_function_key || character.is_control())
}
