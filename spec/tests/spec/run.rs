//! The programs of `cases/run`. Each brings its own `test` blocks, which also run here under a host
//! that keeps reordering storage, on threads, and with a save and a load after each tick.

use gamelang_runtime::__private::{Conditions, Test};
use gamelang_runtime::Program;

use crate::scramble;
use crate::transcript::Transcript;

macro_rules! cases {
    ($($name:ident),*) => {
        $(gamelang_runtime::include_program!(pub mod $name);)*

        /// Runs the tests of the module with this name, if there is one.
        pub fn transcripts(module: &str) -> Option<Vec<Transcript>> {
            match module {
                $(stringify!($name) => Some(transcribe($name::tests::ALL)),)*
                _ => None,
            }
        }

        mod scrambled {
            $(
                #[test]
                fn $name() {
                    super::check(super::$name::tests::ALL, super::SCRAMBLED);
                }
            )*
        }

        mod threaded {
            $(
                #[test]
                fn $name() {
                    super::compare_threads(super::$name::tests::ALL);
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
    frame: None,
    threads: None,
    witness: None,
};
pub const SAVED: Conditions = Conditions {
    seed: 0,
    host: None,
    saves_each_tick: true,
    frame: None,
    threads: None,
    witness: None,
};

fn check<P: Program>(tests: &[Test<P>], conditions: Conditions) {
    assert!(!tests.is_empty(), "a case needs a test block");
    for test in tests {
        if let Err(problems) = test.run(conditions) {
            panic!("{}:\n{problems}", test.name);
        }
    }
}

fn compare_threads<P: Program>(tests: &[Test<P>]) {
    for test in tests {
        let plain = Transcript::of(|it| test.run(it));
        for threads in [1, 2, 8].map(Some) {
            let other = Transcript::of(|it| test.run(Conditions { threads, ..it }));
            assert_eq!(plain.difference(&other), None, "{}, {threads:?}", test.name);
        }
    }
}

fn transcribe<P: Program>(tests: &[Test<P>]) -> Vec<Transcript> {
    let each = |test: &Test<P>| Transcript::of(|conditions| test.run(conditions));
    tests.iter().map(each).collect()
}
