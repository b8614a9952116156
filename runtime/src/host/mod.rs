//! What a host holds: the [`Game`], and what drives one.

mod clock;
mod command;
mod embedding;
mod game;
mod live;
mod replay;
mod rewind;
mod snapshots;
mod testing;

pub use self::command::{run_command, run_command_with, show_command, watch_command};
pub use self::embedding::Embedding;
pub use self::game::Game;
pub use self::live::{Reload, ScriptError};
pub use self::replay::{Divergence, Replay};
pub use self::rewind::Rewind;
pub use self::snapshots::Snapshot;
pub use self::testing::{Conditions, Test, report_tests, run_test, run_tests};
