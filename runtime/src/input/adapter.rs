//! What the adapters for macroquad and Bevy share, so that a game feels the same under both.

use glam::Vec2;

use super::Controls;
pub use super::stick::Stick;

/// How far a stick or trigger may be from rest and still read as zero. gilrs can filter too, but
/// takes the size from the driver, and many report none.
const DEAD_ZONE: f32 = 0.1;

/// Where a player's stick is, before any dead zone.
pub struct StickPosition {
    player: usize,
    stick: Stick,
    position: Vec2,
}

impl StickPosition {
    /// Sets the stick's four halves. The dead zone is round, so it changes no angle.
    pub fn apply(&self, controls: &mut Controls) {
        let length = self.position.length().clamp(DEAD_ZONE, 1.0);
        let Vec2 { x, y } = self.position / length * past_dead_zone(length);
        let [left, right, down, up] = self.stick.halves();
        let mut levels = [(left, -x), (right, x), (down, -y), (up, y)];
        // The sides that are left go first, so that opposites are never down at once.
        levels.sort_by_key(|&(_, level)| level > 0.0);
        for (half, level) in levels {
            controls.set_level_for(half, level, self.player);
        }
    }
}

/// Each player's controller.
pub struct PadAssignments<Pad>(Vec<Option<Assignment<Pad>>>);

struct Assignment<Pad> {
    pad: Pad,
    sticks: [Vec2; 2],
}

impl<Pad: Copy + PartialEq> PadAssignments<Pad> {
    /// The controller's player. A new one takes the first free seat.
    pub fn player(&mut self, pad: Pad) -> usize {
        self.seat(pad).0
    }

    /// Notes the raw value of one axis of a stick: 0 for x, or 1 for y.
    pub fn tilt(&mut self, pad: Pad, (stick, axis): (Stick, usize), value: f32) -> StickPosition {
        let (player, seat) = self.seat(pad);
        let position = &mut seat.sticks[stick as usize];
        position[axis] = if value.is_finite() { value } else { 0.0 };
        StickPosition {
            player,
            stick,
            position: *position,
        }
    }

    /// Frees the controller's seat, and gives its player.
    pub fn unplug(&mut self, pad: Pad) -> usize {
        let player = self.player(pad);
        self.0[player] = None;
        player
    }

    pub fn pad(&self, player: usize) -> Option<Pad> {
        Some(self.0.get(player)?.as_ref()?.pad)
    }

    fn seat(&mut self, pad: Pad) -> (usize, &mut Assignment<Pad>) {
        let seats = self.0.len();
        let find = |wanted| (0..seats).find(|&player| self.pad(player) == wanted);
        let player = find(Some(pad)).or_else(|| find(None)).unwrap_or(seats);
        if player == seats {
            self.0.push(None);
        }
        let sticks = [Vec2::ZERO; 2];
        (
            player,
            self.0[player].get_or_insert(Assignment { pad, sticks }),
        )
    }
}

impl<Pad> Default for PadAssignments<Pad> {
    fn default() -> Self {
        Self(Vec::new())
    }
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
