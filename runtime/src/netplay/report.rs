//! What a match tells its host after each frame.

use crate::{EntityId, Raised};

/// What one [`advance`](super::Netplay::advance) or [`step`](super::Netplay::step) did.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Report<E> {
    /// The ticks that ran for the first time.
    pub ticks: u32,
    /// How often the game went back.
    pub rollbacks: u32,
    /// The ticks that ran again.
    pub repeated_ticks: u32,
    /// Events that the host was given earlier, and that did not happen after all.
    pub withdrawn_events: Vec<Raised<E>>,
    /// Events that no rollback can undo any more. Every peer gets the same ones, in one order.
    pub confirmed_events: Vec<Raised<E>>,
    /// The saved states that no rollback can change any more, oldest first.
    pub confirmed: Vec<Confirmed>,
    /// Living entities that a rollback brought back or spawned anew. They lack the host's components.
    pub returned: Vec<EntityId>,
    /// Entities that a rollback removed, and that the corrected game does not have.
    pub went: Vec<EntityId>,
}

/// A state that all peers should share.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Confirmed {
    /// The tick after which the game had it.
    pub tick: i32,
    /// As [`Game::checksum`](crate::Game::checksum) gives it.
    pub checksum: u64,
}
