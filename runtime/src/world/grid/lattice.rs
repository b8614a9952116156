//! Points sorted into cells of one size. The cells wrap around, so they need no bounds.

use std::ops::Range;

use glam::{Vec3, Vec4};

use super::point::Point;
use super::ranks::Ranks;
use crate::EntityId;

/// A cell's size along each axis, in radii. A search meets two cells along `y` and `z`. Along `x`
/// it reads one stretch of memory however many it meets, so those can be narrow.
const CELL_SHAPE: [f32; 3] = [0.5, 2.001, 2.001];
/// How many points are compared at once.
const LANES: usize = 16;

pub(super) struct Lattice {
    axes: [Axis; 3],
    /// Where each cell starts in the lists below, and where the last one ends.
    starts: Vec<u32>,
    /// The points by cell: each coordinate, and the rank. Each has `LANES` to spare.
    coordinates: [Vec<f32>; 3],
    ranks: Vec<u32>,
}

#[derive(Clone, Copy)]
struct Axis {
    origin: f32,
    cells_per_unit: f32,
    /// A power of two. Cells that lie this far apart share their points.
    count: u32,
}

/// What a search looks for.
#[derive(Clone, Copy)]
pub(super) struct Sphere {
    pub(super) centre: Vec3,
    pub(super) radius: f32,
    /// The largest square of a distance that counts as inside.
    pub(super) limit: f32,
}

impl Lattice {
    /// Cells for searches of about this radius.
    pub(super) fn new<V: Point>(radius: f32, points: &[(EntityId, Vec3)]) -> Self {
        Self::with_cells::<V>(CELL_SHAPE.map(|shape| shape * radius), points)
    }

    /// Like [`Self::new`], but no cell is narrower than the usual gap between two coordinates.
    /// Narrower ones separate no more points, and wrap rows of evenly spaced points onto each
    /// other.
    pub(super) fn fitted<V: Point>(radius: f32, points: &[(EntityId, Vec3)]) -> Self {
        Self::with_cells::<V>(Self::fitting_sizes(radius, points), points)
    }

    fn fitting_sizes(radius: f32, points: &[(EntityId, Vec3)]) -> [f32; 3] {
        [0, 1, 2].map(|along| {
            let mut sorted = Vec::from_iter(points.iter().map(|(_, point)| point[along]));
            sorted.sort_unstable_by(f32::total_cmp);
            let gaps = sorted.windows(2).map(|pair| pair[1] - pair[0]);
            let mut gaps = Vec::from_iter(gaps.filter(|gap| *gap > 0.0 && gap.is_finite()));
            gaps.sort_unstable_by(f32::total_cmp);
            let median = gaps.get(gaps.len() / 2).copied().unwrap_or(1.0);
            // The golden ratio shares no period with the points' spacing.
            (CELL_SHAPE[along] * radius).max(median * 1.618_034)
        })
    }

    /// Fills the empty list with the ranks inside, rising, if the sphere meets just two short
    /// stretches. Most do, and this needs no loop with an unpredictable end.
    #[inline(always)]
    pub(super) fn search_quickly<V: Point>(&self, sphere: Sphere, found: &mut Ranks) -> bool {
        let [(left, width), (top, height), (front, depth)] = self.spans::<V>(sphere);
        if (height, depth) != (2, 1) || left + width > self.axes[0].count {
            return false;
        }
        let upper = self.stretch(left..left + width, top, front);
        let lower = self.stretch(left..left + width, top + 1, front);
        if upper.len().max(lower.len()) > LANES {
            return false;
        }
        let hits = self.compare::<V>(upper.clone(), sphere.centre, sphere.limit)
            | self.compare::<V>(lower.clone(), sphere.centre, sphere.limit) << LANES;
        let mut ranks = [0; 2 * LANES];
        ranks[..LANES].copy_from_slice(&self.ranks[upper.start..][..LANES]);
        ranks[LANES..].copy_from_slice(&self.ranks[lower.start..][..LANES]);
        found.set_to_chosen(&ranks, hits);
        true
    }

    /// Searches any sphere. Gives the number of stretches and points that it looked at.
    #[inline]
    pub(super) fn search<V: Point>(&self, sphere: Sphere, found: &mut Ranks) -> usize {
        let [(left, width), (top, height), (front, depth)] = self.spans::<V>(sphere);
        let (right, mut work) = (self.axes[0].count.min(left + width), 0);
        for z in front..front + depth {
            for y in top..top + height {
                for cells in [left..right, 0..left + width - right] {
                    let stretch = self.stretch(cells, y, z);
                    work += 1 + stretch.len();
                    self.add_near::<V>(stretch, sphere.centre, sphere.limit, found);
                }
            }
        }
        found.sort();
        work
    }

