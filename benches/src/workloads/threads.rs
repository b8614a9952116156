//! The same game on two threads and on one.

use gamelang_runtime::{Game, vec2};

use crate::harness::{Peer, Workload, same};
use crate::simulation::{Simulation, components, new_game};

gamelang_runtime::include_program!(mod threads);
gamelang_runtime::include_program!(mod side_by_side);

/// One heavy entity system, whose turns do not depend on each other.
pub const SPLIT: Workload = Workload {
    name: "threads",
    turns: MOTES,
    gamelang: || motes(2).sampler(1),
    peers: &[Peer::new("one thread", Some(0.6), || motes(1).sampler(1))],
    check: || {
        // At full size, since a smaller game might stay on one thread.
        let result = |count| components(&mut motes(count).after(2), |it: &threads::Position| it.0);
        same("one thread", &result(2), &result(1))
    },
};

/// Two heavy plain systems, which write different resources.
pub const SIDE_BY_SIDE: Workload = Workload {
    name: "side-by-side",
    turns: 2 * side_by_side::SAMPLES as usize * TICKS,
    gamelang: || weather(2).sampler(TICKS),
    peers: &[Peer::new("one thread", None, || weather(1).sampler(TICKS))],
    check: || {
        let result = |count| {
            let game = weather(count).after(2);
            [
                game.resource::<side_by_side::Wind>().strength,
                game.resource::<side_by_side::Tide>().height,
            ]
        };
        same("one thread", &result(2), &result(1))
    },
};

const MOTES: usize = 100_000;
const TICKS: usize = 3;

fn motes(thread_count: usize) -> Game<threads::Program> {
    let mut game = new_game(0);
    game.set_thread_limit(thread_count);
    for n in 0..MOTES {
        let at = vec2((n % 400) as f32, (n / 400) as f32);
        game.spawn(threads::archetypes::Mote { at })
            .expect("a mote cannot fault");
    }
    game
}

fn weather(thread_count: usize) -> Game<side_by_side::Program> {
    let mut game = new_game(0);
    game.set_thread_limit(thread_count);
    game
}
