//! Collects one file's syntax errors.

use super::recover::Skipped;
use crate::diagnostic::{Code, Diagnostic};
use crate::source::{FileId, Span};

/// A file with more errors than this is hardly GameLang, and listing them helps nobody.
const MAX_ERRORS: usize = 100;

pub(super) struct Report {
    file: FileId,
    errors: Vec<Diagnostic>,
    skipped: Vec<Skipped>,
}

impl Report {
    pub fn new(file: FileId) -> Self {
        Self {
            file,
            errors: Vec::new(),
            skipped: Vec::new(),
        }
    }

    pub fn span(&self, start: usize, end: usize) -> Span {
        Span::new(self.file, start..end)
    }

    pub fn push(&mut self, error: Diagnostic) {
        if !self.is_full() {
            self.errors.push(error);
        }
    }

    pub fn error(&mut self, code: Code, span: Span, message: impl Into<String>, help: &str) {
        self.push(Diagnostic::new(code, span, message).help(help));
    }

    pub fn push_skipped(&mut self, skipped: Skipped) {
        self.push(skipped.error.clone());
        self.skipped.push(skipped);
    }

    pub fn errors(&self) -> &[Diagnostic] {
        &self.errors
    }

    pub fn skipped(&self) -> &[Skipped] {
        &self.skipped
    }

    pub fn is_full(&self) -> bool {
        self.errors.len() > MAX_ERRORS
    }

    pub fn finish(mut self) -> Vec<Diagnostic> {
        self.errors.sort_by_key(|error| error.span);
        if let Some(last) = self.errors.get_mut(MAX_ERRORS) {
            let message = format!("this file has more than {MAX_ERRORS} syntax errors");
            *last = Diagnostic::new(Code::TOO_MANY_SYNTAX_ERRORS, last.span, message)
                .note("the others are not shown");
        }
        self.errors
    }
}
