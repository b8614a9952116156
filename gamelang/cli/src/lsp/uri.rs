//! Between paths and the editor's URIs.

use std::path::{Path, PathBuf};

use lsp_types::Uri;
use percent_encoding::{AsciiSet, CONTROLS, NON_ALPHANUMERIC, percent_decode_str, percent_encode};

/// What no URI may hold as it is.
const FORBIDDEN: &AsciiSet = &CONTROLS
    .add(b' ')
    .add(b'"')
    .add(b'<')
    .add(b'>')
    .add(b'[')
    .add(b']')
    .add(b'\\')
    .add(b'^')
    .add(b'`')
    .add(b'{')
    .add(b'|')
    .add(b'}');
const ESCAPED_IN_PATH: &AsciiSet = &NON_ALPHANUMERIC
    .remove(b'/')
    .remove(b':')
    .remove(b'.')
    .remove(b'-')
    .remove(b'_')
    .remove(b'~');

/// Mends a URI in which an editor has left spaces or letters of other scripts.
pub fn escaped(written: &str) -> String {
    percent_encode(written.as_bytes(), FORBIDDEN).to_string()
}

/// The path of a local file is absolute. Any other document gets a relative one, as a name only.
pub fn to_path(uri: &Uri) -> PathBuf {
    let local = ["file:///", "file://localhost/"].into_iter();
    let Some(path) = local
        .filter_map(|start| uri.as_str().strip_prefix(start))
        .next()
    else {
        return uri.as_str().into();
    };
    let path = percent_decode_str(path).decode_utf8_lossy();
    // On Windows it starts with its drive.
    let root = if cfg!(windows) { "" } else { "/" };
    format!("{root}{path}").into()
}

pub fn from_path(path: &Path) -> Uri {
    let path = path
        .to_string_lossy()
        .replace(std::path::MAIN_SEPARATOR, "/");
    let path = percent_encode(path.trim_start_matches('/').as_bytes(), ESCAPED_IN_PATH);
    (format!("file:///{path}").parse()).expect("all else is escaped")
}
