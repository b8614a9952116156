//! Why a file could not be written or read.

use std::path::{Path, PathBuf};
use std::{fmt, io};

/// The most bytes in a file.
pub(crate) const SIZE_LIMIT: u64 = 256 << 20;

/// Why a save or a recording could not be written or read. The game is as it was.
#[derive(Debug)]
pub struct FileError {
    problem: Problem,
    path: Option<PathBuf>,
}

/// The cause of a [`FileError`].
#[derive(Debug)]
#[non_exhaustive]
pub enum Problem {
    /// The file system refused.
    Io(io::Error),
    /// It is some other kind of file.
    #[non_exhaustive]
    Foreign {
        /// `save` or `recording`.
        expected: &'static str,
    },
    /// A later GameLang wrote it.
    #[non_exhaustive]
    Newer {
        /// The version of the file's format.
        version: u32,
        /// The latest that this build reads.
        supported: u32,
    },
    /// Its end is missing.
    #[non_exhaustive]
    Cut {
        /// The bytes that it has.
        length: u64,
        /// The bytes that it should have, or the fewest of any file if its header is cut.
        expected: u64,
    },
    /// It is over the limit of 256 MiB.
    TooLarge,
    /// Its bytes have changed, or say what no game could have written.
    Corrupt(String),
    /// It is sound, but this program cannot hold all that is in it.
    Losses(Vec<Loss>),
    /// The game has something that cannot be written, or needs something that cannot be made.
    Unfit(String),
}

/// Something in a save that the running program has no place for.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Loss {
    /// A declaration, with a field or variant after a dot: `Stats.luck`.
    pub name: String,
    /// Why it cannot be carried over.
    pub reason: String,
    /// How many values that concerns.
    pub count: usize,
}

impl FileError {
    /// What went wrong.
    pub fn problem(&self) -> &Problem {
        &self.problem
    }

    /// The file, if the call was given a path.
    pub fn path(&self) -> Option<&Path> {
        self.path.as_deref()
    }

    pub(crate) fn corrupt(why: impl Into<String>) -> Self {
        Problem::Corrupt(why.into()).into()
    }

    pub(crate) fn unfit(why: impl Into<String>) -> Self {
        Problem::Unfit(why.into()).into()
    }

    pub(crate) fn in_file(self, path: &Path) -> Self {
        Self {
            path: Some(path.to_owned()),
            ..self
        }
    }

    /// Says where in the game it happened.
    pub(crate) fn within(mut self, place: impl fmt::Display) -> Self {
        if let Problem::Corrupt(why) | Problem::Unfit(why) = &mut self.problem {
            *why = format!("{place}: {why}");
        }
        self
    }
}

impl From<Problem> for FileError {
    fn from(problem: Problem) -> Self {
        Self {
            problem,
            path: None,
        }
    }
}

impl From<io::Error> for FileError {
    fn from(error: io::Error) -> Self {
        Problem::Io(error).into()
    }
}

impl fmt::Display for FileError {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        if let Some(path) = &self.path {
            write!(out, "{}: ", path.display())?;
        }
        self.problem.fmt(out)
    }
}

impl std::error::Error for FileError {}

impl fmt::Display for Problem {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        const LISTED: usize = 20;
        match self {
            Self::Io(error) => error.fmt(out),
            Self::Foreign { expected } => write!(out, "this is not a GameLang {expected}"),
            Self::Newer { version, supported } => write!(
                out,
                "the file's format has version {version}, and this game reads up to version {supported}"
            ),
            Self::Cut { length, expected } => {
                write!(
                    out,
                    "the file is cut short: it has {length} bytes of {expected}"
                )
            }
            Self::TooLarge => write!(
                out,
                "the file is over the limit of {} MiB",
                SIZE_LIMIT >> 20
            ),
            Self::Corrupt(why) => write!(out, "the file is corrupt: {why}"),
            Self::Losses(losses) => {
                out.write_str("this game cannot hold all that was saved:")?;
                losses
                    .iter()
                    .take(LISTED)
                    .try_for_each(|loss| write!(out, "\n  {loss}"))?;
                match losses.len().saturating_sub(LISTED) {
                    0 => Ok(()),
                    more => write!(out, "\n  and {more} more"),
                }
            }
            Self::Unfit(why) => out.write_str(why),
        }
    }
}

impl fmt::Display for Loss {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(out, "`{}`: {}", self.name, self.reason)?;
        if self.count > 1 {
            write!(out, " ({} values)", self.count)
        } else {
            Ok(())
        }
    }
}
