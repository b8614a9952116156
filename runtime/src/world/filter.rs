//! The number of a filter.

/// A test of which components an entity has, numbered in the order described.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Filter(pub usize);
