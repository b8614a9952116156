//! Random games of scripts, as trees, so that they can be run without the compiler.

mod grow;
mod print;
mod tree;

pub use self::grow::game;
pub use self::tree::*;
