//! What broken text draws.

use super::{Parsed, in_system};
use crate::diagnostic::Style;
use crate::syntax::tree::{DeclarationKind, MemberKind, StatementKind};

#[test]
fn broken_statements() {
    let statements = [
        "let x = (1 + )",
        "let x",
        "let mut x = 1",
        "let in = 1",
        "var x: = 1",
        "var xs: List<Int> = []",
        "f(1 2)",
        "f(a: 1)",
        "[1, 2: 3]",
        "a b",
        "a.",
        "a and b",
        "if a = 1 { }",
        "if a print(1)",
        "if a { } elif b { }",
        "else { }",
        "i++",
        "x = .5",
        "x = a ? b : c",
        "x = 0..3",
        "x = Row { count: 1 }",
        "let f = x => 1",
        "for x xs { }",
        "if spawn A { B }",
        "spawn { A B }",
        "add Poison { timer: 1 }",
        "raise",
        "-> A over 2",
        "match a { B -> 1, C => 2; }",
        "match a { 1.5 => 1 }",
        "x = 9223372036854775808",
        "x = 1e39f",
        "x = 0x1_0000_0000_0000_0000",
        "x = 1e309",
        "x = 1e-400",
        "x = 12px",
        "x = 0xZ",
        r#"x = "\q""#,
        r#"x = "{a:>5}""#,
        r#"x = "{}""#,
        r#"x = "{{a}}""#,
        r#"print("a)"#,
        r#"print("a {")"#,
        "print('a')",
        "print(“a”)",
        "# note (",
        "a \u{200b} b",
        "a × b",
        "f(1, 2",
        "f(1, 2]",
        "f([1, 2)",
        "f(1))",
    ];
    insta::assert_snapshot!(listing(
        statements.map(|text| (text, in_system(&format!("    {text}\n    fine()"))))
    ));
}

#[test]
fn broken_declarations() {
    let declarations = [
        "compnent A",
        "let x = 1",
        "func f() { }",
        "component",
        "component A B",
        "component A(Int, Int)",
        "struct A { x Int, y: , z: Int }",
        "struct A { x: Int; y: Int }",
        "enum A { 1 }",
        "fn f(a) { }",
        "fn f(): Int { }",
        "system s(A) { }",
        "entity system s { }",
        "system s every 3 { }",
        "system s nonsense\n    after b { 1 + }",
        "on { }",
        "test { }",
        "button b =",
        "repeat r = KEY_A",
        "@was(\"a\")\nstruct 1",
        "extern fn f()",
        "archetype A { B, 1 }",
        "context A { b c }",
        "machine M { stat A, state B { when a }, after 1 seconds -> }",
        "in A { component, system s { ) } }",
        "function f()\n    x = 1\nend",
        "/* open /* */",
    ];
    insta::assert_snapshot!(listing(
        declarations.map(|text| (text, format!("{text}\nevent fine")))
    ));
}

#[test]
fn indentation_finds_the_missing_brace() {
    let parsed = Parsed::new(
        "fn a() {\n    if x\n        y()\n    }\n    z()\n}\n\
         fn b() {\n    1 2\n}\n",
    );
    let other = Parsed::new(
        "fn a() {\n    if x {\n        y()\n    z()\n}\n\
         fn b() {\n    1 2\n}\n",
    );
    insta::assert_snapshot!(parsed.rendered(Style::Plain) + &other.rendered(Style::Plain));
}

#[test]
fn broken_declarations_keep_their_names() {
    let names = |text| match Parsed::new(text).tree.declarations.remove(0).kind {
        DeclarationKind::Invalid { names } => {
            names.into_iter().map(|name| name.text).collect::<Vec<_>>()
        }
        other => panic!("{other:?} is valid"),
    };
    assert_eq!(names("@previous\ncomponent Position(Vec2"), ["Position"]);
    assert_eq!(names("compnent Position(Vec2)"), ["Position"]);
    assert_eq!(names("render entity system draw after { }"), ["draw"]);
    assert_eq!(names("struct Row { x: }"), ["Row"]);
    assert_eq!(names("event state ="), ["state"]);
    assert_eq!(
        names("switch component Look { Still(1), Moving { a: Int } }"),
        ["Look", "Still", "Moving"]
    );
    assert_eq!(
        names("in A {\n    system a {\n    }\n    system b { }\n"),
        ["a", "b"]
    );
    assert_eq!(names("const A =\ncomponent B(Int)"), ["A", "B"]);
    assert!(names("on Hit for { }").is_empty());
}

#[test]
fn neighbours_of_a_broken_item_survive() {
    let parsed = Parsed::new(&in_system("let mut a = 1\nb()"));
    let [broken, fine] = parsed.statements() else {
        panic!("{:?}", parsed.tree)
    };
    assert!(
        matches!(&broken.kind, StatementKind::Invalid { name: Some(name) } if name.text == "a")
    );
    assert!(matches!(fine.kind, StatementKind::Expression(_)));

    let parsed = Parsed::new("machine M { default state A(x) { }, state B }");
    let DeclarationKind::Machine(machine) = &parsed.tree.declarations[0].kind else {
        panic!("{:?}", parsed.tree)
    };
    assert!(
        matches!(&machine.members[0].kind, MemberKind::Invalid { name: Some(name) } if name.text == "A")
    );
    assert!(matches!(machine.members[1].kind, MemberKind::State(_)));
}

fn listing(cases: impl IntoIterator<Item = (&'static str, String)>) -> String {
    let entries = cases.into_iter().map(|(shown, text)| {
        let errors = Parsed::new(&text).rendered(Style::Short);
        assert!(!errors.is_empty(), "{shown} is valid");
        format!("{shown}\n{}\n", errors.replace("test.gl:", "    "))
    });
    entries.collect()
}
