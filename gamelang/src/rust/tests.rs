//! How the generated Rust reads. That it compiles and runs is for the specification's tests.

use crate::source::Sources;

#[test]
fn a_local_keeps_its_leading_underscore() {
    let rust = rust("fn f(_unusedOne: Int, used: Int) -> Int { used }");
    assert_has(&rust, "fn f(_unused_one: i32, used: i32) -> i32");
}

#[test]
fn two_spellings_of_one_host_type_get_one_implementation() {
    let rust = rust(
        r#"extern type A = "crate::Handle<u8>"
        extern type B = "crate::Handle::<u8>"
        component Both { a: A, b: B }"#,
    );
    assert_eq!(rust.matches("gl::data!(Program, extern ").count(), 1);
}

#[test]
fn only_a_test_that_picks_among_pairs_is_marked_as_seldom_true() {
    let is_marked = |body: &str| {
        let system =
            format!("entity system meet(Size) {{ for other in query(Size) {{ {body} }} }}");
        rust(&format!("component Size(Int)\nevent Met\n{system}")).contains("cold_path")
    };
    assert!(is_marked("if other.size > size { raise Met to other }"));
    assert!(!is_marked("if other.size != size { raise Met to other }"));
    assert!(!is_marked(
        "if other.size > size { raise Met to other } else { break }"
    ));
    assert!(!is_marked("if other.size > size { break }"));
}

#[test]
fn nested_machine_types_give_linear_output() {
    let lines = |depth: usize| {
        let level = |n| {
            let inner = format!("T{}", n + 1);
            format!(
                "machine type T{n} {{
                    default state A(a: {inner} = {inner}()) {{ run a, event hit -> B }}
                    state B(b: {inner} = {inner}()) {{ run b, enter {{ print(M is A) }} }}
                }}\n"
            )
        };
        let types = String::from_iter((0..depth).map(level));
        let program = format!(
            "event hit
            {types}machine type T{depth} {{ hits: List[Int], event hit {{ hits.push(tick) }} }}
            machine M {{ default state A(t: T0 = T0()) {{ run t }} }}"
        );
        rust(&program).lines().count()
    };
    let [few, more, most] = [4, 8, 12].map(lines);
    assert!(most - more < (more - few) * 11 / 10, "{few} {more} {most}");
}

#[test]
fn a_state_is_looked_up_again_only_after_code_that_needs_the_game() {
    let lookups = |update: &str| {
        let state = format!("default state A(n: Int) {{ update {{ n += 1; {update}; n += 2 }} }}");
        let program = format!("event hit\nmachine M {{ {state} }}");
        rust(&program).matches("get_state").count()
    };
    assert_eq!([lookups("n *= n"), lookups("raise hit")], [1, 2]);
}

#[test]
fn a_long_line_is_never_broken_inside_a_string() {
    let text = r#"a, b) => { c \" d; e && f.g().h, "#.repeat(6);
    let rust = rust(&format!(
        "test \"t\" {{ assert tick == 0, \"{}\" }}",
        text.replace('{', "\\{")
    ));
    assert_has(&rust, &text.replace('{', "{{"));
}

fn rust(text: &str) -> String {
    let mut sources = Sources::new();
    sources.add("test.gl", text);
    let compilation = crate::compile(&sources);
    let Some(program) = compilation.program else {
        panic!("{:#?}", compilation.diagnostics)
    };
    program.rust(&sources)
}

#[track_caller]
fn assert_has(rust: &str, part: &str) {
    assert!(rust.contains(part), "no `{part}` in\n{rust}");
}
