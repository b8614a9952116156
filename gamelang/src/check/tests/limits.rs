//! The limits, through the library's own entry points and on a stack far smaller than a thread's usual one.

use crate::diagnostic::{Code, Renderer, Style};
use crate::source::Sources;

/// Copies of `piece`, in which `#` is the copy's number and `$` the next.
fn copies(count: usize, piece: &str) -> String {
    let copy = |number: usize| {
        (piece.replace('#', &number.to_string())).replace('$', &(number + 1).to_string())
    };
    (0..count).map(copy).collect()
}

fn giving(body: &str) -> String {
    format!(
        "fn f(n: Int, o: Int?, v: Vec2) -> Int {{\n{body}\n}}\ntest \"t\" {{ print(f(1, 2, vec2(3, 4))) }}"
    )
}

/// Takes the text through all that the library offers, and gives its errors.
fn errors(text: String) -> Vec<(Code, String)> {
    let work = move || {
        let mut sources = Sources::new();
        sources.add("a.gl", text);
        let compilation = crate::compile(&sources);
        if let Some(program) = compilation.program {
            assert!(!program.rust(&sources).is_empty() && !program.inspect(&sources).is_empty());
            let module = program.without_host().unwrap().bytecode(&sources);
            assert!(!module.to_string().is_empty());
        }
        let errors = compilation.diagnostics.iter().filter(|it| it.is_error());
        errors
            .map(|it| (it.code, Renderer::new(&sources).render(it, Style::Plain)))
            .collect()
    };
    let thread = std::thread::Builder::new().stack_size(256 << 10);
    thread.spawn(work).unwrap().join().unwrap()
}

#[test]
fn the_deepest_code_fits_any_stack() {
    let nested = |open: &str, close: &str| open.repeat(120) + "n" + &close.repeat(120);
    for body in [
        copies(1000, "n + ") + "n",
        copies(1000, "o ?? ") + "n",
        format!("int(v{}.x)", copies(500, ".perp()")),
        copies(900, "if let x = o { x } else ") + "{ n }",
        copies(2000, "if n == # { 1 } else ") + "{ n }",
        nested("if n > 0 { 1 } else { 2 * ", " }"),
        nested("[n].map(x => x + ", ").len()"),
    ] {
        assert_eq!(errors(giving(&body)), []);
    }
}

#[test]
fn what_would_explode_is_one_error() {
    let wide = format!("struct Wide {{ {} }}\n", copies(600, "f#: Int, "));
    for (text, code) in [
        (
            giving(&(copies(1100, "if let x = o { x } else ") + "{ n }")),
            Code::NESTED_TOO_DEEPLY,
        ),
        (
            giving(&format!(
                "let x0 = n\n{}x99.len()",
                copies(99, "let x$ = [x#]\n")
            )),
            Code::DECLARATIONS_TOO_DEEP,
        ),
        (
            giving(&format!(
                "let x0 = n\n{}x20.len()",
                copies(20, "let x$ = [n].map(e => x#)\n")
            )),
            Code::DECLARATIONS_TOO_DEEP,
        ),
        (
            format!(
                "component C0(Int)\n{}",
                copies(20, "component C$(Map[Int, C#])\n")
            ),
            Code::DECLARATIONS_TOO_DEEP,
        ),
        (
            format!(
                "struct T0 {{ n: Int }}\n{}",
                copies(20, "struct T$ { a: T#, b: T#? }\n")
            ),
            Code::DECLARATIONS_TOO_DEEP,
        ),
        (
            wide + &giving(&(copies(600, "print(Wide())\n") + "n")),
            Code::TOO_MANY_COPIES,
        ),
        (
            format!(
                "machine M {{ default state A {{ {} }} }}",
                copies(600, "f#: Int, when tick == # -> A\n")
            ),
            Code::TOO_MANY_COPIES,
        ),
        (
            format!(
                "archetype A {{ {} }}\n{}",
                copies(600, "C#, "),
                copies(600, "component C#\narchetype B# extends A { }\n")
            ),
            Code::TOO_MANY_COPIES,
        ),
        (format!("event {}", "é".repeat(1025)), Code::FILE_TOO_LARGE),
    ] {
        let found = errors(text);
        assert!(
            matches!(found[..], [(only, _)] if only == code),
            "{code}: {:?}",
            &found[..found.len().min(2)]
        );
    }
}

#[test]
fn a_diagnostic_shows_little_of_a_long_line_or_a_wide_gap() {
    let filler = "/* größe */ ".repeat(1000);
    let [(_, shown)] = &errors(format!("event hit\n{filler}event hit {filler}"))[..] else {
        panic!("there is one error")
    };
    let has_places = shown.contains("a.gl:2:12007") && shown.contains("a.gl:1:7");
    let has_texts = shown.contains("here: `hit /* größe") && shown.contains("1 | event hit\n");
    assert!(has_places && has_texts && shown.len() < 600, "{shown}");
}
