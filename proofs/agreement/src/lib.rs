//! Generated programs, each of which must play alike on both back ends. See `docs/proofs.md`.

#![cfg(test)]

mod host;
#[path = "../../../spec/tests/spec/scramble.rs"]
mod scramble;
#[path = "../../../spec/tests/spec/transcript.rs"]
mod transcript;

use gamelang::source::Sources;
use gamelang_runtime::__private::{Conditions, Test, World};
use gamelang_runtime::Program;
use gamelang_vm::{Host, Script};

use crate::transcript::Transcript;

macro_rules! programs {
    ($($name:ident)*) => {
        $(
            gamelang_runtime::include_program!(mod $name);

            #[test]
            fn $name() {
                agree(stringify!($name), source!($name), &$name::tests::ALL[0], &$name::externs());
            }
        )*

        /// Plays each program with threads forced, which puts even few rows in lanes, and
        /// gives their sources.
        fn play_all() -> Vec<&'static str> {
            $(Transcript::of(|it| $name::tests::ALL[0].run(Conditions { threads: Some(3), ..it }));)*
            vec![$(source!($name)),*]
        }
    };
}

macro_rules! source {
    ($name:ident) => {
        include_str!(concat!(
            env!("OUT_DIR"),
            "/gamelang/",
            stringify!($name),
            ".gl"
        ))
    };
}

include!(concat!(env!("OUT_DIR"), "/programs.rs"));

#[test]
fn the_quick_seeds_reach_every_plan() {
    if option_env!("GAMELANG_SEEDS").is_some() {
        return;
    }
    let report = String::from_iter(play_all().into_iter().map(|source| {
        let mut sources = Sources::new();
        sources.add("seed.gl", source);
        gamelang::compile(&sources)
            .program
            .unwrap()
            .inspect(&sources)
    }));
    let has_row = |label: &str, text: &str| {
        let mut rows = report
            .lines()
            .filter_map(|it| it.trim().strip_prefix(label));
        rows.any(|it| it.contains(text))
    };
    for (label, text) in [
        ("plan ", "once"),
        ("plan ", "ordered"),
        ("plan ", "columns"),
        ("plan ", "lanes"),
        ("fused ", "all from"),
        ("beside ", "all from"),
        ("loop ", ": lanes"),
        ("loop ", ": sieved"),
    ] {
        assert!(has_row(label, text), "no program has `{label}{text}`");
    }
    let mut machines = report
        .split("\n\n")
        .filter(|it| it.starts_with("  machine "));
    assert!(machines.any(|it| it.contains("plan      lanes")));
    let run = Vec::from_iter(host::RUN.lock().unwrap().clone());
    assert_eq!(
        run,
        [
            "groups",
            "kernel",
            "near in lanes",
            "query in lanes",
            "sieve"
        ]
    );
}

/// The VM, in spawn order and undisturbed, is the measure.
fn agree<P: Program>(name: &str, source: &str, native: &Test<P>, externs: &Host) {
    let mut sources = Sources::new();
    sources.add(format!("{name}.gl"), source);
    let program = gamelang::compile(&sources).program;
    let module = program
        .expect("the build has compiled it")
        .bytecode(&sources);
    let script = Script::with_host(module, externs).expect("it has the externs of its own build");
    let interpret = |conditions| {
        let mut world = World::new();
        (native.prepare)(&mut world);
        script.run_test(&script.module().tests[0], world, conditions)
    };
    let scrambled = |conditions| Conditions {
        host: Some(scramble::storage),
        ..conditions
    };
    // A load loses the extern components that the host has not opted in.
    let saved = |conditions| Conditions {
        saves_each_tick: !source.contains("extern component"),
        ..conditions
    };

    let measure = Transcript::of(interpret);
    assert_eq!(measure.0.last().map(String::as_str), Some("Ok(())"));
    let others = [
        ("native", Transcript::of(|it| native.run(it))),
        (
            "native, scrambled",
            Transcript::of(|it| native.run(scrambled(it))),
        ),
        (
            "native, scrambled and on threads",
            Transcript::of(|it| {
                native.run(Conditions {
                    threads: Some(3),
                    ..scrambled(it)
                })
            }),
        ),
        ("native, saved", Transcript::of(|it| native.run(saved(it)))),
        (
            "VM, scrambled and saved",
            Transcript::of(|it| interpret(saved(scrambled(it)))),
        ),
    ];
    for (way, other) in others {
        if let Some([expected, found]) = measure.difference(&other) {
            panic!("{name}\nVM: {expected:?}\n{way}: {found:?}");
        }
    }
}
