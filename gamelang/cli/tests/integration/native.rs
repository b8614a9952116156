//! `--native` gives the same bytes as the VM, which the other tests look into.

use crate::{Folder, SUITE_PATHS, SUITES, run};

/// One test, so that its builds take turns in one cache. The calls are in the order that needs the
/// fewest builds.
#[test]
#[ignore = "cargo builds a game, which takes a minute; CI runs it"]
fn both_back_ends_give_the_same_output() {
    let (suites, game) = (Folder::with(&SUITES), run::folder());
    std::thread::scope(|scope| {
        // It overlaps with the first of the others, in the same package.
        scope.spawn(|| compare(&suites, &["test", "two"], ""));
        compare(&suites, &[&["test"], &SUITE_PATHS[..]].concat(), "");
    });
    for options in ["--seed 7", "--filter add", "--filter nothing"] {
        compare(&suites, &[&["test"], &SUITE_PATHS[..]].concat(), options);
    }
    for options in [
        "--checksums",
        "--checksums --ticks 30 --seed 1",
        "--replay bug --checksums --ticks 4",
        "--replay bug --as-test",
        "--replay cut",
        "--replay bug --checksums --trace --ticks 20",
    ] {
        compare(&game, &["run", "guard.gl"], options);
    }
}

#[track_caller]
fn compare(folder: &Folder, call: &[&str], options: &str) {
    let call = [call, &Vec::from_iter(options.split_whitespace())].concat();
    let native = [&call[..], &["--native"]].concat();
    let mut command = folder.command(&native);
    // Cargo's progress would be the one difference.
    let native = command.env("CARGO_TERM_QUIET", "true").output().unwrap();
    let text = |bytes| String::from_utf8(bytes).unwrap();
    let errors = text(native.stderr).replace(WAITING, "");
    let native = (native.status.code().unwrap(), text(native.stdout), errors);
    assert_eq!(native, folder.run(&call), "{call:?}");
}

const WAITING: &str = "waiting for another `gamelang` to finish its build\n";
