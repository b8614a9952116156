//! What newcomers write. Each mistake draws one error, with a fix, and nothing else.

use crate::diagnostic::{Diagnostic, Renderer, Style};
use crate::source::Sources;

const DECLARED: &str = "
struct Row { count: Int }
enum Kind { Bee, Boss(health: Int) }
component Health(Int)
event Hit(damage: Int)
fn grow(mut xs: List[Int]) { xs.push(1) }
";

#[test]
fn wrong_statements() {
    let program = |case: &str| {
        let parameters = "mut n: Int, mut ok: Boolean, mut xs: List[Int], mut row: Row, kind: Kind";
        let body = case.replace('⏎', "\n    ");
        format!("@allow(unused_local) fn f({parameters}) {{\n    {body}\n}}{DECLARED}")
    };
    let (listing, failures) = listing(include_str!("wrong_statements.txt"), program);
    insta::assert_snapshot!(listing);
    assert!(failures.is_empty(), "{failures:#?}");
}

#[test]
fn wrong_declarations() {
    let program = |case: &str| case.replace('⏎', "\n") + DECLARED;
    let (listing, failures) = listing(include_str!("wrong_declarations.txt"), program);
    insta::assert_snapshot!(listing);
    assert!(failures.is_empty(), "{failures:#?}");
}

#[test]
fn a_syntax_error_hides_no_other_mistake() {
    let text = "\
func first(a: Int) -> Int:
    if a > 1 and a < 5:
        return \"text\"
    return 0

system second {
    if first(1) > 0 {
        let mut count = 0
        count += missing
    print(first(true))
}

component Third(Flaot)
";
    let (sources, found) = compile(text);
    let places = found
        .iter()
        .map(|it| (sources.line(it.span), sources.slice(it.span)));
    assert_eq!(
        Vec::from_iter(places),
        [
            (1, "func"),
            (1, ":"),
            (2, "and"),
            (2, ":"),
            (3, "\"text\""),
            (7, "{"),
            (8, "let mut"),
            (9, "missing"),
            (10, "true"),
            (13, "Flaot")
        ]
    );
}

#[test]
fn mistakes_on_top_of_each_other_are_still_shown() {
    let cases = concat!(
        include_str!("wrong_statements.txt"),
        include_str!("wrong_declarations.txt")
    );
    let cases = Vec::from_iter(cases.lines());
    let mut below = crate::tests::random_numbers();
    for _ in 0..150 {
        let mut text = String::new();
        for _ in 0..=below(4) {
            let case = Vec::from_iter(cases[below(cases.len())].chars());
            let (start, end) = [
                (0, case.len()),
                (below(case.len()), case.len()),
                (0, below(case.len())),
            ][below(3)];
            text.extend(&case[start..end]);
            text += ["", " ", "⏎", "⏎    "][below(4)];
        }
        let text = text.replace('⏎', "\n");
        let text = [
            format!("system s {{\n{text}\n}}"),
            format!("machine M {{ {text} }}"),
            text,
        ][below(3)]
        .clone();
        let (sources, found) = compile(&text);
        let renderer = Renderer::new(&sources);
        let shown = String::from_iter(found.iter().map(|it| renderer.render(it, Style::Plain)));
        assert!(
            !shown.contains("missing__") && !shown.contains('§'),
            "{text}\n{shown}"
        );
        let is_readable = crate::syntax::parse(&sources).1.is_empty();
        assert!(
            is_readable || found.iter().any(Diagnostic::is_error),
            "{text}"
        );
    }
}

fn compile(text: &str) -> (Sources, Vec<Diagnostic>) {
    let mut sources = Sources::new();
    sources.add("test.gl", text);
    let diagnostics = crate::compile(&sources).diagnostics;
    (sources, diagnostics)
}

/// Shows the parser's errors, and gives the cases that draw anything but one error with a fix.
fn listing(cases: &'static str, program: fn(&str) -> String) -> (String, Vec<String>) {
    let (mut listing, mut failures) = (String::new(), Vec::new());
    for case in cases.lines() {
        let text = program(case);
        let (sources, found) = compile(&text);
        let renderer = Renderer::new(&sources);
        let show = |it: &Diagnostic| {
            renderer
                .render(it, Style::Short)
                .replace("test.gl:", "    ")
        };
        match &found[..] {
            [only] if only.is_error() && only.help.is_some() => {
                crate::tests::assert_helpful(&text, only);
                // The checker's wording has its own tests.
                let shown = match only.code.to_string().starts_with("E00") {
                    true => show(only),
                    false => format!("    help: {}", only.help.as_deref().unwrap_or_default()),
                };
                listing += &format!("{case}\n{shown}\n");
                if let Some(fix) = &only.fix {
                    let (old, new) = (sources.slice(fix.span), &fix.replacement);
                    listing += &format!("    fix: {old:?} -> {new:?}\n");
                }
            }
            _ => failures.push(format!(
                "{case}: {}",
                String::from_iter(found.iter().map(show))
            )),
        }
    }
    (listing, failures)
}
