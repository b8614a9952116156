use std::fs;

use tempfile::TempDir;

use super::*;

const COMMIT: &str = "0123456789abcdef0123456789abcdef01234567";

fn folder_with(files: &[(&str, &str)]) -> TempDir {
    let folder = TempDir::new().unwrap();
    for (name, text) in files {
        let path = folder.path().join(name);
        fs::create_dir_all(path.parent().unwrap()).unwrap();
        fs::write(path, text).unwrap();
    }
    folder
}

#[test]
fn a_git_install_has_the_url_and_the_commit_that_was_built() {
    let checkout = "git/checkouts/game-1f/0123456";
    for fetched in [
        "ff\t\tfile:///a b",
        "ff\t\tbranch 'it' of file:///a b\nmore",
    ] {
        let home = folder_with(&[
            ("git/db/game-1f/FETCH_HEAD", fetched),
            (&format!("{checkout}/.cargo-ok"), ""),
            (&format!("{checkout}/.git/HEAD"), "ref: refs/heads/it\n"),
            (&format!("{checkout}/.git/refs/heads/it"), COMMIT),
        ]);
        let package = home.path().join(checkout).join("gamelang/cli");
        let origin = Origin::parse(&detect::origin(&package).unwrap()).unwrap();
        assert_eq!(
            origin.keys("gamelang-vm"),
            format!(r#"git = "file:///a b", rev = "{COMMIT}""#)
        );
        fs::remove_dir_all(home.path().join("git/db")).unwrap();
        assert_eq!(detect::origin(&package), None);
    }
}

#[test]
fn packages_are_patched_in_unless_a_registry_gave_them() {
    let manifests = CRATES.map(|(name, _)| format!("{name}-{VERSION}/Cargo.toml"));
    let mut files = Vec::from_iter(manifests.iter().map(|it| (it.as_str(), "")));
    files.push(("cli/Cargo.toml.orig", ""));
    let folder = folder_with(&files);
    let origin = || Origin::parse(&detect::origin(&folder.path().join("cli")).unwrap());
    assert_eq!(origin(), Ok(Origin::Unpacked(folder.path().into())));
    let vm = unpacked(folder.path(), "gamelang-vm");
    assert_eq!(
        origin().unwrap().patch(["gamelang-vm"]),
        format!("\n[patch.crates-io]\ngamelang-vm = {{ path = {vm:?} }}\n")
    );

    fs::remove_dir_all(vm).unwrap();
    assert!(origin().unwrap_err().starts_with("`gamelang-vm-"));

    fs::write(folder.path().join("cli/.cargo-ok"), "").unwrap();
    assert_eq!(origin(), Ok(Origin::Registry));
    assert_eq!(Origin::Registry.patch(["gamelang-vm"]), "");
}

#[test]
fn the_lock_file_names_the_origin_of_our_crates_alone() {
    let lock = |ours: &str| {
        format!(
            "[[package]]\nname = \"gamelang\"\nversion = \"1\"\n{ours}\n\
             [[package]]\nname = \"glam\"\nversion = \"2\"\nsource = \"theirs\"\n"
        )
    };
    let packaged = lock("source = \"old\"\nchecksum = \"ab\"\n");
    let locked = |origin: &str| Origin::parse(origin).unwrap().with_sources(&packaged);
    assert_eq!(locked("registry"), lock(""));
    assert_eq!(locked("git+file:///a#v1"), lock(""));
    assert_eq!(
        locked(&format!("git+file:///a#{COMMIT}")),
        lock(&format!(
            "source = \"git+file:///a?rev={COMMIT}#{COMMIT}\"\n"
        ))
    );
}
