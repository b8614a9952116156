//! `gamelang lsp`, with the tests in the editor's seat.

mod features;
mod libraries;
mod programs;
mod protocol;

use std::collections::BTreeMap;
use std::io::BufReader;
use std::process::{Child, ChildStdin, Stdio};
use std::sync::mpsc::{self, Receiver};
use std::time::Duration;

use lsp_server::Message;
use percent_encoding::{NON_ALPHANUMERIC, utf8_percent_encode};
use serde_json::{Value, json};

use crate::Folder;

/// Only a server that hangs takes this long.
const PATIENCE: Duration = Duration::from_secs(120);

struct Editor {
    folder: Folder,
    server: Child,
    input: ChildStdin,
    output: Receiver<Value>,
    /// Numbers both the requests and the versions.
    count: i32,
    /// All the diagnostics that have been published, in order.
    heard: Vec<Value>,
    /// What this editor writes before a path.
    uri_start: &'static str,
}

impl Editor {
    fn with(files: &[(&str, &str)]) -> Self {
        let mut editor = Self::uninitialized(files);
        editor.ask("initialize", json!({ "capabilities": {} }));
        editor
    }

    fn uninitialized(files: &[(&str, &str)]) -> Self {
        let folder = Folder::with(files);
        // No file outside the folder is then taken for a part of a program.
        std::fs::create_dir(folder.0.path().join(".git")).unwrap();
        let mut command = folder.command(&["lsp"]);
        let mut server = command
            .stdin(Stdio::piped())
            .stdout(Stdio::piped())
            .spawn()
            .unwrap();
        let mut reader = BufReader::new(server.stdout.take().unwrap());
        let (sender, output) = mpsc::channel();
        std::thread::spawn(move || {
            // An error without an id is no `Message`.
            while let Some(message) = Message::read(&mut reader).transpose() {
                let _ = sender.send(
                    message.map_or_else(|it| json!({ "unread": it.to_string() }), |it| json!(it)),
                );
            }
        });
        let input = server.stdin.take().unwrap();
        Self {
            folder,
            server,
            input,
            output,
            count: 0,
            heard: Vec::new(),
            uri_start: "file://",
        }
    }

    fn uri(&self, name: &str) -> String {
        let path = self.folder.0.path().join(name);
        let parts = path.to_str().unwrap().split('/');
        let parts = parts.map(|part| utf8_percent_encode(part, NON_ALPHANUMERIC).to_string());
        format!(
            "{}{}",
            self.uri_start,
            Vec::from_iter(parts)
                .join("/")
                .replace("%2E", ".")
                .replace("%2D", "-")
                .replace("%5F", "_")
        )
    }

    fn send(&mut self, message: Value) {
        let message: Message = serde_json::from_value(message).unwrap();
        message.write(&mut self.input).unwrap();
    }

    fn tell(&mut self, method: &str, parameters: Value) {
        self.send(json!({ "method": method, "params": parameters }));
    }

    fn open(&mut self, name: &str, text: &str) {
        let document =
            json!({ "uri": self.uri(name), "languageId": "gamelang", "version": 0, "text": text });
        self.tell("textDocument/didOpen", json!({ "textDocument": document }));
    }

    /// Without a range, the text is the whole file.
    fn change(&mut self, name: &str, range: Value, text: &str) {
        self.count += 1;
        let document = json!({ "uri": self.uri(name), "version": self.count });
        let changes = json!([{ "range": range, "text": text }]);
        self.tell(
            "textDocument/didChange",
            json!({ "textDocument": document, "contentChanges": changes }),
        );
    }

    /// Gives the result, or else the error.
    fn ask(&mut self, method: &str, parameters: Value) -> Value {
        self.count += 1;
        self.send(json!({ "id": self.count, "method": method, "params": parameters }));
        loop {
            let message = self.receive();
            if message["id"] == self.count {
                return message.get("result").unwrap_or(&message["error"]).clone();
            }
        }
    }

    /// Asks `textDocument/feature`, with `more` among the parameters.
    fn ask_at(
        &mut self,
        feature: &str,
        name: &str,
        [line, column]: [u32; 2],
        mut more: Value,
    ) -> Value {
        more["textDocument"] = json!({ "uri": self.uri(name) });
        more["position"] = json!({ "line": line, "character": column });
        self.ask(&format!("textDocument/{feature}"), more)
    }

    fn receive(&mut self) -> Value {
        let message = self.output.recv_timeout(PATIENCE);
        let message = message.unwrap_or_else(|_| panic!("no more after {:#?}", self.heard));
        if message["method"] == "textDocument/publishDiagnostics" {
            self.heard.push(message["params"].clone());
        }
        message
    }

    /// Waits until the editor shows just these: each is a file and the first line of a message.
    fn expect(&mut self, expected: &[(&str, &str)]) {
        let expected = Vec::from_iter(
            expected
                .iter()
                .map(|(name, text)| (self.uri(name), text.to_string())),
        );
        while self.heard.is_empty() || self.shown() != expected {
            self.receive();
        }
    }

    fn shown(&self) -> Vec<(String, String)> {
        let latest = BTreeMap::from_iter(
            self.heard
                .iter()
                .map(|it| (text(&it["uri"]), &it["diagnostics"])),
        );
        let mut shown = Vec::new();
        for (uri, list) in latest {
            let messages = items(list).map(|it| text(&it["message"]).lines().next().unwrap());
            shown.extend(messages.map(|message| (uri.to_owned(), message.to_owned())));
        }
        shown
    }
}

impl Drop for Editor {
    fn drop(&mut self) {
        let _ = self.server.kill().and_then(|()| self.server.wait());
    }
}

/// A part of one line.
fn range(line: u32, start: u32, end: u32) -> Value {
    json!({ "start": { "line": line, "character": start }, "end": { "line": line, "character": end } })
}

fn text(value: &Value) -> &str {
    value.as_str().unwrap_or_else(|| panic!("no text: {value}"))
}

fn items(value: &Value) -> impl Iterator<Item = &Value> {
    value
        .as_array()
        .unwrap_or_else(|| panic!("no list: {value}"))
        .iter()
}
