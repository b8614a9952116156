//! For each tile, a list of the points that a search from within it may reach. They are appended in
//! spawn order, so no search sorts what it finds.

use std::ops::Range;

use glam::Vec3;

use super::layout::{Bounds, LOAD, Layout, next};
use crate::List;

/// With more points the lists outgrow the cache, and are better filled one row of tiles at a time.
const MAX_DIRECT: usize = if cfg!(test) { 200 } else { 60_000 };

#[derive(Default)]
pub(super) struct Tiles {
    pub(super) layout: Layout,
    pub(super) has_depth: bool,
    /// The largest radius that they can serve.
    pub(super) reach: f32,
    /// Where each tile's list starts, and where the last one ends.
    starts: Vec<u32>,
    /// They hold *places*: the positions in `rows`, or the ranks if that is empty.
    pub(super) lists: List<u32>,
    /// For each row of tiles, the rank and the first tile of each point that it reaches.
    rows: Vec<(u32, u32)>,
    row_starts: Vec<u32>,
    /// By rank.
    corners: Vec<u32>,
    counts: Vec<u32>,
}

impl Tiles {
    /// Makes them anew, for searches of up to this radius.
    pub(super) fn fill(&mut self, radius: f32, points: &[Vec3], has_depth: bool) {
        self.has_depth = has_depth;
        let (bounds, finest) = (
            Bounds::of(points),
            f64::from(radius.max(resolution(points))),
        );
        // Where points are far apart, larger tiles keep them from wrapping onto each other. But
        // they may be in clusters.
        let unwrapped = bounds.unwrapped(finest);
        self.count(unwrapped, &bounds, points);
        let pairs = || {
            self.counts
                .iter()
                .map(|it| u64::from(*it).pow(2))
                .sum::<u64>()
        };
        if unwrapped > finest && pairs() > (4 * LOAD * points.len()) as u64 {
            self.count(finest, &bounds, points);
        }
        self.append();
    }

    /// Whether they were filled a row at a time, so that places are not ranks.
    #[inline(always)]
    pub(super) fn has_rows(&self) -> bool {
        !self.rows.is_empty()
    }

    #[inline(always)]
    pub(super) fn rank(&self, place: u32) -> u32 {
        self.rows.get(place as usize).map_or(place, |it| it.0)
    }

    /// Turns the places in the lists into ranks.
    pub(super) fn use_ranks(&mut self) {
        if self.has_rows() {
            let mut lists = std::mem::take(&mut self.lists);
            (lists.make_mut().iter_mut()).for_each(|place| *place = self.rank(*place));
            self.lists = lists;
        }
    }

    /// The places of the points that these rows of tiles reach, if there are rows.
    pub(super) fn places(&self, rows: Range<usize>) -> Range<usize> {
        let start = |row| {
            self.row_starts
                .get(row)
                .map_or(self.rows.len(), |it| *it as usize)
        };
        start(rows.start)..start(rows.end)
    }

    /// Copies each point's value into each of its places, if there are rows.
    pub(super) fn place<T: Copy>(&self, by_rank: &[T], by_place: &mut Vec<T>) {
        by_place.resize(self.rows.len(), by_rank[0]);
        let (mut ends, placed) = (self.row_starts.clone(), &mut by_place[..]);
        let (layout, entries) = (
            self.layout,
            by_rank.iter().zip(self.corners.iter().copied()),
        );
        spread(entries, &layout.fields()[1..], |value, tile| {
            placed[advance(&mut ends[layout.row(tile)])] = *value;
        });
    }

    /// Where a tile's list is.
    #[inline(always)]
    pub(super) fn range(&self, tile: u32) -> Option<Range<usize>> {
        let [start, end] = self.starts.get(tile as usize..)?.first_chunk()?;
        Some(*start as usize..*end as usize)
    }

    /// Finds each point's corner, and counts the points of each.
    fn count(&mut self, radius: f64, bounds: &Bounds, points: &[Vec3]) {
        let (layout, corners) = (Layout::new(radius, bounds), &mut self.corners);
        (self.layout, self.reach) = (layout, radius as f32);
        layout.corners(points, self.has_depth, sized(corners, points.len()));
        self.counts.clear();
        let counts = sized(&mut self.counts, layout.count());
        corners.iter().for_each(|it| counts[*it as usize] += 1);
    }

