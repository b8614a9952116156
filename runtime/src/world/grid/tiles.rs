//! For each tile, a list of the points that a search from within it may reach. They are appended in
//! spawn order, so no search sorts what it finds.

use std::ops::Range;

use glam::Vec3;

use super::layout::{Bounds, LOAD, Layout, next};

/// With more points the lists outgrow the cache, and are better filled one row of tiles at a time.
const MAX_DIRECT: usize = if cfg!(test) { 200 } else { 60_000 };

#[derive(Default)]
pub(super) struct Tiles {
    layout: Layout,
    has_depth: bool,
    /// The largest radius that they can serve.
    pub(super) reach: f32,
    /// Where each tile's list starts, and where the last one ends.
    starts: Vec<u32>,
    /// The lists of ranks.
    pub(super) lists: Vec<u32>,
    /// Kept for their memory: each point's corner, a count for each tile, and the rows' points.
    corners: Vec<u32>,
    counts: Vec<u32>,
    rows: Vec<(u32, u32)>,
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
        if self.count(unwrapped, &bounds, points) > 4 * LOAD && unwrapped > finest {
            self.count(finest, &bounds, points);
        }
        self.append();
    }

    /// The tile that a search from here looks at.
    #[inline(always)]
    pub(super) fn home<const AXES: usize>(&self, point: Vec3) -> u32 {
        self.layout.home::<AXES>(point)
    }

    /// Where a tile's list is.
    #[inline(always)]
    pub(super) fn range(&self, tile: u32) -> Range<usize> {
        self.starts[tile as usize] as usize..self.starts[tile as usize + 1] as usize
    }

    /// Finds each point's corner. Gives how many share that with the average point.
    fn count(&mut self, radius: f64, bounds: &Bounds, points: &[Vec3]) -> usize {
        let (layout, corners) = (Layout::new(radius, bounds), &mut self.corners);
        (self.layout, self.reach) = (layout, radius as f32);
        corners.clear();
        match self.has_depth {
            true => corners.extend(points.iter().map(|it| layout.corner::<3>(*it))),
            false => corners.extend(points.iter().map(|it| layout.corner::<2>(*it))),
        }
        self.counts.clear();
        let counts = sized(&mut self.counts, layout.count());
        corners.iter().for_each(|it| counts[*it as usize] += 1);
        let pairs: u64 = counts.iter().map(|it| u64::from(*it).pow(2)).sum();
        (pairs / points.len().max(1) as u64) as usize
    }

    fn append(&mut self) {
        let (fields, counts) = (self.layout.fields(), &mut self.counts);
        // A list is as long as the counts of the corners that lead to it.
        for &field in &fields {
            self.starts.clone_from(counts);
            for (tile, count) in (0..).zip(&self.starts) {
                counts[next(tile, field) as usize] += count;
            }
        }
        // Each list's cursor ends up as the start of the next.
        let starts = sized(&mut self.starts, counts.len() + 1);
        starts[0] = 0;
        let (mut total, cursors) = (0, &mut starts[1..]);
        for (cursor, count) in cursors.iter_mut().zip(&*counts) {
            (*cursor, total) = (total, total + count);
        }
        let lists = sized(&mut self.lists, total as usize);
        let entries = (0..).zip(self.corners.iter().copied());
        match fields[..] {
            [along, ref across @ ..] if self.corners.len() > MAX_DIRECT => {
                let (shift, rows) = (along.count_ones(), sized(&mut self.rows, lists.len() / 2));
                let mut ends = Vec::from_iter(cursors.iter().step_by(1 << shift).map(|it| it / 2));
                spread(entries, across, |rank, tile| {
                    rows[advance(&mut ends[(tile >> shift) as usize])] = (rank, tile);
                });
                spread(rows.iter().copied(), &[along], |rank, tile| {
                    lists[advance(&mut cursors[tile as usize])] = rank;
                });
            }
            _ => spread(entries, &fields, |rank, tile| {
                lists[advance(&mut cursors[tile as usize])] = rank;
            }),
        }
    }
}

/// Visits each rank with its tile, and with those that follow that along the axes of these fields.
#[inline(always)]
fn spread(
    entries: impl Iterator<Item = (u32, u32)>,
    fields: &[u32],
    mut visit: impl FnMut(u32, u32),
) {
    let two = |tile, field| [tile, next(tile, field)];
    let four = |tile, x, y| two(tile, y).map(|tile| two(tile, x));
    let mut all = |rank, tiles: &[u32]| tiles.iter().for_each(|tile| visit(rank, *tile));
    match *fields {
        [] => entries.for_each(|(rank, tile)| all(rank, &[tile])),
        [x] => entries.for_each(|(rank, tile)| all(rank, &two(tile, x))),
        [x, y] => entries.for_each(|(rank, tile)| all(rank, four(tile, x, y).as_flattened())),
        [x, y, z, ..] => entries.for_each(|(rank, tile)| {
            all(
                rank,
                two(tile, z)
                    .map(|tile| four(tile, x, y))
                    .as_flattened()
                    .as_flattened(),
            );
        }),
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
fn advance(cursor: &mut u32) -> usize {
    *cursor += 1;
    *cursor as usize - 1
}

/// The list with this length, to be written over.
pub(super) fn sized<T: Copy + Default>(list: &mut Vec<T>, length: usize) -> &mut [T] {
    list.resize(length, T::default());
    list
}
