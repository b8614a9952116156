//! What holds for every error of `spec/cases/errors`, beyond the marks that the cases carry.

use super::{assert_helpful, diagnose, files, is_packaged, parse_errors, sound_programs};

/// A mistake that only the checker finds.
const MISTAKE: &str = "\nconst UNRELATED: Int = true\n";

#[test]
fn a_type_error_hides_no_other_error_and_makes_up_none() {
    let errors = |text: &str| {
        let errors = diagnose(text).into_iter().filter(|it| it.is_error());
        Vec::from_iter(errors.map(|it| (it.span, it.code, it.message)))
    };
    for (name, text) in [files("spec/cases/errors"), sound_programs()].concat() {
        let mut found = errors(&(text.clone() + MISTAKE));
        let added = found.pop().map(|(_, _, message)| message);
        assert_eq!(added.as_deref(), Some("expected `Int`, found `Boolean`"));
        assert_eq!(found, errors(&text), "{name}");
    }
}

#[test]
fn every_error_past_the_parser_has_a_help_and_every_fix_works() {
    let mut fixes = 0;
    for (_, text) in files("spec/cases/errors") {
        let syntax = parse_errors(&text);
        for diagnostic in diagnose(&text) {
            if diagnostic.fix.is_some() || !syntax.contains(&diagnostic) {
                assert_helpful(&text, &diagnostic);
            }
            fixes += usize::from(diagnostic.fix.is_some());
        }
    }
    assert!(fixes >= 20 || is_packaged(), "{fixes}");
}

/// Each program has the mistake at `¿`, and then in its place what the help shows.
#[test]
fn code_in_a_help_compiles() {
    let kinds = "enum Kind { A, B(n: Int) }\nfn f(k: Kind) {\n¿\n}";
    for (program, mistake, shown, followed) in [
        (
            kinds,
            "if let B(n) = k { print(n) }",
            "if k is B(n)",
            "§ { print(n) }",
        ),
        (
            "enum Kind { A, B(n: Int) }\nfn f(k: Kind) -> Int { ¿ }",
            "if let B(n) = k { n } else { 0 }",
            "if k is B(n)",
            "§ { n } else { 0 }",
        ),
        ("const BASIS: Int = ¿", "2166136261", "0x811C9DC5", "§"),
        (
            "component Hp(Int)\nentity system heal¿",
            "(Hp) { max(hp, 0) }",
            "mut Hp",
            "(§) { hp = max(hp, 0) }",
        ),
        (
            kinds,
            "if let A = k { print(1) }",
            "if k is A",
            "§ { print(1) }",
        ),
        (
            kinds,
            "var best = None",
            "var best: Entity? = null",
            "§\nprint(best)",
        ),
        (
            kinds,
            "var best = null",
            "var best: Entity? = null",
            "§\nprint(best)",
        ),
        ("button climb = ¿", "null", "KEY_F12", "§"),
        (
            "¿",
            "fullaxis a = (KEY_S, KEY_W)\nfullaxis b = (KEY_X, KEY_W)",
            "axis shared = KEY_W",
            "§\nfullaxis a = (KEY_S, shared)\nfullaxis b = (KEY_X, shared)",
        ),
    ] {
        let found = diagnose(&program.replace('¿', mistake));
        let help = found.iter().find_map(|it| it.help.as_ref());
        let quoted = format!("`{shown}`");
        assert!(help.is_some_and(|it| it.contains(&quoted)), "{found:?}");
        let followed = followed.replace('§', shown);
        assert_eq!(diagnose(&program.replace('¿', &followed)), []);
    }
}
