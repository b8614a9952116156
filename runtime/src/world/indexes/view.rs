//! One copy of some components in spawn order, and the changes that it has yet to take in.

use std::any::{Any, TypeId};
use std::sync::OnceLock;
use std::sync::atomic::AtomicUsize;

use crate::EntityId;

/// The copy for one filter and one tuple.
pub(crate) struct View {
    pub(crate) tuple: TypeId,
    pub(crate) columns: &'static [usize],
    /// A `List<Row<P, G>>`, and its length when it was made.
    pub(crate) rows: OnceLock<(Box<dyn Any + Send + Sync>, usize)>,
    /// A `Transposed<G::Values>` of the rows, and how often it was asked for before it was made.
    pub(crate) values: (OnceLock<Box<dyn Any + Send + Sync>>, AtomicUsize),
    /// How many rows were fetched singly for want of it.
    pub(crate) fetched: AtomicUsize,
    /// How many at its front are no rows any more.
    pub(crate) start: usize,
    /// The position after the last row that changed alone.
    pub(crate) next: usize,
    pub(crate) changed: Vec<EntityId>,
}

impl View {
    /// One entity may have come, gone or changed, or else any.
    pub(crate) fn note(&mut self, entity: Option<EntityId>) {
        let Some((_, length)) = self.rows.get() else {
            return;
        };
        self.values = Default::default();
        match entity {
            Some(_) if self.changed.last() == entity.as_ref() => {}
            // Patching a row costs about as much as copying four afresh.
            Some(entity) if self.changed.len() <= length / 4 => self.changed.push(entity),
            _ => {
                self.rows.take();
                (self.start, self.fetched) = (0, 0.into());
                self.changed.clear();
            }
        }
    }
}
