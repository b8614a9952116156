//! The start, the end, and messages that are wrong or stale.

use std::io::Write;

use lsp_server::{ErrorCode, Message};
use serde_json::{Value, json};

use super::{Editor, range, text};

#[track_caller]
fn assert_error(answer: &Value, code: ErrorCode) {
    assert_eq!(answer["code"], code as i32, "{answer}");
}

#[test]
fn it_starts_and_ends_in_order() {
    let mut editor = Editor::uninitialized(&[]);
    assert_error(
        &editor.ask("shutdown", Value::Null),
        ErrorCode::ServerNotInitialized,
    );
    assert_eq!(
        editor.ask("initialize", json!({}))["serverInfo"]["name"],
        "gamelang"
    );
    assert_error(
        &editor.ask("initialize", json!({})),
        ErrorCode::InvalidRequest,
    );
    assert_eq!(editor.ask("shutdown", Value::Null), Value::Null);
    assert_error(
        &editor.ask("workspace/symbol", json!({ "query": "" })),
        ErrorCode::InvalidRequest,
    );
    editor.tell("exit", Value::Null);
    assert_eq!(editor.server.wait().unwrap().code(), Some(0));
}

#[test]
fn it_ends_when_its_input_does() {
    let (status, output, errors) = crate::Folder::with(&[]).run(&["lsp", "--stdio"]);
    assert_eq!(
        (status, &*output, &*errors),
        (1, "", "error: the editor left without `shutdown`\n")
    );
}

#[test]
fn wrong_messages_get_errors_and_the_server_goes_on() {
    let mut editor = Editor::with(&[]);
    write!(editor.input, "Content-Length: 5\r\n\r\n{{oops").unwrap();
    assert!(text(&editor.receive()["unread"]).contains("-32700"));
    editor.change("closed.gl", Value::Null, "");
    assert!(text(&editor.receive()["params"]["message"]).ends_with("closed.gl` is not open"));

    editor.open("a.gl", "const A = 1");
    editor.tell("textDocument/didOpen", json!(7));
    editor.change("a.gl", range(9, 9, 2), "\nconst B = A");
    assert_error(
        &editor.ask("textDocument/dance", json!({})),
        ErrorCode::MethodNotFound,
    );
    assert_error(
        &editor.ask("textDocument/hover", json!([])),
        ErrorCode::InvalidParams,
    );
    assert_error(
        &editor.ask_at("hover", "closed.gl", [0, 0], json!({})),
        ErrorCode::InvalidParams,
    );
    assert_error(
        &editor.ask_at("hover", "a.gl", [u32::MAX, 0], json!({})),
        ErrorCode::InvalidParams,
    );
    let found = editor.ask_at("definition", "a.gl", [1, u32::MAX], json!({}));
    assert_eq!(found[0]["range"], range(0, 6, 7));
}

#[test]
fn a_bad_header_or_half_a_character_loses_no_later_edit() {
    let mut editor = Editor::with(&[]);
    write!(editor.input, "Content-Length: many\r\n\r\n{{}}").unwrap();
    editor.open("a.gl", "");
    let change = json!({ "method": "textDocument/didChange", "params": {
        "textDocument": { "uri": editor.uri("a.gl"), "version": 1 },
        "contentChanges": [{ "text": "const A = \"HALF\" + b" }],
    } });
    let body = change.to_string().replace("HALF", r"\ud83d");
    write!(editor.input, "Content-Length: {}\r\n\r\n{body}", body.len()).unwrap();
    editor.expect(&[("a.gl", "nothing is named `b` here")]);
    let error = &editor.heard.last().unwrap()["diagnostics"][0];
    assert_eq!(error["range"], range(0, 16, 17));
}

#[test]
fn a_request_that_is_withdrawn_while_it_waits_is_not_worked_on() {
    let mut editor = Editor::with(&[]);
    let long = String::from_iter((0..3000).map(|it| format!("const N_{it} = {it}\n")));
    editor.open("a.gl", &long);
    for id in ["slow", "withdrawn"] {
        editor.send(json!({ "id": id, "method": "workspace/symbol", "params": { "query": "x" } }));
    }
    editor.tell("$/cancelRequest", json!({ "id": "withdrawn" }));
    let mut messages = std::iter::repeat_with(|| editor.receive());
    let mut answer = |id: &str| messages.find(|it| it["id"] == id).unwrap();
    assert_eq!(answer("slow")["result"], json!([]));
    assert_error(&answer("withdrawn")["error"], ErrorCode::RequestCanceled);
}

#[test]
fn stale_versions_are_skipped() {
    const EDITS: i32 = 100;
    let mut editor = Editor::with(&[]);
    let long = String::from_iter((0..300).map(|it| format!("const N_{it} = {it}\n")));
    editor.open("a.gl", &long);
    let mut burst = Vec::new();
    for version in 1..=EDITS {
        let change = json!({ "method": "textDocument/didChange", "params": {
            "textDocument": { "uri": editor.uri("a.gl"), "version": version },
            "contentChanges": [{ "range": range(0, 0, 0), "text": " " }],
        } });
        let change: Message = serde_json::from_value(change).unwrap();
        change.write(&mut burst).unwrap();
    }
    editor.input.write_all(&burst).unwrap();
    while editor.receive()["params"]["version"] != EDITS {}
    assert!(
        editor.heard.len() < EDITS as usize,
        "{}",
        editor.heard.len()
    );
}
