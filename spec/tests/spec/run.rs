//! The programs of `cases/run`. Each brings its own `test` blocks, which also run here under a host
//! that keeps reordering storage.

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
                    super::check_scrambled(super::$name::tests::ALL);
                }
            )*
        }
    };
}

include!(concat!(env!("OUT_DIR"), "/cases.rs"));

fn check_scrambled<P: Program>(tests: &[Test<P>]) {
    assert!(!tests.is_empty(), "a case needs a test block");
    for test in tests {
        let conditions = Conditions {
            seed: 0,
            host: Some(scramble::storage),
        };
        if let Err(problems) = test.run(conditions) {
            panic!("{}:\n{problems}", test.name);
        }
    }
}
