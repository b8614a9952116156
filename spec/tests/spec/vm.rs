//! The conformance programs and the samples on the VM, under the same conditions as in `run`.

use std::path::Path;

use gamelang::source::Sources;
use gamelang_runtime::__private::{Conditions, World};
use gamelang_vm::Script;

use crate::pages;
use crate::run::{SAVED, SCRAMBLED};

#[test]
fn every_case_passes() {
    let mut problems = Vec::new();
    for entry in Path::new("cases/run").read_dir().unwrap() {
        let path = entry.unwrap().path();
        let files = gamelang_build::files::read(&path).unwrap();
        let ran = check(&files.sources, &mut problems);
        assert!(ran > 0, "{} has no test that ran", path.display());
    }
    assert!(problems.is_empty(), "{}", problems.join("\n"));
}

#[test]
fn every_sample_passes() {
    let (mut problems, mut ran) = (Vec::new(), 0);
    for page in pages::all() {
        for sample in page.samples().into_iter().filter(|it| !it.is_partial) {
            let mut sources = Sources::new();
            sources.add(page.path.clone(), sample.program);
            ran += check(&sources, &mut problems);
        }
    }
    assert!(ran > 0 && problems.is_empty(), "{}", problems.join("\n"));
}

/// Gives the number of tests. A program that has errors or needs a host has none.
fn check(sources: &Sources, problems: &mut Vec<String>) -> usize {
    let script = gamelang_build::stack::with_room(|| {
        let program = gamelang::compile(sources).program?.without_host().ok()?;
        Some(Script::new(program.bytecode(sources)))
    });
    let Some(script) = script else {
        return 0;
    };
    for test in &script.module().tests {
        for conditions in [Conditions::default(), SCRAMBLED, SAVED] {
            if let Err(problem) = script.run_test(test, World::new(), conditions) {
                problems.push(format!("{}:\n{problem}", test.name));
                break;
            }
        }
    }
    script.module().tests.len()
}
