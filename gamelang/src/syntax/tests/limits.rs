//! No input overflows the stack, takes for ever or goes unreported.

use super::{EVERYTHING, Parsed, in_system};
use crate::diagnostic::{Code, Style};
use crate::source::MAX_FILE_SIZE;
use crate::syntax::MAX_NESTING;
use crate::syntax::tree::{ExpressionKind, StatementKind};

/// What stands before and after the inner part, for each way in which code nests.
const NESTS: [(&str, &str); 16] = [
    ("(", ")"),
    ("[", "]"),
    ("f(a = x => ", ")"),
    ("\"{", "}\""),
    ("if a { ", " }"),
    ("if ", " { }"),
    ("match ", " { }"),
    ("match a { B => assert a, ", " }"),
    ("if a { for b in ", " { } }"),
    ("if a { -> B over a + ", " ticks }"),
    ("spawn A(", ") { }"),
    ("if a { } else { } + if ", " { }"),
    ("race { wait -", " ticks }"),
    ("hurry if a { ", " }"),
    ("wait event A if ", ""),
    ("start a.b for -", ""),
];

#[test]
fn nesting_up_to_the_limit_fits_a_small_stack() {
    on_a_small_stack(|| {
        for nest in NESTS {
            // A `spawn` counts as a level, and so do its parentheses.
            let levels = (MAX_NESTING - 2) / if nest.0.contains("spawn") { 2 } else { 1 };
            Parsed::valid(&nested(nest, levels, "1"));
            // A parser that read a part twice at each level would not finish this.
            assert!(!Parsed::new(&nested(nest, levels, "1 1")).errors.is_empty());
        }
        let levels = MAX_NESTING - 1;
        Parsed::valid(&format!(
            "machine M {{ {} }}",
            "state A { ".repeat(levels) + &"}".repeat(levels)
        ));
    });
}

#[test]
fn deeper_nesting_is_one_error() {
    on_a_small_stack(|| {
        let chains = [
            ("-", ""),
            ("", ".a"),
            ("", " + 1"),
            ("a ?? ", ""),
            ("", " is A"),
        ];
        for nest in NESTS.into_iter().chain(chains) {
            let errors = Parsed::new(&nested(nest, 3000, "x")).errors;
            let codes: Vec<_> = errors.iter().map(|error| error.code).collect();
            assert_eq!(codes, [Code::NESTED_TOO_DEEPLY], "{nest:?}");
        }
    });
}

#[test]
fn depth_adds_up_through_brackets() {
    let sum = " + 1".repeat(600);
    let errors = Parsed::new(&in_system(&format!("f(if a {{ 1{sum} }}){sum}"))).errors;
    assert_eq!(errors[0].code, Code::NESTED_TOO_DEEPLY);
}

#[test]
fn long_sums_and_chains_are_ordinary() {
    Parsed::valid(&in_system(&format!("0{}", " + a.b * f(c)".repeat(500))));
    Parsed::valid(&in_system(&format!(
        "0{}",
        " + if a { 1 } else { 2 }".repeat(500)
    )));
    Parsed::valid(&in_system(&"spawn A\n".repeat(500)));
    let parsed = Parsed::valid(&in_system(&format!(
        "if a {{ }}{}",
        "\nelse if a { }".repeat(499)
    )));
    let StatementKind::Expression(chain) = &parsed.statements()[0].kind else {
        panic!("no expression")
    };
    assert!(matches!(&chain.kind, ExpressionKind::If { branches, .. } if branches.len() == 500));
}

#[test]
fn huge_files_and_floods_of_errors_are_cut_short() {
    assert_eq!(
        Parsed::new(&" ".repeat(MAX_FILE_SIZE + 1)).errors[0].code,
        Code::FILE_TOO_LARGE
    );
    let errors = Parsed::new(&"event\n".repeat(500)).errors;
    assert_eq!(
        (errors.len(), errors[100].code),
        (101, Code::TOO_MANY_SYNTAX_ERRORS)
    );
}

#[test]
fn mangled_text_never_panics_and_nothing_is_dropped_silently() {
    let mut state = 1_u64;
    let mut below = |limit: usize| {
        state = state
            .wrapping_mul(6364136223846793005)
            .wrapping_add(1442695040888963407);
        (state >> 33) as usize % limit
    };
    let whole: Vec<char> = EVERYTHING.chars().collect();
    let extra: Vec<char> = "(){}[]\"\\\n,;:@$'/*é?.-=_0 ".chars().collect();
    for _ in 0..1000 {
        let start = below(whole.len() - 400);
        let mut text = whole[start..start + 400].to_vec();
        for _ in 0..below(5) {
            let at = below(text.len());
            match below(2) {
                0 => text.insert(at, extra[below(extra.len())]),
                _ => drop(text.remove(at)),
            }
        }
        let text = String::from_iter(text);
        let parsed = Parsed::new(&text);
        assert!(
            parsed
                .errors
                .iter()
                .all(|error| error.code != Code::NESTED_TOO_DEEPLY),
            "{text}"
        );
        let has_invalid_node = format!("{:?}", parsed.tree).contains("Invalid");
        assert!(
            !has_invalid_node || !parsed.rendered(Style::Plain).is_empty(),
            "{text}"
        );
    }
}

fn nested((before, after): (&str, &str), levels: usize, inner: &str) -> String {
    in_system(&format!(
        "{}{inner}{}",
        before.repeat(levels),
        after.repeat(levels)
    ))
}

fn on_a_small_stack(test: fn()) {
    let thread = std::thread::Builder::new().stack_size(2 << 20).spawn(test);
    thread
        .expect("a thread starts")
        .join()
        .expect("the test passes");
}
