//! The editor's questions.

mod edits;
mod names;
mod symbols;

use gamelang::ide::Cursor;
use gamelang::source::{FileId, LibraryId, Span};
use lsp_server::ErrorCode;
use lsp_types::{Location, Range, TextDocumentIdentifier, TextDocumentPositionParams};
use serde::Serialize;
use serde::de::DeserializeOwned;
use serde_json::{Value, json};

use super::capabilities::Client;
use super::workspace::{Program, Workspace};
use super::{Refusal, built_in, parameters, uri};

pub fn answer(
    workspace: &Workspace,
    client: Client,
    method: &str,
    given: Value,
) -> Result<Value, Refusal> {
    let asker = Asker { workspace, client };
    match method {
        "textDocument/codeAction" => asker.call(edits::quick_fixes, given),
        "textDocument/completion" => asker.call(names::completion, given),
        "textDocument/definition" => asker.call(names::definition, given),
        "textDocument/documentHighlight" => asker.call(names::highlights, given),
        "textDocument/documentSymbol" => asker.call(symbols::of_document, given),
        "textDocument/formatting" => asker.call(edits::formatting, given),
        "textDocument/hover" => asker.call(names::hover, given),
        "textDocument/prepareRename" => asker.call(edits::prepare_rename, given),
        "textDocument/references" => asker.call(names::references, given),
        "textDocument/rename" => asker.call(edits::rename, given),
        "workspace/symbol" => asker.call(symbols::of_workspace, given),
        _ => Err(Refusal(
            ErrorCode::MethodNotFound,
            format!("there is no method `{method}`"),
        )),
    }
}

/// One program as the editor sees it.
#[derive(Clone, Copy)]
pub struct View<'w> {
    pub workspace: &'w Workspace,
    pub program: &'w Program,
    pub client: Client,
}

impl View<'_> {
    pub fn range(self, span: Span) -> Range {
        (self.client.encoding).range(self.program.analysis.sources(), span)
    }

    pub fn location(self, span: Span) -> Location {
        let (files, sources) = (&self.program.files, self.program.analysis.sources());
        let uri = match files.get(span.file.index()) {
            Some(file) => file.uri.clone(),
            None => match built_in::copy(sources, span.file) {
                Some(path) => uri::from_path(&path, &files[0].uri),
                None => return Location::new(files[0].uri.clone(), Range::default()),
            },
        };
        Location::new(uri, self.range(span))
    }

    /// This program with the cursor, and each other one that holds the library in which the name
    /// there is declared, with a cursor at that declaration.
    fn with_other_users(self, cursor: Cursor) -> Vec<(Self, Cursor)> {
        let declared = self.program.analysis.definitions(cursor).into_iter().next();
        let others = self.workspace.programs().iter().filter_map(|program| {
            let (span, own) = (declared?, self.program);
            let file = program.file(&own.files.get(span.file.index())?.path)?;
            let is_library =
                |it: &Program, file| it.analysis.sources().library(file) != LibraryId::PROGRAM;
            let is_shared = !std::ptr::eq(program, own)
                && (is_library(program, file) || is_library(own, span.file));
            is_shared.then_some((
                Self { program, ..self },
                Cursor {
                    file,
                    offset: span.start,
                },
            ))
        });
        [(self, cursor)].into_iter().chain(others).collect()
    }
}

#[derive(Clone, Copy)]
struct Asker<'w> {
    workspace: &'w Workspace,
    client: Client,
}

type Answer<T> = Result<T, Refusal>;

impl<'w> Asker<'w> {
    fn call<P: DeserializeOwned, T: Serialize>(
        self,
        handler: fn(Self, P) -> Answer<T>,
        given: Value,
    ) -> Answer<Value> {
        Ok(json!(handler(self, parameters(given)?)?))
    }

    fn view(self, program: &'w Program) -> View<'w> {
        View {
            workspace: self.workspace,
            program,
            client: self.client,
        }
    }

    fn document(self, document: &TextDocumentIdentifier) -> Answer<(View<'w>, FileId)> {
        let (program, file) = self.workspace.document(&document.uri)?;
        Ok((self.view(program), file))
    }

    fn cursor(self, at: &TextDocumentPositionParams) -> Answer<(View<'w>, Cursor)> {
        let (view, file) = self.document(&at.text_document)?;
        let text = view.program.analysis.sources().text(file);
        let Some(offset) = self.client.encoding.offset(text, at.position) else {
            let (uri, line) = (at.text_document.uri.as_str(), at.position.line);
            return Err(Refusal::invalid(format!(
                "`{uri}` has no line {line}, counting from 0"
            )));
        };
        Ok((
            view,
            Cursor {
                file,
                offset: offset as u32,
            },
        ))
    }
}
