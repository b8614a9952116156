//! The `gamelang` command.

mod build_script;
mod command;
mod crates;
mod explain;
mod fmt;
mod graph;
mod lsp;
mod native;
mod new;
mod origin;
mod program;
mod report;
mod run;
mod test;
mod watch;

use std::io::{self, Write};
use std::path::{Path, PathBuf};
use std::process::ExitCode;

use clap::{Parser, Subcommand};

use program::Program;
use report::Format;

/// Checks, translates, tests and runs GameLang programs.
#[derive(Parser)]
#[command(name = "gamelang", version, after_help = EXIT_STATUS)]
struct Arguments {
    #[command(subcommand)]
    command: Command,
}

const EXIT_STATUS: &str = "Exit status: 0 for success, 1 for errors in the program, failed tests, a bad file or a replay that diverges, 2 for a wrong call.";

#[derive(Subcommand)]
enum Command {
    /// Make a small game that runs in a window
    New(new::Options),
    /// Report a program's errors and warnings
    Check {
        /// A .gl file, or a folder of them
        path: PathBuf,
        /// How to show them
        #[arg(long, value_enum, default_value_t)]
        format: Format,
        /// Fail if there is a warning
        #[arg(long)]
        deny_warnings: bool,
    },
    /// Lay out .gl files in the one style
    Fmt(fmt::Options),
    /// Print a page of Markdown with a program's or library's declarations and their /// comments
    Doc {
        /// A .gl file, a folder of them, or a standard library's name
        path: PathBuf,
    },
    /// Print the Rust that a build script would write
    Transpile {
        /// A .gl file, or a folder of them
        path: PathBuf,
        /// Write it to this file instead
        #[arg(short, long, value_name = "FILE")]
        output: Option<PathBuf>,
    },
    /// List the systems in running order, with what each does and how it is run
    Inspect {
        /// A .gl file, or a folder of them
        path: PathBuf,
        /// List the code that the VM runs for `test` and `run` instead
        #[arg(long)]
        bytecode: bool,
    },
    /// Draw the machines, with their states and transitions
    Graph(graph::Options),
    /// Run the test blocks of one or more programs
    Test(test::Options),
    /// Run a program without a window, or play a recording of it
    Run(run::Options),
    /// Serve an editor, with the Language Server Protocol on standard input and output
    Lsp {
        /// Some editors add this, and it changes nothing
        #[arg(long, hide = true)]
        stdio: bool,
    },
    /// Explain an error or a warning, or list them all
    Explain {
        /// A code such as E0200, or a warning's name
        code: Option<String>,
    },
    /// Print a saved game as JSON
    Show {
        /// A save file of any game
        file: PathBuf,
    },
}

/// What runs a program. Both give the same output.
#[derive(clap::Args)]
#[group(multiple = false)]
struct BackEnd {
    /// Run on the VM, which needs no build (the default)
    #[arg(long)]
    vm: bool,
    /// Build with cargo, and run that
    ///
    /// The build is kept in the user's cache folder, or in GAMELANG_CACHE if that is set.
    /// GAMELANG_CRATES says where GameLang's crates are, if they have moved.
    #[arg(long)]
    native: bool,
}

/// Why a command did not succeed.
enum Failure {
    /// Errors in the program, or failed tests. They have been shown.
    Reported,
    /// The work could not be done.
    Error(String),
    /// The arguments make no sense.
    WrongCall(String),
}

fn main() -> ExitCode {
    let command = Arguments::parse().command;
    let format = match command {
        Command::Check { format, .. } => format,
        _ => Format::Human,
    };
    let Err(failure) = run(command) else {
        return ExitCode::SUCCESS;
    };
    failure.show(format);
    ExitCode::from(if matches!(failure, Failure::WrongCall(_)) {
        2
    } else {
        1
    })
}

