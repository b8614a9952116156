//! The enemies of `peers/enemies.lua`, in a process that times itself.

use std::time::Duration;

use super::{Crowd, FIGHTER, Swarm, Vec2};
use crate::harness::{Peer, SetUp};
use crate::process::Dialogue;

const SCRIPT: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/peers/enemies.lua");

pub type Lua54 = Lua<false>;
pub type LuaJit = Lua<true>;

pub struct Lua<const JIT: bool>(Dialogue);

impl<const JIT: bool> Lua<JIT> {
    pub const COMMAND: &str = if JIT { "luajit" } else { "lua5.4" };

    pub const fn peer(goal: Option<f64>, set_up: SetUp) -> Peer {
        Peer {
            name: Self::NAME,
            command: Some(Self::COMMAND),
            goal,
            set_up,
        }
    }
}

impl<const JIT: bool> Swarm for Lua<JIT> {
    const NAME: &str = if JIT { "LuaJIT" } else { "Lua 5.4" };
    /// Lua's numbers have 64 bits.
    const TOLERANCE: f32 = 0.05;

    fn launch(seed: u64, fury: f32) -> Self {
        let mut lua = Self(Dialogue::start(Self::COMMAND, &[SCRIPT]));
        lua.relaunch(seed, fury);
        lua
    }

    /// The process stays, and with it what LuaJIT has compiled.
    fn relaunch(&mut self, seed: u64, fury: f32) {
        let Vec2 { x, y } = FIGHTER;
        self.0
            .ask::<f32>(&format!("launch {seed} {fury:?} {x:?} {y:?}"));
    }

    fn run(&mut self, ticks: usize) -> Duration {
        Duration::from_secs_f64(self.0.ask(&format!("run {ticks}"))[0])
    }

    fn positions(&mut self) -> Vec<Vec2> {
        let numbers = self.0.ask("positions");
        numbers.chunks(2).map(Vec2::from_slice).collect()
    }

    fn bombs(&mut self) -> i32 {
        self.0.ask("bombs")[0]
    }
}

impl<const JIT: bool> Crowd for Lua<JIT> {
    fn muster(squadrons: u16, fury: f32) -> Self {
        let mut lua = Self::launch(0, fury);
        lua.0.ask::<f32>(&format!("reinforce {}", squadrons - 1));
        lua
    }
}
