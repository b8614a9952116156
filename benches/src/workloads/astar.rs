//! The `grid` library's A*, on the map of `pathfinding`.

use ::pathfinding::directed::astar::astar;
use gamelang_runtime::{Game, IVec2};

use super::pathfinding::{SIDE, tolls};
use crate::harness::{Peer, Workload, same};
use crate::simulation::{Simulation, new_game};

gamelang_runtime::include_program!(mod astar);

const PEER: &str = "the `pathfinding` crate";
const WORKERS: usize = 1000;

pub const FAR: Workload = Workload {
    name: "astar-far",
    turns: (SIDE * SIDE) as usize,
    gamelang: || compiled(across()).sampler(1),
    peers: &[Peer::new(PEER, Some(1.0), || {
        Planner::new(across()).sampler(1)
    })],
    check: || check(across),
};

pub const ERRANDS: Workload = Workload {
    name: "astar-errands",
    turns: WORKERS,
    gamelang: || compiled(errands()).sampler(1),
    peers: &[Peer::new(PEER, Some(1.0), || {
        Planner::new(errands()).sampler(1)
    })],
    check: || check(errands),
};

type Trips = Vec<(IVec2, IVec2)>;

fn across() -> Trips {
    vec![(IVec2::ZERO, IVec2::splat(SIDE - 1))]
}

/// Trips of up to 16 cells along each axis, to goals that can be reached.
fn errands() -> Trips {
    let (mut dice, planner) = (fastrand::Rng::with_seed(1), Planner::new(Vec::new()));
    let trips = std::iter::repeat_with(|| {
        let from = IVec2::new(dice.i32(16..SIDE - 16), dice.i32(16..SIDE - 16));
        let way = IVec2::new(dice.i32(-16..=16), dice.i32(-16..=16));
        (from, from + way)
    });
    let is_possible = |&(from, to): &_| planner.toll(to) > 0 && planner.cost(from, to).is_some();
    trips.filter(is_possible).take(WORKERS).collect()
}

fn check(trips: fn() -> Trips) -> Result<(), String> {
    let game = compiled(trips()).after(1);
    let own = &game.resource::<astar::Trips>().costs;
    same(PEER, own, &Planner::new(trips()).after(1).costs)
}

fn compiled(trips: Trips) -> Game<astar::Program> {
    let mut game = new_game::<astar::Program>(0);
    let grid = &mut game.resource_mut::<astar::Terrain>().tolls;
    (grid.size, grid.values) = (IVec2::splat(SIDE), tolls(SIDE).into());
    game.resource_mut::<astar::Trips>().ends = trips.into();
    game
}

struct Planner {
    tolls: Vec<i32>,
    trips: Trips,
    costs: Vec<i32>,
}

impl Planner {
    fn new(trips: Trips) -> Self {
        Self {
            tolls: tolls(SIDE),
            trips,
            costs: Vec::new(),
        }
    }

    fn toll(&self, cell: IVec2) -> i32 {
        self.tolls[(cell.y * SIDE + cell.x) as usize]
    }

    /// Its nodes are single numbers, which hash fastest, and its successors allocate nothing.
    fn cost(&self, from: IVec2, to: IVec2) -> Option<i32> {
        let node = |cell: IVec2| (cell.y * SIDE + cell.x) as u32;
        let cell = |node: u32| IVec2::new((node % SIDE as u32) as i32, (node / SIDE as u32) as i32);
        let successors = |&here: &u32| {
            ([IVec2::X, IVec2::Y, IVec2::NEG_X, IVec2::NEG_Y].into_iter())
                .map(move |step| cell(here) + step)
                .filter(|next| (0..SIDE).contains(&next.x) && (0..SIDE).contains(&next.y))
                .map(|next| (node(next), self.toll(next)))
                .filter(|&(_, toll)| toll > 0)
        };
        let estimate = |&here: &u32| (to - cell(here)).abs().element_sum();
        let found = astar(&node(from), successors, estimate, |&here| here == node(to));
        found.map(|(_path, cost)| cost)
    }
}

impl Simulation for Planner {
    fn step(&mut self) {
        let costs = self.trips.iter().map(|&(from, to)| self.cost(from, to));
        self.costs = costs.map(|cost| cost.unwrap_or(-1)).collect();
    }
}
