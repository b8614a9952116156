//! 10,000 enemies, of which a steady share is in each state.

use gamelang_runtime::Game;

use super::lua::{Lua54, LuaJit};
use super::{
    ALWAYS_DIVING, ENEMIES, Swarm, bevy, c, compare_bombs, compare_paths, enemies_mixed,
    if_installed,
};
use crate::harness::{Peer, Sampler, Workload};

pub const WORKLOAD: Workload = Workload {
    name: "enemies-mixed",
    turns: SQUADRONS as usize * ENEMIES * TICKS,
    gamelang: sampler::<Compiled>,
    peers: &[
        Peer::new("C", Some(0.55), sampler::<c::Peer>),
        Peer::new("bevy `for`", Some(0.65), sampler::<bevy::Peer>),
        LuaJit::peer(Some(0.5), sampler::<LuaJit>),
        Lua54::peer(Some(0.1), sampler::<Lua54>),
    ],
    check: || {
        check::<c::Peer>()?;
        check::<bevy::Peer>()?;
        if_installed(LuaJit::COMMAND, check::<LuaJit>)?;
        if_installed(Lua54::COMMAND, check::<Lua54>)
    },
};

const SQUADRONS: u16 = 250;
const TICKS: usize = 10;
pub const FURY: f32 = 10.0;
/// Each enemy is called back once in so many ticks. After the first tour the mix is steady.
pub const TOUR_TICKS: usize = enemies_mixed::TOUR_TICKS as usize;

type Compiled = Game<enemies_mixed::Program>;

pub trait Crowd: Swarm {
    /// At least one squadron, whose enemies are called back to fly in again.
    fn muster(squadrons: u16, fury: f32) -> Self;
}

impl Crowd for Compiled {
    fn muster(squadrons: u16, fury: f32) -> Self {
        let mut game = Self::launch(0, fury);
        let squadrons = i32::from(squadrons) - 1;
        game.raise(enemies_mixed::Reinforce { squadrons });
        game
    }
}

fn sampler<C: Crowd>() -> Sampler {
    let mut crowd = C::muster(SQUADRONS, FURY);
    crowd.run(TOUR_TICKS);
    Box::new(move || {
        // The variant before this one has pushed it out of the cache.
        crowd.run(1);
        crowd.run(TICKS)
    })
}

/// The paths show the same rules, and the bombs about the same share of divers.
fn check<C: Crowd>() -> Result<(), String> {
    fn bombs<C: Crowd>() -> i32 {
        let mut crowd = C::muster(10, FURY);
        crowd.run(5 * TOUR_TICKS);
        crowd.bombs()
    }
    static NATIVE: std::sync::LazyLock<i32> = std::sync::LazyLock::new(bombs::<Compiled>);
    compare_paths(
        Compiled::muster(2, ALWAYS_DIVING),
        C::muster(2, ALWAYS_DIVING),
    )?;
    compare_bombs(C::NAME, *NATIVE, bombs::<C>())
}
