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
#[cfg(unix)]
fn every_spelling_of_a_uri_finds_the_other_files() {
    for start in [
        "file:",
        "file://localhost",
        "file://desk",
        "file://wsl.localhost/Ubuntu",
        "file://wsl%24/Ubuntu",
    ] {
        let mut editor = Editor::with(&[("a.gl", "const A = 1\nconst C = Z"), ("b.gl", "")]);
        editor.uri_start = start;
        editor.open("b.gl", "const B = A");
        editor.expect(&[("a.gl", "nothing is named `Z` here")]);
    }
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

#[cfg(unix)]
fn link(editor: &Editor, name: &str, target: &str) {
    std::os::unix::fs::symlink(target, editor.folder.0.path().join(name)).unwrap();
}

#[cfg(unix)]
#[test]
fn a_link_leads_to_the_buffer_of_its_target() {
    let mut editor = Editor::with(&[("game/a.gl", "const A = 1"), ("easy/b.gl", "const B = A")]);
    link(&editor, "easy/linked.gl", "../game/a.gl");
    editor.open("easy/b.gl", "const B = A");
    editor.open("game/a.gl", "\nconst A = 1");
    assert_eq!(
        editor.ask_at("definition", "easy/b.gl", [0, 10], json!({})),
        json!([{ "uri": editor.uri("game/a.gl"), "range": range(1, 6, 7) }])
    );
    // The target still belongs to its own program.
    editor.change("game/a.gl", Value::Null, "const Z = B");
    let unknown_b = "nothing is named `B` here";
    editor.expect(&[("easy/b.gl", UNKNOWN_A), ("game/a.gl", unknown_b)]);
}

#[cfg(unix)]
#[test]
fn a_second_name_or_a_broken_link_does_not_part_a_program() {
    for script in [BUILD, ""] {
        let mut editor = Editor::with(&[
            ("Cargo.toml", ""),
            ("build.rs", script),
            ("game/a.gl", "const A = 1"),
            ("game/b.gl", "const B = A\nconst C = 1\nconst D = 1"),
        ]);
        link(&editor, "game/again.gl", "b.gl");
        editor.open("game/again.gl", "const B = A");
        let declared = json!([{ "uri": editor.uri("game/a.gl"), "range": range(0, 6, 7) }]);
        let find = |it: &mut Editor| it.ask_at("definition", "game/again.gl", [0, 10], json!({}));
        assert_eq!(find(&mut editor), declared);

        link(&editor, "game/broken.gl", "gone.gl");
        assert_eq!(find(&mut editor), declared);
        let path = editor.folder.0.path().join("game/broken.gl");
        let cause = fs::metadata(&path).unwrap_err();
        let unreadable = format!("cannot read `{}`: {cause}", path.display());
        editor.expect(&[("game/broken.gl", &unreadable)]);
    }
}
