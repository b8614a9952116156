//! Which files make a program.

use std::path::Path;

use gamelang_build::files::read;
use tempfile::tempdir;

use crate::write;

#[test]
fn a_folder_is_its_gl_files_in_bytewise_order() {
    let folder = tempdir().unwrap();
    let wanted = ["B.GL", "a.gl", "a/z.gl", "a0.gl", "é s/x.gl"];
    let skipped = [
        ".hidden.gl",
        ".git/x.gl",
        ".#a.gl",
        "#a.gl#",
        "a.gl~",
        "~$a.gl",
        "a.gl.bak",
        "notes.txt",
        "gl",
    ];
    for name in wanted.iter().rev().chain(&skipped) {
        write(folder.path(), name, "");
    }
    assert_eq!(names(folder.path()), wanted);
}

#[test]
fn a_single_file_is_named_without_its_folder() {
    let folder = tempdir().unwrap();
    write(folder.path(), "one.gl", "\u{feff}event a\r\n");
    let program = read(&folder.path().join("one.gl")).unwrap();
    let file = program.sources.files().next().unwrap();
    assert_eq!(
        (program.sources.name(file), program.sources.text(file)),
        ("one.gl", "event a\n")
    );
    assert_eq!(Path::new(&program.folder), folder.path());
}

#[cfg(unix)]
#[test]
fn links_are_followed_but_not_in_circles() {
    let folder = tempdir().unwrap();
    for name in ["game/main.gl", "shared/maths.gl", "other.gl"] {
        write(folder.path(), name, "");
    }
    let game = folder.path().join("game");
    let links = [
        ("up", ".."),
        ("here", "."),
        ("knot", "knot"),
        ("copy.gl", "main.gl"),
        ("lib", "../shared"),
    ];
    for (name, target) in links {
        std::os::unix::fs::symlink(target, game.join(name)).unwrap();
    }
    assert_eq!(names(&game), ["lib/maths.gl", "main.gl"]);
}

#[test]
fn each_failure_names_its_path_and_cause() {
    let folder = tempdir().unwrap();
    write(folder.path(), "empty/notes.txt", "");
    write(folder.path(), "latin/old.gl", b"\n// gr\xF6\xDFe");
    for (path, expected) in [
        ("gone", "gone` does not exist"),
        ("empty", "there is no `.gl` file in the folder"),
        (
            "empty/notes.txt",
            "notes.txt` is neither a `.gl` file nor a folder",
        ),
        (
            "latin",
            "old.gl`: line 2 is in an encoding other than UTF-8",
        ),
    ] {
        let message = read(&folder.path().join(path)).unwrap_err().to_string();
        assert!(message.contains(expected), "{message}");
    }
}

fn names(path: &Path) -> Vec<String> {
    let sources = read(path).unwrap().sources;
    sources
        .files()
        .map(|file| sources.name(file).to_owned())
        .collect()
}
