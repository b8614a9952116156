//! What a live game's back end tells its host.

use std::fmt;

use crate::output;

/// What came of reading an edited program.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct Reload {
    /// Counts the edits, from 1, whether they were taken or not.
    pub number: u32,
    /// The last tick before it.
    pub tick: i32,
    /// Why the game runs on as it was. Each is plain text, of one or more lines.
    pub errors: Vec<String>,
    /// The compiler's warnings, in the same form.
    pub warnings: Vec<String>,
    /// What the game could not keep, a line each.
    pub notices: Vec<String>,
}

/// Why a game cannot run a script.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct ScriptError(String);

impl Reload {
    /// Whether the game now runs the edited program.
    pub fn is_taken(&self) -> bool {
        self.errors.is_empty()
    }

    /// Tells the log, or standard error if there is no logger.
    #[doc(hidden)]
    pub fn log(&self) {
        let level = if self.is_taken() {
            log::Level::Info
        } else {
            log::Level::Error
        };
        output::log(level, format_args!("{self}"));
    }
}

impl fmt::Display for Reload {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        for diagnostic in self.warnings.iter().chain(&self.errors) {
            writeln!(out, "{diagnostic}\n")?;
        }
        if !self.is_taken() {
            return out.write_str("the edit was not taken, and the game runs on as it was");
        }
        write!(out, "reloaded after tick {}", self.tick)?;
        (self.notices.iter()).try_for_each(|notice| write!(out, "\nnote: {notice}"))
    }
}

impl ScriptError {
    #[doc(hidden)]
    pub fn new(message: String) -> Self {
        Self(message)
    }
}

impl fmt::Display for ScriptError {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        out.write_str(&self.0)
    }
}

impl std::error::Error for ScriptError {}
