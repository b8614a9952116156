//! Agents that keep apart. They roam a field that wraps, which keeps their density even.

use std::f32::consts::PI;

use gamelang_runtime::{Game, Vec2, vec2};

use crate::harness::{Peer, Workload, agree};
use crate::simulation::{DT, Simulation, components, new_game};

gamelang_runtime::include_program!(mod near);

pub const WORKLOAD: Workload = Workload {
    name: "near",
    turns: AGENTS * TICKS,
    gamelang: || compiled(AGENTS).after(WARM_UP).sampler(TICKS),
    peers: &[Peer::new("uniform grid over `Vec`s", Some(0.6), || {
        Flock::new(AGENTS).after(WARM_UP).sampler(TICKS)
    })],
    check,
};

/// It is the same program, so it needs no check of its own.
pub const MILLION: Workload = Workload {
    name: "near-million",
    turns: MANY,
    gamelang: || compiled(MANY).after(2).sampler(1),
    peers: &[Peer::new("uniform grid over `Vec`s", Some(1.0), || {
        Flock::new(MANY).after(2).sampler(1)
    })],
    check: || Ok(()),
};

const AGENTS: usize = 10_000;
const MANY: usize = 1_000_000;
const TICKS: usize = 3;
const RADIUS: f32 = 10.0;
/// At the random start. Keeping apart soon brings it down to about six.
const NEIGHBOURS: f32 = 6.7;
const WARM_UP: usize = 30;

/// The grid adds the neighbours up in another order, which rounds differently.
fn check() -> Result<(), String> {
    let own = components(&mut compiled(500).after(5), |it: &near::Position| it.0);
    let theirs = Flock::new(500).after(5).positions;
    agree("the grid", &own, &theirs, |own, theirs| {
        own.distance(*theirs) < 0.001
    })
}

fn side(count: usize) -> f32 {
    RADIUS * (count as f32 * PI / NEIGHBOURS).sqrt()
}

/// Each agent's position and velocity.
fn start(count: usize) -> impl Iterator<Item = (Vec2, Vec2)> {
    let mut dice = fastrand::Rng::with_seed(0);
    let mut point = move || vec2(dice.f32(), dice.f32());
    (0..count).map(move |_| (point() * side(count), (point() - 0.5) * 120.0))
}

pub fn compiled(count: usize) -> Game<near::Program> {
    let mut game = new_game::<near::Program>(0);
    game.resource_mut::<near::Field>().side = side(count);
    for (at, velocity) in start(count) {
        game.spawn(near::archetypes::Agent { at, velocity })
            .expect("an agent cannot fault");
    }
    game
}

struct Flock {
    side: f32,
    positions: Vec<Vec2>,
    velocities: Vec<Vec2>,
    pushes: Vec<Vec2>,
    /// The cells in a row. An empty border saves testing for the edge.
    columns: usize,
    /// Where each cell's agents start in `sorted`.
    starts: Vec<u32>,
    sorted: Vec<(Vec2, u32)>,
}

impl Flock {
    fn new(count: usize) -> Self {
        let (positions, velocities) = start(count).unzip();
        let columns = (side(count) / RADIUS) as usize + 4;
        Self {
            side: side(count),
            positions,
            velocities,
            pushes: vec![Vec2::ZERO; count],
            columns,
            starts: vec![0; columns * columns + 1],
            sorted: vec![(Vec2::ZERO, 0); count],
        }
    }

    fn cell(&self, at: Vec2) -> usize {
        let cell = (at * RADIUS.recip()).as_ivec2() + 1;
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
        for (agent, &at) in self.positions.iter().enumerate() {
            let cell = self.cell(at);
            self.starts[cell] -= 1;
            self.sorted[self.starts[cell] as usize] = (at, agent as u32);
        }
    }

    /// Goes cell by cell for the cache's sake. An agent's gap to itself adds nothing.
    fn separate(&mut self) {
        for &(at, agent) in &self.sorted {
            let cell = self.cell(at);
            let mut away = Vec2::ZERO;
            for middle in [cell - self.columns, cell, cell + self.columns] {
                let three_cells =
                    self.starts[middle - 1] as usize..self.starts[middle + 2] as usize;
                for &(other, _) in &self.sorted[three_cells] {
                    let gap = at - other;
                    if gap.length_squared() <= RADIUS * RADIUS {
                        away += gap;
                    }
                }
            }
            self.pushes[agent as usize] = away * 0.5;
        }
    }
}

impl Simulation for Flock {
    fn step(&mut self) {
        self.rebuild();
        self.separate();
        let side = self.side;
        let wrap = |x: f32| match x {
            ..0.0 => x + side,
            _ if x >= side => x - side,
            _ => x,
        };
        let motions = self.velocities.iter().zip(&self.pushes);
        for (position, (velocity, push)) in self.positions.iter_mut().zip(motions) {
            *position = (*position + (*velocity + *push) * DT).map(wrap);
        }
    }
}

#[test]
fn agents_keep_about_six_neighbours() {
    let mut flock = Flock::new(1_000).after(WARM_UP);
    for _ in 0..4 {
        let all = &flock.positions;
        let around = |at: &Vec2| all.iter().filter(|it| it.distance(*at) <= RADIUS).count() - 1;
        let mean = all.iter().map(around).sum::<usize>() as f32 / all.len() as f32;
        assert!((5.4..6.4).contains(&mean), "{mean}");
        flock = flock.after(60);
    }
}
