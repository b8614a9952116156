//! A* from corner to corner of a grid with walls and tolls.

use std::cmp::Reverse;
use std::collections::{BTreeMap, BinaryHeap, HashMap};
use std::iter::successors;

use gamelang_runtime::Game;

use crate::harness::{Peer, Workload, same};
use crate::simulation::{Simulation, new_game};

gamelang_runtime::include_program!(mod pathfinding);

pub const WORKLOAD: Workload = Workload {
    name: "pathfinding",
    turns: (SIDE * SIDE) as usize,
    gamelang: || compiled(SIDE).sampler(1),
    peers: &[
        Peer::new("`Vec` and `HashMap`", Some(1.3), || {
            Planner::new::<HashMap<_, _>>(SIDE).sampler(1)
        }),
        Peer::new("`Vec` and `BTreeMap`", Some(1.3), || {
            Planner::new::<BTreeMap<_, _>>(SIDE).sampler(1)
        }),
    ],
    check,
};

pub const SIDE: i32 = 256;

fn check() -> Result<(), String> {
    let game = compiled(48).after(1);
    let own = &game.resource::<pathfinding::Route>().cells;
    let own: Vec<_> = own.iter().copied().collect();
    same(
        "`HashMap`",
        &own,
        &Planner::new::<HashMap<_, _>>(48).after(1).route,
    )?;
    same(
        "`BTreeMap`",
        &own,
        &Planner::new::<BTreeMap<_, _>>(48).after(1).route,
    )
}

/// A fifth of the inner cells are walls. The edge has none, so there is always a way.
pub fn tolls(side: i32) -> Vec<i32> {
    let mut dice = fastrand::Rng::with_seed(0);
    let is_edge = |cell| {
        [cell % side, cell / side]
            .iter()
            .any(|&it| it == 0 || it == side - 1)
    };
    (0..side * side)
        .map(|cell| if is_edge(cell) { 4 } else { dice.i32(0..5) })
        .collect()
}

fn compiled(side: i32) -> Game<pathfinding::Program> {
    let mut game = new_game::<pathfinding::Program>(0);
    let terrain = game.resource_mut::<pathfinding::Terrain>();
    terrain.side = side;
    terrain.tolls = tolls(side).into_iter().collect();
    game
}

trait Table: Default {
    fn get(&self, cell: i32) -> Option<i32>;
    fn set(&mut self, cell: i32, value: i32);
    /// Keeps the value if it is the least so far, in one look-up.
    fn lower(&mut self, cell: i32, value: i32) -> bool;
}

macro_rules! table {
    ($map:ident) => {
        impl Table for $map<i32, i32> {
            fn get(&self, cell: i32) -> Option<i32> {
                $map::get(self, &cell).copied()
            }

            fn set(&mut self, cell: i32, value: i32) {
                self.insert(cell, value);
            }

            fn lower(&mut self, cell: i32, value: i32) -> bool {
                let least = self.entry(cell).or_insert(i32::MAX);
                let is_lower = value < *least;
                *least = value.min(*least);
                is_lower
            }
        }
    };
}

table!(HashMap);
table!(BTreeMap);

struct Planner {
    side: i32,
    tolls: Vec<i32>,
    find_path: fn(&Self, i32, i32) -> Vec<i32>,
    route: Vec<i32>,
}

impl Planner {
    fn new<T: Table>(side: i32) -> Self {
        Self {
            side,
            tolls: tolls(side),
            find_path: Self::find_path::<T>,
            route: Vec::new(),
        }
    }

    fn find_path<T: Table>(&self, start: i32, goal: i32) -> Vec<i32> {
        let side = self.side;
        let estimate =
            |cell: i32| (cell % side - goal % side).abs() + (cell / side - goal / side).abs();
        let mut open = BinaryHeap::from([Reverse((estimate(start), start))]);
        let (mut costs, mut parents) = (T::default(), T::default());
        costs.set(start, 0);
        while let Some(Reverse((score, cell))) = open.pop() {
            if cell == goal {
                return successors(Some(goal), |&cell| parents.get(cell)).collect();
            }
            let cost = costs.get(cell).expect("an open cell has a cost");
            if score > cost + estimate(cell) {
                continue;
            }
            for (right, down) in [(1, 0), (-1, 0), (0, 1), (0, -1)] {
                let (x, y) = (cell % side + right, cell / side + down);
                if !(0..side).contains(&x) || !(0..side).contains(&y) {
                    continue;
                }
                let next = y * side + x;
                let toll = self.tolls[next as usize];
                if toll > 0 && costs.lower(next, cost + toll) {
                    parents.set(next, cell);
                    open.push(Reverse((cost + toll + estimate(next), next)));
                }
            }
        }
        Vec::new()
    }
}

impl Simulation for Planner {
    fn step(&mut self) {
        self.route = (self.find_path)(self, 0, self.tolls.len() as i32 - 1);
    }
}
