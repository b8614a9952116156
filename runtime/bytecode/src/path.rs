//! Paths: the ways to stored values, which one instruction walks from end to end.

use super::{LookId, Slot, Word};

#[derive(Clone, Debug, PartialEq)]
pub struct Path {
    pub root: Root,
    pub steps: Vec<Step>,
}

impl From<Root> for Path {
    fn from(root: Root) -> Self {
        let steps = Vec::new();
        Self { root, steps }
    }
}

/// A column is twice its component's number, or one more for the previous values.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Root {
    Slot(Slot),
    Constant(u32),
    Resource(u32),
    /// A column of `self`.
    Own(u32),
    /// A column of the entity in the slot.
    Other(u32, Slot),
}

#[derive(Clone, Debug, PartialEq)]
// A tag of its own is quicker to test than one that hides in a field.
#[repr(u8)]
pub enum Step {
    /// Of a record, or of a variant that is known to be the one.
    Field(u32),
    Index(Word),
    Key(Slot, LookId),
    /// A fault on null.
    Unwrap,
    /// To the record that this variant wraps.
    Variant(u32, Box<Absence>),
    /// From a state's record to that of a child, whether it is active or suspended.
    Kept(Box<Kept>),
    /// A field of an extern type. The compiler makes a [`Site`](super::Site) of it.
    Extern {
        ty: u32,
        field: u32,
    },
}

#[derive(Clone, Debug, PartialEq)]
pub struct Kept {
    /// The fields for the active child and for the suspended ones.
    pub active: usize,
    pub covered: usize,
    pub variant: u32,
    pub absence: Absence,
}

/// What fault it is not to find a variant, with its name.
#[derive(Clone, Debug, PartialEq)]
pub enum Absence {
    State(String),
    Component(String),
}
