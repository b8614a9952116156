//! Random items are pushed onto a heap, and all popped again.

use std::cmp::Reverse;
use std::collections::BinaryHeap;

use gamelang_runtime::Game;

use crate::harness::{Peer, Workload, same};
use crate::simulation::{Simulation, new_game};

gamelang_runtime::include_program!(mod heap);

pub const NUMBERS: Workload = workload::<false>("heap-numbers");
pub const PAIRS: Workload = workload::<true>("heap-pairs");

const COUNT: usize = 50_000;

const fn workload<const IN_PAIRS: bool>(name: &'static str) -> Workload {
    Workload {
        name,
        turns: COUNT,
        gamelang: || compiled(COUNT, IN_PAIRS).sampler(1),
        peers: const {
            &[Peer::new("`BinaryHeap`", Some(1.2), || {
                Sorter::new(COUNT, IN_PAIRS).sampler(1)
            })]
        },
        check: || {
            let game = compiled(1000, IN_PAIRS).after(1);
            let theirs = Sorter::new(1000, IN_PAIRS).after(1).digest;
            let own = game.resource::<heap::Job>().digest;
            same("`BinaryHeap`", &[own], &[theirs])
        },
    }
}

fn numbers(count: usize) -> Vec<i32> {
    let mut dice = fastrand::Rng::with_seed(0);
    (0..count).map(|_| dice.i32(0..1_000_000)).collect()
}

fn compiled(count: usize, in_pairs: bool) -> Game<heap::Program> {
    let mut game = new_game::<heap::Program>(0);
    let job = game.resource_mut::<heap::Job>();
    (job.numbers, job.in_pairs) = (numbers(count).into(), in_pairs);
    game
}

struct Sorter {
    numbers: Vec<i32>,
    in_pairs: bool,
    digest: i32,
}

impl Sorter {
    fn new(count: usize, in_pairs: bool) -> Self {
        Self {
            numbers: numbers(count),
            in_pairs,
            digest: 0,
        }
    }
}

impl Simulation for Sorter {
    fn step(&mut self) {
        let numbers = self.numbers.iter().copied();
        self.digest = match self.in_pairs {
            true => digest(numbers.zip(0..), |(_, index)| index),
            false => digest(numbers, |number| number),
        };
    }
}

fn digest<T: Ord>(items: impl Iterator<Item = T>, number: impl Fn(T) -> i32) -> i32 {
    let mut heap = BinaryHeap::new();
    items.for_each(|item| heap.push(Reverse(item)));
    let mut digest = 0_i32;
    while let Some(Reverse(item)) = heap.pop() {
        digest = digest.wrapping_mul(31).wrapping_add(number(item));
    }
    digest
}
