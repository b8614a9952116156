//! `gamelang test`

use std::path::PathBuf;

use crate::native::{self, Package, Suite};
use crate::program::Program;
use crate::report::Format;
use crate::{Failure, print};

#[derive(clap::Args)]
pub struct Options {
    /// The programs: each a .gl file, or a folder of them
    #[arg(required = true, value_name = "PATH")]
    paths: Vec<PathBuf>,
    /// Build the tests with cargo (the default)
    ///
    /// The build is kept in the user's cache folder, or in GAMELANG_CACHE if that is set.
    /// GAMELANG_RUNTIME names the folder of the package gamelang-runtime, if it has moved.
    #[arg(long)]
    native: bool,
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
    let mut suites = Vec::new();
    let mut broken = 0;
    let mut any_chosen = false;
    for path in &options.paths {
        let label = path.display().to_string();
        match Program::compile(path, Format::Human).and_then(Program::without_host) {
            Ok(program) => {
                let names = program.compiled.test_names();
                any_chosen |= names.iter().any(|name| name.contains(&options.filter));
                // A filter leaves the crate as it is, so that changing it costs no build.
                if !names.is_empty() {
                    suites.push(Suite {
                        label,
                        rust: program.compiled.rust(&program.files.sources),
                    });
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
    if any_chosen {
        let (seed, broken) = (options.seed.to_string(), broken.to_string());
        return native::build(&Package::tests(&suites))?.run([&options.filter, &seed, &broken]);
    }
    print(&format!("0 passed, {broken} failed\n"))?;
    if broken == 0 {
        Ok(())
    } else {
        Err(Failure::Reported)
    }
}
