//! Follows the tutorial from `gamelang new`. The specification's tests compile its steps to Rust.

use std::fs;

use crate::Folder;

const TUTORIAL: &str = include_str!("../../../../docs/tutorial.md");

#[test]
fn each_step_passes_its_tests_and_those_before() {
    let folder = Folder::with(&[]);
    assert_eq!(folder.run(&["new", "shooter"]).0, 0);
    let blocks = TUTORIAL.split("```").skip(1).step_by(2);
    let steps = blocks.filter_map(|block| block.strip_prefix("gl")?.split_once('\n'));
    let mut count = 0;
    for (_, text) in steps {
        let name = text.lines().next().unwrap().strip_prefix("// ").unwrap();
        fs::write(folder.0.path().join("shooter").join(name), text).unwrap();
        count += 1;
        let (status, output, errors) = folder.run(&["test", "shooter/game"]);
        assert_eq!((status, errors.as_str()), (0, ""), "{name}: {output}");
        assert!(output.ends_with(&format!("\n{count} passed, 0 failed\n")));
    }
    assert_eq!(count, 5);
    assert_eq!(folder.run(&["fmt", "--check", "shooter/game"]).0, 0);

    let commands = TUTORIAL
        .lines()
        .filter_map(|line| line.strip_prefix("| `gamelang "));
    for command in commands.map(|row| row.split_once('`').unwrap().0) {
        let command = command.replace(" game", " shooter/game");
        let (status, _, errors) = folder.run(&Vec::from_iter(command.split(' ')));
        assert_eq!(status, 0, "{command}: {errors}");
    }
}