    fn with_cells<V: Point>(sizes: [f32; 3], points: &[(EntityId, Vec3)]) -> Self {
        let axes @ [across, down, deep] = axes(sizes, points);
        let cell_of = |(_, point): &(_, Vec3)| {
            let z = if V::HAS_DEPTH {
                deep.wrapped(deep.cell(point.z))
            } else {
                0
            };
            let row = z * down.count + down.wrapped(down.cell(point.y));
            row * across.count + across.wrapped(across.cell(point.x))
        };
        let mut places = Vec::from_iter(points.iter().map(cell_of));
        let mut starts = vec![0; (across.count * down.count * deep.count) as usize + 1];
        places.iter().for_each(|cell| starts[*cell as usize] += 1);
        let mut sum = 0;
        for start in &mut starts {
            sum += *start;
            *start = sum;
        }
        for place in &mut places {
            let start = &mut starts[*place as usize];
            *start -= 1;
            *place = *start;
        }
        let mut ranks = vec![0; points.len() + LANES];
        (places.iter().zip(0..)).for_each(|(place, rank)| ranks[*place as usize] = rank);
        let coordinates = [0, 1, 2].map(|along| match along {
            2 if !V::HAS_DEPTH => Vec::new(),
            _ => (ranks.iter())
                .map(|rank| points.get(*rank as usize).map_or(0.0, |it| it.1[along]))
                .collect(),
        });
        Self {
            axes,
            starts,
            coordinates,
            ranks,
        }
    }

    #[inline(always)]
    fn spans<V: Point>(&self, Sphere { centre, radius, .. }: Sphere) -> [(u32, u32); 3] {
        // A little further, since `distance` rounds.
        let reach = radius * 1.000_01 + f32::MIN_POSITIVE;
        let span = |along: usize| self.axes[along].span(centre[along], reach);
        let deep = if V::HAS_DEPTH { span(2) } else { (0, 1) };
        [span(0), span(1), deep]
    }

    /// The points in some cells of one row.
    #[inline(always)]
    fn stretch(&self, cells: Range<u32>, y: u32, z: u32) -> Range<usize> {
        let [across, down, deep] = &self.axes;
        let row = (deep.wrapped(z) * down.count + down.wrapped(y)) * across.count;
        self.starts[(row + cells.start) as usize] as usize
            ..self.starts[(row + cells.end) as usize] as usize
    }

    #[inline(never)]
    fn add_near<V: Point>(&self, stretch: Range<usize>, at: Vec3, limit: f32, found: &mut Ranks) {
        for start in stretch.clone().step_by(LANES) {
            let mut hits = self.compare::<V>(start..stretch.end.min(start + LANES), at, limit);
            while hits != 0 {
                found.push(self.ranks[start + hits.trailing_zeros() as usize]);
                hits &= hits - 1;
            }
        }
    }

    /// A bit for each of at most `LANES` points, set if its squared distance is within the limit.
    /// The sum is that of `distance`, term for term.
    #[inline(always)]
    fn compare<V: Point>(&self, points: Range<usize>, at: Vec3, limit: f32) -> u32 {
        let mut sums = [Vec4::ZERO; LANES / 4];
        for along in 0..2 + usize::from(V::HAS_DEPTH) {
            let fours = self.coordinates[along][points.start..][..LANES]
                .as_chunks()
                .0;
            for (sum, four) in sums.iter_mut().zip(fours) {
                let gap = Vec4::from_array(*four) - at[along];
                *sum = if along == 0 {
                    gap * gap
                } else {
                    *sum + gap * gap
                };
            }
        }
        let mut hits = 0;
        for (position, sum) in sums.iter().enumerate() {
            hits |= sum.cmple(Vec4::splat(limit)).bitmask() << (4 * position);
        }
        hits & ((1 << points.len()) - 1)
    }
}

/// As many cells as the points spread over, within a few for each point.
fn axes(sizes: [f32; 3], points: &[(EntityId, Vec3)]) -> [Axis; 3] {
    let bounds =
        |(low, high): (Vec3, Vec3), (_, point): &(_, Vec3)| (point.min(low), point.max(high));
    let (low, high) = points.iter().fold((Vec3::MAX, Vec3::MIN), bounds);
    let most = (4 * points.len()).clamp(1, 1 << 24) as u32;
    let mut axes = [0, 1, 2].map(|along| {
        let cells_per_unit = sizes[along].recip().min(f32::MAX);
        let spread = (high[along] - low[along]) * cells_per_unit;
        // Searches at the edge reach beyond the points, and should not wrap around.
        let margin = if spread > 0.0 {
            2.0 / CELL_SHAPE[along]
        } else {
            0.0
        };
        let origin = low[along] - margin / cells_per_unit;
        // Counting from a stray point far away would cost the others their precision.
        let is_compact = spread < most as f32 && origin.is_finite();
        Axis {
            origin: if is_compact { origin } else { 0.0 },
            cells_per_unit,
            count: ((spread + 2.0 * margin + 1.0) as u32)
                .clamp(1, most)
                .next_power_of_two(),
        }
    });
    while axes.iter().map(|it| u128::from(it.count)).product::<u128>() > 2 * u128::from(most) {
        let longest = axes.iter_mut().max_by_key(|it| it.count);
        longest.into_iter().for_each(|it| it.count /= 2);
    }
    axes
}

impl Axis {
    /// Never decreases as `along` grows, which is all that a search relies on.
    #[inline(always)]
    fn cell(&self, along: f32) -> u32 {
        (((along - self.origin) * self.cells_per_unit) as i32).cast_unsigned() ^ 1 << 31
    }

    #[inline(always)]
    fn wrapped(&self, cell: u32) -> u32 {
        cell & (self.count - 1)
    }

    /// The first cell within reach, wrapped, and how many there are without repeats.
    #[inline(always)]
    fn span(&self, centre: f32, reach: f32) -> (u32, u32) {
        let (first, last) = (self.cell(centre - reach), self.cell(centre + reach));
        (
            self.wrapped(first),
            last.abs_diff(first).min(self.count - 1) + 1,
        )
    }
}
