//! Diagnostics as text.

use std::collections::BTreeMap;
use std::fmt::Write;

use annotate_snippets::{AnnotationKind, Group, Level};

use super::excerpt::{self, Mark};
use super::{Diagnostic, Severity};
use crate::source::{FileId, Sources};

/// Turns the diagnostics of one program into text.
///
/// ```
/// use gamelang::diagnostic::{Renderer, Style};
///
/// let mut sources = gamelang::source::Sources::new();
/// sources.add("main.gl", "const LIVES: Int = true");
/// let errors = gamelang::compile(&sources).diagnostics;
/// assert_eq!(
///     Renderer::new(&sources).folder("game").render(&errors[0], Style::Short),
///     "game/main.gl:1:20: error[E0200]: expected `Int`, found `Boolean`; \
///      help: write `if true { 1 } else { 0 }`",
/// );
/// ```
#[derive(Clone, Debug)]
pub struct Renderer<'a> {
    sources: &'a Sources,
    folder: String,
}

/// How a [`Renderer`] lays a diagnostic out.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Style {
    /// Several lines that show the source, as rustc's do.
    Plain,
    /// The same, with a terminal's colour codes.
    Colored,
    /// One line: `path:line:column: error[E0012]: message; help: advice`.
    Short,
}

impl<'a> Renderer<'a> {
    /// Shows each file under its name in `sources`.
    pub fn new(sources: &'a Sources) -> Self {
        Self {
            sources,
            folder: String::new(),
        }
    }

    /// Puts a folder in front of the files' names, so that an editor can open them.
    #[must_use]
    pub fn folder(mut self, folder: impl Into<String>) -> Self {
        self.folder = folder.into();
        if !self.folder.is_empty() && !self.folder.ends_with(std::path::is_separator) {
            self.folder.push('/');
        }
        self
    }

    /// The path under which a file is shown.
    pub fn path(&self, file: FileId) -> String {
        let own = || format!("{}{}", self.folder, self.sources.name(file));
        self.sources.shown(file).map_or_else(own, str::to_owned)
    }

    /// The text, without a line end after it.
    pub fn render(&self, diagnostic: &Diagnostic, style: Style) -> String {
        let renderer = match style {
            Style::Plain => annotate_snippets::Renderer::plain(),
            Style::Colored => annotate_snippets::Renderer::styled(),
            Style::Short => return self.short(diagnostic),
        };
        renderer.render(&[self.group(diagnostic)])
    }

    fn short(&self, diagnostic: &Diagnostic) -> String {
        let (severity, code, span) = (diagnostic.severity, diagnostic.code, diagnostic.span);
        let (line, column) = (self.sources.line(span), self.sources.column(span));
        let (path, message) = (self.path(span.file), &diagnostic.message);
        let mut text = format!("{path}:{line}:{column}: {severity}[{code}]: {message}");
        if let Some(help) = &diagnostic.help {
            let _ = write!(text, "; help: {help}");
        }
        if let Some(advice) = how_to_silence(diagnostic) {
            let _ = write!(text, "; {advice}");
        }
        printable(&text.replace('\n', " "))
    }

    fn group(&self, diagnostic: &'a Diagnostic) -> Group<'a> {
        let level = match diagnostic.severity {
            Severity::Error => Level::ERROR,
            Severity::Warning => Level::WARNING,
        };
        let (span, label) = (diagnostic.span, diagnostic.label.as_deref());
        let related = (diagnostic.related.iter())
            .map(|it| (AnnotationKind::Context, it.span, Some(it.label.as_str())));
        // The file with the primary mark comes first.
        let mut files: BTreeMap<_, Vec<Mark>> = BTreeMap::new();
        for mark in std::iter::once((AnnotationKind::Primary, span, label)).chain(related) {
            let key = (mark.1.file != span.file, mark.1.file);
            files.entry(key).or_default().push(mark);
        }
        let excerpts = (files.iter()).flat_map(|(&(_, file), marks)| {
            excerpt::elements(self.sources, &self.path(file), marks)
        });
        let notes = diagnostic.notes.iter().map(|it| (Level::NOTE, it));
        let notes = notes.chain(diagnostic.help.iter().map(|it| (Level::HELP, it)));
        let title = level.primary_title(&diagnostic.message);
        Group::with_title(title.id(diagnostic.code.to_string()))
            .elements(excerpts)
            .elements(notes.map(|(level, text)| level.message(printable(text))))
            .elements(how_to_silence(diagnostic).map(|advice| Level::NOTE.message(advice)))
    }
}

fn how_to_silence(diagnostic: &Diagnostic) -> Option<String> {
    let name = diagnostic.code.name()?;
    Some(format!("`@allow({name})` silences this warning"))
}

/// A message can quote the program, whose text must not steer the terminal.
pub(super) fn printable(text: &str) -> String {
    text.replace(|it: char| it.is_control() && it != '\n', "\u{fffd}")
}

#[cfg(test)]
mod tests {
    use super::{Renderer, Style};
    use crate::diagnostic::{Code, Diagnostic};
    use crate::source::{Sources, Span};

    #[test]
    fn each_style_shows_the_place() {
        let mut sources = Sources::new();
        let first = sources.add("a.gl", "event hit\n");
        let second = sources.add("more/b.gl", "\n/* ö */ event hit");
        let diagnostic = Diagnostic::new(Code::UNEXPECTED_TEXT, Span::new(second, 16..19), "twice")
            .label("again")
            .related(Span::new(first, 6..9), "first")
            .note("a note")
            .help("rename\none\u{1b}");
        let renderer = Renderer::new(&sources).folder("game/");
        insta::assert_snapshot!(renderer.render(&diagnostic, Style::Plain));
        assert!(
            renderer
                .render(&diagnostic, Style::Colored)
                .contains("\u{1b}[")
        );
        assert_eq!(
            renderer.render(&diagnostic, Style::Short),
            "game/more/b.gl:2:15: error[E0001]: twice; help: rename one\u{fffd}"
        );
    }
}
