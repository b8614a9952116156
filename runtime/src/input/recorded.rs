//! What recordings and netplay need to know of the controls.

use std::collections::BTreeMap;
use std::sync::Arc;

use super::Controls;
use super::sampler::Layout;
use super::state::Change;

/// The identity of every player's bindings, to notice cheaply that they have been replaced.
#[derive(Default)]
pub(crate) struct BindingsMark(Vec<Arc<Layout>>);

impl Controls {
    /// Whether the bindings have been replaced since the last call with this mark.
    pub(crate) fn rebound_since(&self, mark: &mut BindingsMark) -> bool {
        let marked = mark.0.iter().map(Arc::as_ptr);
        let is_new = !marked.eq(self.layouts.iter().map(Arc::as_ptr));
        if is_new {
            mark.0.clone_from(&self.layouts);
        }
        is_new
    }

    /// What the program reads without an action.
    #[cfg(feature = "ggrs")]
    pub(crate) fn direct(&self) -> impl Iterator<Item = super::Direct> {
        self.defaults.table.direct.iter().copied()
    }

    pub(crate) fn has_default_bindings(&self) -> bool {
        (self.layouts.iter()).all(|layout| layout.table == self.defaults.table)
    }

    /// Leaves out each change that gives an input the level it already has, as a host that polls
    /// makes in every frame.
    pub(crate) fn effective(&self, changes: &[Change]) -> Vec<Change> {
        let mut levels = BTreeMap::new();
        let mut kept = Vec::new();
        for &change in changes {
            let Some(player) = self.state().players.get(change.player) else {
                continue;
            };
            let held = player.level(change.input).raw;
            let level = levels.entry((change.player, change.input)).or_insert(held);
            if change.level != *level {
                kept.push(change);
                if !change.input.is_momentary() {
                    *level = change.level;
                }
            }
        }
        kept
    }
}
