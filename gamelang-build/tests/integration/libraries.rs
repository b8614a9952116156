//! Where a `use` with a path leads.

use std::path::Path;

use gamelang::diagnostic::{Renderer, Style};
use gamelang_build::files::read;
use tempfile::tempdir;

use crate::write;

/// The names of the program's files, and its diagnostics.
fn load(program: &Path) -> (Vec<String>, Vec<String>) {
    let sources = read(program).unwrap().sources;
    let found = gamelang::compile(&sources).diagnostics;
    let shown = found
        .iter()
        .map(|it| Renderer::new(&sources).render(it, Style::Short));
    let names = sources.files().map(|it| sources.name(it).to_owned());
    (names.collect(), shown.collect())
}

#[test]
fn a_library_is_there_once_under_a_relative_name() {
    let folder = tempdir().unwrap();
    let root = folder.path();
    let uses =
        "use \"../../hit-points/\"; use \"./../../one\" as two\nconst A = hit_points::N + two::M";
    write(root, "game/deep/main.gl", uses);
    write(
        root,
        "hit-points/in/a.gl",
        "/* first */ use \"../../game/../one.gl\"\npub const N = M",
    );
    write(
        root,
        "one.gl",
        "\u{feff}pub const M = 1\r\n// use \"nothing\"",
    );
    let names = ["deep/main.gl", "../hit-points/in/a.gl", "../one.gl"];
    assert_eq!(
        load(&root.join("game")),
        (names.map(String::from).into(), Vec::new())
    );
}

#[test]
#[cfg(unix)]
fn a_path_starts_where_its_file_really_lies() {
    let folder = tempdir().unwrap();
    let root = folder.path();
    write(
        root,
        "game/main.gl",
        "use \"../health\"\nuse \"../store/health-2\"\nconst A = health::N + N",
    );
    write(
        root,
        "store/health-2/a.gl",
        "use \"../base\"\npub const N = M",
    );
    write(root, "store/base.gl", "pub const M = 1");
    std::os::unix::fs::symlink("store/health-2", root.join("health")).unwrap();
    let (names, errors) = load(&root.join("game"));
    assert_eq!((names.len(), errors), (3, Vec::new()));

    std::os::unix::fs::symlink("../health", root.join("game/linked")).unwrap();
    assert!(load(&root.join("game")).1[0].contains("shares files with the program"));
}

#[test]
fn a_path_that_leads_to_no_library_is_an_error_at_its_use() {
    let folder = tempdir().unwrap();
    let root = folder.path();
    write(root, "game/inner/a.gl", "");
    write(root, "art/notes.txt", "");
    write(root, "bad/a.gl", [0xFF, 0xFF]);
    write(root, "back.gl", "use \"game\"");
    for (path, words) in [
        ("../gone", "gone` does not exist"),
        ("../art", "no `.gl` file"),
        ("../art/notes.txt", "neither a `.gl` file nor a folder"),
        ("../bad", "cannot read"),
        ("inner", "is a part of the program"),
        (".", "is a part of the program"),
        ("..", "shares files with the program"),
        ("/game", "not a relative path"),
        ("C:/game", "not a relative path"),
        ("", "not a relative path"),
        ("..\\\\art", "write `/`"),
        ("../back", "makes the program use itself"),
    ] {
        write(
            root,
            "game/main.gl",
            format!("use \"{path}\"\nconst A = OF_IT"),
        );
        let (_, errors) = load(&root.join("game"));
        let is_it = |it: &String| it.contains(".gl:1:5: error[E07") && it.contains(words);
        assert!(errors.last().is_some_and(is_it), "{path}: {errors:?}");
    }
}
