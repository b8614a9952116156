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

/// The kernels say the same again, and nobody needs to read them. A script is written once to run,
/// and once more to go on after an edit.
#[test]
fn a_line_of_a_game_gives_at_most_four_and_a_half_and_one_for_lanes() {
    const FOR_A_LINE_OF_A_SCRIPT: usize = 28;

    for game in ["galaga", "platformer"] {
        let (sources, rust) = transpile(&beside(&format!("../examples/{game}/game")));
        let built_in = LibraryId::built_in().filter_map(|(_, it)| it.built_in_file());
        let files = (sources.files().map(|it| (it, false))).chain(built_in.map(|it| (it, true)));
        let files =
            files.map(|(it, is_built_in)| (sources.name(it), sources.text(it), is_built_in));
        let (written, scripted) = written_lines(files, &rust);
        let section = rust
            .split("// ---- ")
            .find(|it| it.starts_with("The same turns"));
        let lanes = section.map_or(0, |it| it.matches('\n').count());
        let scripts = lines_of_scripts(&scripted, &rust);
        let (rest, scripted) = (rust.lines().count() - lanes - scripts, scripted.len());
        assert!(
            2 * rest <= 9 * written
                && lanes <= written
                && scripts <= FOR_A_LINE_OF_A_SCRIPT * scripted,
            "{game}: {rest} and {lanes} for {written}, and {scripts} for {scripted} of scripts"
        );
    }
}

/// How many lines lie outside scripts, and the mark of each one inside. Of a built-in library only
/// the declarations count that the module holds.
fn written_lines<'a>(
    files: impl Iterator<Item = (&'a str, &'a str, bool)>,
    rust: &str,
) -> (usize, Vec<String>) {
    let (mut count, mut scripted) = (0, Vec::new());
    for (name, text, is_built_in) in files {
        let (mut is_held, mut braces) = (false, 0);
        for (line, number) in text.lines().zip(1..) {
            let mark = format!("// {name}:{number}\n");
            let code = line.trim_start().trim_start_matches("pub ");
            let is_script = braces > 0 || code.starts_with("script ");
            if is_script {
                braces = braces + line.matches('{').count() - line.matches('}').count();
            }
            is_held = !is_built_in || (is_held || rust.contains(&mark)) && !line.is_empty();
            count += usize::from(is_held && !is_script);
            scripted.extend((is_held && is_script).then_some(mark));
        }
    }
    (count, scripted)
}

/// Those of the items that have one of the marks, and of the frames' rows in the schema.
fn lines_of_scripts(marks: &[String], rust: &str) -> usize {
    let items = rust.split_inclusive("\n\n");
    let items = items.filter(|item| marks.iter().any(|mark| item.contains(mark)));
    let rows = rust.split_inclusive(";\n").filter(|row| {
        let name = row.split('"').nth(1).unwrap_or_default();
        row.trim_start().starts_with("value ")
            && (name.contains(" frame") || name.contains(" strand "))
    });
    items.chain(rows).map(|it| it.lines().count()).sum()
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
