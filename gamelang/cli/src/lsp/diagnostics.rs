//! Keeps the editor's errors and warnings up to date.

use std::collections::BTreeMap;
use std::path::PathBuf;

use gamelang::diagnostic::{Diagnostic, Severity};
use gamelang::source::LibraryId;
use lsp_types::{
    DiagnosticRelatedInformation, DiagnosticSeverity, NumberOrString, PublishDiagnosticsParams,
};

use super::capabilities::Client;
use super::requests::View;
use super::workspace::Workspace;
use super::{Refusal, guarded};

/// What the editor was last told of each file that is open or has a problem.
#[derive(Default)]
pub struct Published(BTreeMap<PathBuf, PublishDiagnosticsParams>);

impl Published {
    /// Compiles what has changed, and gives what the editor has yet to hear.
    pub fn update(
        &mut self,
        workspace: &Workspace,
        client: Client,
    ) -> Vec<PublishDiagnosticsParams> {
        let mut present = BTreeMap::<_, PublishDiagnosticsParams>::new();
        for program in workspace.programs() {
            let view = View {
                workspace,
                program,
                client,
            };
            let mut lists = Vec::from_iter(
                program
                    .files
                    .iter()
                    .map(|file| Vec::from_iter(file.problem.clone().map(placeless))),
            );
            // A bug in compiling one program must not hold up the others.
            let found = guarded(|| Ok(program.analysis.diagnostics())).unwrap_or_else(
                |Refusal(_, message)| {
                    lists[0].push(placeless(message));
                    &[]
                },
            );
            for diagnostic in found {
                match lists.get_mut(diagnostic.span.file.index()) {
                    Some(list) => list.push(convert(view, diagnostic)),
                    // It lies in a built-in library.
                    None => lists[0].push(placeless(diagnostic.message.clone())),
                }
            }
            let sources = program.analysis.sources();
            for ((file, id), list) in program.files.iter().zip(sources.files()).zip(lists) {
                let version = workspace.buffer(&file.path).map(|buffer| buffer.version);
                // A library's file also gets what only its users find.
                let answers =
                    workspace.is_home(program, file) || sources.library(id) != LibraryId::PROGRAM;
                if answers && (version.is_some() || !list.is_empty()) {
                    let empty =
                        || PublishDiagnosticsParams::new(file.uri.clone(), Vec::new(), version);
                    let known = &mut present
                        .entry(file.path.clone())
                        .or_insert_with(empty)
                        .diagnostics;
                    let is_new = |it: &lsp_types::Diagnostic| {
                        !known
                            .iter()
                            .any(|old| (old.range, &old.code) == (it.range, &it.code))
                    };
                    known.extend(Vec::from_iter(list.into_iter().filter(is_new)));
                }
            }
        }
        let earlier = std::mem::replace(&mut self.0, present);
        let gone = earlier
            .iter()
            .filter(|(path, it)| !self.0.contains_key(*path) && !it.diagnostics.is_empty());
        let cleared =
            gone.map(|(_, it)| PublishDiagnosticsParams::new(it.uri.clone(), Vec::new(), None));
        let changed = self
            .0
            .iter()
            .filter(|(path, it)| earlier.get(*path) != Some(it));
        cleared.chain(changed.map(|(_, it)| it.clone())).collect()
    }
}

pub fn convert(view: View, diagnostic: &Diagnostic) -> lsp_types::Diagnostic {
    let notes = diagnostic.notes.iter().map(|note| format!("note: {note}"));
    let help = diagnostic.help.iter().map(|help| format!("help: {help}"));
    let lines = [diagnostic.message.clone()]
        .into_iter()
        .chain(diagnostic.label.clone());
    let related = diagnostic
        .related
        .iter()
        .map(|it| DiagnosticRelatedInformation {
            location: view.location(it.span),
            message: it.label.clone(),
        });
    lsp_types::Diagnostic {
        range: view.range(diagnostic.span),
        severity: Some(match diagnostic.severity {
            Severity::Error => DiagnosticSeverity::ERROR,
            Severity::Warning => DiagnosticSeverity::WARNING,
        }),
        code: Some(NumberOrString::String(diagnostic.code.to_string())),
        source: Some(SOURCE.to_owned()),
        message: Vec::from_iter(lines.chain(notes).chain(help)).join("\n"),
        related_information: Some(Vec::from_iter(related)).filter(|it| !it.is_empty()),
        ..Default::default()
    }
}

const SOURCE: &str = "gamelang";

/// An error about a whole file.
fn placeless(message: String) -> lsp_types::Diagnostic {
    lsp_types::Diagnostic {
        severity: Some(DiagnosticSeverity::ERROR),
        source: Some(SOURCE.to_owned()),
        message,
        ..Default::default()
    }
}
