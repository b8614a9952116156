//! `heading = spin * heading` on 100,000 entities.

use std::ops::Mul;

use gamelang_runtime::{Game, Quat, Vec3, vec3};

use crate::harness::{Peer, Workload, agree};
use crate::simulation::{Simulation, components, new_game};

gamelang_runtime::include_program!(mod rotation);

pub const WORKLOAD: Workload = Workload {
    name: "rotation",
    turns: TOPS * TICKS,
    gamelang: || compiled(TOPS).sampler(TICKS),
    peers: &[
        Peer::new("glam, scalar", Some(1.2), || scalar(TOPS).sampler(TICKS)),
        Peer::new("glam, SIMD", None, || simd(TOPS).sampler(TICKS)),
    ],
    check,
};

const TOPS: usize = 100_000;
const TICKS: usize = 10;

fn check() -> Result<(), String> {
    const FEW: usize = 1_000;
    let own = components(&mut compiled(FEW).after(3), |it: &rotation::Heading| it.0);
    let is_close = |own: &Vec3, other: &Vec3| own.distance(*other) < 0.001;
    let headings = scalar(FEW).after(3).headings.into_iter();
    let headings = Vec::from_iter(headings.map(|it| Vec3::from(it.to_array())));
    agree("scalar", &own, &headings, is_close)?;
    agree("SIMD", &own, &simd(FEW).after(3).headings, is_close)
}

/// Each top's heading and spin.
fn start(count: usize) -> impl Iterator<Item = (Vec3, Quat)> {
    (0..count).map(|n| {
        let [a, b, c] = [7, 11, 13].map(|period| (n % period) as f32 + 1.0);
        let spin = Quat::from_axis_angle(vec3(c, -a, b).normalize(), a * 0.01);
        (vec3(a, b, c), spin)
    })
}

fn compiled(count: usize) -> Game<rotation::Program> {
    let mut game = new_game(0);
    for (heading, spin) in start(count) {
        game.spawn(rotation::archetypes::Top { heading, spin })
            .expect("a top cannot fault");
    }
    game
}

struct Plain<V, Q> {
    headings: Vec<V>,
    spins: Vec<Q>,
}

fn simd(count: usize) -> Plain<Vec3, Quat> {
    let (headings, spins) = start(count).unzip();
    Plain { headings, spins }
}

fn scalar(count: usize) -> Plain<glam_scalar::Vec3, glam_scalar::Quat> {
    let convert = |(heading, spin): (Vec3, Quat)| {
        let heading = glam_scalar::Vec3::from(heading.to_array());
        (heading, glam_scalar::Quat::from_array(spin.to_array()))
    };
    let (headings, spins) = start(count).map(convert).unzip();
    Plain { headings, spins }
}

impl<V: Copy + 'static, Q: Copy + Mul<V, Output = V> + 'static> Simulation for Plain<V, Q> {
    fn step(&mut self) {
        for (heading, spin) in self.headings.iter_mut().zip(&self.spins) {
            *heading = *spin * *heading;
        }
    }
}
