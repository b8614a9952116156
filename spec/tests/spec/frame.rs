//! The frame around a save or a recording, as `docs/saves.md` describes it.

use gamelang_builtins::random::absorb;

/// Puts the right length into a file's header, and the right checksum after it.
pub fn sealed(content: &[u8]) -> Vec<u8> {
    let length = content.len() as u64 + 8;
    let file = [&content[..16], &length.to_le_bytes(), &content[24..]].concat();
    let word =
        |bytes: &[u8]| (bytes.iter().rev()).fold(0, |word, byte| word << 8 | u64::from(*byte));
    let checksum = file.chunks(8).map(word).fold(0, absorb);
    [&file[..], &checksum.to_le_bytes()].concat()
}
