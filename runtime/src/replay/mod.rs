//! Recordings of play, and replays of them.

mod changes;
mod file;
mod keyframes;
mod player;
mod recorder;
mod recording;
mod test_block;
mod watch;

pub use player::{Divergence, Replay};
pub(crate) use recorder::Recorder;
pub use recording::Recording;
pub(crate) use watch::Watch;
