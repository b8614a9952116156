//! The level of one input, with hysteresis.

/// How far an input must turn back before that counts as a move.
const HYSTERESIS: f32 = 0.08;

/// An input's level, raw and without jitter.
///
/// The hysteresis is on a change of direction and not around a threshold. So a clean pull or release
/// crosses each threshold exactly where it is, and the state is the same under any bindings.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub(crate) struct Level {
    /// What an axis reads.
    pub raw: f32,
    /// What decides whether it is down: `raw`, or the level at which that turned back by a little.
    pub steady: f32,
    /// The direction of `steady`'s last move.
    pub is_falling: bool,
}

impl Level {
    /// An input that has come straight from rest.
    pub fn rising(raw: f32) -> Self {
        Self::default().moved_to(raw)
    }

    pub fn moved_to(self, raw: f32) -> Self {
        let step = raw - self.steady;
        let turns = if self.is_falling {
            step > 0.0
        } else {
            step < 0.0
        };
        // Both ends are always reached, and a light touch can be let go without coming to rest.
        if turns && raw < 1.0 && step.abs() <= HYSTERESIS.min(self.steady / 2.0) {
            return Self { raw, ..self };
        }
        Self {
            raw,
            steady: raw,
            is_falling: self.is_falling != turns && raw > 0.0,
        }
    }
}
