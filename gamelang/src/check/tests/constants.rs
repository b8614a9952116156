use super::check;
use crate::program::checked::{Builtin, ExprKind};

/// What is kept of the last constant.
#[track_caller]
fn last(text: &str) -> ExprKind {
    let program = check(text);
    let constant = program.constants.values().last().unwrap();
    constant.value.kind.clone()
}

#[test]
fn a_fault_is_an_error_at_its_operation() {
    check(
        "const A = 1 +
            2 / 0 //~ E0602 division by zero
        const B = (-2147483647 - 1) / -1 //~ E0602 2147483648 does not fit
        const C = [0; 2][2] //~ E0602 outside a list of length 2
        const D = [0; 2][-1] //~ E0602 index -1
        const E = [0; -1] //~ E0602 cannot have length -1
        const F = [0; 2147483647] //~ E0602 more than 16000000 elements
        const G = [2: 20, 1: 10][3] //~ E0602 no key `3`
        const NONE: Int? = null
        const H = NONE! //~ E0602 null
        const REPORTED = A / 0
        const UNREACHED = false && 1 / 0 == 1",
    );
}

#[test]
fn what_is_not_constant_is_named_even_if_it_is_never_reached() {
    check(
        "resource R { n: Int }
        const A = false && chance(0.5) //~ E0601 a constant cannot use `chance`
        const B = true || R.n == 1 //~ E0601 the resource `R`
        const C = [1].pick() //~ E0601 the method `pick`
        fn inner(n: Int) -> Int { if n < 0 { print(n) }; n }
        fn outer() -> Int { inner(1) }
        const D = outer() //~ E0601 `print`",
    );
}

#[test]
fn a_big_list_stays_short_and_an_absurd_one_is_refused() {
    let big = last("const A = [7; 16000000]");
    assert!(matches!(big, ExprKind::Builtin(Builtin::Repeat, _)));
    let element = last("const A = [7; 1000000][999999]");
    assert!(matches!(element, ExprKind::Int(7)));
    check(
        "const A = [[0; 1000000]; 1000000] //~ E0603
        fn dotted(n: Int) -> List[Int] { var all = [0; n]; all[0] = 1; all }
        const B = dotted(2000000) //~ E0603 too large
        const C = [0; 5000000] + [0; 5000000] //~ E0603 too much work",
    );
}

#[test]
fn a_long_chain_of_constants_is_followed_once() {
    let chain = (0..5000).map(|n| format!("const K{} = K{n}\n", n + 1));
    let chain = String::from_iter(chain);
    let end = last(&format!("const K0 = [7; 3]\n{chain}const END = K5000[2]"));
    assert!(matches!(end, ExprKind::Int(7)));
}

#[test]
fn doubling_a_string_ends_in_an_error() {
    let doubled = (0..64).map(|n| {
        let mark = if n == 22 { "//~ E0602" } else { "" };
        format!("const K{} = K{n} + K{n} {mark}\n", n + 1)
    });
    check(&format!(
        "const K0 = \"ab\"\n{}",
        String::from_iter(doubled)
    ));
}

#[test]
fn a_constant_is_the_text_that_a_game_would_give() {
    for (value, expected) in [
        ("1 << 40", "256"),
        ("[2: 20, 1: 10, 1 + 1: 21]", "[1: 10, 2: 21]"),
        ("[0.25; 2]:14", "[0.25, 0.25]  "),
        ("-1.5:07.2", "-001.50"),
        ("SOME", "P(3, (1.0, 2.0), null)"),
        ("SOME?.at", "(1.0, 2.0)"),
        ("SOME?.other ?? 9", "9"),
        ("K.Boss(1) is Boss", "true"),
        ("0.0 / 0.0 == 0.0 / 0.0", "false"),
    ] {
        let text = last(&format!(
            "struct P {{ n: Int, at: Vec2 = vec2(1, 2), other: Int? }}
            enum K {{ Bee, Boss(hp: Int) }}
            const SOME: P? = P(3)
            @allow(repeated_key)
            const TEXT = \"{{{value}}}\""
        ));
        assert!(
            matches!(&text, ExprKind::String(it) if it == expected),
            "{text:?}"
        );
    }
}

#[test]
fn line_ends_and_tabs_do_not_change_a_string_of_several_lines() {
    for lines in ["\n    a\n        b\n\n", "\r\n\ta\r\n  \t\tb\r\n\r\n\t"] {
        let text = last(&format!("const A = \"\"\"{lines}\"\"\""));
        assert!(
            matches!(&text, ExprKind::String(it) if it == "a\n    b\n"),
            "{text:?}"
        );
    }
}
