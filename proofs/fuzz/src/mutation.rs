//! Damages a file and mends its frame, since the checksum would else stop every change.
//!
//! The mending is done here and not in the targets, so that a finding is a file like any other.

use fastrand::Rng;
use gamelang_builtins::random::absorb;
use libfuzzer_sys::fuzzer_mutate;

const HEADER: usize = 24;
const TRAILER: usize = 8;

/// Changes the file in `buffer[..length]`, and gives its new length. Now and then it starts afresh
/// from a `sound` file.
pub fn mutate(
    buffer: &mut [u8],
    length: usize,
    seed: u32,
    sound: fn(&mut Rng) -> Vec<u8>,
) -> usize {
    let mut random = Rng::with_seed(seed.into());
    if random.u32(..200) == 0 {
        let file = sound(&mut random);
        if let Some(room) = buffer.get_mut(..file.len()) {
            room.copy_from_slice(&file);
            return file.len();
        }
    }
    let length = length.min(buffer.len());
    if length <= HEADER + TRAILER || random.u32(..100) == 0 {
        return fuzzer_mutate(buffer, length, buffer.len());
    }
    // Most of a file is names, and the game comes after them.
    let (end, limit) = (length - TRAILER, buffer.len() - TRAILER);
    let reach = [100, 400, 1200, end][random.usize(..4)];
    let start = end.saturating_sub(reach).max(HEADER);
    let end = start + fuzzer_mutate(&mut buffer[start..limit], end - start, limit - start);
    let file = &mut buffer[..end + TRAILER];
    if let Some(save) = first_state(file) {
        seal(save);
    }
    seal(file);
    file.len()
}

/// The save that a recording starts with.
fn first_state(file: &mut [u8]) -> Option<&mut [u8]> {
    if !file.starts_with(b"GAMELANGRCRD") {
        return None;
    }
    let (length, rest) = postcard::take_from_bytes::<usize>(&file[HEADER..]).ok()?;
    let start = file.len() - rest.len();
    file[start..]
        .get_mut(..length)
        .filter(|_| length >= HEADER + TRAILER)
}

/// Writes the length and the checksum that `docs/saves.md` calls for.
fn seal(file: &mut [u8]) {
    let length = file.len();
    file[16..HEADER].copy_from_slice(&(length as u64).to_le_bytes());
    let (content, trailer) = file.split_at_mut(length - TRAILER);
    let word = |bytes: &[u8]| {
        bytes
            .iter()
            .rfold(0, |word, byte| word << 8 | u64::from(*byte))
    };
    trailer.copy_from_slice(&content.chunks(8).map(word).fold(0, absorb).to_le_bytes());
}
