//! How much of the host's own data belongs to the game.

/// Whether an extern component or resource is part of the game's state.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Retention {
    /// No tick uses it, so it is not.
    Untouched,
    /// Its declaration says that it is not.
    Transient,
    /// It is, but a render system writes it, so its value depends on the frame rate.
    Rendered,
    /// It is.
    Kept,
}

impl Retention {
    /// Whether snapshots and saves must hold it.
    pub fn is_state(self) -> bool {
        matches!(self, Self::Rendered | Self::Kept)
    }
}
