//! Galaga's 40 enemies for 600 ticks, against `peers/enemies.c`.

use gamelang_runtime::{Game, Vec2, vec2};

use crate::harness::{Peer, Sampler, Workload, agree, time};

gamelang_runtime::include_program!(mod enemies);

/// A wave's first ten seconds: the enemies fly in and settle, and some dive and fire.
pub const WAVE: Workload = Workload {
    name: "enemies-wave",
    turns: ENEMIES * TICKS,
    gamelang: wave::<Compiled>,
    peers: &[Peer {
        name: "C",
        goal: Some(1.0),
        set_up: wave::<c::Peer>,
    }],
    check: || {
        check_paths(ALWAYS_DIVING)?;
        check_bombs()
    },
};

/// All sway in the formation and draw for a dive, which never comes.
pub const FORMATION: Workload = Workload {
    name: "enemies-formation",
    turns: ENEMIES * TICKS,
    gamelang: formation::<Compiled>,
    peers: &[Peer {
        name: "C",
        goal: Some(1.0),
        set_up: formation::<c::Peer>,
    }],
    check: || check_paths(NEVER_DIVING),
};

const ENEMIES: usize = 40;
const TICKS: usize = 600;
const FIGHTER: Vec2 = vec2(360.0, 860.0);

// At these two furies no position depends on a random number.
const NEVER_DIVING: f32 = 0.0;
const ALWAYS_DIVING: f32 = 1e6;

trait Swarm: 'static {
    fn launch(seed: u64, fury: f32) -> Self;
    fn step(&mut self);
    fn positions(&mut self) -> Vec<Vec2>;
    fn bombs(&self) -> i32;
}

/// The variants draw different numbers, so a sample adds up several games to even out their luck.
fn wave<S: Swarm>() -> Sampler {
    const GAMES: u32 = 8;
    let play = |seed: u32| {
        let mut swarm = S::launch(seed.into(), 1.0);
        time(TICKS, || swarm.step())
    };
    Box::new(move || (0..GAMES).map(play).sum::<std::time::Duration>() / GAMES)
}

fn formation<S: Swarm>() -> Sampler {
    Box::new(|| {
        let mut swarm = S::launch(0, NEVER_DIVING);
        (0..TICKS).for_each(|_| swarm.step());
        time(TICKS, || swarm.step())
    })
}

fn check_paths(fury: f32) -> Result<(), String> {
    let (mut own, mut peer) = (Compiled::launch(0, fury), c::Peer::launch(0, fury));
    for tick in 1..=2 * TICKS {
        own.step();
        peer.step();
        agree("C", &own.positions(), &peer.positions(), |own, theirs| {
            own.distance(*theirs) < 0.01
        })
        .map_err(|difference| format!("in tick {tick}, {difference}"))?;
    }
    Ok(())
}

/// Bombs depend on both draws, the one to dive and the one to fire. Each variant drops over 4,000.
fn check_bombs() -> Result<(), String> {
    fn bombs<S: Swarm>() -> i32 {
        let mut swarm = S::launch(0, 1.0);
        (0..500 * TICKS).for_each(|_| swarm.step());
        swarm.bombs()
    }
    agree(
        "C",
        &[bombs::<Compiled>()],
        &[bombs::<c::Peer>()],
        |own, theirs| (own - theirs).abs() < own / 10,
    )
    .map_err(|difference| format!("in the count of bombs, {difference}"))
}

type Compiled = Game<enemies::Program>;

impl Swarm for Compiled {
    fn launch(seed: u64, fury: f32) -> Self {
        let mut game = Game::new(seed);
        let swarm = game.resource_mut::<enemies::Swarm>();
        swarm.target = Some(FIGHTER);
        swarm.fury = fury;
        game
    }

    fn step(&mut self) {
        Game::step(self);
    }

    fn positions(&mut self) -> Vec<Vec2> {
        let mut query = self.query::<&enemies::Position>();
        query
            .iter(self.world())
            .map(|position| position.0)
            .collect()
    }

    fn bombs(&self) -> i32 {
        self.resource::<enemies::Bombs>().count
    }
}

#[expect(unsafe_code, reason = "calls into C")]
mod c {
    use std::ffi::c_void;

    use super::{ENEMIES, FIGHTER, Swarm, Vec2};

    /// Owns what `swarm_new` gave, until it is dropped.
    pub struct Peer(*mut c_void);

    unsafe extern "C" {
        safe fn swarm_new(seed: u64, target: Vec2) -> *mut c_void;
        fn swarm_set_fury(swarm: *mut c_void, fury: f32);
        fn swarm_step(swarm: *mut c_void);
        fn swarm_positions(swarm: *const c_void, positions: *mut Vec2);
        fn swarm_bombs(swarm: *const c_void) -> i32;
        fn swarm_free(swarm: *mut c_void);
    }

    impl Swarm for Peer {
        fn launch(seed: u64, fury: f32) -> Self {
            let swarm = swarm_new(seed, FIGHTER);
            // SAFETY: `swarm_new` gives a live swarm, or aborts.
            unsafe { swarm_set_fury(swarm, fury) };
            Self(swarm)
        }

        fn step(&mut self) {
            // SAFETY: The swarm lives as long as `self`.
            unsafe { swarm_step(self.0) }
        }

        fn positions(&mut self) -> Vec<Vec2> {
            let mut positions = vec![Vec2::NAN; ENEMIES];
            // SAFETY: The swarm is live, and C's `ENEMIES` is this one.
            unsafe { swarm_positions(self.0, positions.as_mut_ptr()) };
            positions
        }

        fn bombs(&self) -> i32 {
            // SAFETY: The swarm lives as long as `self`.
            unsafe { swarm_bombs(self.0) }
        }
    }

    impl Drop for Peer {
        fn drop(&mut self) {
            // SAFETY: The swarm is live, and nothing uses it after this.
            unsafe { swarm_free(self.0) }
        }
    }
}
