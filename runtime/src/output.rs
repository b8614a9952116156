//! Where a running program's lines go: its `print`s, its trace and its faults.

use std::sync::OnceLock;

/// What takes the place of standard output and standard error, a line at a time.
pub struct Streams {
    pub out: fn(&str),
    pub error: fn(&str),
}

static STREAMS: OnceLock<Streams> = OnceLock::new();

/// Sends the lines of all games in the process there, their traces among them. Only the first call
/// counts. Without one they go through the standard macros, whose output a test harness can capture.
pub fn redirect(streams: Streams) {
    _ = STREAMS.set(streams);
}

pub(crate) fn is_redirected() -> bool {
    STREAMS.get().is_some()
}

pub(crate) fn print(line: &str) {
    match STREAMS.get() {
        Some(streams) => (streams.out)(line),
        None => println!("{line}"),
    }
}

/// A host without a logger must still hear of it.
pub(crate) fn log(level: log::Level, message: std::fmt::Arguments<'_>) {
    match STREAMS.get() {
        _ if log::max_level() != log::LevelFilter::Off => {
            log::log!(target: "gamelang", level, "{message}");
        }
        Some(streams) => (streams.error)(&message.to_string()),
        None => eprintln!("{message}"),
    }
}
