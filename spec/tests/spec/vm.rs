//! The conformance programs and the samples on the VM, under the same conditions as in `run`. Each
//! test must also print the same lines as it does natively, and have the same faults and checksums.

use std::path::Path;

use gamelang::source::Sources;
use gamelang_runtime::__private::World;
use gamelang_vm::Script;

use crate::pages;
use crate::run::{self, SAVED, SCRAMBLED};
use crate::transcript::Transcript;

#[test]
fn every_case_passes() {
    let mut problems = Vec::new();
    for entry in Path::new("cases/run").read_dir().unwrap() {
        let path = entry.unwrap().path();
        let files = gamelang_build::files::read(&path).unwrap();
        let module = path.file_stem().unwrap().to_string_lossy();
        let ran = check(&module, &files.sources, &mut problems);
        assert!(ran > 0, "{} has no test that ran", path.display());
    }
    assert!(problems.is_empty(), "{}", problems.join("\n"));
}

#[test]
fn every_sample_passes() {
    let (mut problems, mut ran) = (Vec::new(), 0);
    for page in pages::all() {
        for (module, sample) in page.modules() {
            let mut sources = Sources::new();
            sources.add(page.path.clone(), sample.program);
            ran += check(&module, &sources, &mut problems);
        }
    }
    assert!(ran > 0 && problems.is_empty(), "{}", problems.join("\n"));
}

#[test]
fn a_transcript_has_the_printed_lines_the_faults_and_the_checksums() {
    let program = r#"component Share(Int)
        entity system divide(mut Share) { print("half"); share = 1 / share }
        test "faults" { spawn { Share(0) }; step(); assert takeFaults() == 1 }"#;
    let mut sources = Sources::new();
    sources.add("a.gl", program);
    let script = Script::new(
        gamelang::compile(&sources)
            .program
            .unwrap()
            .bytecode(&sources),
    );
    let test = &script.module().tests[0];
    let Transcript(lines) = Transcript::of(|it| script.run_test(test, World::new(), it));
    let starts = ["half", "tick 1: ", "fault: a.gl:2: ", "tick 1: ", "Ok(())"];
    let is_expected = |(line, start): (&String, _)| line.starts_with(start);
    assert!(
        lines.len() == starts.len() && lines.iter().zip(starts).all(is_expected),
        "{lines:?}"
    );
}

#[test]
fn a_failed_assert_shows_what_it_found() {
    let text = include_str!("../../cases/run/assertions.gl");
    let [Transcript(lines)] = &run::transcripts("assertions").unwrap()[..] else {
        panic!("the case has one test");
    };
    let faults = Vec::from_iter(lines.iter().filter(|line| line.starts_with("fault: ")));
    let expected = text.lines().filter_map(|line| line.split_once("// but "));
    let expected = Vec::from_iter(expected.map(|(_, found)| format!(", but {found}")));
    assert_eq!(faults.len(), expected.len());
    for (fault, expected) in faults.iter().zip(expected) {
        assert!(fault.contains(&expected), "{fault}");
    }
}

/// Gives the number of tests. A program that has errors or needs a host has none.
pub fn check(module: &str, sources: &Sources, problems: &mut Vec<String>) -> usize {
    let script = (gamelang::compile(sources).program)
        .and_then(|program| program.without_host().ok())
        .map(|program| Script::new(program.bytecode(sources)));
    let Some(script) = script else {
        return 0;
    };
    let native = run::transcripts(module).unwrap_or_default();
    assert_eq!(native.len(), script.module().tests.len(), "{module}");
    for (test, native) in script.module().tests.iter().zip(native) {
        let own = Transcript::of(|conditions| script.run_test(test, World::new(), conditions));
        if let Some([native, own]) = native.difference(&own) {
            let name = &test.name;
            problems.push(format!(
                "{module}: {name}:\nnative: {native:?}\nVM: {own:?}"
            ));
        }
        for conditions in [SCRAMBLED, SAVED] {
            if let Err(problem) = script.run_test(test, World::new(), conditions) {
                problems.push(format!("{}:\n{problem}", test.name));
                break;
            }
        }
    }
    script.module().tests.len()
}
