//! Why bindings were refused.

use std::fmt;

use crate::suggestion::unknown;

use super::Input;

/// A change of bindings that was refused. The bindings are as they were.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct BindingError {
    message: String,
    line: Option<usize>,
    conflict: Option<(Input, [String; 2])>,
}

impl BindingError {
    /// The line at fault, from 1, if the bindings came from text.
    pub fn line(&self) -> Option<usize> {
        self.line
    }

    /// If two actions would share an input: that input, and their names in the order declared.
    pub fn conflict(&self) -> Option<(Input, [&str; 2])> {
        self.conflict
            .as_ref()
            .map(|(input, [first, second])| (*input, [first.as_str(), second]))
    }

    pub(super) fn new(message: impl Into<String>) -> Self {
        Self {
            message: message.into(),
            line: None,
            conflict: None,
        }
    }

    pub(super) fn shared(input: Input, [first, second]: [&str; 2], player: usize) -> Self {
        let message = format!(
            "player {player} would have {input} for both `{first}` and `{second}`, which can be active together"
        );
        Self {
            conflict: Some((input, [first.into(), second.into()])),
            ..Self::new(message)
        }
    }

    /// Says that there is no such `what`, and suggests the nearest of the names that there are.
    pub(super) fn unknown<'a>(
        what: &str,
        name: &str,
        known: impl Iterator<Item = &'a str>,
    ) -> Self {
        Self::new(format!("there is no {what} {}", unknown(name, known)))
    }

    pub(super) fn on_line(self, line: Option<usize>) -> Self {
        Self { line, ..self }
    }
}

impl fmt::Display for BindingError {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        if let Some(line) = self.line {
            write!(out, "line {line}: ")?;
        }
        out.write_str(&self.message)
    }
}

impl std::error::Error for BindingError {}
