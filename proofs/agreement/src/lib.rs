//! Generated programs, each of which must play alike on both back ends. See `docs/proofs.md`.

#![cfg(test)]

mod forms;
mod host;
#[path = "../../../spec/tests/spec/scramble.rs"]
mod scramble;
#[path = "../../../spec/tests/spec/transcript.rs"]
mod transcript;

use std::path::Path;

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
                agree(stringify!($name), &$name::tests::ALL[0], &$name::externs());
            }
        )*

        const NAMES: &[&str] = &[$(stringify!($name)),*];

        /// Plays each program with threads forced, which puts even few rows in lanes.
        fn play_all() {
            $(play(|it| $name::tests::ALL[0].run(Conditions { threads: Some(3), ..it }));)*
        }
    };
}

include!(concat!(env!("OUT_DIR"), "/programs.rs"));

#[test]
fn the_quick_seeds_reach_every_form() {
    if option_env!("GAMELANG_SEEDS").is_some() {
        return;
    }
    let seeds = NAMES.iter().map(|it| it["seed_".len()..].parse().unwrap());
    let programs = Vec::from_iter(seeds.map(gamelang_generator::program));
    let missing = forms::missing(&programs);
    assert!(
        missing.is_empty(),
        "no quick seed has:\n{}",
        forms::with_seeds(&missing)
    );
}

#[test]
fn the_quick_seeds_reach_every_plan() {
    if option_env!("GAMELANG_SEEDS").is_some() {
        return;
    }
    play_all();
    let report = String::from_iter(NAMES.iter().map(|name| {
        let (sources, program) = compile(name);
        program.inspect(&sources)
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

fn compile(name: &str) -> (Sources, gamelang::Compiled) {
    let folder = Path::new(env!("OUT_DIR")).join(format!("gamelang/{name}/game"));
    let sources = gamelang_build::files::read(&folder).unwrap().sources;
    let program = gamelang::compile(&sources).program;
    (sources, program.expect("the build has compiled it"))
}

/// With a frame after each tick.
fn play(run: impl FnOnce(Conditions) -> Result<(), String>) -> Transcript {
    Transcript::of(|it| {
        run(Conditions {
            frame: Some(0.25),
            ..it
        })
    })
}

/// The VM, in spawn order and undisturbed, is the measure.
fn agree<P: Program>(name: &str, native: &Test<P>, externs: &Host) {
    let (sources, program) = compile(name);
    let module = program.bytecode(&sources);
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
    let loses = (sources.files()).any(|it| sources.text(it).contains("extern component"));
    let saved = |conditions| Conditions {
        saves_each_tick: !loses,
        ..conditions
    };

    let measure = play(interpret);
    assert_eq!(measure.0.last().map(String::as_str), Some("Ok(())"));
    let others = [
        ("native", play(|it| native.run(it))),
        ("native, scrambled", play(|it| native.run(scrambled(it)))),
        (
            "native, scrambled and on threads",
            play(|it| {
                native.run(Conditions {
                    threads: Some(3),
                    ..scrambled(it)
                })
            }),
        ),
        ("native, saved", play(|it| native.run(saved(it)))),
        (
            "VM, scrambled and saved",
            play(|it| interpret(saved(scrambled(it)))),
        ),
    ];
    for (way, other) in others {
        if let Some([expected, found]) = measure.difference(&other) {
            panic!("{name}\nVM: {expected:?}\n{way}: {found:?}");
        }
    }
    let checksums =
        |all: Transcript| Vec::from_iter(all.0.into_iter().filter(|it| it.starts_with("tick ")));
    let undrawn = Transcript::of(|it| native.run(it));
    assert_eq!(
        checksums(measure),
        checksums(undrawn),
        "{name}: drawing has changed the game"
    );
}
