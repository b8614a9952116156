//! Recordings of play: making one, and its file.

mod file;
mod recorder;
mod test_block;
mod tracks;
mod watch;

pub(crate) use self::recorder::Recorder;
pub use self::tracks::Recording;
pub(crate) use self::tracks::{Checksums, InputEntry, MAX_PERIOD, count_before, entries_at};
pub(crate) use self::watch::ChangeWatch;
