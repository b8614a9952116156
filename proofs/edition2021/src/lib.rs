//! The generated programs in a crate of edition 2021.

#![cfg(test)]

#[path = "../../agreement/src/host.rs"]
mod host;

macro_rules! programs {
    ($($name:ident)*) => { $(gamelang_runtime::include_program!(mod $name);)* };
}

include!(concat!(env!("OUT_DIR"), "/programs.rs"));
