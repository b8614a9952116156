//! What a host holds: the [`Game`], and what drives one.

mod argument;
mod clock;
mod embedding;
mod game;
mod inspection;
mod live;
mod recording;
mod replay;
mod reports;
mod rewind;
mod saves;
mod snapshots;
mod spawning;
mod testing;

pub use self::argument::Argument;
pub use self::embedding::Embedding;
pub use self::game::Game;
pub use self::replay::{Divergence, Replay};
pub use self::rewind::Rewind;
pub use self::spawning::SpawnError;
pub use self::testing::{Test, TestCommands, run_test};
