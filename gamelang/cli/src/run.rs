//! `gamelang run`

use std::ffi::OsString;
use std::path::PathBuf;

use gamelang_vm::Vm;

use crate::command::run_command;
use crate::native::{self, Package};
use crate::program::Program;
use crate::report::Format;
use crate::{BackEnd, Failure, reported, require_file, watch};

#[derive(clap::Args)]
pub struct Options {
    /// A .gl file, or a folder of them
    path: PathBuf,
    /// Stop after this many ticks [default: ten seconds' worth, the whole recording, or no end with --watch]
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(i32).range(0..))]
    ticks: Option<i32>,
    /// The game's seed
    #[arg(long, value_name = "N", default_value_t = 0, conflicts_with = "replay")]
    seed: u64,
    #[command(flatten)]
    back_end: BackEnd,
    /// Play this recording, and fail at the tick where the game differs from it
    #[arg(long, value_name = "FILE")]
    replay: Option<PathBuf>,
    /// Print `tick checksum` after each tick
    #[arg(long)]
    checksums: bool,
    /// Print each input, event and transition, and why a press or an event did nothing
    #[arg(long)]
    trace: bool,
    /// At the end, print the time of each system, machine and handler (on the VM, unless --native)
    #[arg(long)]
    profile: bool,
    /// Print the recording as a test block, instead of playing it
    #[arg(long, requires = "replay", conflicts_with_all = ["ticks", "checksums", "trace", "profile"])]
    as_test: bool,
    /// Run in real time until interrupted, and take in each save, keeping the game's state
    #[arg(long, conflicts_with_all = ["native", "replay"])]
    watch: bool,
}

pub fn run(options: &Options) -> Result<(), Failure> {
    options.replay.as_deref().map_or(Ok(()), require_file)?;
    let compile = if options.trace {
        gamelang::compile_traced
    } else {
        gamelang::compile
    };
    let program = Program::compile_with(compile, &options.path, Format::Human)?.without_host()?;
    if options.watch {
        let arguments = options.arguments();
        return reported(watch::run(&options.path, program, options.trace, arguments));
    }
    if !options.back_end.native {
        let arguments = options.arguments().into_iter();
        return reported(run_command::<Vm>(Some(program.script()), arguments));
    }
    let rust = program.compiled.rust(&program.files.sources);
    let program_type = program.compiled.rust_program_type(&program.files.sources);
    native::build(&Package::game(&rust, &program_type))?.run(options.arguments())
}

impl Options {
    /// They are arguments and not part of a native build's crate, so that changing them costs no build.
    fn arguments(&self) -> Vec<OsString> {
        let mut arguments = vec!["seed".into(), self.seed.to_string().into()];
        if let Some(ticks) = self.ticks {
            arguments.extend(["ticks".into(), ticks.to_string().into()]);
        }
        if let Some(file) = &self.replay {
            arguments.extend(["replay".into(), file.into()]);
        }
        arguments.extend(self.checksums.then(|| "checksums".into()));
        arguments.extend(self.profile.then(|| "profile".into()));
        arguments.extend(self.as_test.then(|| "as-test".into()));
        arguments
    }
}
