//! What the editor and the server tell each other at the start.

use lsp_types::MarkupKind;
use serde_json::{Value, json};

use super::positions::Encoding;

/// What the editor can do.
#[derive(Clone, Copy)]
pub struct Client {
    pub encoding: Encoding,
    pub shows_markdown: bool,
    pub nests_symbols: bool,
}

impl Client {
    /// Reads only what it needs, so that an editor's oddities elsewhere do no harm.
    pub fn new(initialize: &Value) -> Self {
        let offers = &initialize["capabilities"];
        let lists = |list: &Value, item: &str| {
            (list.as_array()).is_some_and(|it| it.contains(&json!(item)))
        };
        let documents = &offers["textDocument"];
        Self {
            encoding: match lists(&offers["general"]["positionEncodings"], "utf-8") {
                true => Encoding::Utf8,
                false => Encoding::Utf16,
            },
            shows_markdown: lists(&documents["hover"]["contentFormat"], "markdown"),
            nests_symbols: documents["documentSymbol"]["hierarchicalDocumentSymbolSupport"] == true,
        }
    }

    pub fn markup(self) -> MarkupKind {
        match self.shows_markdown {
            true => MarkupKind::Markdown,
            false => MarkupKind::PlainText,
        }
    }

    /// The answer to `initialize`.
    pub fn greeting(self) -> Value {
        json!({
            "serverInfo": { "name": "gamelang", "version": env!("CARGO_PKG_VERSION") },
            "capabilities": {
                "positionEncoding": match self.encoding {
                    Encoding::Utf8 => "utf-8",
                    Encoding::Utf16 => "utf-16",
                },
                "textDocumentSync": {
                    "openClose": true,
                    "change": lsp_types::TextDocumentSyncKind::INCREMENTAL,
                    "save": true,
                },
                "codeActionProvider": { "codeActionKinds": ["quickfix"] },
                "completionProvider": { "triggerCharacters": [".", "@", ":"] },
                "definitionProvider": true,
                "documentFormattingProvider": true,
                "documentHighlightProvider": true,
                "documentSymbolProvider": true,
                "hoverProvider": true,
                "referencesProvider": true,
                "renameProvider": { "prepareProvider": true },
                "workspaceSymbolProvider": true,
            },
        })
    }
}
