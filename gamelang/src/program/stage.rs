//! The two stages of a program.

use std::fmt::Debug;

use super::visit::Code;

/// Says which nodes and declarations a tree can hold.
pub trait Stage: Clone + Debug + Default + 'static {
    /// A node that lowering replaces.
    type Sugar<T: Code<Checked> + Clone + Debug>: Code<Self> + Clone + Debug;
    /// A part of a declaration that lowering consumes.
    type Written<T: Clone + Debug>: Clone + Debug;
}

/// What the checker gives. [`super::checked`] names its types.
#[derive(Clone, Debug, Default)]
pub struct Checked;

/// What lowering gives, and the default stage of every type.
#[derive(Clone, Debug, Default)]
pub struct Core;

/// The core's sugar. It has no values, so its arm is `match *never {}`.
#[derive(Clone, Copy, Debug)]
pub enum NoSugar {}

impl Stage for Checked {
    type Sugar<T: Code<Checked> + Clone + Debug> = T;
    type Written<T: Clone + Debug> = T;
}

impl Stage for Core {
    type Sugar<T: Code<Checked> + Clone + Debug> = NoSugar;
    type Written<T: Clone + Debug> = ();
}
