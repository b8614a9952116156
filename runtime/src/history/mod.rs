//! A game's past: snapshots, saves and recordings, and carrying a game over a live edit.

mod capture;
mod diff;
mod fresh;
mod recording;
mod reload;
mod restore;
mod save;
mod shelf;

pub(crate) use self::capture::{Capture, Members};
pub use self::diff::Difference;
pub(crate) use self::fresh::carry;
pub use self::recording::Recording;
pub(crate) use self::recording::{Checksums, Cue, Recorder, Watch, count_before, entries_at};
pub use self::restore::Restored;
pub(crate) use self::save::Losses;
pub(crate) use self::shelf::Shelf;
