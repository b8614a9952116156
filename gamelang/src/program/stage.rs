//! The two stages of a program.

use std::fmt::Debug;

use super::visit::Tree;

/// Says which nodes and declarations a tree can hold.
pub trait Stage: Copy + Debug + Default + 'static {
    /// A node that lowering replaces.
    type Sugar<T: Tree<Checked> + Clone + Debug>: Tree<Self> + Clone + Debug;
    /// A part of a declaration that lowering consumes.
    type Written<T: Clone + Debug>: Clone + Debug;
}

/// What the checker gives. [`super::checked`] names its types.
#[derive(Clone, Copy, Debug, Default)]
pub struct Checked;

/// What lowering gives, and the default stage of every type.
#[derive(Clone, Copy, Debug, Default)]
pub struct Core;

/// The core's sugar. It has no values, so its arm is `match *never {}`.
#[derive(Clone, Copy, Debug)]
pub enum NoSugar {}

impl Stage for Checked {
    type Sugar<T: Tree<Checked> + Clone + Debug> = T;
    type Written<T: Clone + Debug> = T;
}

impl Stage for Core {
    type Sugar<T: Tree<Checked> + Clone + Debug> = NoSugar;
    type Written<T: Clone + Debug> = ();
}
