//! Galaga without its window: the rules, compiled from `game/`, and a player for them.

mod autopilot;
mod tally;

pub use autopilot::Autopilot;
pub use tally::Tally;

gamelang_runtime::include_program!(pub mod game);

/// A running game.
pub type Galaga = gamelang_runtime::Game<game::Program>;
