//! A program and the libraries that it uses.

use std::fs;

use serde_json::{Value, json};

use super::{Editor, items, range, text};

const MAIN: &str =
    "use \"health\"\nuse collections\nconst A = health::MOST\nresource R { h: Heap[Int] }";
const HEALTH: &str = "pub const MOST = 1\ntest \"t\" { assert MOST == 1 }";

#[test]
fn a_library_is_a_program_of_its_own_and_a_part_of_its_users() {
    let mut editor = Editor::with(&[("main.gl", MAIN)]);
    editor.open("main.gl", MAIN);
    let missing = editor
        .folder
        .0
        .path()
        .canonicalize()
        .unwrap()
        .join("health");
    editor.expect(&[(
        "main.gl",
        &format!("`{}` does not exist", missing.display()),
    )]);
    fs::create_dir(&missing).unwrap();
    fs::write(missing.join("a.gl"), "pub const MOST = NONE").unwrap();
    editor.expect(&[("health/a.gl", "nothing is named `NONE` here")]);
    editor.open("health/a.gl", "const MOST = 1\nsettings { }");
    editor.expect(&[
        ("health/a.gl", "a library cannot have `settings`"),
        ("main.gl", "`MOST` is private to the library `health`"),
    ]);
    editor.change("health/a.gl", Value::Null, HEALTH);
    editor.expect(&[]);

    let (main, health) = (editor.uri("main.gl"), editor.uri("health/a.gl"));
    let found = editor.ask_at("definition", "main.gl", [2, 20], json!({}));
    assert_eq!(found, json!([{ "uri": health, "range": range(0, 10, 14) }]));
    assert_eq!(
        editor.ask_at("definition", "main.gl", [0, 6], json!({}))[0]["uri"],
        health
    );
    for (name, at) in [("main.gl", [2, 20]), ("health/a.gl", [0, 11])] {
        let changes = &editor.ask_at("rename", name, at, json!({ "newName": "TOP" }))["changes"];
        assert_eq!(
            changes[&main],
            json!([{ "range": range(2, 18, 22), "newText": "TOP" }])
        );
        assert_eq!(items(&changes[&health]).count(), 2);
    }

    let found = editor.ask_at("definition", "main.gl", [3, 17], json!({}));
    let path = percent_encoding::percent_decode_str(&text(&found[0]["uri"])["file://".len()..]);
    let source = fs::read_to_string(&*path.decode_utf8_lossy()).unwrap();
    let line = source
        .lines()
        .nth(found[0]["range"]["start"]["line"].as_u64().unwrap() as usize);
    assert!(line.unwrap().starts_with("pub struct Heap["));
}