    fn append(&mut self) {
        let (layout, fields, counts) = (self.layout, self.layout.fields(), &mut self.counts);
        // A list is as long as the counts of the corners that lead to it.
        for &field in &fields {
            let step = 1 << field.trailing_zeros();
            self.starts.clone_from(counts);
            let rings = counts.chunks_mut(field as usize + step);
            for (ring, before) in rings.zip(self.starts.chunks(field as usize + step)) {
                let ((first, rest), (others, last)) =
                    (ring.split_at_mut(step), before.split_at(field as usize));
                first
                    .iter_mut()
                    .zip(last)
                    .for_each(|(sum, count)| *sum += count);
                rest.iter_mut()
                    .zip(others)
                    .for_each(|(sum, count)| *sum += count);
            }
        }
        // Each list's cursor ends up as the start of the next.
        let starts = sized(&mut self.starts, counts.len() + 1);
        starts[0] = 0;
        let (mut total, cursors) = (0, &mut starts[1..]);
        for (cursor, count) in cursors.iter_mut().zip(&*counts) {
            (*cursor, total) = (total, total + count);
        }
        let lists = sized(self.lists.make_mut(), total as usize);
        let entries = (0..).zip(self.corners.iter().copied());
        match fields[..] {
            [along, ref across @ ..] if self.corners.len() > MAX_DIRECT => {
                let rows = sized(&mut self.rows, lists.len() / 2);
                let mut ends =
                    Vec::from_iter(cursors.iter().step_by(along as usize + 1).map(|it| it / 2));
                self.row_starts.clone_from(&ends);
                spread(entries, across, |rank, tile| {
                    rows[advance(&mut ends[layout.row(tile)])] = (rank, tile);
                });
                spread(
                    (0..).zip(rows.iter().map(|it| it.1)),
                    &[along],
                    |place, tile| {
                        lists[advance(&mut cursors[tile as usize])] = place;
                    },
                );
            }
            _ => {
                self.rows.clear();
                spread(entries, &fields, |rank, tile| {
                    lists[advance(&mut cursors[tile as usize])] = rank;
                });
            }
        }
    }
}

/// Visits each value with its tile, and with those that follow that along the axes of these fields.
#[inline(always)]
fn spread<T: Copy>(
    entries: impl Iterator<Item = (T, u32)>,
    fields: &[u32],
    mut visit: impl FnMut(T, u32),
) {
    let two = |tile, field| [tile, next(tile, field)];
    // Each arm is a loop of its own, with the inner ones unrolled.
    macro_rules! each {
        ($value:ident $tile:ident) => { visit($value, $tile) };
        ($value:ident $tile:ident $field:ident $($rest:ident)*) => {
            for $tile in two($tile, $field) { each!($value $tile $($rest)*) }
        };
    }
    match *fields {
        [] => {
            for (value, tile) in entries {
                each!(value tile)
            }
        }
        [x] => {
            for (value, tile) in entries {
                each!(value tile x)
            }
        }
        [x, y] => {
            for (value, tile) in entries {
                each!(value tile y x)
            }
        }
        [x, y, z, ..] => {
            for (value, tile) in entries {
                each!(value tile z y x)
            }
        }
    }
}

/// About the least gap that a usual point's coordinates can tell. Smaller tiles separate nothing.
fn resolution(points: &[Vec3]) -> f32 {
    let mut sizes: [f32; 9] = std::array::from_fn(|sample| {
        let point = points.get(sample * points.len() / 9);
        point.map_or(0.0, |it| it.abs().max_element())
    });
    sizes.sort_unstable_by(f32::total_cmp);
    (sizes[4].min(f32::MAX) * f32::EPSILON).max(f32::MIN_POSITIVE)
}

#[inline(always)]
pub(super) fn advance(cursor: &mut u32) -> usize {
    *cursor += 1;
    *cursor as usize - 1
}

/// The list with this length, to be written over.
pub(super) fn sized<T: Copy + Default>(list: &mut Vec<T>, length: usize) -> &mut [T] {
    list.resize(length, T::default());
    list
}
