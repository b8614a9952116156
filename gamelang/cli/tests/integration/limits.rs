//! Long code is ordinary, and code beyond the limits is refused in little memory.

use crate::Folder;

/// 500 of each thing that a program can string together, with a test of what they give.
fn long_program() -> String {
    let row = |piece: &str| -> String {
        let numbered = |number: i32| {
            piece
                .replace('#', &number.to_string())
                .replace('$', &(number + 1).to_string())
        };
        (0..500).map(numbered).collect()
    };
    let functions = [
        ("sum", "Int", row("n * # + ") + "1"),
        ("all", "Boolean", row("n != # && ") + "n > 0"),
        ("branches", "Int", row("if n == # { $ } else ") + "{ 0 }"),
        (
            "bindings",
            "Int",
            row("if let x = only(n, #) { x } else ") + "{ 0 }",
        ),
        ("fallbacks", "Int", row("only(n, #) ?? ") + "0"),
        (
            "arms",
            "Int",
            format!("match n {{ {} _ => 0 }}", row("# => $, ")),
        ),
        ("calls", "Vec2", format!("vec2(n, 1){}", row(".perp()"))),
        ("pieces", "String", format!("\"{}\"", row("{n},"))),
    ];
    let functions = functions
        .map(|(name, result, body)| format!("fn {name}(n: Int) -> {result} {{ {body} }}\n"));
    format!(
        r#"{}
fn only(n: Int, wanted: Int) -> Int? {{ if n == wanted {{ n }} else {{ null }} }}
resource Wide {{ {} }}
machine Long {{ default {} state S500 }}
test "long" {{
    assert sum(2) == 249501 && all(500) && !all(499)
    assert branches(499) == 500 && bindings(499) == 499 && fallbacks(499) == 499 && arms(499) == 500
    assert calls(3) == vec2(3, 1) && pieces(7).len() == 1000 && Wide.f499 == 500
    step(500)
    assert Long is S500
}}"#,
        functions.concat(),
        row("f#: Int = $\n"),
        row("state S# { after 1 ticks -> S$ }\n"),
    )
}

#[test]
fn five_hundred_of_anything_is_ordinary() {
    let folder = Folder::with(&[("long.gl", &long_program())]);
    let (status, output, errors) = folder.run(&["test", "long.gl"]);
    assert!(
        status == 0 && output.ends_with("1 passed, 0 failed\n"),
        "{output}{errors}"
    );
}

#[cfg(target_os = "linux")]
#[test]
fn refusals_fit_a_gibibyte_and_a_small_stack() {
    let doubled = (0..60).map(|number| format!("const K{} = [K{number}, K{number}]\n", number + 1));
    for (text, code) in [
        (" ".repeat(5 << 20), "E0010"),
        (
            format!("const K = {}1{}", "(".repeat(50_000), ")".repeat(50_000)),
            "E0009",
        ),
        (format!("const K = 1{}", " + 1".repeat(10_000)), "E0009"),
        (
            format!("const K0 = 1\n{}", String::from_iter(doubled)),
            "E0159",
        ),
        ("const K = [[0; 16000000]; 16000000]".to_owned(), "E0603"),
    ] {
        let folder = Folder::with(&[("a.gl", &text)]);
        let output = std::process::Command::new("sh")
            .args([
                "-c",
                "ulimit -s 2048 && ulimit -v 1048576 && exec \"$0\" check a.gl",
            ])
            .arg(env!("CARGO_BIN_EXE_gamelang"))
            .current_dir(folder.0.path())
            .output()
            .unwrap();
        let errors = String::from_utf8_lossy(&output.stderr);
        assert!(
            output.status.code() == Some(1) && errors.contains(code) && errors.len() < 2000,
            "{code}: {errors}"
        );
    }
}
