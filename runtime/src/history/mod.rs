//! A game's past: snapshots, saves and recordings, and carrying a game over a live edit.

mod capture;
mod diff;
mod fresh;
mod matching;
mod recording;
mod reload;
mod restore;
mod save;
mod snapshot;
mod stash;

pub(crate) use self::capture::Capture;
pub use self::diff::Difference;
pub(crate) use self::fresh::move_to_new_world;
pub use self::recording::Recording;
pub(crate) use self::recording::{
    ChangeWatch, Checksums, InputEntry, MAX_PERIOD, Recorder, count_before, entries_at,
};
pub use self::reload::reload_game;
pub(crate) use self::reload::restore_any_version;
pub use self::restore::Restored;
pub(crate) use self::restore::{restore_game, restore_image};
pub(crate) use self::save::{Losses, adopt, adopt_changes, present_unstorable_externs, save_game};
pub use self::snapshot::Snapshot;
