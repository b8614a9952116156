//! Each feature once. `gamelang::ide` has the finer tests.

use serde_json::{Value, json};

use super::{Editor, items, range, text};

const DATA: &str = "/// Hit points.\ncomponent Health(Int)\nresource Score { points: Int }\n";
const RULES: &str = "entity system heal(mut Health) {\n    print(\"🚀 {health}\")\n}\n";
const DATA_FILE: &str = "my game/größe.gl";
const RULES_FILE: &str = "my game/rules.gl";

/// Only the rules are open.
fn game(capabilities: Value) -> Editor {
    let mut editor = Editor::uninitialized(&[(DATA_FILE, DATA), (RULES_FILE, RULES)]);
    editor.ask("initialize", json!({ "capabilities": capabilities }));
    editor.open(RULES_FILE, RULES);
    editor
}

#[test]
fn names_lead_across_files() {
    let mut editor = game(json!({}));
    let declared = json!({ "uri": editor.uri(DATA_FILE), "range": range(1, 10, 16) });
    assert_eq!(
        editor.ask_at("definition", RULES_FILE, [1, 16], json!({})),
        json!([declared])
    );

    let uses = [range(0, 23, 29), range(1, 15, 21)];
    let context = json!({ "context": { "includeDeclaration": false } });
    for (feature, more) in [("references", context), ("documentHighlight", json!({}))] {
        let found = editor.ask_at(feature, RULES_FILE, [1, 16], more);
        assert!(items(&found).map(|it| &it["range"]).eq(&uses), "{found}");
    }

    assert_eq!(
        editor.ask_at("prepareRename", RULES_FILE, [1, 16], json!({})),
        uses[1]
    );
    let edit = |range: &Value, text| json!({ "range": range, "newText": text });
    assert_eq!(
        editor.ask_at("rename", RULES_FILE, [0, 23], json!({ "newName": "Life" })),
        json!({ "changes": {
            editor.uri(DATA_FILE): [edit(&declared["range"], "Life")],
            editor.uri(RULES_FILE): [edit(&uses[0], "Life"), edit(&uses[1], "life")],
        } })
    );
    let refusal = editor.ask_at("rename", RULES_FILE, [0, 23], json!({ "newName": "Score" }));
    assert!(
        text(&refusal["message"]).ends_with("`Score` is declared twice"),
        "{refusal}"
    );
}

#[test]
fn hover_has_the_type_the_docs_and_the_plan() {
    let mut editor =
        game(json!({ "textDocument": { "hover": { "contentFormat": ["markdown"] } } }));
    assert_eq!(
        editor.ask_at("hover", RULES_FILE, [1, 16], json!({}))["contents"]["value"],
        "```gamelang\nhealth: Int\ncomponent Health(Int)\n```\n\nHit points."
    );
    let system = editor.ask_at("hover", RULES_FILE, [0, 16], json!({}));
    assert!(
        text(&system["contents"]["value"]).contains("reads     Health\n"),
        "{system}"
    );
    assert_eq!(
        editor.ask_at("hover", RULES_FILE, [3, 0], json!({})),
        Value::Null
    );
}

#[test]
fn completion_works_in_a_broken_line() {
    let mut editor = game(json!({}));
    editor.change(RULES_FILE, range(1, 15, 24), "Score.po");
    let choices = editor.ask_at("completion", RULES_FILE, [1, 23], json!({}));
    assert_eq!(items(&choices).count(), 1, "{choices}");
    assert_eq!(
        choices[0]["textEdit"],
        json!({ "range": range(1, 21, 23), "newText": "points" })
    );
    assert_eq!(choices[0]["detail"], "Int");
}

#[test]
fn symbols_are_nested_and_found_by_some_letters() {
    let nesting = json!({ "documentSymbol": { "hierarchicalDocumentSymbolSupport": true } });
    let mut editor = game(json!({ "textDocument": nesting }));
    let found = editor.ask("workspace/symbol", json!({ "query": "hl" }));
    assert!(
        items(&found)
            .map(|it| text(&it["name"]))
            .eq(["Health", "heal"]),
        "{found}"
    );
    editor.open(DATA_FILE, DATA);
    let outline = editor.ask_at("documentSymbol", DATA_FILE, [0, 0], json!({}));
    assert!(
        items(&outline)
            .map(|it| text(&it["name"]))
            .eq(["Health", "Score"]),
        "{outline}"
    );
    assert_eq!(
        outline[1]["children"][0]["selectionRange"],
        range(2, 17, 23)
    );
}

#[test]
fn a_quick_fix_removes_its_error() {
    let mut editor = game(json!({}));
    editor.change(RULES_FILE, range(1, 15, 21), "helth");
    editor.expect(&[(RULES_FILE, "nothing is named `helth` here")]);
    let asked = json!({ "range": range(1, 0, 0), "context": { "diagnostics": [] } });
    let actions = editor.ask_at("codeAction", RULES_FILE, [0, 0], asked);
    assert_eq!(actions[0]["title"], "Replace `helth` with `health`");
    let edit = &actions[0]["edit"]["changes"][editor.uri(RULES_FILE)][0];
    editor.change(RULES_FILE, edit["range"].clone(), text(&edit["newText"]));
    editor.expect(&[]);
}

#[test]
fn formatting_keeps_line_ends_and_leaves_errors_alone() {
    let mut editor = Editor::with(&[]);
    let format = |editor: &mut Editor| {
        let options = json!({ "options": { "tabSize": 2, "insertSpaces": false } });
        editor.ask_at("formatting", "a.gl", [0, 0], options)
    };
    editor.open("a.gl", "const A = 1\r\nconst B=2\r\nconst C = 3\r\n");
    let line =
        json!({ "start": { "line": 1, "character": 0 }, "end": { "line": 2, "character": 0 } });
    assert_eq!(
        format(&mut editor),
        json!([{ "range": line, "newText": "const B = 2\r\n" }])
    );
    editor.change("a.gl", line, "const B = 2\r\n");
    assert_eq!(format(&mut editor), json!([]));
    editor.change("a.gl", Value::Null, "const B=");
    assert_eq!(format(&mut editor), Value::Null);
}

#[test]
fn columns_count_what_the_editor_counts() {
    let source = "\u{feff}const A = \"🚀\" + b\r\nconst É = \"🚀\" + c\r\n";
    for (offer, [first, second]) in [("utf-16", [18, 17]), ("utf-8", [22, 20])] {
        let mut editor = Editor::uninitialized(&[]);
        let capabilities = json!({ "general": { "positionEncodings": [offer] } });
        let greeting = editor.ask("initialize", json!({ "capabilities": capabilities }));
        assert_eq!(greeting["capabilities"]["positionEncoding"], offer);
        editor.open("a.gl", source);
        let found = editor.receive()["params"]["diagnostics"].take();
        assert_eq!(found[0]["range"], range(0, first, first + 1));
        assert_eq!(found[1]["range"], range(1, second, second + 1));
        editor.change("a.gl", found[1]["range"].clone(), "A");
        editor.expect(&[("a.gl", "nothing is named `b` here")]);
    }
}
