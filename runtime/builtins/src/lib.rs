//! What the compiler and the runtime must agree on.
//!
//! The compiler folds constants with the functions that a running game calls, and checks default
//! bindings with the rule that rebinding uses. Every function here gives the same bits on every
//! platform and in every build profile.

mod cause;
pub mod encoding;
pub mod input;
pub mod maths;
pub mod random;
pub mod schema;
pub mod text;
pub mod vector;

pub use cause::{Cause, MAX_DEPTH, MAX_LENGTH, MAX_QUEUED};
