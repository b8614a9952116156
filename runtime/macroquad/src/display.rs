//! Whether a window can be opened.

/// Whether macroquad can be expected to open a window. It panics when it cannot, so ask first.
///
/// On Linux, where macroquad uses X11 unless told otherwise, `DISPLAY` must be set, and a server
/// must be listening if it names a local one. Elsewhere the answer is always yes.
pub fn has_display() -> bool {
    cfg_select! {
        target_os = "linux" => {
            std::env::var("DISPLAY").is_ok_and(|display| x11::is_listening(&display, "/tmp/.X11-unix".as_ref()))
        }
        _ => { true }
    }
}

#[cfg(target_os = "linux")]
mod x11 {
    use std::os::linux::net::SocketAddrExt;
    use std::os::unix::ffi::OsStrExt;
    use std::os::unix::net::{SocketAddr, UnixStream};
    use std::path::Path;

    /// `display` is `host:number.screen`, and `sockets` the folder in which local servers listen.
    pub fn is_listening(display: &str, sockets: &Path) -> bool {
        let Some((host, rest)) = display.rsplit_once(':') else {
            return false;
        };
        let Ok(number) = rest
            .split_once('.')
            .map_or(rest, |(number, _)| number)
            .parse::<u32>()
        else {
            return false;
        };
        // Asking another machine could take long, so it is assumed to answer.
        if !matches!(host, "" | "unix") {
            return true;
        }
        let path = sockets.join(format!("X{number}"));
        UnixStream::connect(&path).is_ok()
            || SocketAddr::from_abstract_name(path.as_os_str().as_bytes())
                .is_ok_and(|address| UnixStream::connect_addr(&address).is_ok())
    }

    #[cfg(test)]
    mod tests {
        use std::os::unix::net::UnixListener;

        use super::*;

        #[test]
        fn a_local_display_needs_a_server_that_listens() {
            let folder = tempfile::tempdir().unwrap();
            let server = UnixListener::bind(folder.path().join("X7")).unwrap();
            let displays = [":7", "unix:7.0", ":8", "", ":", "7"];
            let found = displays.map(|display| is_listening(display, folder.path()));
            assert_eq!(found, [true, true, false, false, false, false]);
            drop(server);
            assert!(!is_listening(":7", folder.path()));
        }
    }
}
