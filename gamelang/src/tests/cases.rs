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
