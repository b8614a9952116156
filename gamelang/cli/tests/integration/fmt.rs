//! `gamelang fmt`, and how it treats files.

use std::fs::{self, File};
use std::time::SystemTime;

use crate::{BROKEN, Folder};

const UNTIDY: &str = "// größe 🚀\nfn f(){\n\tg( 1 )\n}";
const TIDY: &str = "// größe 🚀\nfn f() {\n    g(1)\n}\n";

#[test]
fn it_formats_what_it_can_and_leaves_the_rest_alone() {
    let folder = Folder::with(&[
        ("game/a.gl", BROKEN),
        ("game/more/c.gl", UNTIDY),
        ("game/empty.gl", ""),
        ("game/.hidden.gl", UNTIDY),
        ("d.gl", UNTIDY),
    ]);
    let latin = b"event  a // gr\xF6\xDFe";
    fs::write(folder.0.path().join("game/b.gl"), latin).unwrap();
    let (status, output, errors) = folder.run(&["fmt", "game", "d.gl"]);
    assert_eq!((status, output.as_str()), (1, ""));
    for part in [
        "GameLang has no `and`",
        "--> game/a.gl:2:17\n",
        "cannot read `game/b.gl`: line 1 is in an encoding other than UTF-8",
    ] {
        assert!(errors.contains(part), "{errors}");
    }
    assert_eq!(read(&folder, "game/b.gl"), latin);
    for (name, text) in [
        ("game/a.gl", BROKEN),
        ("game/more/c.gl", TIDY),
        ("game/empty.gl", ""),
        ("game/.hidden.gl", UNTIDY),
        ("d.gl", TIDY),
    ] {
        assert_eq!(read(&folder, name), text.as_bytes(), "{name}");
    }
    let beside = fs::read_dir(folder.0.path().join("game/more")).unwrap();
    assert_eq!(beside.count(), 1);
}

#[test]
fn a_check_or_a_wrong_call_writes_nothing() {
    let folder = Folder::with(&[("a.gl", UNTIDY), ("b.gl", TIDY)]);
    let (status, output, errors) = folder.run(&["fmt", "--check", "a.gl", "b.gl"]);
    assert_eq!((status, output.as_str()), (1, "a.gl:2\n"));
    assert!(errors.contains("1 file is not formatted"), "{errors}");
    assert_eq!(folder.run(&["fmt", "--check", "b.gl"]).0, 0);
    for call in [
        &["fmt"][..],
        &["fmt", "a.gl", "gone"],
        &["fmt", "a.gl", "-"],
    ] {
        assert_eq!(folder.run(call).0, 2, "{call:?}");
    }
    assert_eq!(read(&folder, "a.gl"), UNTIDY.as_bytes());
}

#[test]
fn a_dash_is_standard_input_and_output() {
    let folder = Folder::with(&[("untidy", UNTIDY), ("tidy", TIDY), ("broken", BROKEN)]);
    let pipe = |name: &str, call: &[&str]| {
        let input = File::open(folder.0.path().join(name)).unwrap();
        let output = folder.command(call).stdin(input).output().unwrap();
        let text = String::from_utf8(output.stdout).unwrap();
        (output.status.code().unwrap(), text)
    };
    assert_eq!(pipe("untidy", &["fmt", "-"]), (0, TIDY.to_owned()));
    assert_eq!(pipe("tidy", &["fmt", "-"]), (0, TIDY.to_owned()));
    assert_eq!(pipe("broken", &["fmt", "-"]), (1, String::new()));
    let check = ["fmt", "-", "--check"];
    assert_eq!(pipe("untidy", &check), (1, "<stdin>:2\n".to_owned()));
    assert_eq!(pipe("tidy", &check), (0, String::new()));
}

#[test]
fn a_file_keeps_its_encoding_and_its_line_ends() {
    fn utf16(text: &str, bytes: fn(u16) -> [u8; 2]) -> Vec<u8> {
        let marked = format!("\u{feff}{text}");
        marked.encode_utf16().flat_map(bytes).collect()
    }
    let encodings: [fn(&str) -> Vec<u8>; 4] = [
        |text| text.into(),
        |text| format!("\u{feff}{text}").into(),
        |text| utf16(text, u16::to_le_bytes),
        |text| utf16(text, u16::to_be_bytes),
    ];
    let folder = Folder::with(&[]);
    for encode in encodings {
        for end in ["\n", "\r\n", "\r"] {
            let mixed = UNTIDY.replacen('\n', end, 1);
            fs::write(folder.0.path().join("a.gl"), encode(&mixed)).unwrap();
            assert_eq!(folder.run(&["fmt", "a.gl"]).0, 0);
            assert_eq!(read(&folder, "a.gl"), encode(&TIDY.replace('\n', end)));
        }
    }
}

#[test]
fn a_tidy_or_read_only_file_is_not_written() {
    let folder = Folder::with(&[("tidy.gl", TIDY), ("locked.gl", UNTIDY)]);
    let [tidy, locked] = ["tidy.gl", "locked.gl"].map(|name| folder.0.path().join(name));
    let file = File::options().write(true).open(&tidy).unwrap();
    file.set_modified(SystemTime::UNIX_EPOCH).unwrap();
    let mut permissions = fs::metadata(&locked).unwrap().permissions();
    permissions.set_readonly(true);
    fs::set_permissions(&locked, permissions).unwrap();

    let (status, _, errors) = folder.run(&["fmt", "tidy.gl", "locked.gl"]);
    let expected = "error: cannot write `locked.gl`: it is read-only\n";
    assert_eq!((status, errors.as_str()), (1, expected));
    assert_eq!(read(&folder, "locked.gl"), UNTIDY.as_bytes());
    let modified = fs::metadata(tidy).unwrap().modified().unwrap();
    assert_eq!(modified, SystemTime::UNIX_EPOCH);
}

#[cfg(unix)]
#[test]
fn a_link_stays_and_its_target_is_replaced_in_one_step() {
    use std::os::unix::fs::{PermissionsExt, symlink};

    let folder = Folder::with(&[("shared/a.gl", UNTIDY)]);
    let [target, link] = ["shared/a.gl", "link.gl"].map(|name| folder.0.path().join(name));
    fs::set_permissions(&target, fs::Permissions::from_mode(0o664)).unwrap();
    symlink("shared/a.gl", &link).unwrap();
    let reader = File::open(&target).unwrap();

    assert_eq!(folder.run(&["fmt", "link.gl"]).0, 0);
    assert!(link.is_symlink());
    assert_eq!(read(&folder, "shared/a.gl"), TIDY.as_bytes());
    let mode = fs::metadata(target).unwrap().permissions().mode();
    assert_eq!(mode & 0o777, 0o664);
    assert_eq!(std::io::read_to_string(reader).unwrap(), UNTIDY);
}

fn read(folder: &Folder, name: &str) -> Vec<u8> {
    fs::read(folder.0.path().join(name)).unwrap()
}
