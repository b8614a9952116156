//! How the generated Rust reads, so that a change to it shows in review. To accept one:
//!
//! ```sh
//! INSTA_UPDATE=always cargo test -p gamelang-build generated
//! ```

use std::path::{Path, PathBuf};
use std::{env, fs};

use gamelang::source::{LibraryId, Sources};
use gamelang_build::files;

/// Each file of the folder shows one construct.
#[test]
fn each_construct_gives_its_snapshot() {
    let programs = files::list(&beside("tests/integration/generated")).unwrap();
    for (name, path) in programs.files {
        let rust = transpile(&path).1;
        // What comes before is the same for every program.
        let module = &rust[rust.find("mod program").unwrap()..];
        insta::with_settings!({ snapshot_path => "generated", prepend_module_to_snapshot => false }, {
            insta::assert_snapshot!(name.trim_end_matches(".gl"), module);
        });
    }
}

#[test]
fn the_copy_of_galagas_module_is_current() {
    let copy = beside("../examples/galaga/generated.rs");
    let rust = transpile(&beside("../examples/galaga/game")).1;
    if env::var("INSTA_UPDATE").is_ok_and(|it| it == "always") {
        fs::write(&copy, &rust).unwrap();
    }
    assert!(
        fs::read_to_string(copy).unwrap() == rust,
        "run `INSTA_UPDATE=always cargo test -p gamelang-build generated`"
    );
}

/// The kernels say the same again, and nobody needs to read them.
#[test]
fn a_line_of_a_game_gives_at_most_four_and_a_half_and_one_for_lanes() {
    for game in ["galaga", "platformer"] {
        let (sources, rust) = transpile(&beside(&format!("../examples/{game}/game")));
        let texts = sources.files().map(|file| sources.text(file));
        let own: usize = texts.map(|text| text.lines().count()).sum();
        let written = own + lines_of_built_in_items(&sources, &rust);
        let section = rust
            .split("// ---- ")
            .find(|it| it.starts_with("The same turns"));
        let lanes = section.map_or(0, |it| it.matches('\n').count());
        let rest = rust.lines().count() - lanes;
        assert!(
            2 * rest <= 9 * written && lanes <= written,
            "{game}: {rest} and {lanes} for {written}"
        );
    }
}

/// Those of the built-in libraries' declarations that the module holds.
fn lines_of_built_in_items(sources: &Sources, rust: &str) -> usize {
    let mut count = 0;
    for file in LibraryId::built_in().filter_map(|(_, it)| it.built_in_file()) {
        let mut is_held = false;
        for (line, number) in sources.text(file).lines().zip(1..) {
            is_held |= rust.contains(&format!("// {}:{number}\n", sources.name(file)));
            is_held &= !line.is_empty();
            count += usize::from(is_held);
        }
    }
    count
}

fn beside(path: &str) -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join(path)
}

fn transpile(path: &Path) -> (Sources, String) {
    let sources = files::read(path).unwrap().sources;
    let compilation = gamelang::compile(&sources);
    assert!(
        compilation.diagnostics.is_empty(),
        "{:#?}",
        compilation.diagnostics
    );
    let rust = compilation.program.unwrap().rust(&sources);
    (sources, rust)
}