fn run(command: Command) -> Result<(), Failure> {
    match command {
        Command::New(options) => new::run(&options),
        Command::Check {
            path,
            format,
            deny_warnings,
        } => check(&path, format, deny_warnings),
        Command::Fmt(options) => fmt::run(&options),
        Command::Doc { path } => doc(&path),
        Command::Transpile { path, output } => transpile(&path, output.as_deref()),
        Command::Inspect { path, bytecode } => inspect(&path, bytecode),
        Command::Graph(options) => graph::run(&options),
        Command::Test(options) => test::run(&options),
        Command::Run(options) => run::run(&options),
        Command::Lsp { .. } => lsp::run(),
        Command::Explain { code } => explain::run(code.as_deref()),
        Command::Show { file } => {
            require_file(&file)?;
            reported(command::show_command(&file))
        }
    }
}

fn check(path: &Path, format: Format, deny_warnings: bool) -> Result<(), Failure> {
    let program = Program::compile(path, format)?;
    let is_denied = deny_warnings && !program.warnings.is_empty();
    if is_denied {
        report::summary("there are warnings, and `--deny-warnings` is set", format);
    }
    report::point_to_pages(&program.warnings, format);
    if is_denied {
        return Err(Failure::Reported);
    }
    Ok(())
}

fn doc(path: &Path) -> Result<(), Failure> {
    let sources = Program::compile(path, Format::Human)?.files.sources;
    let whole = path.canonicalize().unwrap_or_else(|_| path.to_owned());
    let name = path.file_name().or(whole.file_name()).unwrap_or_default();
    let title = gamelang::source::library_name(&name.to_string_lossy());
    print(&gamelang::ide::Analysis::new(sources).reference(&title))
}

fn transpile(path: &Path, output: Option<&Path>) -> Result<(), Failure> {
    if let Some(output) = output.filter(|output| gamelang_build::files::is_source(output)) {
        return Err(Failure::WrongCall(format!(
            "`{}` is a `.gl` file, but the output is Rust",
            output.display()
        )));
    }
    let program = Program::compile(path, Format::Human)?;
    let rust = program.compiled.rust(&program.files.sources);
    match output {
        Some(output) => std::fs::write(output, rust).map_err(Failure::cannot("write", output)),
        None => print(&rust),
    }
}

fn inspect(path: &Path, bytecode: bool) -> Result<(), Failure> {
    let Program {
        files, compiled, ..
    } = Program::compile(path, Format::Human)?;
    if bytecode {
        print(&compiled.bytecode(&files.sources).to_string())
    } else {
        print(&compiled.inspect(&files.sources))
    }
}

/// The runtime shows its own errors.
fn reported(status: ExitCode) -> Result<(), Failure> {
    if status == ExitCode::SUCCESS {
        Ok(())
    } else {
        Err(Failure::Reported)
    }
}

/// For a file that the runtime will read: a slip in its name is a wrong call, and costs no build.
fn require_file(path: &Path) -> Result<(), Failure> {
    if path.exists() && !path.is_dir() {
        return Ok(());
    }
    let path = path.display();
    Err(Failure::WrongCall(format!("there is no file `{path}`")))
}

/// Writes to standard output. A reader that has seen enough, such as `head`, is no failure.
fn print(text: &(impl AsRef<[u8]> + ?Sized)) -> Result<(), Failure> {
    let mut output = io::stdout();
    match output
        .write_all(text.as_ref())
        .and_then(|()| output.flush())
    {
        Err(cause) if cause.kind() != io::ErrorKind::BrokenPipe => Err(Failure::Error(format!(
            "cannot write to standard output: {cause}"
        ))),
        _ => Ok(()),
    }
}

impl Failure {
    fn cannot(verb: &str, path: &Path) -> impl FnOnce(io::Error) -> Self {
        move |cause| Self::Error(format!("cannot {verb} `{}`: {cause}", path.display()))
    }

    fn show(&self, format: Format) {
        if let Self::Error(message) | Self::WrongCall(message) = self {
            report::error(message, format);
        }
    }
}
