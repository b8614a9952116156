//! `gamelang test`

use std::path::PathBuf;

use gamelang_runtime::__private::{Conditions, World};

use crate::command::report_tests;
use crate::native::{self, Package, Suite};
use crate::program::Program;
use crate::report::Format;
use crate::{BackEnd, Failure, print};

#[derive(clap::Args)]
pub struct Options {
    /// The programs: each a .gl file, or a folder of them
    #[arg(required = true, value_name = "PATH")]
    paths: Vec<PathBuf>,
    #[command(flatten)]
    back_end: BackEnd,
    /// Run only the tests whose names contain this
    #[arg(
        long,
        value_name = "TEXT",
        default_value = "",
        hide_default_value = true
    )]
    filter: String,
    /// The seed of each test's game
    #[arg(long, value_name = "N", default_value_t = 0)]
    seed: u64,
}

/// A program that does not compile counts as one failed test, and the others still run.
pub fn run(options: &Options) -> Result<(), Failure> {
    let mut programs = Vec::new();
    let mut broken = 0;
    let mut any_chosen = false;
    for path in &options.paths {
        let label = path.display().to_string();
        match Program::compile(path, Format::Human).and_then(Program::without_host) {
            Ok(program) => {
                let names = program.compiled.test_names();
                any_chosen |= names.iter().any(|name| name.contains(&options.filter));
                // A filter leaves a native build's crate as it is, so that changing it costs no build.
                if !names.is_empty() {
                    programs.push((label, program));
                }
            }
            Err(failure @ Failure::WrongCall(_)) => return Err(failure),
            Err(failure) => {
                failure.show(Format::Human);
                print(&format!("FAIL  {label}: the program does not compile\n"))?;
                broken += 1;
            }
        }
    }
    if !any_chosen && broken == 0 && !options.filter.is_empty() {
        return Err(no_match(&options.filter, &programs));
    }
    if options.back_end.native && any_chosen {
        run_natively(programs, options, broken)
    } else {
        run_on_vm(programs, options, broken)
    }
}

/// A mistyped filter must not pass for a run without failures.
fn no_match(filter: &str, programs: &[(String, Program)]) -> Failure {
    let names = programs.iter().flat_map(|(_, it)| it.compiled.test_names());
    Failure::Error(match names.count() {
        0 => format!("no test's name contains `{filter}`: there are no tests"),
        count => format!("no test's name contains `{filter}`, among {count} in all"),
    })
}

fn run_natively(
    programs: Vec<(String, Program)>,
    options: &Options,
    broken: usize,
) -> Result<(), Failure> {
    let suites = programs.into_iter().map(|(label, program)| Suite {
        label,
        rust: program.compiled.rust(&program.files.sources),
    });
    let suites: Vec<_> = suites.collect();
    let (seed, broken) = (options.seed.to_string(), broken.to_string());
    native::build(&Package::tests(&suites))?.run([&options.filter, &seed, &broken])
}

fn run_on_vm(
    programs: Vec<(String, Program)>,
    options: &Options,
    broken: usize,
) -> Result<(), Failure> {
    let conditions = Conditions {
        seed: options.seed,
        ..Conditions::default()
    };
    let (mut passed, mut failed) = (0, broken);
    for (label, program) in programs {
        let script = program.script();
        let results = (script.module().tests.iter())
            .filter(|test| test.name.contains(&options.filter))
            .map(|test| (&*test.name, script.run_test(test, World::new(), conditions)));
        let counts = report_tests(&label, results);
        passed += counts.0;
        failed += counts.1;
    }
    print(&format!("{passed} passed, {failed} failed\n"))?;
    if failed == 0 {
        Ok(())
    } else {
        Err(Failure::Reported)
    }
}
