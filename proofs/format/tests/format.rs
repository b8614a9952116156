//! The formatter on the repository's own GameLang, and on generated programs.

use std::ops::Range;
use std::path::{Path, PathBuf};
use std::{env, fs};

use gamelang_format_proof::check;

const ROOT: &str = "../..";

/// It breaks its lines in every way that the grammar allows, to test the parser.
const ODD_ON_PURPOSE: &str = "gamelang/src/syntax/tests/everything.gl";

/// Only here may a file have syntax errors.
const WRONG_ON_PURPOSE: &str = "spec/cases/errors";

#[test]
fn the_promises_hold_for_our_files_and_samples() {
    let texts = Vec::from_iter((seeds().start..).zip([files("gl"), samples()].concat()));
    // It takes longer than all the others together, so it has two threads.
    std::thread::scope(|scope| {
        for first in 0..2 {
            let share = texts.iter().skip(first).step_by(2);
            scope.spawn(|| {
                for (seed, (place, text)) in share {
                    println!("{}", place.display());
                    check(text, *seed);
                }
            });
        }
    });
}

#[test]
fn the_promises_hold_for_every_construct() {
    let text = fs::read_to_string(Path::new(ROOT).join(ODD_ON_PURPOSE)).unwrap();
    for seed in seeds() {
        println!("seed {seed}");
        check(&text, seed);
    }
}

#[test]
fn the_promises_hold_for_generated_programs() {
    for seed in seeds() {
        println!("seed {seed}");
        for file in gamelang_generator::program(seed).files {
            check(&file.text, seed);
        }
    }
}

#[test]
fn our_files_are_formatted() {
    let mut files = files("gl");
    files.retain(|(path, text)| match gamelang::format(text) {
        Ok(formatted) => formatted != *text && path != ODD_ON_PURPOSE,
        Err(_) => !path.starts_with(WRONG_ON_PURPOSE),
    });
    let paths = Vec::from_iter(files.iter().map(|(path, _)| path));
    assert!(paths.is_empty(), "run `gamelang fmt` on {paths:#?}");
}

#[test]
fn our_samples_are_formatted_where_they_parse() {
    let mut wanted = String::new();
    for (place, text) in samples() {
        if let Some(formatted) = gamelang::format(&text).ok().filter(|it| *it != text) {
            wanted += &format!("\n{} should be:\n{formatted}", place.display());
        }
    }
    assert!(wanted.is_empty(), "{wanted}");
}

/// `GAMELANG_FORMAT_SEEDS=100..3000` tries others.
fn seeds() -> Range<u64> {
    let seeds = env::var("GAMELANG_FORMAT_SEEDS").unwrap_or("0..9".to_owned());
    let (first, end) = seeds.split_once("..").expect("a range such as 0..100");
    first.parse().unwrap()..end.parse().unwrap()
}

/// Each `gl` block of a Markdown file, with the file and line of its fence.
fn samples() -> Vec<(PathBuf, String)> {
    let mut samples = Vec::new();
    for (path, page) in files("md") {
        let mut lines = (1..).zip(page.lines());
        while let Some((number, line)) = lines.next() {
            let Some((margin, kind)) = line.split_once("```") else {
                continue;
            };
            if margin.trim().is_empty() && kind.split(',').next() == Some("gl") {
                let block = lines.by_ref().map(|(_, line)| line);
                let text = block
                    .take_while(|line| line.trim() != "```")
                    .flat_map(|line| [line.strip_prefix(margin).unwrap_or(line), "\n"]);
                let place = format!("{}:{number}", path.display());
                samples.push((place.into(), text.collect()));
            }
        }
    }
    assert!(samples.len() > 100);
    samples
}

/// The path from the repository's root, and the text, of each file with this extension.
fn files(extension: &str) -> Vec<(PathBuf, String)> {
    let root = Path::new(ROOT);
    let mut files = Vec::new();
    let mut folders = vec![root.to_owned()];
    while let Some(folder) = folders.pop() {
        for entry in fs::read_dir(folder).unwrap().map(Result::unwrap) {
            let (path, name) = (entry.path(), entry.file_name().into_string().unwrap());
            if name.starts_with('.') || ["target", "node_modules", "corpus"].contains(&&*name) {
                continue;
            }
            if entry.file_type().unwrap().is_dir() {
                folders.push(path);
            } else if path.extension().is_some_and(|it| it == extension) {
                let text = gamelang::source::decode(&fs::read(&path).unwrap()).unwrap();
                files.push((path.strip_prefix(root).unwrap().to_owned(), text));
            }
        }
    }
    files.sort();
    assert!(files.len() > 20);
    files
}
