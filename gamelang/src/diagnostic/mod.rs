//! Errors and warnings: what they say, and how they are shown.

pub(crate) mod codes;
mod excerpt;
mod render;
mod repeats;

pub use codes::Code;
pub use render::{Renderer, Style};
pub(crate) use repeats::fold_repeats;

use crate::source::Span;

/// One error or warning about a program.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Diagnostic {
    /// Whether it stops the build.
    pub severity: Severity,
    /// The kind of problem.
    pub code: Code,
    /// What is wrong, in one line that starts in lower case and has no full stop.
    pub message: String,
    /// Where it is wrong.
    pub span: Span,
    /// A few words to show beside `span`.
    pub label: Option<String>,
    /// Other places that take part, such as the other side of a conflict.
    pub related: Vec<Related>,
    /// Facts that explain the problem.
    pub notes: Vec<String>,
    /// What to do about it.
    pub help: Option<String>,
    /// The same advice for a tool, where it comes down to one replacement of text.
    pub fix: Option<Fix>,
}

/// An edit that removes a [`Diagnostic`]. It is a good guess at what was meant, and no more.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Fix {
    /// The text to replace, which is empty for an insertion.
    pub span: Span,
    /// What to write in its place.
    pub replacement: String,
}

/// How serious a [`Diagnostic`] is.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Severity {
    /// The program compiles, but probably does not do what was meant.
    Warning,
    /// The program does not compile.
    Error,
}

/// A second place that a [`Diagnostic`] points at.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Related {
    /// The place.
    pub span: Span,
    /// What it has to do with the problem.
    pub label: String,
}

impl Diagnostic {
    /// A diagnostic with the severity of its code.
    pub(crate) fn new(code: Code, span: Span, message: impl Into<String>) -> Self {
        Self {
            severity: code.severity(),
            code,
            message: message.into(),
            span,
            label: None,
            related: Vec::new(),
            notes: Vec::new(),
            help: None,
            fix: None,
        }
    }

    /// Sets the words beside the primary span.
    #[must_use]
    pub(crate) fn label(mut self, label: impl Into<String>) -> Self {
        self.label = Some(label.into());
        self
    }

    /// Points at one more place.
    #[must_use]
    pub(crate) fn related(mut self, span: Span, label: impl Into<String>) -> Self {
        let label = label.into();
        self.related.push(Related { span, label });
        self
    }

    /// Adds a note.
    #[must_use]
    pub(crate) fn note(mut self, note: impl Into<String>) -> Self {
        self.notes.push(note.into());
        self
    }

    /// Sets the advice.
    #[must_use]
    pub(crate) fn help(mut self, help: impl Into<String>) -> Self {
        self.help = Some(help.into());
        self
    }

    /// Sets the edit that follows the advice.
    #[must_use]
    pub(crate) fn fix(mut self, span: Span, replacement: impl Into<String>) -> Self {
        let replacement = replacement.into();
        self.fix = Some(Fix { span, replacement });
        self
    }

    /// Sets the edit to an insertion in front of `span`.
    #[must_use]
    pub(crate) fn fix_before(self, span: Span, text: impl Into<String>) -> Self {
        self.fix(span.prefix(0), text)
    }

    /// Sets the edit to an insertion behind `span`.
    #[must_use]
    pub(crate) fn fix_after(self, span: Span, text: impl Into<String>) -> Self {
        self.fix(span.with(span.end, span.end), text)
    }

    /// Whether it stops the build.
    pub fn is_error(&self) -> bool {
        self.severity == Severity::Error
    }
}

impl std::fmt::Display for Severity {
    fn fmt(&self, formatter: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        formatter.write_str(match self {
            Self::Warning => "warning",
            Self::Error => "error",
        })
    }
}
