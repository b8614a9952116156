//! The libraries that come with the compiler. The build script refuses their warnings, and puts their
//! tests beside the conformance programs'. To write their pages again:
//!
//! ```sh
//! INSTA_UPDATE=always cargo test -p gamelang-spec standard::
//! ```

use std::path::Path;
use std::{env, fs};

use gamelang::ide::Analysis;
use gamelang::source::Sources;

use crate::pages::Page;

const FOLDER: &str = "../gamelang/src/libraries";

fn libraries() -> impl Iterator<Item = (String, Sources)> {
    Path::new(FOLDER).read_dir().unwrap().filter_map(|entry| {
        let path = entry.unwrap().path();
        let name = path.file_stem().unwrap().to_string_lossy().into_owned();
        (name != "prelude").then(|| (name, gamelang_build::files::read(&path).unwrap().sources))
    })
}

#[test]
fn their_tests_do_the_same_on_the_vm() {
    let mut problems = Vec::new();
    for (name, sources) in libraries() {
        let ran = crate::vm::check(&format!("standard_{name}"), &sources, &mut problems);
        assert!(ran > 0, "{name} has no test that ran");
    }
    assert!(problems.is_empty(), "{}", problems.join("\n"));
}

#[test]
fn their_pages_are_current() {
    for (name, sources) in libraries() {
        let (path, page) = (
            format!("standard/{name}.md"),
            Analysis::new(sources).reference(&name),
        );
        if env::var("INSTA_UPDATE").is_ok_and(|it| it == "always") {
            fs::write(&path, &page).unwrap();
        }
        let is_current = fs::read_to_string(&path).is_ok_and(|it| it == page);
        assert!(is_current, "write spec/{path} again with `gamelang doc`");
    }
}

#[test]
fn the_manual_gives_each_function_of_the_prelude() {
    let manual = Page::read("spec/builtins.md").text;
    let prelude = fs::read_to_string(format!("{FOLDER}/prelude.gl")).unwrap();
    let signatures = prelude.lines().filter_map(|it| it.strip_prefix("pub fn "));
    for name in signatures.filter_map(|it| it.split(['[', '(']).next()) {
        assert!(manual.contains(&format!("`{name}(")), "{name}");
    }
}
