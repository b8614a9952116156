//! The README shows what the compiler really writes.

use gamelang::source::Sources;

const README: &str = include_str!("../../../README.md");

/// The last one in the language.
fn sample(language: &str) -> &'static str {
    let (_, rest) = README.rsplit_once(&format!("```{language}\n")).unwrap();
    rest.split_once("```").unwrap().0
}

#[test]
fn the_rust_is_what_its_sample_becomes() {
    let mut sources = Sources::new();
    sources.add("ball.gl", sample("gl"));
    let rust = gamelang::compile(&sources).program.unwrap().rust(&sources);
    let rust: String = rust
        .lines()
        .flat_map(|line| [line.strip_prefix("    ").unwrap_or(line), "\n"])
        .collect();
    for item in sample("rust,generated").split("\n\n") {
        assert!(rust.contains(item), "{item}\nis not in\n{rust}");
    }
}
