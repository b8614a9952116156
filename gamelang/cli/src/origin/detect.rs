//! Tells from the folder of the command's package how it got there. The build script runs this.

use std::fs;
use std::path::Path;

/// The origin, as `GAMELANG_CRATES` would name it.
pub fn origin(package: &Path) -> Option<String> {
    let has = |folder: &Path, name| folder.join(name).exists();
    if has(package, "Cargo.toml.orig") {
        // Cargo marks what it has downloaded or vendored.
        if has(package, ".cargo-ok") || has(package, ".cargo-checksum.json") {
            return Some("registry".into());
        }
        return package.parent()?.to_str().map(String::from);
    }
    let root = package.parent()?.parent()?;
    if has(root, ".cargo-ok") {
        return git_origin(root);
    }
    root.to_str().map(String::from)
}

/// Cargo tells a build script nothing of git. It builds in `git/checkouts/NAME/REVISION`, which it
/// may delete at any time, and has fetched that into `git/db/NAME`.
fn git_origin(checkout: &Path) -> Option<String> {
    let repository = checkout.parent()?;
    let databases = repository.parent()?.parent()?.join("db");
    let fetched = first_line(&databases.join(repository.file_name()?).join("FETCH_HEAD"))?;
    // The last column is `URL`, or something like `branch 'main' of URL`.
    let source = fetched.rsplit('\t').next()?;
    let url = source.split_once("' of ").map_or(source, |(_, url)| url);

    let git = checkout.join(".git");
    let head = first_line(&git.join("HEAD"))?;
    let revision = match head.strip_prefix("ref: ") {
        Some(branch) => first_line(&git.join(branch))?,
        None => head,
    };
    Some(format!("git+{url}#{revision}"))
}

fn first_line(file: &Path) -> Option<String> {
    let text = fs::read_to_string(file).ok()?;
    text.lines().next().map(String::from)
}
