//! Files as people save them. A build script reads them with the same code.

use std::fs;

use crate::Folder;

const PROGRAM: &str = r#"/// How large it is.
component Größe(Int)

entity system 育つ(mut Größe) {
    größe += 1 + // The line goes on.
        2
    print("é{größe}")
}
"#;

#[test]
fn every_way_to_save_gives_the_same_rust() {
    let windows = format!("\u{feff}{}", PROGRAM.replace('\n', "\r\n"));
    let (comment, code) = PROGRAM.split_once('\n').unwrap();
    let forms: [Vec<u8>; 8] = [
        windows.encode_utf16().flat_map(u16::to_le_bytes).collect(),
        windows.encode_utf16().flat_map(u16::to_be_bytes).collect(),
        windows.into(),
        PROGRAM.replace('\n', "\r").into(),
        PROGRAM.replace("    ", "\t").into(),
        PROGRAM.trim_end().into(),
        format!("{comment}\n{}", code.replace(' ', "\u{a0}")).into(),
        PROGRAM.replace('ö', "o\u{308}").into(),
    ];
    let folder = Folder::with(&[
        ("plain/a.gl", PROGRAM),
        ("mój gra/.#a.gl", "?"),
        ("mój gra/a.gl~", "?"),
    ]);
    let expected = folder.run(&["transpile", "plain"]);
    assert_eq!((expected.0, expected.2.as_str()), (0, ""));
    for form in forms {
        fs::write(folder.0.path().join("mój gra/a.gl"), &form).unwrap();
        assert_eq!(folder.run(&["transpile", "mój gra"]), expected, "{form:?}");
    }
}
