//! The built-in libraries as files, since an editor can only go to a file.

use std::fs;
use std::hash::{DefaultHasher, Hash, Hasher};
use std::path::PathBuf;

use gamelang::source::{FileId, Sources};

use crate::native::cache_folder;

/// A read-only copy in the user's cache. It lies alone in its folder, and so is a program by itself.
pub fn copy(sources: &Sources, file: FileId) -> Option<PathBuf> {
    let (name, text) = (
        sources.library_name(sources.library(file)),
        sources.text(file),
    );
    let mut version = DefaultHasher::new();
    text.hash(&mut version);
    let folder = cache_folder()
        .ok()?
        .join(format!("libraries/{:016x}", version.finish()));
    let path = folder.join(format!("{name}.gl"));
    if !fs::read(&path).is_ok_and(|it| it == text.as_bytes()) {
        fs::create_dir_all(&folder).ok()?;
        _ = fs::remove_file(&path);
        fs::write(&path, text).ok()?;
        let mut permissions = path.metadata().ok()?.permissions();
        permissions.set_readonly(true);
        fs::set_permissions(&path, permissions).ok()?;
    }
    Some(path)
}
