//! Which programs a package's `build.rs` names. The script is read, and never run.

use std::path::{Component, Path, PathBuf};

use proc_macro2::{TokenStream, TokenTree};

/// The paths that it gives as plain strings to `compile` or `Builder::new`.
pub fn programs(package: &Path) -> Vec<PathBuf> {
    let script = gamelang_build::files::bytes(&package.join("build.rs")).unwrap_or_default();
    let mut paths = Vec::new();
    search(
        String::from_utf8_lossy(&script).parse().unwrap_or_default(),
        &mut paths,
    );
    paths.iter().map(|path| joined(package, path)).collect()
}

fn search(tokens: TokenStream, paths: &mut Vec<String>) {
    let mut callee = String::new();
    for token in tokens {
        match token {
            TokenTree::Group(group) => {
                let name = std::mem::take(&mut callee);
                let is_ours = name == "compile"
                    || name.ends_with("::compile")
                    || name.ends_with("Builder::new");
                let first = group.stream().into_iter().take(1).collect();
                match syn::parse2::<syn::LitStr>(first) {
                    Ok(path) if is_ours => paths.push(path.value()),
                    _ => search(group.stream(), paths),
                }
            }
            TokenTree::Punct(mark) if mark.as_char() == ':' => callee.push(':'),
            TokenTree::Ident(word) if callee.ends_with("::") => callee += &word.to_string(),
            TokenTree::Ident(word) => callee = word.to_string(),
            _ => callee.clear(),
        }
    }
}

/// Without `..`, as an editor would name it.
fn joined(package: &Path, path: &str) -> PathBuf {
    let mut whole = PathBuf::new();
    for part in package.join(path).components() {
        match part {
            Component::ParentDir => drop(whole.pop()),
            part => whole.push(part),
        }
    }
    whole
}

#[test]
fn only_calls_with_a_plain_string_count() {
    let script = r#"fn main() {
        // gamelang_build::compile("old");
        gamelang_build::compile("game");
        if true { Builder::new(r"more/a.gl",).name("a").compile(); }
        compile(format!("{name}.gl"));
        Path::new("art");
    }"#;
    let mut paths = Vec::new();
    search(script.parse().unwrap(), &mut paths);
    assert_eq!(paths, ["game", "more/a.gl"]);
}
