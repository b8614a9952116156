//! Galaga's 40 enemies for 600 ticks, natively against C and on the VM against Lua. `mixed` has
//! 10,000 of them.

mod bevy;
mod c;
mod lua;
mod mixed;
mod vm;

use std::sync::LazyLock;
use std::time::Duration;

use gamelang_runtime::{Game, Vec2, vec2};

use self::lua::{Lua54, LuaJit};
use self::mixed::Crowd;
pub use self::mixed::WORKLOAD as MIXED;
use crate::harness::{Peer, Sampler, Workload, agree, is_installed, time};
use crate::simulation::{components, new_game};

gamelang_runtime::include_program!(mod enemies);
gamelang_runtime::include_program!(mod enemies_mixed);

/// A wave's first ten seconds: the enemies fly in and settle, and some dive and fire.
pub const WAVE: Workload = Workload {
    name: "enemies-wave",
    turns: ENEMIES * TICKS,
    gamelang: wave::<Compiled>,
    peers: &[Peer::new("C", Some(1.0), wave::<c::Peer>)],
    check: || {
        check_paths::<c::Peer>(ALWAYS_DIVING)?;
        check_bombs::<c::Peer>()
    },
};

/// All sway in the formation and draw for a dive, which never comes.
pub const FORMATION: Workload = Workload {
    name: "enemies-formation",
    turns: ENEMIES * TICKS,
    gamelang: formation::<Compiled>,
    peers: &[Peer::new("C", Some(1.0), formation::<c::Peer>)],
    check: || check_paths::<c::Peer>(NEVER_DIVING),
};

pub const WAVE_ON_VM: Workload = Workload {
    name: "vm-wave",
    turns: ENEMIES * TICKS,
    gamelang: wave::<vm::Interpreted>,
    peers: &[
        Lua54::peer(Some(0.6), wave::<Lua54>),
        LuaJit::peer(None, wave::<LuaJit>),
    ],
    check: || {
        check_paths::<vm::Interpreted>(1.0)?;
        if_installed(Lua54::COMMAND, || check_paths::<Lua54>(ALWAYS_DIVING))?;
        if_installed(LuaJit::COMMAND, || check_paths::<LuaJit>(ALWAYS_DIVING))?;
        if_installed(Lua54::COMMAND, check_bombs::<Lua54>)?;
        if_installed(LuaJit::COMMAND, check_bombs::<LuaJit>)
    },
};

pub const FORMATION_ON_VM: Workload = Workload {
    name: "vm-formation",
    turns: ENEMIES * TICKS,
    gamelang: formation::<vm::Interpreted>,
    peers: &[
        Lua54::peer(Some(0.6), formation::<Lua54>),
        LuaJit::peer(None, formation::<LuaJit>),
    ],
    check: || {
        check_paths::<vm::Interpreted>(NEVER_DIVING)?;
        if_installed(Lua54::COMMAND, || check_paths::<Lua54>(NEVER_DIVING))?;
        if_installed(LuaJit::COMMAND, || check_paths::<LuaJit>(NEVER_DIVING))
    },
};

const ENEMIES: usize = 40;
const TICKS: usize = 600;
const FIGHTER: Vec2 = vec2(360.0, 860.0);

// At these two furies no position depends on a random number.
const NEVER_DIVING: f32 = 0.0;
const ALWAYS_DIVING: f32 = 1e6;

trait Swarm: Sized + 'static {
    const NAME: &str;
    /// How far an enemy may be from where native code has it.
    const TOLERANCE: f32;

    fn launch(seed: u64, fury: f32) -> Self;
    /// Gives the time that the ticks took.
    fn run(&mut self, ticks: usize) -> Duration;
    fn positions(&mut self) -> Vec<Vec2>;
    fn bombs(&mut self) -> i32;

    fn relaunch(&mut self, seed: u64, fury: f32) {
        *self = Self::launch(seed, fury);
    }
}

/// The variants draw different numbers, so a sample adds up several games to even out their luck.
fn wave<S: Swarm>() -> Sampler {
    const GAMES: u32 = 8;
    let mut swarm = S::launch(0, 1.0);
    let mut play = move |seed: u32| {
        swarm.relaunch(seed.into(), 1.0);
        swarm.run(TICKS)
    };
    Box::new(move || (0..GAMES).map(&mut play).sum::<Duration>() / GAMES)
}

fn formation<S: Swarm>() -> Sampler {
    let mut swarm = S::launch(0, NEVER_DIVING);
    Box::new(move || {
        swarm.relaunch(0, NEVER_DIVING);
        swarm.run(TICKS);
        swarm.run(TICKS)
    })
}

fn if_installed(command: &str, check: fn() -> Result<(), String>) -> Result<(), String> {
    if is_installed(command) {
        check()
    } else {
        Ok(())
    }
}

fn check_paths<S: Swarm>(fury: f32) -> Result<(), String> {
    compare_paths(Compiled::launch(0, fury), S::launch(0, fury))
}

fn compare_paths<S: Swarm>(mut own: impl Swarm, mut peer: S) -> Result<(), String> {
    for tick in 1..=2 * TICKS {
        own.run(1);
        peer.run(1);
        agree(
            S::NAME,
            &own.positions(),
            &peer.positions(),
            |own, theirs| own.distance(*theirs) <= S::TOLERANCE,
        )
        .map_err(|difference| format!("in tick {tick}, {difference}"))?;
    }
    Ok(())
}

/// Bombs depend on both draws, the one to dive and the one to fire. Each variant drops over 4,000.
fn check_bombs<S: Swarm>() -> Result<(), String> {
    fn bombs<S: Swarm>() -> i32 {
        let mut swarm = S::launch(0, 1.0);
        swarm.run(500 * TICKS);
        swarm.bombs()
    }
    static NATIVE: LazyLock<i32> = LazyLock::new(bombs::<Compiled>);
    compare_bombs(S::NAME, *NATIVE, bombs::<S>())
}

fn compare_bombs(peer: &str, own: i32, theirs: i32) -> Result<(), String> {
    agree(peer, &[own], &[theirs], |own, theirs| {
        (own - theirs).abs() < own / 10
    })
    .map_err(|difference| format!("in the count of bombs, {difference}"))
}

type Compiled = Game<enemies::Program>;

/// Each program that drives the enemies has types of its own.
macro_rules! native_swarm {
    ($program:ident) => {
        impl Swarm for Game<$program::Program> {
            const NAME: &str = "native code";
            const TOLERANCE: f32 = 0.0;

            fn launch(seed: u64, fury: f32) -> Self {
                let mut game: Self = new_game(seed);
                let swarm = game.resource_mut::<$program::Swarm>();
                swarm.target = Some(FIGHTER);
                swarm.fury = fury;
                game
            }

            fn run(&mut self, ticks: usize) -> Duration {
                time(ticks, || self.step())
            }

            fn positions(&mut self) -> Vec<Vec2> {
                components(self, |position: &$program::Position| position.0)
            }

            fn bombs(&mut self) -> i32 {
                self.resource::<$program::Bombs>().count
            }
        }
    };
}

native_swarm!(enemies);
native_swarm!(enemies_mixed);
