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
