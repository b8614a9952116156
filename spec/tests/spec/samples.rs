//! Holds the manual to the compiler: its samples, its tables and its index. The samples' `test`
//! blocks run beside the conformance programs, where the build script puts them.

use std::collections::BTreeSet;

use gamelang::diagnostic::Code;
use gamelang_runtime::Input;

use crate::errors::mismatches;
use crate::pages::{self, Page};

#[test]
fn each_sample_gets_exactly_its_diagnostics() {
    let mut problems = BTreeSet::new();
    for page in pages::all() {
        for sample in page.samples() {
            let found = mismatches(&sample.program);
            problems.extend(found.iter().map(|it| format!("{}:{it}\n", page.path)));
        }
    }
    assert!(problems.is_empty(), "\n{}", String::from_iter(problems));
}

#[test]
fn a_sample_continues_the_last_one_without_marks_and_keeps_its_lines() {
    let page = Page {
        path: "page.md".to_owned(),
        text: "```gl\na\n```\n```gl\nb //~ error\n```\n```gl,continued\nc\n```".to_owned(),
    };
    let samples = page.samples();
    let found = Vec::from_iter(samples.iter().map(|it| (&*it.program, it.is_partial)));
    let expected = [
        ("\na\n", true),
        ("\n\n\n\nb //~ error\n", true),
        ("\na\n\n\n\n\n\nc\n", false),
    ];
    assert_eq!(found, expected);
}

#[test]
fn the_key_names_are_all_listed() {
    let page = Page::read("spec/keys.md");
    let rows = page.text.lines().filter(|line| line.starts_with('|'));
    let listed: BTreeSet<_> = rows
        .flat_map(|row| row.split('`').skip(1).step_by(2))
        .collect();
    assert_eq!(listed, Input::ALL.iter().map(|it| it.name()).collect());
}

#[test]
fn the_codes_are_all_listed() {
    let page = Page::read("spec/errors.md");
    let listed: BTreeSet<_> = page
        .text
        .lines()
        .filter(|line| line.starts_with("| [E0") || line.starts_with("| [W0"))
        .map(|row| {
            let cells = Vec::from_iter(row.split('|').map(str::trim));
            let (code, link) = cells[1][1..].split_once("](../").unwrap();
            let file = link.strip_suffix(&format!("#{})", code.to_lowercase()));
            let has_page = |file| Page::read(file).text.contains(&format!("## {code}"));
            assert!(file.is_some_and(has_page), "{code} has a wrong link");
            let name = code.starts_with('W').then(|| cells[2].trim_matches('`'));
            (code.to_owned(), name)
        })
        .collect();
    let codes = BTreeSet::from_iter(Code::all().map(|code| (code.to_string(), code.name())));
    let odd = Vec::from_iter(listed.symmetric_difference(&codes));
    assert!(odd.is_empty(), "spec/errors.md is wrong about {odd:?}");
}

#[test]
fn the_index_links_to_every_page() {
    let index = Page::read("spec/README.md");
    for page in pages::all() {
        if let Some(name) = page.path.strip_prefix("spec/") {
            let is_listed = page.path == index.path || index.text.contains(&format!("]({name})"));
            assert!(is_listed, "{} does not link to {name}", index.path);
        }
    }
}
