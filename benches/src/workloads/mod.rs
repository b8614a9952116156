//! The workloads. Each file has the peers and the check for the `.gl` file of its name in `programs/`.

mod enemies;
pub mod galaga;
pub mod growth;
mod handles;
mod integrate;
mod resources;
mod snapshots;

use crate::harness::Workload;

pub const ALL: &[Workload] = &[
    integrate::WORKLOAD,
    enemies::WAVE,
    enemies::FORMATION,
    enemies::WAVE_ON_VM,
    enemies::FORMATION_ON_VM,
    handles::WORKLOAD,
    resources::WORKLOAD,
    snapshots::STEADY,
    snapshots::CHURNING,
];

#[test]
fn the_variants_of_each_workload_agree() {
    for workload in ALL {
        assert_eq!((workload.check)(), Ok(()), "{}", workload.name);
    }
}
