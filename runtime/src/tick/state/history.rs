//! What the game's history needs to know from one call to the next.

use std::sync::Arc;

use crate::data::{Image, Outline};

#[derive(Default)]
pub(crate) struct HistoryMarks {
    pub(crate) is_recorded: bool,
    /// A restore or a load has moved the game since the recorder last looked.
    pub(crate) was_restored: bool,
    /// What live edits have dropped, latest first.
    pub(crate) stashes: Vec<Stash>,
}

/// A game as it was before an edit that dropped something.
pub(crate) struct Stash {
    pub(crate) before: Arc<(Arc<Outline>, Image)>,
    /// What the running program has of that.
    pub(crate) carried: Image,
}
