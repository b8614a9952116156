//! The workloads. Each file has the peers and the check for the `.gl` file of its name in `programs/`.

#[cfg(feature = "pathfinding")]
mod astar;
mod boids;
mod buffered;
mod churn;
mod classics;
pub mod editing;
mod enemies;
mod events;
pub mod galaga;
pub mod growth;
mod handles;
mod heap;
mod heroes;
mod integrate;
pub mod memory;
mod near;
mod nested;
mod ordered;
mod pathfinding;
mod patrol;
mod resources;
mod rollback;
mod rotation;
pub mod scale;
mod sleepers;
mod snapshots;
mod systems;
mod threads;

pub use self::classics::MEANS;
use crate::harness::Workload;

pub const ALL: &[Workload] = &[
    integrate::WORKLOAD,
    integrate::WATCHED,
    buffered::WORKLOAD,
    rotation::WORKLOAD,
    enemies::MIXED,
    enemies::WAVE,
    enemies::FORMATION,
    enemies::WAVE_ON_VM,
    enemies::FORMATION_ON_VM,
    classics::BODIES,
    classics::SIEVE,
    classics::QUEENS,
    classics::SORTING,
    classics::STRINGS,
    classics::CALLS,
    classics::WORDS,
    classics::MANDELBROT,
    systems::WORKLOAD,
    heroes::FEW,
    heroes::MANY,
    ordered::WORKLOAD,
    patrol::CALLS,
    patrol::LOOPS,
    patrol::STARTS,
    sleepers::WORKLOAD,
    near::WORKLOAD,
    near::MILLION,
    boids::WORKLOAD,
    nested::IN_ENTITY_SYSTEM,
    nested::IN_PLAIN_SYSTEM,
    events::WORKLOAD,
    churn::WORKLOAD,
    pathfinding::WORKLOAD,
    #[cfg(feature = "pathfinding")]
    astar::FAR,
    #[cfg(feature = "pathfinding")]
    astar::ERRANDS,
    heap::NUMBERS,
    heap::PAIRS,
    threads::SPLIT,
    threads::SIDE_BY_SIDE,
    systems::WITH_THREADS,
    handles::WORKLOAD,
    resources::WORKLOAD,
    snapshots::STEADY,
    snapshots::CHURNING,
    rollback::WORKLOAD,
];

#[test]
fn the_variants_of_each_workload_agree() {
    let failures: Vec<_> = (ALL.iter())
        .filter_map(|workload| Some((workload.name, (workload.check)().err()?)))
        .collect();
    assert_eq!(failures, []);
}
