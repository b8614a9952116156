//! Lists of a block's rows by group, such as by the state of a machine. The turns of one group take
//! the same way through the code, so their branches are predicted, or lanes need none.

use std::hash::{Hash, Hasher};

use fearless_simd::prelude::*;
use fearless_simd::{Level, dispatch, u8x32};

/// The rows that are grouped together. They stay in the cache until their turns come, and a byte
/// can count them.
pub(crate) const BLOCK: usize = 248;

/// The position of an enum's variant.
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

/// The rows whose groups are compared at once.
pub(super) const CHUNK: usize = 32;

/// As many as the compiler makes at most.
pub(super) const MOST_GROUPS: usize = 32;

/// The rows of each group, counted from the start of the block.
pub(super) struct Lists {
    rows: [[u8; 256 + 8]; MOST_GROUPS],
    lengths: [u8; MOST_GROUPS],
}

/// For each byte, the positions of its bits, one in each of the first bytes.
static POSITIONS: [u64; 256] = {
    let (mut table, mut bits) = ([0; 256], 1_usize);
    while bits < 256 {
        table[bits] = table[bits & (bits - 1)] << 8 | bits.trailing_zeros() as u64;
        bits += 1;
    }
    table
};

impl Lists {
    pub(super) const EMPTY: Self = Self {
        rows: [[0; _]; _],
        lengths: [0; _],
    };

    /// Lists the first `count` rows by the group that each has. It works on bit masks, since a
    /// branch for each row would cost all that groups save.
    pub(super) fn fill(
        &mut self,
        group_of_row: &mut [u8; 256 + CHUNK],
        count: usize,
        groups: usize,
    ) {
        group_of_row[count..][..CHUNK].fill(u8::MAX);
        let chunks = &group_of_row.as_chunks().0[..count.div_ceil(CHUNK)];
        dispatch!(Level::new(), simd => self.fill_with(simd, chunks, groups));
    }

    #[inline(always)]
    fn fill_with<S: Simd>(&mut self, simd: S, chunks: &[[u8; CHUNK]], groups: usize) {
        const EACH_BYTE: u64 = u64::MAX / 255;
        for (group, (rows, length)) in self
            .rows
            .iter_mut()
            .zip(&mut self.lengths)
            .take(groups)
            .enumerate()
        {
            let (mut filled, mut first) = (0_u8, 0);
            for chunk in chunks {
                let mask = u8x32::from_slice(simd, chunk)
                    .simd_eq(group as u8)
                    .to_bitmask();
                if mask != 0 {
                    for (eighth, bits) in (0..).zip((mask as u32).to_le_bytes()) {
                        // What this writes too many is overwritten, or lies beyond the list.
                        let positions =
                            POSITIONS[usize::from(bits)] + first + 8 * eighth * EACH_BYTE;
                        rows[filled.into()..][..8].copy_from_slice(&positions.to_le_bytes());
                        filled += bits.count_ones() as u8;
                    }
                }
                first = first.wrapping_add(CHUNK as u64 * EACH_BYTE);
            }
            *length = filled;
        }
    }

    #[inline(always)]
    pub(super) fn get(&self, group: usize) -> &[u8] {
        &self.rows[group][..self.lengths[group].into()]
    }
}

#[test]
fn each_row_comes_once_and_with_its_group() {
    let mut lists = Lists::EMPTY;
    for (count, groups) in [(0, 3), (1, 3), (200, 11), (BLOCK, 1), (BLOCK, 32), (65, 8)] {
        let mut group_of_row = std::array::from_fn(|row| (row * row / 7 % groups) as u8);
        lists.fill(&mut group_of_row, count, groups);
        let mut expected = Vec::from_iter((0..count).map(|row| row as u8));
        expected.sort_by_key(|row| group_of_row[usize::from(*row)]);
        let listed = (0..groups).flat_map(|group| lists.get(group));
        assert!(listed.eq(&expected));
    }
}
