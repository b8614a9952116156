//! Started scripts that sleep on long timers, against the same ones taking a step in each tick.

use gamelang_runtime::Game;

use crate::harness::{Peer, Workload, same};
use crate::simulation::{Simulation, new_game};

gamelang_runtime::include_program!(mod sleepers);

pub const WORKLOAD: Workload = Workload {
    name: "sleepers",
    turns: SCRIPTS * TICKS,
    gamelang: || compiled(SCRIPTS, AN_HOUR).sampler(TICKS),
    peers: &[
        Peer::new("the same, running", Some(0.1), || {
            compiled(SCRIPTS, 1).sampler(TICKS)
        }),
        Peer::new("a plain `wait`", Some(0.1), || {
            compiled(SCRIPTS, 0).sampler(TICKS)
        }),
    ],
    check,
};

const SCRIPTS: usize = 100_000;
const TICKS: usize = 10;
const AN_HOUR: i32 = 60 * 60 * 60;

fn check() -> Result<(), String> {
    let steps = |rest| {
        compiled(300, rest)
            .after(20)
            .resource::<sleepers::Tally>()
            .steps
    };
    same(
        "a count",
        &[0, 1, 10, AN_HOUR].map(steps),
        &[300 * 22, 300 * 22, 300 * 3, 300],
    )
}

/// The scripts have taken their first step. Without a `rest` they have no timer.
fn compiled(count: usize, rest: i32) -> Game<sleepers::Program> {
    let mut game = new_game(0);
    game.raise(sleepers::Fill {
        count: count as i32,
        rest,
    });
    game.after(2)
}
