//! Where a running program's lines go: its `print`s, its trace and its faults.

use std::io::{self, Write};
use std::sync::atomic::{AtomicBool, Ordering};

static IS_COMMAND: AtomicBool = AtomicBool::new(false);
static IS_MUTED: AtomicBool = AtomicBool::new(false);

/// From now on the process ends when its lines cannot be written, as a command in a pipeline does.
/// Otherwise they go through the standard macros, whose output a test harness can capture.
pub(crate) fn act_as_command() {
    IS_COMMAND.store(true, Ordering::Relaxed);
}

pub(crate) fn is_command() -> bool {
    IS_COMMAND.load(Ordering::Relaxed)
}

/// Keeps a command's work off standard output.
pub(crate) fn muted<T>(work: impl FnOnce() -> T) -> T {
    IS_MUTED.store(true, Ordering::Relaxed);
    let result = work();
    IS_MUTED.store(false, Ordering::Relaxed);
    result
}

/// A line of standard output.
pub(crate) fn print(line: &str) {
    if !IS_COMMAND.load(Ordering::Relaxed) {
        return println!("{line}");
    }
    if IS_MUTED.load(Ordering::Relaxed) {
        return;
    }
    match writeln!(io::stdout(), "{line}") {
        Ok(()) => {}
        // A reader that has seen enough, such as `head`, is no failure.
        Err(cause) if cause.kind() == io::ErrorKind::BrokenPipe => std::process::exit(0),
        Err(cause) => {
            complain(&format!("error: cannot write to standard output: {cause}"));
            std::process::exit(1)
        }
    }
}

/// A line of standard error.
pub(crate) fn complain(line: &str) {
    if IS_COMMAND.load(Ordering::Relaxed) {
        // If nobody is listening, there is nobody to tell.
        _ = writeln!(io::stderr(), "{line}");
    } else {
        eprintln!("{line}");
    }
}

/// A host without a logger must still hear of it.
pub(crate) fn log(level: log::Level, message: std::fmt::Arguments<'_>) {
    if log::max_level() == log::LevelFilter::Off {
        complain(&message.to_string());
    } else {
        log::log!(target: "gamelang", level, "{message}");
    }
}
