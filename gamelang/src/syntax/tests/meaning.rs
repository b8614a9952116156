//! What correct text means.

use super::{EVERYTHING, Parsed, in_system};
use crate::syntax::tree::{
    CommentKind, Contents, DeclarationKind, Expression, ExpressionKind, StatementKind, StringPart,
};

#[test]
fn every_construct_parses_however_the_file_is_saved() {
    let count = Parsed::valid(EVERYTHING).tree.declarations.len();
    assert_eq!(count, 41);
    for text in [
        EVERYTHING.replace('\n', "\r\n"),
        EVERYTHING.replace(' ', "\u{a0}"),
        EVERYTHING.replace(' ', "\t"),
    ] {
        assert_eq!(
            Parsed::valid(text.trim_end()).tree.declarations.len(),
            count
        );
    }
}

#[test]
fn operators_group_by_precedence() {
    groups(
        "a || b && c == d ?? e | f ^ g & h << i + j * k",
        "(a || (b && (c == (d ?? (e | (f ^ (g & (h << (i + (j * k))))))))))",
    );
    groups(
        "a * b + c << d & e ^ f | g ?? h < i && j || k",
        "((((((((((a * b) + c) << d) & e) ^ f) | g) ?? h) < i) && j) || k)",
    );
    groups("a - b - c", "((a - b) - c)");
    groups("a ?? b ?? c", "(a ?? (b ?? c))");
    groups("-a.b(c)! * !d", "((Negate a.b(c)!) * (Not d))");
    groups("a! != b", "(a! != b)");
    groups(
        "a + b is C | D || e has F && g",
        "(((a + b) is C | D) || ((e has F) && g))",
    );
}

#[test]
fn numbers_have_their_values() {
    groups("-2147483648", "Int(-2147483648)");
    groups("1 - 2147483647", "(Int(1) - Int(2147483647))");
    groups("0xFFFF_FFFF + 1_000", "(Int(-1) + Int(1000))");
    groups("0x1e-3", "(Int(30) - Int(3))");
    groups(
        "1.5f + 2e-3 + 1E3",
        "((Float(1.5) + Float(0.002)) + Float(1000.0))",
    );
    groups("-1.abs()", "(Negate 1.abs())");
}

#[test]
fn strings_have_text_values_and_formats() {
    groups(r#""""#, "");
    groups(r#""a\n\t\"\\\{\} // ö ""#, r#""a\n\t\"\\{} // ö ""#);
    groups(
        r#""{a + 1:06}, {b:.2}{c:8.1}""#,
        r#"(a + Int(1)):true,Some(6),None ", " b:false,None,Some(2) c:false,Some(8),Some(1)"#,
    );
    groups(r#""{ "in {x}" }!""#, r#""in " x "!""#);
}

#[test]
fn line_ends_close_statements_unless_the_line_goes_on() {
    let count = |body| Parsed::valid(&in_system(body)).statements().len();
    for one in [
        "a +\nb",
        "a -\nb",
        "a\n* b",
        "a\n!= b",
        "a ??\nb",
        "a\n?? b",
        "a\n.b",
        "a\n?.b",
        "a\nis B",
        "a has\nB",
        "a +=\n\n// why\nb",
        "f(a\n, b\n)",
        "[a\n- b]",
        "a\n- b",
        "a\n-\nb",
        "a\n- -b",
        "a\n- 1 - b.map(c => c).len()",
        "(a\n-b)",
        "match a { 0 => b\n- 1 => c\n-2 => d\n- 3 | - 4 if e => f\n- 5 }",
        "if a\n{ }\nelse\n{ }",
        "assert a,\nb",
        "->\nA",
    ] {
        assert_eq!(count(one), 1, "{one}");
    }
    for two in [
        "a\n-b",
        "a;\n- b",
        "a\n--b",
        "a\n!b",
        "a!\nb",
        "a\n(b)",
        "a\n[b]",
        "a; b;",
        "return\na",
        "a\n-> B",
        "add\nb",
        "new\nB()",
        "a /*\n*/ b",
        "f(if a { b\nc })\nd",
        "-> A\nover = 1",
    ] {
        assert_eq!(count(two), 2, "{two}");
    }
}

#[test]
fn names_are_normalized() {
    groups("gro\u{308}ße", "größe");
    groups("ifö + letter", "(ifö + letter)");
}

#[test]
fn doc_comments_go_to_what_follows() {
    let parsed = Parsed::valid(
        "/// One\n///\n///   two\n// no\n@a\n/// three\nstruct S {\n/// Field\nx: Int //// no\ny: Int }",
    );
    let declaration = &parsed.tree.declarations[0];
    assert_eq!(declaration.header.docs, ["One", "", "  two", "three"]);
    let DeclarationKind::Struct(record) = &declaration.kind else {
        panic!("{declaration:?}")
    };
    let Contents::Fields(fields) = &record.contents else {
        panic!("{record:?}")
    };
    assert_eq!(fields[0].header.docs, ["Field"]);
    assert!(fields[1].header.docs.is_empty());
    assert_eq!(parsed.sources.slice(fields[0].span), "x: Int");
    let plain = parsed
        .tree
        .comments
        .iter()
        .filter(|comment| comment.kind == CommentKind::Line);
    assert_eq!(
        plain
            .map(|comment| parsed.sources.slice(comment.span))
            .collect::<Vec<_>>(),
        ["// no", "//// no"]
    );
}

#[track_caller]
fn groups(text: &str, expected: &str) {
    let parsed = Parsed::valid(&in_system(text));
    let StatementKind::Expression(expression) = &parsed.statements()[0].kind else {
        panic!("{text} is no expression");
    };
    assert_eq!(parsed.sources.slice(expression.span), text);
    assert_eq!(show(&parsed, expression), expected);
}

fn show(parsed: &Parsed, expression: &Expression) -> String {
    let show = |expression| show(parsed, expression);
    let text = |span| parsed.sources.slice(span);
    match &expression.kind {
        ExpressionKind::Binary {
            operator,
            left,
            right,
            ..
        } => {
            format!("({} {} {})", show(left), operator.symbol(), show(right))
        }
        ExpressionKind::Unary { operator, operand } => format!("({operator:?} {})", show(operand)),
        ExpressionKind::Is { value, pattern } => {
            format!("({} is {})", show(value), text(pattern.span))
        }
        ExpressionKind::Has { entity, component } => {
            format!("({} has {})", show(entity), text(component.span))
        }
        ExpressionKind::Name(name) => name.text.clone(),
        ExpressionKind::Int(_) | ExpressionKind::Float(_) => format!("{:?}", expression.kind),
        ExpressionKind::String(parts) => {
            let parts = parts.iter().map(|part| match part {
                StringPart::Text(text) => format!("{text:?}"),
                StringPart::Value {
                    value,
                    format: None,
                } => show(value),
                StringPart::Value {
                    value,
                    format: Some(format),
                } => {
                    format!(
                        "{}:{},{:?},{:?}",
                        show(value),
                        format.zero_padded,
                        format.width,
                        format.precision
                    )
                }
            });
            parts.collect::<Vec<_>>().join(" ")
        }
        _ => text(expression.span).to_owned(),
    }
}
