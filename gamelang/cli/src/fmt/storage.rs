//! Puts formatted text back the way that its file was stored.

use std::fs::{self, File};
use std::io::{self, Write};
use std::path::Path;

/// Undoes `decode`: gives `text` the encoding, the byte-order mark and the first line end of `stored`.
pub fn encode_like(stored: &[u8], text: &str) -> Vec<u8> {
    let utf16 = |read: fn([u8; 2]) -> u16, write: fn(u16) -> [u8; 2]| {
        let units = stored.as_chunks().0.iter().copied().map(read);
        let text = format!("\u{feff}{}", text.replace('\n', line_end(units)));
        text.encode_utf16().flat_map(write).collect()
    };
    let utf8 = |mark: &str| {
        let units = stored.iter().copied().map(u16::from);
        format!("{mark}{}", text.replace('\n', line_end(units))).into_bytes()
    };
    match stored {
        [0xFF, 0xFE, ..] => utf16(u16::from_le_bytes, u16::to_le_bytes),
        [0xFE, 0xFF, ..] => utf16(u16::from_be_bytes, u16::to_be_bytes),
        [0xEF, 0xBB, 0xBF, ..] => utf8("\u{feff}"),
        _ => utf8(""),
    }
}

/// Whatever happens on the way, the file has either its old bytes or the new ones.
pub fn replace(path: &Path, bytes: &[u8]) -> io::Result<()> {
    // Renaming onto a symbolic link would replace the link.
    let path = fs::canonicalize(path)?;
    let metadata = fs::metadata(&path)?;
    // A rename asks only the folder for permission, so ask the file too.
    if metadata.permissions().readonly() {
        return Err(io::Error::other("it is read-only"));
    }
    File::options().write(true).open(&path)?;
    // Its name starts with a dot, so it is no part of the program.
    let mut file = tempfile::NamedTempFile::new_in(path.parent().unwrap_or(&path))?;
    file.write_all(bytes)?;
    // Only root may give a file away, and in a container it often formats another user's files.
    #[cfg(unix)]
    {
        use std::os::unix::fs::{MetadataExt, fchown};
        let _ = fchown(&file, None, Some(metadata.gid()));
        let _ = fchown(&file, Some(metadata.uid()), None);
    }
    file.as_file().set_permissions(metadata.permissions())?;
    file.as_file().sync_all()?;
    file.persist(&path)?;
    Ok(())
}

fn line_end(units: impl Iterator<Item = u16>) -> &'static str {
    const CR: u16 = b'\r' as u16;
    const LF: u16 = b'\n' as u16;
    let mut rest = units.skip_while(|unit| !matches!(*unit, CR | LF));
    match (rest.next(), rest.next()) {
        (Some(CR), Some(LF)) => "\r\n",
        (Some(CR), _) => "\r",
        _ => "\n",
    }
}
