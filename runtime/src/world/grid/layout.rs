//! How space is cut into tiles. They wrap around, so they need no bounds.
//!
//! A tile is two radii wide. So a search from anywhere in it reaches half a tile beyond, and a
//! point can be reached from just two tiles along each axis.

use glam::{DVec3, Vec3, Vec3A};

use crate::simd::{self, Vectorised};

/// Half a tile, in radii. A little more than one allows for rounding, and keeps evenly spaced
/// points from wrapping onto each other.
const HALF: f64 = 1.0137;
/// The points for each tile, at least, where they are spread evenly.
pub(super) const LOAD: usize = 4;
/// Points that are more halves than this from the origin count as being here. Up to here the
/// arithmetic is out by less than a thousandth of a half.
const FURTHEST: f64 = (1_u64 << 40) as f64;

#[derive(Clone, Copy, Default)]
pub(super) struct Layout {
    origin: DVec3,
    halves_per_unit: f64,
    /// For each axis, the bits of a tile's number that tell its place along that, and the lowest
    /// of them.
    fields: [u32; 3],
    shifts: [u32; 3],
    /// How many bits the first field has that has any.
    row_shift: u32,
}

/// The box around some points, and how many tiles they may have.
pub(super) struct Bounds {
    low: DVec3,
    size: DVec3,
    most_tiles: f64,
}

impl Bounds {
    pub(super) fn of(points: &[Vec3]) -> Self {
        let widen = |(low, high): (Vec3A, Vec3A), point: &Vec3| {
            (low.min(point.to_vec3a()), high.max(point.to_vec3a()))
        };
        let (low, high) = points.iter().fold((Vec3A::MAX, Vec3A::MIN), widen);
        let [low, high] = [low, high].map(|it| it.max(Vec3A::MIN).min(Vec3A::MAX).as_dvec3());
        Self {
            low,
            size: (high - low).max(DVec3::ZERO),
            most_tiles: (points.len() / LOAD).max(1) as f64,
        }
    }

    /// The least radius, from this one up, whose tiles need not wrap around.
    pub(super) fn unwrapped(&self, radius: f64) -> f64 {
        let mut radius = radius.max(self.size.max_element() / (2.0 * HALF * self.most_tiles));
        while self.tiles(radius).element_product() > self.most_tiles {
            radius *= 1.125;
        }
        radius
    }

    /// How many tiles the points reach along each axis. Two would have the same list.
    fn tiles(&self, radius: f64) -> DVec3 {
        (self.size / (2.0 * HALF * radius)).map(|it| if it > 2.0 { it + 2.0 } else { 1.0 })
    }
}

impl Layout {
    /// Tiles for searches of up to this radius, which is more than zero.
    pub(super) fn new(radius: f64, bounds: &Bounds) -> Self {
        let needed = bounds.tiles(radius).min(DVec3::splat(bounds.most_tiles));
        let mut counts = needed.as_uvec3().to_array().map(u32::next_power_of_two);
        let used = |counts: [u32; 3]| needed.min(counts.map(f64::from).into()).element_product();
        while used(counts) > bounds.most_tiles {
            counts.iter_mut().max().into_iter().for_each(|it| *it /= 2);
        }
        let [across, down, _] = counts.map(u32::trailing_zeros);
        let (shifts, half) = ([0, across, across + down], HALF * radius);
        // Counting from a stray point far away would cost the others their precision.
        let is_compact = bounds.size.cmplt(DVec3::splat(half * FURTHEST));
        Self {
            origin: DVec3::select(is_compact, bounds.low - half, DVec3::ZERO),
            halves_per_unit: half.recip(),
            fields: [0, 1, 2].map(|along| (counts[along] - 1) << shifts[along]),
            shifts,
            row_shift: counts
                .into_iter()
                .find(|it| *it > 1)
                .map_or(0, u32::trailing_zeros),
        }
    }

    pub(super) fn count(&self) -> usize {
        self.fields.iter().sum::<u32>() as usize + 1
    }

    /// The fields of the axes that have more than one tile.
    pub(super) fn fields(&self) -> Vec<u32> {
        self.fields.into_iter().filter(|it| *it != 0).collect()
    }

    /// The row that a tile is in. Those of one row have numbers that follow each other.
    #[inline(always)]
    pub(super) fn row(&self, tile: u32) -> usize {
        (tile >> self.row_shift) as usize
    }

    /// The tile that a point is in.
    #[inline(always)]
    pub(super) fn home<const AXES: usize>(&self, point: Vec3) -> u32 {
        self.tile::<AXES>(point, 0)
    }

    /// The same for many points.
    pub(super) fn homes(&self, points: &[Vec3], has_depth: bool, tiles: &mut [u32]) {
        simd::widest(Locate {
            layout: *self,
            back: 0,
            has_depth,
            points,
            tiles,
        });
    }

    /// For each point, the first of the tiles from which it can be reached.
    pub(super) fn corners(&self, points: &[Vec3], has_depth: bool, tiles: &mut [u32]) {
        simd::widest(Locate {
            layout: *self,
            back: 1,
            has_depth,
            points,
            tiles,
        });
    }

    #[inline(always)]
    fn tile<const AXES: usize>(&self, point: Vec3, back: u32) -> u32 {
        // Adding this rounds a number into the low bits, where a cast would test for overflow.
        const ROUND: f64 = (3_u64 << 51) as f64;
        (0..AXES).fold(0, |tile, along| {
            let half = (f64::from(point[along]) - self.origin[along]) * self.halves_per_unit;
            let half = if half > -FURTHEST { half } else { -FURTHEST };
            let half = if half < FURTHEST { half } else { FURTHEST };
            let place = ((half + ROUND).to_bits() as u32).wrapping_sub(back) / 2;
            tile | (place << self.shifts[along]) & self.fields[along]
        })
    }
}

/// Finds the tile that lies `back` halves before each point.
struct Locate<'a> {
    layout: Layout,
    back: u32,
    has_depth: bool,
    points: &'a [Vec3],
    tiles: &'a mut [u32],
}

impl Vectorised for Locate<'_> {
    type Output = ();

    #[inline(always)]
    fn run<W>(self) {
        let pairs = self.tiles.iter_mut().zip(self.points);
        if self.has_depth {
            for (tile, point) in pairs {
                *tile = self.layout.tile::<3>(*point, self.back);
            }
        } else {
            for (tile, point) in pairs {
                *tile = self.layout.tile::<2>(*point, self.back);
            }
        }
    }
}

/// The next tile along the axis that has this field.
#[inline(always)]
pub(super) fn next(tile: u32, field: u32) -> u32 {
    tile & !field | (tile | !field).wrapping_add(1) & field
}
