//! What goes to standard error.

use std::collections::BTreeSet;
use std::io::Write;

use clap::builder::styling::AnsiColor;
use gamelang::diagnostic::{Diagnostic, Renderer, Style};
use gamelang::source::{Sources, Span};
use gamelang_build::files::Program;
use serde_json::{Value, json};

#[derive(Clone, Copy, Default, PartialEq, clap::ValueEnum)]
pub enum Format {
    /// With the source, as rustc does
    #[default]
    Human,
    /// One line each
    Short,
    /// One JSON object a line
    Json,
}

pub fn diagnostics(diagnostics: &[Diagnostic], program: &Program, format: Format) {
    let renderer = Renderer::new(&program.sources).folder(&program.folder);
    for diagnostic in diagnostics {
        line(&match format {
            Format::Human => renderer.render(diagnostic, Style::Colored) + "\n",
            Format::Short => renderer.render(diagnostic, Style::Short),
            Format::Json => to_json(diagnostic, &program.sources, &renderer).to_string(),
        });
    }
}

/// An error that has no place in the program.
pub fn error(message: &str, format: Format) {
    let style = AnsiColor::BrightRed.on_default().bold();
    line(&match format {
        Format::Human | Format::Short => format!("{style}error{style:#}: {message}"),
        Format::Json => json!({ "severity": "error", "message": message }).to_string(),
    });
}

/// A closing line, which tools that count lines are spared.
pub fn summary(message: &str, format: Format) {
    if format == Format::Human {
        error(message, format);
    }
}

/// The last line for people: where to read more.
pub fn point_to_pages(diagnostics: &[Diagnostic], format: Format) {
    const MOST_LISTED: usize = 8;
    let codes = BTreeSet::from_iter(diagnostics.iter().map(|it| it.code.to_string()));
    let mut codes = codes.into_iter();
    let Some(first) = codes.next().filter(|_| format == Format::Human) else {
        return;
    };
    let others = Vec::from_iter(codes.by_ref().take(MOST_LISTED)).join(", ");
    let rest = match (others.is_empty(), codes.next()) {
        (true, _) => String::new(),
        (false, None) => format!(", or the same for {others}"),
        (false, Some(_)) => format!(", or the same for {others} and the others"),
    };
    line(&format!(
        "To learn more, run `gamelang explain {first}`{rest}."
    ));
}

/// Colour codes are dropped unless a terminal is listening. If nobody is, there is nobody to tell.
pub fn line(text: &str) {
    let _ = writeln!(anstream::stderr(), "{text}");
}

fn to_json(diagnostic: &Diagnostic, sources: &Sources, renderer: &Renderer) -> Value {
    let place = |span: Span| {
        let end = Span {
            start: span.end,
            ..span
        };
        json!({
            "file": renderer.path(span.file),
            "line": sources.line(span),
            "column": sources.column(span),
            "end_line": sources.line(end),
            "end_column": sources.column(end),
        })
    };
    let labelled = |span, label: Option<&str>| {
        let mut object = place(span);
        object["label"] = json!(label);
        object
    };
    let related = diagnostic
        .related
        .iter()
        .map(|related| labelled(related.span, Some(&related.label)));
    let mut object = labelled(diagnostic.span, diagnostic.label.as_deref());
    object["severity"] = json!(diagnostic.severity.to_string());
    object["code"] = json!(diagnostic.code.to_string());
    if let Some(name) = diagnostic.code.name() {
        object["allow"] = json!(name);
    }
    object["message"] = json!(diagnostic.message);
    object["related"] = related.collect();
    object["notes"] = json!(diagnostic.notes);
    object["help"] = json!(diagnostic.help);
    if let Some(fix) = &diagnostic.fix {
        object["fix"] = place(fix.span);
        object["fix"]["replacement"] = json!(fix.replacement);
    }
    object
}
