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

/// The path of a file is absolute. Any other document gets a relative one, as a name only.
pub fn to_path(uri: &Uri) -> PathBuf {
    let uri = uri.as_str();
    split(uri, cfg!(windows)).map_or_else(|| uri.into(), |(_, path)| path.into())
}

/// The URI of a file, spelled as the editor has spelled that of a `neighbour`.
pub fn from_path(path: &Path, neighbour: &Uri) -> Uri {
    let path = (path.to_string_lossy()).replace(std::path::MAIN_SEPARATOR, "/");
    (join(&path, neighbour.as_str(), cfg!(windows)).parse()).expect("all else is escaped")
}

/// The start of a `file:` URI that is no part of the path, and the path.
fn split(uri: &str, is_windows: bool) -> Option<(&str, String)> {
    let (scheme, rest) = uri.split_once(':')?;
    if !scheme.eq_ignore_ascii_case("file") || !rest.starts_with('/') {
        return None;
    }
    // A host follows two slashes, or four where a UNC path has been put behind `file://`.
    let bare = rest.trim_start_matches('/');
    let (host, path) = match rest.len() - bare.len() {
        1 | 3 => ("", &rest[rest.len() - bare.len() - 1..]),
        _ => bare.split_at(bare.find('/')?),
    };
    let host = decoded(host);
    let is_among = |names: &[&str]| names.iter().any(|name| host.eq_ignore_ascii_case(name));
    let path = match is_windows {
        true if is_among(&["", "localhost"]) => &path[1..],
        // `file://c:/game` names a drive, not a host.
        true if host.ends_with(':') => bare,
        true => &rest[rest.len() - bare.len() - 2..],
        // Windows reaches this very system as `\\wsl.localhost\Ubuntu`.
        false if is_among(&["wsl.localhost", "wsl$"]) => &path[1 + path[1..].find('/')?..],
        // Only Windows opens another host's files by name, so this is a name for the local one.
        false => path,
    };
    Some((&uri[..uri.len() - path.len()], decoded(path)))
}

fn join(path: &str, neighbour: &str, is_windows: bool) -> String {
    let is_unc = |path: &str| is_windows && path.starts_with("//");
    let start = match split(neighbour, is_windows) {
        Some((start, other)) if is_unc(&other) == is_unc(path) => start,
        _ if is_unc(path) => "file:",
        _ if is_windows => "file:///",
        _ => "file://",
    };
    format!(
        "{start}{}",
        percent_encode(path.as_bytes(), ESCAPED_IN_PATH)
    )
}

fn decoded(text: &str) -> String {
    percent_decode_str(text).decode_utf8_lossy().into_owned()
}

#[cfg(test)]
mod tests {
    use super::{join, split};

    #[test]
    fn each_spelling_leads_to_its_path_and_back() {
        for (uri, is_windows, path) in [
            ("file:///my%20game/a.gl", false, "/my game/a.gl"),
            ("file:/game/a.gl", false, "/game/a.gl"),
            ("FILE://LocalHost/game/a.gl", false, "/game/a.gl"),
            ("file://desk/game/a.gl", false, "/game/a.gl"),
            ("file://wsl.localhost/Ubuntu/game/a.gl", false, "/game/a.gl"),
            ("file:////wsl%24/Ubuntu/game/a.gl", false, "/game/a.gl"),
            ("file:///c:/game/a.gl", true, "c:/game/a.gl"),
            ("file:/C:/game/a.gl", true, "C:/game/a.gl"),
            ("file://c:/game/a.gl", true, "c:/game/a.gl"),
            ("file://localhost/c:/a.gl", true, "c:/a.gl"),
            ("file://nas/share/a.gl", true, "//nas/share/a.gl"),
            ("file:////nas/share/a.gl", true, "//nas/share/a.gl"),
            ("file://///nas/share/a.gl", true, "//nas/share/a.gl"),
            ("file://wsl%24/Ubuntu/a.gl", true, "//wsl$/Ubuntu/a.gl"),
        ] {
            assert_eq!(split(uri, is_windows).unwrap().1, path, "{uri}");
            assert_eq!(join(path, uri, is_windows), uri);
        }
        assert_eq!(split("file:///c%3A/a.gl", true).unwrap().1, "c:/a.gl");
    }

    #[test]
    fn other_documents_have_no_path() {
        for uri in ["untitled:Untitled-1", "git:/a.gl", "file:a.gl", "file://"] {
            assert_eq!([split(uri, false), split(uri, true)], [None, None]);
        }
    }
}
