//! From text to a syntax tree.
//!
//! `parse(&Sources) -> (Tree, Vec<Diagnostic>)` always gives a tree. What could not be read stands
//! in it as an `Invalid` node, for which an error has been reported.

pub mod tree;
