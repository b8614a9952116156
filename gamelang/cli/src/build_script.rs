//! Which programs and libraries a package's `build.rs` names. The script is read, and never run.

use std::path::{Component, Path, PathBuf};

use proc_macro2::{TokenStream, TokenTree};

/// The functions that take a path.
const CALLS: [&str; 3] = ["library", "compile", "Builder::new"];

/// The paths that it gives as plain strings to any of those.
pub fn programs(package: &Path) -> Vec<PathBuf> {
    paths(&package.join("build.rs"), package, &CALLS)
}

/// The path of the library that it ships.
pub fn library(script: &Path, package: &Path) -> Option<PathBuf> {
    paths(script, package, &CALLS[..1]).pop()
}

fn paths(script: &Path, package: &Path, calls: &[&str]) -> Vec<PathBuf> {
    let script = gamelang_build::files::text(script).unwrap_or_default();
    let mut paths = Vec::new();
    search(script.parse().unwrap_or_default(), calls, &mut paths);
    paths.iter().map(|path| joined(package, path)).collect()
}

fn search(tokens: TokenStream, calls: &[&str], paths: &mut Vec<String>) {
    let mut callee = String::new();
    for token in tokens {
        match token {
            TokenTree::Group(group) => {
                let name = std::mem::take(&mut callee);
                let is_ours = (calls.iter().filter_map(|call| name.strip_suffix(call)))
                    .any(|path| path.is_empty() || path.ends_with("::"));
                let first = group.stream().into_iter().take(1).collect();
                match syn::parse2::<syn::LitStr>(first) {
                    Ok(path) if is_ours => paths.push(path.value()),
                    _ => search(group.stream(), calls, paths),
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
    search(script.parse().unwrap(), &CALLS, &mut paths);
    assert_eq!(paths, ["game", "more/a.gl"]);
}
