//! Which files make a program, and diagnostics across them.

use std::fs;

use serde_json::{Value, json};

use super::{Editor, range};

const UNKNOWN_A: &str = "nothing is named `A` here";
const TWICE_A: &str = "`A` is declared twice";
const BUILD: &str = "fn main() { gamelang_build::compile(\"./game\"); }";

#[test]
fn buffers_lie_over_the_disk_until_they_close() {
    let mut editor = Editor::with(&[("a.gl", "const A = 1"), ("more/b.gl", "const B = A")]);
    editor.open("a.gl", "const Z = 1");
    editor.expect(&[("more/b.gl", UNKNOWN_A)]);
    editor.open("more/b.gl", "const B = A");
    editor.tell(
        "textDocument/didClose",
        json!({ "textDocument": { "uri": editor.uri("a.gl") } }),
    );
    editor.expect(&[]);

    editor.change("more/b.gl", Value::Null, "const A = 2");
    editor.expect(&[("more/b.gl", TWICE_A)]);
    let error = &editor.heard.last().unwrap()["diagnostics"][0];
    let first = json!({ "uri": editor.uri("a.gl"), "range": range(0, 6, 7) });
    assert_eq!(error["relatedInformation"][0]["location"], first);
    assert_eq!(error["code"], "E0152");

    editor.tell(
        "textDocument/didClose",
        json!({ "textDocument": { "uri": editor.uri("more/b.gl") } }),
    );
    editor.expect(&[]);
}

#[test]
fn changes_on_disk_are_noticed_unannounced() {
    let mut editor = Editor::with(&[("b.gl", "const B = A")]);
    let other = editor.folder.0.path().join("a.gl");
    editor.open("b.gl", "const B = A");
    editor.expect(&[("b.gl", UNKNOWN_A)]);
    fs::write(&other, "const A = 1").unwrap();
    editor.expect(&[]);
    fs::write(&other, b"\xFF").unwrap();
    let cause = gamelang::source::decode(b"\xFF").unwrap_err();
    let unreadable = format!("cannot read `{}`: {cause}", other.display());
    editor.expect(&[("a.gl", &unreadable), ("b.gl", UNKNOWN_A)]);
    fs::remove_file(&other).unwrap();
    editor.expect(&[("b.gl", UNKNOWN_A)]);
}

#[test]
fn a_build_script_says_what_a_program_is() {
    let mut editor = Editor::with(&[
        ("Cargo.toml", ""),
        ("build.rs", BUILD),
        ("game/one/a.gl", "const A = 1"),
        ("game/two/a.gl", "const A = 2"),
        ("outside.gl", "const B = A"),
    ]);
    editor.open("game/one/a.gl", "const A = 1");
    editor.open("game/unsaved.gl", "const C = A");
    editor.open("outside.gl", "const B = A");
    editor.expect(&[("game/two/a.gl", TWICE_A), ("outside.gl", UNKNOWN_A)]);
}

#[test]
fn unrelated_files_in_one_folder_stay_apart() {
    let mut editor = Editor::with(&[
        ("one.gl", "const A = 1\nconst B = 1"),
        ("two.gl", "const A = 2\nconst B = 2"),
        ("three/a.gl", "const A = 3"),
        ("three/b.gl", "const B = A"),
    ]);
    editor.open("three/b.gl", "const B = A");
    editor.open("two.gl", "const A = 2\nconst B = 2 + true");
    while editor.heard.len() < 2 {
        editor.receive();
    }
    let shown = editor.shown();
    assert!(
        shown.len() == 1 && shown[0].0 == editor.uri("two.gl"),
        "{shown:?}"
    );
}

#[test]
fn a_document_that_is_no_file_stands_alone() {
    let mut editor = Editor::with(&[("a.gl", "const A = 1")]);
    let document =
        json!({ "uri": "untitled:New 1", "languageId": "", "version": 0, "text": "const B = A" });
    editor.tell("textDocument/didOpen", json!({ "textDocument": document }));
    editor.receive();
    assert_eq!(
        editor.shown(),
        [("untitled:New%201".to_owned(), UNKNOWN_A.to_owned())]
    );
}
