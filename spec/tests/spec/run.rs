//! The programs of `cases/run`. Each brings its own `test` blocks, which also run here under a host
//! that keeps reordering storage, and with a save and a load after each tick.

use gamelang_runtime::__private::{Conditions, Test};
use gamelang_runtime::Program;

use crate::scramble;

macro_rules! cases {
    ($($name:ident),*) => {
        $(gamelang_runtime::include_program!(pub mod $name);)*

        mod scrambled {
            $(
                #[test]
                fn $name() {
                    super::check(super::$name::tests::ALL, super::SCRAMBLED);
                }
            )*
        }

        mod saved {
            $(
                #[test]
                fn $name() {
                    super::check(super::$name::tests::ALL, super::SAVED);
                }
            )*
        }
    };
}

include!(concat!(env!("OUT_DIR"), "/cases.rs"));

pub const SCRAMBLED: Conditions = Conditions {
    seed: 0,
    host: Some(scramble::storage),
    saves_each_tick: false,
};
pub const SAVED: Conditions = Conditions {
    seed: 0,
    host: None,
    saves_each_tick: true,
};

fn check<P: Program>(tests: &[Test<P>], conditions: Conditions) {
    assert!(!tests.is_empty(), "a case needs a test block");
    for test in tests {
        if let Err(problems) = test.run(conditions) {
            panic!("{}:\n{problems}", test.name);
        }
    }
}
