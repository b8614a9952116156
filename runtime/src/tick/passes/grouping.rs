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
const CHUNK: usize = 32;

/// As many as the compiler makes at most.
const MOST_GROUPS: usize = 32;

/// The rows of each group, counted from the start of the block. They are listed anew only if a row
/// has another group than last time, which is seldom so in a small table.
pub(super) struct Lists {
    group_of_row: [u8; 256 + CHUNK],
    /// How many rows are listed, one group after another.
    count: usize,
    rows: [u8; 256 + 8],
    /// Each group that has rows, with where they start and end.
    groups: [[u8; 3]; MOST_GROUPS],
    group_count: usize,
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
        group_of_row: [0; _],
        count: 0,
        rows: [0; _],
        groups: [[0; _]; _],
        group_count: 0,
    };

    /// Lists the first `count` rows. `group` gives numbers below `groups`.
    #[inline(always)]
    pub(super) fn fill(&mut self, count: usize, groups: usize, group: impl Fn(usize) -> u8) {
        let mut changed = u8::from(count != self.count);
        for (row, known) in self.group_of_row[..count.min(BLOCK)].iter_mut().enumerate() {
            changed |= std::mem::replace(known, group(row)) ^ *known;
        }
        if changed != 0 {
            self.list(count, groups);
        }
    }

    fn list(&mut self, count: usize, groups: usize) {
        self.group_of_row[count..][..CHUNK].fill(u8::MAX);
        (self.count, self.group_count) = (count, 0);
        dispatch!(Level::new(), simd => self.list_with(simd, groups));
    }

    /// It works on bit masks, since a branch for each row would cost all that groups save.
    #[inline(always)]
    fn list_with<S: Simd>(&mut self, simd: S, groups: usize) {
        const EACH_BYTE: u64 = u64::MAX / 255;
        let chunks = &self.group_of_row.as_chunks::<CHUNK>().0[..self.count.div_ceil(CHUNK)];
        let mut end = 0_usize;
        // Group 0 is often empty, and then the others take all rows before its turn comes.
        for group in (0..groups.min(MOST_GROUPS) as u8).rev() {
            if end == self.count {
                break;
            }
            let (start, mut first) = (end, 0_u64);
            for chunk in chunks {
                let mask = u8x32::from_slice(simd, chunk).simd_eq(group).to_bitmask();
                for bits in (mask as u32).to_le_bytes() {
                    // What this writes too many is overwritten, or lies beyond the lists.
                    let positions = POSITIONS[usize::from(bits)] + first;
                    self.rows[end % 256..][..8].copy_from_slice(&positions.to_le_bytes());
                    end += bits.count_ones() as usize;
                    first = first.wrapping_add(8 * EACH_BYTE);
                }
            }
            if end > start {
                self.groups[self.group_count] = [group, start as u8, end as u8];
                self.group_count += 1;
            }
        }
        assert_eq!(end, self.count, "each row has one of the groups");
    }

    /// How many groups have rows.
    #[inline(always)]
    pub(super) fn len(&self) -> usize {
        self.group_count
    }

    /// One of those, and its rows.
    #[inline(always)]
    pub(super) fn get(&self, position: usize) -> (usize, &[u8]) {
        let [group, start, end] = self.groups[position].map(usize::from);
        (group, &self.rows[start..end])
    }
}

#[test]
fn each_row_comes_once_and_with_its_group() {
    let mut lists = Lists::EMPTY;
    let cases = [
        (0, 3),
        (1, 3),
        (200, 11),
        (200, 11),
        (65, 11),
        (65, 8),
        (BLOCK, 1),
        (BLOCK, 32),
    ];
    for (count, groups) in cases {
        let group = |row: usize| (row * row / 7 % groups) as u8;
        lists.fill(count, groups, group);
        let mut expected = Vec::from_iter((0..count).map(|row| (group(row).into(), row as u8)));
        expected.sort_by_key(|(group, row): &(usize, u8)| (!group, *row));
        let listed = (0..lists.len()).map(|position| lists.get(position));
        let listed = listed.flat_map(|(group, rows)| rows.iter().map(move |row| (group, *row)));
        assert!(listed.eq(expected));
    }
}
