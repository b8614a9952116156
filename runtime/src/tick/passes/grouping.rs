//! An order for a machine's turns in which those in one state follow each other. Their branches are
//! then predicted, which halves the time when the states are mixed.

use std::hash::{Hash, Hasher};

/// The rows that are grouped together. They stay in the cache until their turns come.
pub(crate) const BLOCK: usize = 256;

/// A number for the variant of an enum.
#[inline(always)]
pub fn group_of<T>(value: &T) -> u8 {
    struct FirstBytes(u8);

    impl Hasher for FirstBytes {
        #[inline(always)]
        fn write(&mut self, bytes: &[u8]) {
            self.0 |= bytes.first().unwrap_or(&0) | bytes.last().unwrap_or(&0);
        }

        fn finish(&self) -> u64 {
            self.0.into()
        }
    }

    let mut number = FirstBytes(0);
    std::mem::discriminant(value).hash(&mut number);
    number.0
}

/// Fills `order` from its start with the first `count` positions, those whose groups agree in the
/// lowest three bits together. It works on bit masks, since a branch for each row would cost all
/// that the order saves.
pub(crate) fn arrange(groups: &[u8; BLOCK], count: usize, order: &mut [u8; 2 * BLOCK]) {
    const LOWEST_BITS: u64 = 0x0101_0101_0101_0101;
    // Multiplying by this moves those eight bits into the top byte.
    const GATHER: u64 = 0x0102_0408_1020_4080;
    let mut planes = [[0_u64; 3]; BLOCK / 64];
    for (byte, eight) in groups.as_chunks().0.iter().enumerate() {
        for (bit, plane) in planes[byte / 8].iter_mut().enumerate() {
            let bits = u64::from_le_bytes(*eight) >> bit & LOWEST_BITS;
            *plane |= bits.wrapping_mul(GATHER) >> 56 << (byte % 8 * 8);
        }
    }
    let mut filled = 0;
    for group in 0..8_u64 {
        for (word, planes) in planes.iter().enumerate() {
            let rows = count.saturating_sub(64 * word).min(64) as u32;
            let agrees =
                |mask, bit: usize| mask & (planes[bit] ^ (group >> bit & 1).wrapping_sub(1));
            let mut mask = (0..3).fold(u64::MAX.unbounded_shr(64 - rows), agrees);
            let mut next = filled;
            filled += mask.count_ones() as usize;
            // What this writes too many is overwritten, or lies beyond `count`.
            while mask != 0 {
                for place in &mut order[next % BLOCK..][..16] {
                    *place = (64 * word as u32 + mask.trailing_zeros()) as u8;
                    mask &= mask.wrapping_sub(1);
                }
                next += 16;
            }
        }
    }
}

#[test]
fn each_row_comes_once_and_with_its_group() {
    for (count, kinds) in [(0, 3), (1, 3), (65, 2), (200, 11), (BLOCK, 1), (BLOCK, 6)] {
        let groups = std::array::from_fn(|row| (row * row / 7 % kinds) as u8);
        let mut order = [0; 2 * BLOCK];
        arrange(&groups, count, &mut order);
        let mut expected = Vec::from_iter((0..count).map(|row| row as u8));
        expected.sort_by_key(|row| groups[*row as usize] % 8);
        assert_eq!(order[..count], expected);
    }
}
