//! Reynolds's flocks: each boid steers by the boids that it sees, on a field that wraps.

use std::f32::consts::PI;

use gamelang_runtime::{Game, Vec2, vec2};

use crate::harness::{Peer, Workload, agree};
use crate::simulation::{DT, Simulation, components, new_game};

gamelang_runtime::include_program!(mod boids);

pub const WORKLOAD: Workload = Workload {
    name: "boids",
    turns: BOIDS,
    gamelang: || compiled(BOIDS).after(WARM_UP).sampler(1),
    peers: &[
        Peer::new("grid, with branches", Some(0.7), || {
            Flock::<true>::new(BOIDS).after(WARM_UP).sampler(1)
        }),
        Peer::new("grid, with masks", Some(0.7), || {
            Flock::<false>::new(BOIDS).after(WARM_UP).sampler(1)
        }),
    ],
    check,
};

const BOIDS: usize = 20_000;
const SIGHT: f32 = 20.0;
const PERSONAL_SPACE: f32 = 8.0;
const TOP_SPEED: f32 = 90.0;
/// At the random start.
const NEIGHBOURS: f32 = 20.0;
const WARM_UP: usize = 5;

/// The grids add the neighbours up in another order, which rounds differently.
fn check() -> Result<(), String> {
    let own = components(&mut compiled(300).after(3), |it: &boids::Velocity| it.0);
    let is_close = |own: &Vec2, theirs: &Vec2| own.distance(*theirs) < 0.001;
    agree(
        "the branches",
        &own,
        &Flock::<true>::new(300).after(3).velocities,
        is_close,
    )?;
    agree(
        "the masks",
        &own,
        &Flock::<false>::new(300).after(3).velocities,
        is_close,
    )
}

fn side(count: usize) -> f32 {
    SIGHT * (count as f32 * PI / NEIGHBOURS).sqrt()
}

/// Each boid's position and velocity.
fn start(count: usize) -> impl Iterator<Item = (Vec2, Vec2)> {
    let mut dice = fastrand::Rng::with_seed(0);
    let mut point = move || vec2(dice.f32(), dice.f32());
    (0..count).map(move |_| (point() * side(count), (point() - 0.5) * 120.0))
}

fn compiled(count: usize) -> Game<boids::Program> {
    let mut game = new_game::<boids::Program>(0);
    game.resource_mut::<boids::Field>().side = side(count);
    for (at, velocity) in start(count) {
        game.spawn(boids::archetypes::Boid { at, velocity })
            .expect("a boid cannot fault");
    }
    game
}

struct Flock<const BRANCHES: bool> {
    side: f32,
    positions: Vec<Vec2>,
    velocities: Vec<Vec2>,
    steerings: Vec<Vec2>,
    /// The cells in a row. An empty border saves testing for the edge.
    columns: usize,
    /// Where each cell's boids start in `sorted`.
    starts: Vec<u32>,
    /// Each one's position, velocity and number.
    sorted: Vec<(Vec2, Vec2, u32)>,
}

/// The sums over the boids that one sees, itself among them.
#[derive(Default)]
struct Seen {
    gaps: Vec2,
    heading: Vec2,
    away: Vec2,
    count: u32,
}

impl<const BRANCHES: bool> Flock<BRANCHES> {
    fn new(count: usize) -> Self {
        let (positions, velocities) = start(count).unzip();
        let columns = (side(count) / SIGHT) as usize + 4;
        Self {
            side: side(count),
            positions,
            velocities,
            steerings: vec![Vec2::ZERO; count],
            columns,
            starts: vec![0; columns * columns + 1],
            sorted: vec![Default::default(); count],
        }
    }

    fn cell(&self, at: Vec2) -> usize {
        let cell = (at * SIGHT.recip()).as_ivec2() + 1;
        cell.y as usize * self.columns + cell.x as usize
    }

    /// A counting sort.
    fn rebuild(&mut self) {
        self.starts.fill(0);
        for &at in &self.positions {
            let cell = self.cell(at);
            self.starts[cell] += 1;
        }
        let mut total = 0;
        for start in &mut self.starts {
            total += *start;
            *start = total;
        }
        for (boid, (&at, &velocity)) in self.positions.iter().zip(&self.velocities).enumerate() {
            let cell = self.cell(at);
            self.starts[cell] -= 1;
            self.sorted[self.starts[cell] as usize] = (at, velocity, boid as u32);
        }
    }

    /// Goes cell by cell for the cache's sake.
    fn flock(&mut self) {
        for &(at, velocity, boid) in &self.sorted {
            let (cell, mut seen) = (self.cell(at), Seen::default());
            for middle in [cell - self.columns, cell, cell + self.columns] {
                let three_cells =
                    self.starts[middle - 1] as usize..self.starts[middle + 2] as usize;
                for &(other, velocity, _) in &self.sorted[three_cells] {
                    match BRANCHES {
                        true => seen.add_if_near(at - other, velocity),
                        false => seen.add_masked(at - other, velocity),
                    }
                }
            }
            self.steerings[boid as usize] = match (seen.count - 1) as f32 {
                0.0 => Vec2::ZERO,
                count => {
                    let alignment = (seen.heading - velocity) / count - velocity;
                    seen.gaps / count * -0.5 + alignment + seen.away * 8.0
                }
            };
        }
    }
}

impl Seen {
    fn add_if_near(&mut self, gap: Vec2, velocity: Vec2) {
        if gap.length_squared() <= SIGHT * SIGHT {
            self.gaps += gap;
            self.heading += velocity;
            self.count += 1;
            if gap.length_squared() < PERSONAL_SPACE * PERSONAL_SPACE {
                self.away += gap;
            }
        }
    }

    /// Does more arithmetic, and has no branch to mispredict.
    fn add_masked(&mut self, gap: Vec2, velocity: Vec2) {
        let is_seen = gap.length_squared() <= SIGHT * SIGHT;
        let is_close = gap.length_squared() < PERSONAL_SPACE * PERSONAL_SPACE;
        let masked = |vector: Vec2, keeps: bool| {
            vector.map(|it| f32::from_bits(it.to_bits() & u32::from(keeps).wrapping_neg()))
        };
        self.gaps += masked(gap, is_seen);
        self.heading += masked(velocity, is_seen);
        self.away += masked(gap, is_close);
        self.count += u32::from(is_seen);
    }
}

impl<const BRANCHES: bool> Simulation for Flock<BRANCHES> {
    fn step(&mut self) {
        self.rebuild();
        self.flock();
        let side = self.side;
        let wrap = |x: f32| match x {
            ..0.0 => x + side,
            _ if x >= side => x - side,
            _ => x,
        };
        let boids = self.positions.iter_mut().zip(&mut self.velocities);
        for ((position, velocity), steering) in boids.zip(&self.steerings) {
            *velocity = (*velocity + *steering * DT).clamp_length_max(TOP_SPEED);
            *position = (*position + *velocity * DT).map(wrap);
        }
    }
}
