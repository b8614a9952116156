//! Random games of scripts, as trees, so that they can be run without the compiler.

mod grow;
mod print;
#[cfg(test)]
mod proof;
#[cfg(test)]
mod reference;
#[cfg(test)]
mod shrink;
mod tree;

pub use self::grow::game;
pub use self::tree::*;
