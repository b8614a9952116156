//! The frame around saves and recordings: a header, a body and a checksum.

use super::error::SIZE_LIMIT;
use std::fs::{self, File};
use std::io::{self, Read, Write};
use std::path::Path;
use std::sync::atomic::{AtomicU32, Ordering};

use gamelang_builtins::random::absorb;

use super::{FileError, Problem};

const MAGIC: &[u8; 8] = b"GAMELANG";
const HEADER: usize = 24;
const TRAILER: usize = 8;

/// A kind of file, at the version that this build writes.
#[derive(Clone, Copy)]
pub(crate) struct Format {
    pub tag: [u8; 4],
    /// What messages call it.
    pub noun: &'static str,
    pub version: u32,
}

impl Format {
    /// Makes a whole file of a body.
    pub fn seal(self, body: &[u8]) -> Result<Vec<u8>, FileError> {
        let length = HEADER + body.len() + TRAILER;
        if length as u64 > SIZE_LIMIT {
            return Err(Problem::TooLarge.into());
        }
        let mut file = Vec::with_capacity(length);
        file.extend(MAGIC);
        file.extend(self.tag);
        file.extend(self.version.to_le_bytes());
        file.extend((length as u64).to_le_bytes());
        file.extend(body);
        file.extend(checksum(&file).to_le_bytes());
        Ok(file)
    }

    /// Checks a whole file, and gives its body.
    pub fn open(self, file: &[u8]) -> Result<&[u8], FileError> {
        let (length, expected) = (file.len() as u64, self.stated_length(file)?);
        if length < expected {
            return Err(Problem::Cut { length, expected }.into());
        }
        if length > expected {
            return Err(FileError::corrupt(
                "it goes on past the length that it states",
            ));
        }
        let (content, trailer) = file.split_at(file.len() - TRAILER);
        if checksum(content) != word(trailer) {
            return Err(FileError::corrupt(
                "its checksum does not match its content",
            ));
        }
        Ok(&content[HEADER..])
    }

    /// The version of a file that [`Format::open`] has accepted.
    pub fn version_of(file: &[u8]) -> u32 {
        word(&file[12..16]) as u32
    }

    /// Reads a file for [`Format::open`], and no more of it than its header allows.
    pub fn read(self, path: &Path) -> Result<Vec<u8>, FileError> {
        let read = || -> Result<_, FileError> {
            let (file, mut bytes) = (File::open(path)?, Vec::new());
            (&file).take(HEADER as u64).read_to_end(&mut bytes)?;
            // One byte more shows whether it ends where it says.
            let rest = self.stated_length(&bytes)? - HEADER as u64 + 1;
            file.take(rest).read_to_end(&mut bytes)?;
            Ok(bytes)
        };
        read().map_err(|error| error.in_file(path))
    }

    fn stated_length(self, file: &[u8]) -> Result<u64, FileError> {
        let least = (HEADER + TRAILER) as u64;
        if !file
            .iter()
            .zip(MAGIC.iter().chain(&self.tag))
            .all(|(found, expected)| found == expected)
        {
            return Err(Problem::Foreign {
                expected: self.noun,
            }
            .into());
        }
        if file.len() < HEADER {
            return Err(Problem::Cut {
                length: file.len() as u64,
                expected: least,
            }
            .into());
        }
        let (version, length) = (Self::version_of(file), word(&file[16..HEADER]));
        if version > self.version {
            Err(Problem::Newer {
                version,
                supported: self.version,
            }
            .into())
        } else if length > SIZE_LIMIT {
            Err(Problem::TooLarge.into())
        } else if version == 0 || length < least {
            Err(FileError::corrupt("its header is damaged"))
        } else {
            Ok(length)
        }
    }
}

/// Replaces a file so that, whatever happens, it holds either all of the old or all of the new.
pub(crate) fn write_atomically(path: &Path, bytes: &[u8]) -> Result<(), FileError> {
    // Renaming over a link would replace the link, and leave the file behind it stale.
    let target = fs::canonicalize(path).unwrap_or_else(|_| path.to_owned());
    replace(&target, bytes).map_err(|error| FileError::from(error).in_file(path))
}

fn replace(path: &Path, bytes: &[u8]) -> io::Result<()> {
    static DRAFTS: AtomicU32 = AtomicU32::new(0);
    let existing = fs::metadata(path).ok();
    if existing
        .as_ref()
        .is_some_and(|existing| !existing.is_file())
    {
        return Err(io::Error::other("this is not a regular file"));
    }
    let (draft, mut file) = loop {
        let number = DRAFTS.fetch_add(1, Ordering::Relaxed);
        let draft = path.with_file_name(format!(".gamelang-{number}.tmp"));
        match File::create_new(&draft) {
            Err(error) if error.kind() == io::ErrorKind::AlreadyExists => {}
            created => break (draft, created?),
        }
    };
    if let Some(existing) = existing {
        // Not every file system keeps permissions, and the content matters more.
        _ = file.set_permissions(existing.permissions());
    }
    let written = file.write_all(bytes).and_then(|()| file.sync_all());
    drop(file);
    written
        .and_then(|()| fs::rename(&draft, path))
        .inspect_err(|_| _ = fs::remove_file(&draft))
}

/// `absorb` is a bijection of either argument, so a change within one word never goes unseen.
fn checksum(bytes: &[u8]) -> u64 {
    bytes.chunks(8).map(word).fold(0, absorb)
}

/// Up to eight bytes, lowest first.
fn word(bytes: &[u8]) -> u64 {
    bytes
        .iter()
        .rev()
        .fold(0, |word, byte| word << 8 | u64::from(*byte))
}
