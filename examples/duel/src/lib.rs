//! The duel without its window: the rules, compiled from `game/`, a player for them, and sockets.

mod autopilot;
mod sockets;

pub use autopilot::Autopilot;
pub use sockets::{Lossy, Udp};

gamelang_runtime::include_program!(pub mod game);

/// A running game.
pub type Duel = gamelang_runtime::Game<game::Program>;

#[cfg(doctest)]
#[doc = include_str!("../../../docs/netplay.md")]
mod guide {}
